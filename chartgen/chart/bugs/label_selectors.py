"""Find the selectors in a release that match nothing, and the ports that their matches lack."""

from collections.abc import Iterator

from chartgen.chart.bugs.history import numbered_targets
from chartgen.chart.bugs.object_facts import Selectable, installed_namespace, maps_in
from chartgen.chart.bugs.references import keys_of
from chartgen.chart.bugs.release import Release
from chartgen.chart.bugs.symptoms import Symptom, refers_to_nothing
from chartgen.helm.program import Sourced
from chartgen.kube.manifests import is_hook
from chartgen.kube.validity.metadata_rules import selects
from chartgen.tree.paths import Map, dig

_SELECTOR = ("spec", "selector")
_MONITORS = {"ServiceMonitor": "endpoints", "PodMonitor": "podMetricsEndpoints"}
_LABELS_FROM_CONTROLLER = ("statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index")


def selector_symptoms(release: Release) -> Iterator[Symptom]:
    """Check the selector of each Service, monitor and PodDisruptionBudget."""
    for place, _ in release.objects:
        selector = _label_selector(place.data)
        if selector is None:
            continue
        kind = place.data["kind"]
        noun = "Service" if kind == "ServiceMonitor" else "pod"
        candidates = release.services if noun == "Service" else release.pods
        selected = [each for each in candidates if selects(selector, each.labels)]
        # Without the release's name in it, a selector may mean someone else's pods.
        names_release = release.name in str(selector)
        if not selected:
            if candidates and names_release and not release.has_operator:
                what = f"labels that no {noun} of the release has"
                yield refers_to_nothing(place, _SELECTOR, what, selector)
            continue
        namespaces = {each.namespace for each in selected}
        is_local = kind not in _MONITORS and names_release
        if is_local and installed_namespace(place.data) not in namespaces:
            what = "pods that the chart makes in another namespace"
            yield refers_to_nothing(place, _SELECTOR, what, selector)
        yield from _missing_named_ports(place, selected, noun)
        yield from _ports_drifted_apart(place, selected, release)


def _label_selector(manifest: Map) -> Map | None:
    """Return the selector of a Service, monitor or PodDisruptionBudget, if it can be checked."""
    kind, selector = manifest["kind"], dig(manifest, *_SELECTOR)
    if kind == "Service" and selector:
        labels = {k: v for k, v in selector.items() if k not in _LABELS_FROM_CONTROLLER}
        return {"matchLabels": labels}
    has_labels = isinstance(dig(selector, "matchLabels"), dict)
    has_only_labels = has_labels and not selector.get("matchExpressions")
    if kind in (*_MONITORS, "PodDisruptionBudget") and has_only_labels:
        return dict(selector)
    return None


def _missing_named_ports(
    place: Sourced, selected: list[Selectable], noun: str
) -> Iterator[Symptom]:
    kind = place.data["kind"]
    if kind in _MONITORS:
        list_key, port_key = _MONITORS[kind], "port"
    else:
        list_key, port_key = "ports", "targetPort"
    for number, entry in enumerate(maps_in(place.data["spec"].get(list_key))):
        port = entry.get(port_key)
        if port and isinstance(port, str) and not any(port in each.ports for each in selected):
            what = f"the port {port}, which its {noun}s lack"
            yield refers_to_nothing(place, ("spec", list_key, number, port_key), what, port)


def _ports_drifted_apart(
    place: Sourced, selected: list[Selectable], release: Release
) -> Iterator[Symptom]:
    """Find a Service's target that is a port of its pods only under other values.

    A program can listen on a port that is not declared, so nothing else may have the number.
    """
    history = release.history
    declared: set[int] = set()
    for pod in selected:
        declared |= pod.port_numbers
    for index, port, number in numbered_targets(place.data):
        if not declared or number in declared:
            continue
        has_moved = not declared.isdisjoint(history.target_ports.get(port, ()))
        if (has_moved or number in history.container_ports) and not _mentions(release, number):
            what = f"the port {number}, which its pods lack"
            yield refers_to_nothing(place, ("spec", "ports", index, "targetPort"), what)


def _mentions(release: Release, number: int) -> bool:
    """Say whether a pod or a ConfigMap has a number, or a Secret with files may have it."""
    for (_, manifest), facts in release.objects:
        if manifest["kind"] == "Secret" and any("." in key for key in keys_of(manifest)):
            return True
        configures = manifest["kind"] == "ConfigMap" or facts.pods
        if configures and not is_hook(manifest) and str(number) in str(manifest):
            return True
    return False
