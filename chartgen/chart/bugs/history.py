"""Collect what a chart makes across all its renders, so that one render can be compared with it.

For example, a pod may mount a ConfigMap that this render lacks and another has. That ConfigMap is
then the chart's own, and not one that the user is meant to supply.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from chartgen.chart.bugs.object_facts import Facts, Name, maps_in, names_made_by
from chartgen.helm.program import Sourced
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import Map, dig

ServicePort = tuple[str, str]  # The name of a Service, and the name of one of its ports.


@dataclass
class History:
    # The templates that make each object, and the templates that use it.
    makers: dict[Name, set[str]] = field(default_factory=dict)
    users: dict[Name, set[str]] = field(default_factory=dict)
    label_sets: list[Map] = field(default_factory=list)  # Those of the pods and the Services.
    container_ports: set[int] = field(default_factory=set)
    target_ports: dict[ServicePort, set[int]] = field(default_factory=dict)
    # The templates that leave a volume unmounted even with the default values.
    files_with_spare_volumes: set[str] = field(default_factory=set)

    def add(self, place: Sourced, facts: Facts) -> None:
        """Record the names, references, labels and ports of one rendered object."""
        file, manifest = place
        for name in names_made_by(manifest):
            self.makers.setdefault(name, set()).add(file)
        for reference in facts.references:
            if reference.is_a_use:
                self.users.setdefault((reference.kind, reference.name), set()).add(file)
        if manifest["kind"] == "Service":
            self.label_sets.append(dig(manifest, "metadata", "labels") or {})
        for pod in facts.pods:
            self.label_sets.append(pod.labels)
            self.container_ports |= pod.port_numbers
        for _, port, number in numbered_targets(manifest):
            self.target_ports.setdefault(port, set()).add(number)


def numbered_targets(manifest: Map) -> Iterable[tuple[int, ServicePort, int]]:
    """List a Service's ports that lead to a number: each one's index, its name, and that number."""
    if manifest["kind"] != "Service":
        return
    for index, port in enumerate(maps_in(dig(manifest, "spec", "ports"))):
        target = port.get("targetPort") or port.get("port")
        if isinstance(target, int):
            yield index, (name_of(manifest), str(port.get("name"))), target
