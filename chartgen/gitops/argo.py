"""Read an Application's Helm sources as Argo CD's repo server does."""

import re
from collections.abc import Iterator
from pathlib import Path

from chartgen.gitops.releases import Release, Values, as_values, maps_under
from chartgen.gitops.repository import Placed, Repository
from chartgen.helm.fetching import OCI, Published
from chartgen.kube.manifests import group_of, name_of
from chartgen.tree.paths import KeyPath, Map, dig, find_all


def is_application(manifest: Map) -> bool:
    return manifest.get("kind") == "Application" and group_of(manifest) == "argoproj.io"


def read_application(source: Placed, repository: Repository) -> Iterator[Release]:
    """Give a release for each source that is a chart. `sources` wins over `source`."""
    spec, place = source.manifest.get("spec"), source.document.place
    listed = maps_under(spec, "sources", place)
    paths: list[KeyPath] = [("spec", "sources", number) for number in range(len(listed))]
    for path, each in zip(
        paths or [("spec", "source")], listed or [dig(spec, "source")], strict=True
    ):
        folder = repository.within(repository.root, each["path"]) if dig(each, "path") else None
        folder = folder if folder and (folder / "Chart.yaml").is_file() else None
        is_registry = str(dig(each, "repoURL")).startswith(OCI)
        if folder or is_registry or dig(each, "chart") or dig(each, "helm"):
            yield _release(source, each, path, folder, repository)


def _release(
    source: Placed, spec: Map, path: KeyPath, folder: Path | None, repository: Repository
) -> Release:
    place = source.document.place
    helm = as_values(spec.get("helm"), "helm", place)
    namespace = helm.get("namespace") or dig(source.manifest, "spec", "destination", "namespace")
    name = helm.get("releaseName") or name_of(source.manifest)
    release = Release(source, str(name), str(namespace or "default"), _published(spec) or folder)
    release.no_chart = f"{spec.get('path')} is no chart in this repository"
    release.kube_version = str(helm.get("kubeVersion") or "")
    release.api_versions = tuple(map(str, find_all(helm, "apiVersions")))
    release.checks_schema = not helm.get("skipSchemaValidation")
    for file_name in map(str, find_all(helm, "valueFiles")):
        _add_file(
            release, file_name, repository, may_lack=bool(helm.get("ignoreMissingValueFiles"))
        )
    # Where there is a valuesObject, Argo CD does not read values at all.
    key = "values" if helm.get("valuesObject") is None and helm.get("values") else "valuesObject"
    data = as_values(helm.get(key), f"helm.{key}", place)
    release.own = Values(data, source.file, (*path, "helm", key), is_text=key == "values")
    last = release.below[-1].file if release.below else None
    is_charts_own = folder and last == folder / "values.yaml"
    if helm.get(key) is None and last and not (is_charts_own or release.unread):
        release.own = release.below.pop()
    for number, each in enumerate(maps_under(helm, "parameters", place)):
        flag = "--set-string" if each.get("forceString") else "--set"
        text = f"{each.get('name')}={_escaped(each.get('value'))}"
        release.parameters.append(((*path, "helm", "parameters", number), flag, text))
    release.unread += (
        f"the parameter {e.get('name')}" for e in maps_under(helm, "fileParameters", place)
    )
    return release


def _published(spec: Map) -> Published | None:
    """A registry's address has oci:// or no scheme at all."""
    url, version = str(spec.get("repoURL")), str(spec.get("targetRevision") or "")
    if not (spec.get("chart") or url.startswith(OCI)):
        return None
    name = "" if url.startswith(OCI) else str(spec["chart"])
    return Published.at(url if "://" in url else OCI + url, name, version)


def _add_file(release: Release, name: str, repository: Repository, *, may_lack: bool) -> None:
    """A path is the chart's, unless it starts at a repository's root with / or with $NAME/."""
    from_root = re.fullmatch(r"(?:\$[-\w]+)?/(.*)", name)
    if not from_root and "://" not in name and isinstance(release.chart, Published):
        release.chart_files = [*release.chart_files, name.removeprefix("./")]
        return
    start = release.chart if isinstance(release.chart, Path) and not from_root else repository.root
    file = repository.within(start, from_root[1] if from_root else name)
    if file and file.is_file():
        data = as_values(repository.text(file), name, release.place)
        if "sops" not in data:
            release.below.append(Values(data, file))
            return
    if file or not may_lack or from_root or "://" in name:
        release.unread.append(f"the file {re.sub(r'//[^/]*@', '//', name)}")


def _escaped(value: object) -> str:
    """Argo CD keeps a value's commas, unless the value is a list in braces."""
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return text if re.fullmatch(r"\{.*\}", text) else re.sub(r"(?<!\\),", r"\\,", text)
