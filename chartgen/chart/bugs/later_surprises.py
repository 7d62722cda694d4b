"""Find the objects that install without an error, and then behave in a way that nobody meant."""

from collections.abc import Iterator

from chartgen.chart.bugs.object_facts import CONTROLLERS
from chartgen.chart.bugs.release import Release
from chartgen.chart.bugs.symptoms import Symptom, symptom_at
from chartgen.helm.program import Sourced
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import dig, leaves, part_at

_REPLICAS = ("spec", "replicas")
_ANNOTATIONS = ("metadata", "annotations")


def later_surprises(release: Release) -> Iterator[Symptom]:
    """Report three mistakes whose harm shows only after the install.

    They are `replicas` on a workload that an autoscaler controls, a checksum annotation that is not
    on the pod template and so restarts nothing, and an unintended empty `storageClassName`.
    """
    scaled = set()
    for each in release.references:
        if each.path == ("spec", "scaleTargetRef"):
            scaled.add((each.kind, each.name))
    for place, facts in release.objects:
        manifest = place.data
        if (manifest["kind"], name_of(manifest)) in scaled and dig(manifest, *_REPLICAS):
            yield symptom_at("replicas-with-scaler", place, _REPLICAS)
        if facts.pods and _has_checksum_outside_pod(place):
            yield symptom_at("checksum-misplaced", place, _ANNOTATIONS)
        if manifest["kind"] in ("PersistentVolumeClaim", "StatefulSet"):
            yield from _empty_storage_classes(place, release)


def _has_checksum_outside_pod(place: Sourced) -> bool:
    """Say whether a workload has a checksum annotation that its pod template lacks."""
    if place.data["kind"] not in CONTROLLERS:
        return False
    on_pod = dig(place.data, "spec", "template", *_ANNOTATIONS) or {}
    on_workload = dig(place.data, *_ANNOTATIONS) or {}
    return any(str(key).startswith("checksum/") and key not in on_pod for key in on_workload)


def _empty_storage_classes(place: Sourced, release: Release) -> Iterator[Symptom]:
    """Find a claim that turns off the default class, although it asks for no particular volume."""
    if any(value == "-" for _, value in leaves(release.values)):
        return  # By convention, this is how a user asks for no class.
    for path, value in leaves(place.data):
        if path[-1] == "storageClassName" and value == "":
            claim = part_at(place.data, path[:-1])
            if not (claim.get("volumeName") or claim.get("selector")):
                yield symptom_at("storage-class-empty", place, path)
