"""Find the objects that a chart still makes under values with which nothing uses them.

An example is the chart's own PersistentVolumeClaim when `existingClaim` is set. `release.history`
has what the chart makes and uses under other values.
"""

import re
from collections.abc import Iterator

from chartgen.chart.bugs.object_facts import UNTRACKED_NAMES, Name, Reference, names_made_by
from chartgen.chart.bugs.probes import names_an_account
from chartgen.chart.bugs.release import Release
from chartgen.chart.bugs.symptoms import Symptom, symptom_at
from chartgen.helm.program import Sourced
from chartgen.kube.manifests import is_hook
from chartgen.tree.paths import Map, dig, dotted, leaves

# For each kind, the fields in which an object may name one of that kind. These are more than
# `facts_of` knows.
_FIELDS_THAT_MAY_NAME = {
    "PersistentVolumeClaim": re.compile("(?i)claim|pvc"),
    "ServiceAccount": re.compile("(?i)account"),
    "ClusterRole": re.compile("roleRef"),
    "ConfigMap": re.compile(r"(?i)config|\bargs|command|\bvalue|^data"),
    "Secret": re.compile(r"(?i)secret|auth|tls|cert|\bargs|command|\bvalue|^data|annotations"),
}


def unused_objects(release: Release) -> Iterator[Symptom]:
    """Report the unused objects, and the pods that ignore a ServiceAccount named in the values."""
    used = {(each.kind, each.name) for each in release.references if each.is_a_use}
    for place, facts in release.objects:
        if facts.pods and _ignores_named_account(place, facts.references, release):
            yield symptom_at("account-ignored", place, ("spec", "template", "spec"))
        if is_hook(place.data) or not release.pods:
            continue
        for kind, name in names_made_by(place.data):
            if name in UNTRACKED_NAMES or kind not in _FIELDS_THAT_MAY_NAME or (kind, name) in used:
                continue
            if (kind, name) not in release.history.users and not _is_forgotten_account(kind, used):
                continue  # It may be meant for something outside the chart.
            if not (_may_be_named(kind, name, place.data, release) or _is_aggregated(place.data)):
                severity = "warning" if kind == "PersistentVolumeClaim" else "note"
                yield symptom_at("object-unused", place, ("kind",), severity=severity)


def _is_forgotten_account(kind: str, used: set[Name]) -> bool:
    """Say whether an object is a ServiceAccount in a release whose pods name none at all."""
    return kind == "ServiceAccount" and all(used_kind != kind for used_kind, _ in used)


def _may_be_named(kind: str, name: str, maker: Map, release: Release) -> bool:
    """Say whether any object but `maker` has a name in a field that may be for this kind."""
    whole_name = re.compile(rf"(?<![-\w]){re.escape(name)}(?![-\w.:])")
    for manifest in release.manifests:
        if manifest is maker:
            continue
        for path, value in leaves(manifest):
            has_name = isinstance(value, str) and whole_name.search(value)
            if has_name and _FIELDS_THAT_MAY_NAME[kind].search(dotted(path)):
                return True
    return False


def _is_aggregated(role: Map) -> bool:
    return "aggregate-to" in str(dig(role, "metadata", "labels"))


def _ignores_named_account(place: Sourced, references: list[Reference], release: Release) -> bool:
    """Say whether a pod has no ServiceAccount, although the values name one that it can take."""
    if any(each.kind == "ServiceAccount" for each in references):
        return False
    for path, value in leaves(release.values):
        users = release.history.users.get(("ServiceAccount", str(value)), ())
        if names_an_account(path) and place.source in users:
            return True
    return False
