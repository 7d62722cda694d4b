"""Find the label selectors in a rendered chart that match nothing or too much.

Also find wrong ports, such as a Service's `targetPort: http` that none of its pods has. A monitor
is a ServiceMonitor or a PodMonitor. `release.history` has what the chart makes under other values.
"""

from collections.abc import Iterator
from itertools import combinations

from chartgen.chart.bugs.history import numbered_targets
from chartgen.chart.bugs.object_facts import CONTROLLERS, Selectable, installed_namespace, maps_in
from chartgen.chart.bugs.references import keys_of
from chartgen.chart.bugs.release import Release
from chartgen.chart.bugs.symptoms import Symptom, refers_to_nothing, symptom_at
from chartgen.chart.search.samples import SAMPLE_PREFIX
from chartgen.helm.program import Sourced
from chartgen.kube.manifests import is_hook, name_of, object_id
from chartgen.kube.validity.metadata_rules import selects
from chartgen.tree.paths import Map, dig, leaves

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
            is_own = names_release or _selects_own_objects(place, selector, release)
            if candidates and is_own and not (release.has_operator or release.may_label_pods):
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
        if kind == "Service":
            yield from _pods_without_the_port(place, selected)
        elif kind == "ServiceMonitor":
            yield from _scraped_twice(place, selected)


def _selects_own_objects(place: Sourced, selector: Map, release: Release) -> bool:
    """Say whether a selector is meant for the chart's objects, although it now matches none."""
    if SAMPLE_PREFIX in str(selector):
        return False  # It has a made-up label, which may be anyone's.
    if place.data["kind"] == "PodDisruptionBudget":
        return True
    return any(selects(selector, labels) for labels in release.history.label_sets)


def _pods_without_the_port(place: Sourced, selected: list[Selectable]) -> Iterator[Symptom]:
    """Find a Service that selects some pods which declare its target port, and some which do not.

    A port with a name is safe, since Kubernetes leaves out the pods that lack it.
    """
    for _, _, number in numbered_targets(place.data):
        not_listening = [pod for pod in selected if number not in pod.port_numbers]
        listening = [pod for pod in selected if number in pod.port_numbers]
        if not_listening and listening:
            other = object_id(not_listening[0].owner)
            yield symptom_at("selects-too-much", place, _SELECTOR, other=f"the pods of {other}")
            return


def _scraped_twice(place: Sourced, selected: list[Selectable]) -> Iterator[Symptom]:
    """Find a ServiceMonitor that reaches the same pods through two Services."""
    for endpoint in maps_in(place.data["spec"].get("endpoints")):
        port = endpoint.get("port")
        services = [each.owner for each in selected if isinstance(port, str) and port in each.ports]
        for one, other in combinations(services, 2):
            if dig(one, *_SELECTOR) == dig(other, *_SELECTOR):
                names = {"one": name_of(one), "other": name_of(other)}
                yield symptom_at("scraped-twice", place, _SELECTOR, **names)
                return


def overlapping_workloads(release: Release) -> Iterator[Symptom]:
    """Report each workload whose selector also matches the pods of another."""
    for place, _ in release.objects:
        selector = dig(place.data, *_SELECTOR)
        if place.data["kind"] not in CONTROLLERS or not dig(selector, "matchLabels"):
            continue
        namespace = installed_namespace(place.data)
        for pod in release.pods:
            if pod.owner["kind"] not in CONTROLLERS or pod.namespace != namespace:
                continue
            if object_id(pod.owner) != object_id(place.data) and selects(selector, pod.labels):
                other = f"the pods of {object_id(pod.owner)}"
                severity = "warning" if dig(pod.owner, *_SELECTOR) == selector else "note"
                yield symptom_at(
                    "selects-too-much", place, _SELECTOR, other=other, severity=severity
                )
                break


def _label_selector(manifest: Map) -> Map | None:
    """Return the selector of a Service, monitor or PodDisruptionBudget, if it can be checked."""
    kind, selector = manifest["kind"], dig(manifest, *_SELECTOR)
    if kind == "Service" and selector:
        labels = {key: selector[key] for key in selector if key not in _LABELS_FROM_CONTROLLER}
        return {"matchLabels": labels} if labels else None
    has_labels = isinstance(dig(selector, "matchLabels"), dict)
    has_only_labels = has_labels and not selector.get("matchExpressions")
    if kind in (*_MONITORS, "PodDisruptionBudget") and has_only_labels:
        return dict(selector)
    return None


def _missing_named_ports(
    place: Sourced, selected: list[Selectable], noun: str
) -> Iterator[Symptom]:
    """Find the ports that a Service or a monitor names, and that nothing it selects has."""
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
    """Find a Service's target port that its pods declare only under other values.

    A program can listen on an undeclared port, so a number that is configured elsewhere passes.
    """
    history = release.history
    declared: set[int] = set()
    for pod in selected:
        declared |= pod.port_numbers
    for index, port, number in numbered_targets(place.data):
        if not declared or number in declared or _is_in_a_list_of_values(number, release):
            continue
        has_moved = not declared.isdisjoint(history.target_ports.get(port, ()))
        if (has_moved or number in history.container_ports) and not _mentions(release, number):
            what = f"the port {number}, which its pods lack"
            yield refers_to_nothing(place, ("spec", "ports", index, "targetPort"), what)


def _is_in_a_list_of_values(number: int, release: Release) -> bool:
    """Say whether the user listed a port, as in `extraPorts`, and so must also make pods listen."""
    for path, value in leaves(release.values):
        if value == number and any(isinstance(step, int) for step in path):
            return True
    return False


def _mentions(release: Release, number: int) -> bool:
    """Say whether a port's number is in a workload or a ConfigMap, or may be in a Secret."""
    for (_, manifest), facts in release.objects:
        if manifest["kind"] == "Secret" and any("." in key for key in keys_of(manifest)):
            return True
        configures = manifest["kind"] == "ConfigMap" or facts.pods
        if configures and not is_hook(manifest) and str(number) in str(manifest):
            return True
    return False
