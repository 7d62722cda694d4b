"""Read a HelmRelease as Flux's helm-controller does, to learn its chart, name and values.

With those, chartgen can render the release without a cluster. The objects that it refers to, such
as a HelmRepository or a ConfigMap of values, are looked up in the files of the git repository.
"""

import base64
import binascii
import hashlib
from functools import cache
from pathlib import Path

from chartgen.gitops.kustomize import Kustomizations, kustomization_in, settings_of
from chartgen.gitops.releases import Parameter, Release, Values, as_values, maps_under
from chartgen.gitops.repository import ObjectInFile, Repository
from chartgen.gitops.variables import filled_in
from chartgen.helm.fetching import Published
from chartgen.kube.manifests import group_of, name_of, namespace_of
from chartgen.tree.paths import Map, dig, find_all

# Helm's limit for a release name. Flux cuts a longer name to 40 characters, and adds a hash.
_LONGEST_NAME = 53


def is_helm_release(manifest: Map) -> bool:
    return manifest.get("kind") == "HelmRelease" and group_of(manifest) == "helm.toolkit.fluxcd.io"


@cache
def flux_kustomizations(repository: Repository) -> list[tuple[Path, ObjectInFile]]:
    """List Flux's Kustomizations whose folder is in this repository, as (folder, object)."""
    with_folders = []
    for kustomization in repository.objects("Kustomization"):
        if "fluxcd" not in group_of(kustomization.manifest):
            continue
        path = dig(kustomization.manifest, "spec", "path") or "."
        folder = repository.within(repository.root, path)
        if folder and folder.is_dir():
            with_folders.append((folder, kustomization))
    return with_folders


def read_helm_release(helm_release: ObjectInFile, repository: Repository) -> Release:
    """Work out a HelmRelease's name, namespace, values and chart from its repository."""
    kustomization = _applying_kustomization(helm_release.file, repository)
    variables = _variables(kustomization, repository) if kustomization else None
    manifest = filled_in(helm_release.manifest, variables)
    place = helm_release.document.place
    spec = as_values(manifest.get("spec"), "spec", place)
    namespace = str(filled_in(_applied_namespace(helm_release, repository), variables))
    name = _release_name(name_of(manifest), spec)
    target_namespace = str(spec.get("targetNamespace") or namespace or "default")
    release = Release(helm_release, name, target_namespace, variables=variables)
    release.editable = Values(
        as_values(spec.get("values"), "spec.values", place), helm_release.file, ("spec", "values")
    )
    release.post_renderers = maps_under(spec, "postRenderers", place)
    actions = (spec.get("install"), spec.get("upgrade"))
    release.checks_schema = not any(dig(action, "disableSchemaValidation") for action in actions)
    for reference in maps_under(spec, "valuesFrom", place):
        _add_values_from(release, reference, namespace, repository)
    _find_chart(release, spec, namespace, repository)
    return release


def _release_name(object_name: str, spec: Map) -> str:
    """Return the name under which Flux installs a HelmRelease."""
    name = object_name
    if spec.get("releaseName"):
        name = str(spec["releaseName"])
    elif spec.get("targetNamespace"):
        name = f"{spec['targetNamespace']}-{object_name}"
    if len(name) > _LONGEST_NAME:
        return f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    return name


def _applying_kustomization(file: Path, repository: Repository) -> ObjectInFile | None:
    """Find the Kustomization that applies a file: the one whose folder is the nearest above it."""
    by_folder = _kustomizations_by_folder(repository)
    for folder in file.parents:
        if folder in by_folder:
            return by_folder[folder]
    return None


@cache
def _kustomizations_by_folder(repository: Repository) -> dict[Path, ObjectInFile]:
    return dict(reversed(flux_kustomizations(repository)))  # The first for a folder wins.


def _variables(kustomization: ObjectInFile, repository: Repository) -> dict[str, str] | None:
    """Return the variables that a Kustomization substitutes, or None if it has no postBuild."""
    post_build = dig(kustomization.manifest, "spec", "postBuild")
    if post_build is None:
        return None
    variables: Map = {}
    for reference in find_all(post_build, "substituteFrom"):
        kind, name = str(dig(reference, "kind")), dig(reference, "name")
        if data_object := repository.nearest(kind, name, "", kustomization.file):
            variables |= _entries(data_object.manifest)
    variables |= _map_or_empty(dig(post_build, "substitute"))
    return {name: str(value) for name, value in variables.items()}


def _entries(manifest: Map) -> Map:
    """Return the decoded data of a ConfigMap or a Secret, or nothing if it is encrypted."""
    if "sops" in manifest:
        return {}
    data = _map_or_empty(manifest.get("data"))
    if manifest["kind"] != "Secret":
        return data
    try:
        decoded = {key: base64.b64decode(str(text)).decode() for key, text in data.items()}
    except (binascii.Error, UnicodeDecodeError):
        return {}
    return decoded | _map_or_empty(manifest.get("stringData"))


def _map_or_empty(value: object) -> Map:
    return value if isinstance(value, dict) else {}


def _kustomizations_above(file: Path, repository: Repository) -> list[tuple[Path, Map]]:
    """List the folder and the settings of each kustomization above a file, the nearest first."""
    kustomizations = []
    for folder in file.parents:
        if folder.is_relative_to(repository.root) and (kustomization := kustomization_in(folder)):
            kustomizations.append((folder, settings_of(repository, kustomization)))
    return kustomizations


def _applied_namespace(located: ObjectInFile, repository: Repository) -> str:
    """Return the namespace that an object has in the cluster, or "" if nothing sets one.

    Flux's targetNamespace wins, then the outermost kustomization, and then the object itself.
    """
    applier = _applying_kustomization(located.file, repository)
    if applier and (target := dig(applier.manifest, "spec", "targetNamespace")):
        return str(target)
    own = namespace_of(located.manifest)
    if own and located.is_built:
        return own
    kustomizations = Kustomizations(repository, may_pull=False)
    for folder, settings in reversed(_kustomizations_above(located.file, repository)):
        namespace = str(settings.get("namespace") or "")
        if not namespace:
            continue
        if own in ("", namespace):
            return namespace
        # A kustomization replaces a namespace only in the files that it includes.
        if located.file in kustomizations.closure(folder, settings, folder).files:
            return namespace
    return own


def nearest_applied(
    repository: Repository, kind: str, name: object, namespace: str, file: Path
) -> ObjectInFile | None:
    """Find the object that `file` refers to, which a kustomization may move into `namespace`."""
    closest = repository.nearest(kind, name, "", file)
    if closest and _applied_namespace(closest, repository) == namespace:
        return closest
    return repository.nearest(kind, name, namespace, file)


def _add_values_from(
    release: Release, reference: Map, namespace: str, repository: Repository
) -> None:
    """Add one entry of valuesFrom to a release, or note that it cannot be read."""
    kind, name = str(reference.get("kind")), str(reference.get("name"))
    key, file = str(reference.get("valuesKey") or "values.yaml"), release.source.file
    data_object = nearest_applied(repository, kind, name, namespace, file)
    origin: Path | None
    if data_object:
        origin, text = data_object.file, _entries(data_object.manifest).get(key)
    else:
        origin = _generated_from(kind, name, key, file, repository)
        text = repository.text(origin) if origin else None
    description = f"the key {key} of {kind}/{name}"
    if text is None:
        if data_object or not reference.get("optional"):
            release.unread.append(description)
    elif path := reference.get("targetPath"):
        release.parameters.append(Parameter(None, *_as_parameter(path, str(text), reference)))
    else:
        data = as_values(str(text), description, release.place)
        if "sops" in data:
            release.unread.append(description)
        else:
            release.below.append(Values(filled_in(data, release.variables), origin))


def _as_parameter(path: str, text: str, reference: Map) -> tuple[str, str]:
    """Return Helm's flag and its argument for a targetPath. A quoted value is always a string."""
    if reference.get("literal"):
        return "--set-literal", f"{path}={text}"
    if text[:1] in ("'", '"') and text.endswith(text[0]):
        return "--set-string", path + "=" + text.strip("'\"")
    return "--set", f"{path}={text}"


def _generated_from(
    kind: str, name: str, key: str, file: Path, repository: Repository
) -> Path | None:
    """Find the file that a kustomization makes into this key of a ConfigMap or a Secret."""
    generator = "configMapGenerator" if kind == "ConfigMap" else "secretGenerator"
    for folder, settings in _kustomizations_above(file, repository):
        named = [each for each in find_all(settings, generator) if dig(each, "name") == name]
        for entry in map(str, find_all(named, "files")):
            stated_key, _, path = entry.rpartition("=")
            if (stated_key or Path(path).name) == key:
                return repository.within(folder, path)
    return None


def _find_chart(release: Release, spec: Map, namespace: str, repository: Repository) -> None:
    """Set `release.chart` from the release's source, or put the reason in `release.no_chart`."""

    def spec_of(reference: object) -> Map:
        kind, name = str(dig(reference, "kind")), dig(reference, "name")
        source_namespace = str(dig(reference, "namespace") or namespace)
        chart_source = nearest_applied(
            repository, kind, name, source_namespace, release.source.file
        )
        if not chart_source:
            release.no_chart = f"{kind}/{name} is not in the repository"
            return {}
        return _map_or_empty(filled_in(dig(chart_source.manifest, "spec"), release.variables))

    release.no_chart = "it names no chart"
    # A HelmChart's source is in the namespace of that HelmChart.
    namespace = str(dig(spec, "chartRef", "namespace") or namespace)
    if dig(spec, "chartRef", "kind") == "OCIRepository":
        if registry := spec_of(spec["chartRef"]):
            release.chart = _in_registry(registry)
        return
    chart = spec_of(spec["chartRef"]) if spec.get("chartRef") else dig(spec, "chart", "spec")
    release.has_own_defaults = bool(dig(chart, "valuesFiles"))
    if not dig(chart, "chart"):
        return
    if dig(chart, "sourceRef", "kind") == "HelmRepository":
        if helm_repository := spec_of(chart["sourceRef"]):
            url, version = str(helm_repository.get("url")), str(chart.get("version") or "")
            insecure = bool(helm_repository.get("insecure"))
            release.chart = Published.at(url, str(chart["chart"]), version, is_plain_http=insecure)
            release.chart_files = [
                str(file).removeprefix("./") for file in find_all(chart, "valuesFiles")
            ]
    else:
        _find_in_git(release, chart, repository)


def _in_registry(spec: Map) -> Published:
    """Return the chart that the spec of an OCIRepository names."""
    digest = dig(spec, "ref", "digest")
    if digest:
        name, version = f"{spec.get('url')}@{digest}", ""
    else:
        name = str(spec.get("url"))
        version = dig(spec, "ref", "semver") or dig(spec, "ref", "tag") or ""
    return Published(name, "", str(version).replace("_", "+"), bool(spec.get("insecure")))


def _find_in_git(release: Release, chart: Map, repository: Repository) -> None:
    """Set a release's chart to a folder of this repository, and read its valuesFiles."""
    folder = repository.within(repository.root, chart["chart"])
    release.no_chart = f"{chart['chart']} is not a chart in this repository"
    if folder and (folder / "Chart.yaml").is_file():
        release.chart = folder
        for name in reversed(find_all(chart, "valuesFiles")):
            if file := repository.within(repository.root, name):
                data = as_values(repository.text(file), str(name), release.place)
                release.below.insert(0, Values(data, file))
            elif not chart.get("ignoreMissingValuesFiles"):
                release.unread.append(f"the file {name}")
