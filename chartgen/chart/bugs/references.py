"""Find the references in a rendered chart that lead nowhere, and the objects that it has twice.

An example is a pod that mounts a ConfigMap which the chart makes under another name.
`release.history` has what the chart makes under other values.
"""

import re
from collections import Counter
from collections.abc import Iterator

from chartgen.chart.bugs.object_facts import (
    CLUSTER_KINDS,
    Facts,
    Reference,
    installed_namespace,
    maps_in,
)
from chartgen.chart.bugs.release import Release
from chartgen.chart.bugs.symptoms import Symptom, refers_to_nothing
from chartgen.diagnostics import diagnostic
from chartgen.helm.program import Sourced
from chartgen.kube.manifests import group_of, is_hook, name_of, object_id
from chartgen.tree.paths import Map, dig


def repeated_objects(release: Release) -> Iterator[Symptom]:
    """Report the last copy of each object that the release has more than once."""
    named = [each for each, _ in release.objects if name_of(each.data) and not is_hook(each.data)]
    counts = Counter(_identity(manifest) for _, manifest in named)
    for file, manifest in reversed(named):
        if counts.pop(_identity(manifest), 0) > 1:
            finding = diagnostic("object-twice", object=object_id(manifest))
            identity = (finding.code, file, manifest["kind"])
            yield Symptom(finding, file, identity, ("metadata", "name"), name_of(manifest))


def dangling_references(release: Release) -> Iterator[Symptom]:
    """Report the fields that name an object, a key or a port which the release lacks."""
    for place, facts in release.objects:
        for path, port in facts.wrong_probes:
            yield refers_to_nothing(place, path, "a port that its container lacks", port)
        for reference in facts.references:
            if symptom := _dangling(reference, place, facts, release):
                yield symptom


def _dangling(wanted: Reference, place: Sourced, facts: Facts, release: Release) -> Symptom | None:
    """Return the symptom of one reference in the object at `place`, or None if it may be fine."""
    if what := _what_is_missing(wanted, release):
        blamed: str | int | None = wanted.name
        if what.startswith(("the port", "the key")):
            blamed = wanted.port or wanted.key
        symptom = refers_to_nothing(place, wanted.path, what, blamed)
        if wanted.path == ("spec", "serviceName"):  # The pods run, and only lack their DNS names.
            return symptom._replace(diagnostic=symptom.diagnostic._replace(severity="note"))
        return symptom
    if facts.pods and _comes_after_hook(wanted, place.data, release):
        what = f"a {wanted.kind} that Helm makes only after this hook"
        return refers_to_nothing(place, wanted.path, what)
    if unused := _account_left_unused(wanted, release):
        what = f"a ServiceAccount that the chart does not make, and leaves {unused} unused"
        return refers_to_nothing(place, wanted.path, what)
    return None


def _what_is_missing(wanted: Reference, release: Release) -> str:
    """Describe what a reference fails to find, or return "" if it may be fine."""
    kind, name = wanted.kind, wanted.name
    if wanted.is_in_url and name == release.name:
        return ""  # Exporters guess this as the name of the application that they watch.
    target = release.find(kind, name, "" if kind in CLUSTER_KINDS else wanted.namespace)
    if target is not None:
        return _missing_key_or_port(target, wanted)
    if (kind, name) in release.by_name:
        return f"the {kind} {name}, which the chart makes in another namespace"
    if other_name := _intended_name(wanted, release):
        return f"the {kind} {name}, which the chart calls {other_name}"
    if release.has_operator or (kind == "Secret" and release.names_of("Job")):
        return ""  # The operator or the Job may create the object later.
    if wanted.is_in_url and not _is_misspelt(name, release):
        return ""
    if (kind, name) in release.history.makers:
        if wanted.path[0] == "subjects" and not _has_unbound_account(release):
            return ""  # A binding may name a ServiceAccount that does not exist yet.
        return f"the {kind} {name}, which the chart makes only under other values"
    is_scaled = wanted.path[-1] in ("scaleTargetRef", "targetRef") and release.pods
    if (release.name in name or is_scaled) and kind != "Secret":  # A controller may make a Secret.
        return f"the {kind} {name}, which the chart does not make"
    return ""


def _has_unbound_account(release: Release) -> bool:
    """Say whether the release makes a ServiceAccount that none of its bindings names."""
    bound = {each.name for each in release.references if each.path[0] == "subjects"}
    return not bound.issuperset(release.names_of("ServiceAccount"))


def _intended_name(wanted: Reference, release: Release) -> str:
    """Return the real name of an object that a reference hard-codes the name of, or "".

    Such a reference lacks the release's name as a prefix, or ignores `fullnameOverride`.
    """
    if wanted.is_in_url or wanted.name in str(release.values):
        return ""
    if (wanted.kind, f"{release.name}-{wanted.name}") in release.history.makers:
        return f"{release.name}-{wanted.name}"
    override = release.values.get("fullnameOverride")
    if override and (wanted.kind, wanted.name) in release.history.makers:
        for name in release.names_of(wanted.kind):
            suffix = name.removeprefix(override)
            if suffix and suffix != name and wanted.name.endswith(suffix):
                return name
    return ""


def _comes_after_hook(wanted: Reference, manifest: Map, release: Release) -> bool:
    """Say whether `manifest` is a pre-install hook, and needs an object that is not one."""
    target = release.find(wanted.kind, wanted.name, wanted.namespace)
    if target is None or wanted.is_in_url:
        return False
    return _runs_before_install(manifest) and not _runs_before_install(target)


def _account_left_unused(wanted: Reference, release: Release) -> str:
    """Name the release's only ServiceAccount, if no pod uses it and this pod names another."""
    if wanted.path[-1] != "serviceAccountName" or release.has_operator:
        return ""
    made = release.names_of("ServiceAccount")
    used = {each.name for each in release.references if each.path[-1] == "serviceAccountName"}
    if len(made) == 1 and made[0] != wanted.name and used == {wanted.name}:
        return made[0]
    return ""


def _runs_before_install(manifest: Map) -> bool:
    return "pre-install" in str(dig(manifest, "metadata", "annotations", "helm.sh/hook"))


def _is_misspelt(host: str, release: Release) -> bool:
    """Say whether a host begins as the chart's Services do, and is none of them under any values.

    Another host may be a subchart's, or a part's that is turned off and that nothing then calls.
    """
    services = [name for kind, name in release.history.makers if kind == "Service"]
    start = re.match(rf"{release.name}-\w+", host)
    if not start or host in services:
        return False
    return any(name.startswith(start[0]) for name in services)


def _identity(manifest: Map) -> tuple[str, str, str]:
    return group_of(manifest), object_id(manifest), installed_namespace(manifest)


def keys_of(config_map_or_secret: Map) -> set[str]:
    keys: set[str] = set()
    for field in ("data", "stringData", "binaryData"):
        keys.update(map(str, config_map_or_secret.get(field) or ()))
    return keys


def _missing_key_or_port(target: Map, wanted: Reference) -> str:
    keys = keys_of(target)
    if wanted.key and keys and wanted.key not in keys:
        return f"the key {wanted.key}, which {object_id(target)} lacks"
    ports = maps_in(dig(target, "spec", "ports"))
    has_port = any(wanted.port in (port.get("name"), port.get("port")) for port in ports)
    if wanted.port and ports and not has_port:
        return f"the port {wanted.port}, which {object_id(target)} lacks"
    return ""
