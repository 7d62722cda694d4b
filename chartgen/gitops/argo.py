"""Read the Helm releases of an Argo CD Application, as Argo CD's repo server does."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from chartgen.gitops.releases import Parameter, Release, Values, as_values, maps_under
from chartgen.gitops.repository import ObjectInFile, Repository
from chartgen.helm.fetching import OCI, Published
from chartgen.kube.credentials import without_url_logins
from chartgen.kube.manifests import group_of, name_of
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, dig, find_all

# `/values.yaml`, or `$NAME/values.yaml` for the repository of the source with `ref: NAME`.
_PATH_FROM_ROOT = re.compile(r"(?:\$(?P<reference>[-\w]+))?/(?P<path>.*)")
_GLOB = re.compile(r"[*?\[]")
_SCHEME_USER_OR_SUFFIX = re.compile(r"^\w+://|[^@/]*@|(\.git)?/*$")
_UNESCAPED_COMMA = re.compile(r"(?<!\\),")
_SPEC_PATHS = {"Application": ("spec",), "ApplicationSet": ("spec", "template", "spec")}
# Argo CD refuses `helm` beside one of these.
_NON_HELM_TOOLS = ("plugin", "kustomize", "directory")


def is_application(manifest: Map) -> bool:
    return manifest.get("kind") in _SPEC_PATHS and group_of(manifest) == "argoproj.io"


def read_application(declaration: ObjectInFile, repository: Repository) -> Iterator[Release]:
    """List a release for each source that is a chart. `sources` wins over `source`."""
    spec_path = _SPEC_PATHS[declaration.manifest["kind"]]
    spec = dig(declaration.manifest, *spec_path)
    sources = maps_under(spec, "sources", declaration.document.place)
    by_path: dict[KeyPath, Any]
    if sources:
        by_path = {(*spec_path, "sources", number): entry for number, entry in enumerate(sources)}
    else:
        by_path = {(*spec_path, "source"): dig(spec, "source")}
    local_urls = _local_urls(list(by_path.values()), repository)
    application = _Application(declaration, repository, local_urls, sources)
    for path, entry in by_path.items():
        folder = _chart_folder(entry, repository) if application.is_in_repository(entry) else None
        is_registry = str(dig(entry, "repoURL")).startswith(OCI)
        if folder or is_registry or dig(entry, "chart") or dig(entry, "helm"):
            yield application.release(entry, path, folder)


class _Application(NamedTuple):
    source: ObjectInFile
    repository: Repository
    local_urls: set[str]  # The repoURLs that refer to this repository.
    sources: list[Map]

    def is_in_repository(self, spec: Any) -> bool:
        return str(dig(spec, "repoURL")) in self.local_urls

    def release(self, spec: Map, path: KeyPath, folder: Path | None) -> Release:
        """Read the source `spec`, which is at `path`. `folder` is its local chart, if any."""
        source, place = self.source, self.source.document.place
        # The Application itself, or an ApplicationSet's template of one.
        application = dig(source.manifest, *_SPEC_PATHS[source.manifest["kind"]][:-1])
        name = name_of(application) if isinstance(application.get("metadata"), dict) else ""
        overrides = self._overrides(folder, name)
        helm = merge([as_values(spec.get("helm"), "helm", place), overrides])
        namespace = helm.get("namespace") or dig(application, "spec", "destination", "namespace")
        name = str(helm.get("releaseName") or name)
        release = Release(source, name, str(namespace or "default"), _published(spec) or folder)
        release.no_chart = f"{spec.get('path')} is not a chart in this repository"
        for tool in _NON_HELM_TOOLS:
            if spec.get(tool) is not None:
                release.chart = None
                reason = f"Argo CD renders it by `{tool}`, and not by Helm"
                release.no_chart = release.not_editable = reason
        if overrides.keys() & {"values", "valuesObject", "parameters"}:
            release.not_editable = "a file .argocd-source*.yaml in its chart overrides its values"
        release.kube_version = str(helm.get("kubeVersion") or "")
        release.api_versions = tuple(map(str, find_all(helm, "apiVersions")))
        release.checks_schema = not helm.get("skipSchemaValidation")
        self._add_values(release, helm, path)
        for number, parameter in enumerate(maps_under(helm, "parameters", place)):
            flag = "--set-string" if parameter.get("forceString") else "--set"
            text = f"{parameter.get('name')}={_escaped(parameter.get('value'))}"
            release.parameters.append(Parameter((*path, "helm", "parameters", number), flag, text))
        for parameter in maps_under(helm, "fileParameters", place):
            release.unread.append(f"the parameter {parameter.get('name')}")
        return release

    def _overrides(self, folder: Path | None, name: str) -> Map:
        """Return the `helm` settings that .argocd-source files in the chart's folder override."""
        layers = []
        for file_name in (".argocd-source.yaml", f".argocd-source-{name}.yaml"):
            if file := folder and self.repository.within(folder, file_name):
                data = as_values(self.repository.text(file), file_name, self.source.document.place)
                layers.append(as_values(data.get("helm"), file_name, self.source.document.place))
        return merge(layers)

    def _add_values(self, release: Release, helm: Map, path: KeyPath) -> None:
        """Read the values files and inline values, and choose the layer that takes new values."""
        names = [*map(str, find_all(helm, "valueFiles"))]
        listed_files: set[Path] = set()
        for name in names:
            if not _GLOB.search(name):
                listed_files.update(self._files(release, name) or ())
        may_be_missing = bool(helm.get("ignoreMissingValueFiles"))
        for name in names:
            self._add_file(release, name, listed_files, may_be_missing=may_be_missing)
        # Where there is a valuesObject, Argo CD does not read values at all.
        uses_text = helm.get("valuesObject") is None and bool(helm.get("values"))
        key = "values" if uses_text else "valuesObject"
        data = as_values(helm.get(key), f"helm.{key}", release.place)
        release.editable = Values(data, self.source.file, (*path, "helm", key), is_text=uses_text)
        release.drops_nulls = not uses_text
        # With no inline values, new values go into the last file. That file is ruled out if other
        # applications may read it too: the chart's values.yaml, or a file that a glob found.
        last = release.below[-1].file if release.below else None
        is_chart_defaults = (
            isinstance(release.chart, Path) and last == release.chart / "values.yaml"
        )
        is_last_editable = last in listed_files and not (is_chart_defaults or release.unread)
        if helm.get(key) is None and is_last_editable:
            release.editable, release.drops_nulls = release.below.pop(), False

    def _add_file(
        self, release: Release, name: str, listed_files: set[Path], *, may_be_missing: bool
    ) -> None:
        """Add the layers for one entry of valueFiles.

        `listed_files` are those that valueFiles lists by name. A glob skips them, since each is
        read at its own entry.
        """
        is_relative = not (_PATH_FROM_ROOT.fullmatch(name) or "://" in name)
        if is_relative and isinstance(release.chart, Published):
            release.chart_files = [*release.chart_files, name.removeprefix("./")]
            return
        files = self._files(release, name)
        is_optional = may_be_missing and is_relative
        if files is None or not (files or is_optional):
            release.unread.append(f"the file {without_url_logins(name)}")
        for file in files or ():
            data = as_values(self.repository.text(file), name, release.place)
            if "sops" in data:
                release.unread.append(f"the file {name}")
            elif not (_GLOB.search(name) and file in listed_files):
                release.below.append(Values(data, file))

    def _files(self, release: Release, name: str) -> list[Path] | None:
        """Find the files of a valueFiles entry. Return None if they are outside this repository.

        A path that starts with $NAME/ is in the source with `ref: NAME`, and any other is in the
        chart's own source. It is relative to the chart, unless it starts with $NAME/ or /.
        """
        if "://" in name:
            return None
        from_root = _PATH_FROM_ROOT.fullmatch(name)
        if from_root and from_root["reference"]:
            named = [each for each in self.sources if each.get("ref") == from_root["reference"]]
            if not any(map(self.is_in_repository, named)):
                return None
            start, pattern = self.repository.root, from_root["path"]
        elif not isinstance(release.chart, Path):
            return None
        elif from_root:
            start, pattern = self.repository.root, from_root["path"]
        else:
            start, pattern = release.chart, name
        if _GLOB.search(pattern):
            paths = sorted(start.glob(pattern.lstrip("/")))
        else:
            paths = [Path(pattern)]
        files = (self.repository.within(start, path) for path in paths)
        return [file for file in files if file and file.is_file()]


def _chart_folder(spec: Any, repository: Repository) -> Path | None:
    folder = repository.within(repository.root, spec["path"]) if dig(spec, "path") else None
    return folder if folder and (folder / "Chart.yaml").is_file() else None


def _local_urls(specs: list[Any], repository: Repository) -> set[str]:
    """Find the repoURLs that refer to this repository.

    They are those that match a git remote, or else a remote's last part, since a fork or a mirror
    has another address. Failing that, they are those whose `path` is a chart here. If nothing
    matches and there are no remotes, every URL counts.
    """
    urls = {str(dig(spec, "repoURL")) for spec in specs}
    remotes = [_address(url) for url in repository.remotes]
    remote_names = [address[-1] for address in remotes]
    same_address = {url for url in urls if _address(url) in remotes}
    same_name = {url for url in urls if _address(url)[-1] in remote_names}
    with_chart = {str(spec.get("repoURL")) for spec in specs if _chart_folder(spec, repository)}
    if matches := same_address or same_name or with_chart:
        return matches
    return set() if remotes else urls


def _address(url: str) -> list[str]:
    """Split a git address, for SSH or for HTTPS, into its host and the parts of its path."""
    bare = _SCHEME_USER_OR_SUFFIX.sub("", url.lower())
    return re.split("[:/]", bare)


def _published(spec: Map) -> Published | None:
    """Return the published chart that a source names. A URL with no scheme is an OCI registry."""
    url, version = str(spec.get("repoURL")), str(spec.get("targetRevision") or "")
    if not (spec.get("chart") or url.startswith(OCI)):
        return None
    name = "" if url.startswith(OCI) else str(spec["chart"])
    return Published.at(url if "://" in url else OCI + url, name, version)


def _escaped(value: object) -> str:
    """Write a parameter's value for --set. Argo CD escapes commas, except in a list in braces."""
    if value is None:
        return ""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if re.fullmatch(r"\{.*\}", text):
        return text
    return _UNESCAPED_COMMA.sub(r"\\,", text)
