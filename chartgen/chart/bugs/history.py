"""What a chart makes under any values, against which one render is compared."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from chartgen.chart.bugs.object_facts import Facts, maps_in
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import Map, dig

ServicePort = tuple[str, str]  # The name of a Service, and the name of one of its ports.


@dataclass
class History:
    names: set[tuple[str, str]] = field(default_factory=set)  # Each is a kind and a name.
    container_ports: set[int] = field(default_factory=set)
    target_ports: dict[ServicePort, set[int]] = field(default_factory=dict)
    # The templates that leave a volume unmounted even with the default values.
    files_with_spare_volumes: set[str] = field(default_factory=set)

    def add(self, manifest: Map, facts: Facts) -> None:
        self.names.add((manifest["kind"], name_of(manifest)))
        for pod in facts.pods:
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
