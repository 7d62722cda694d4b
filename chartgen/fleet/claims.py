"""Whether a node has the DRA devices that a pod claims."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from chartgen.files.trees import Map, dig
from chartgen.fleet.demand import Demand
from chartgen.fleet.hosts import Fleet, Host, Reason

_QUOTED = r"""['"]([^'"]*)['"]"""
_DRIVER_IS = re.compile(rf"device\.driver\s*==\s*{_QUOTED}")
_ATTRIBUTE_IS = re.compile(rf"device\.attributes\[{_QUOTED}\]\.(\w+)\s*==\s*{_QUOTED}")


class Claims:
    """The claims of one pod. `templates` holds the input's ResourceClaimTemplates by name."""

    def __init__(self, demand: Demand, templates: Mapping[str, Map], fleet: Fleet) -> None:
        self._fleet = fleet
        self.counts: Counter[str] = Counter()  # By DeviceClass.
        self._doubts: list[str] = []
        for claim in demand.spec.get("resourceClaims") or ():
            template = templates.get(str(claim.get("resourceClaimTemplateName")))
            requests = dig(template, "spec", "spec", "devices", "requests")
            if not isinstance(requests, list):
                self._doubts.append(f"the claim {claim.get('name')} is not among the manifests")
                continue
            for request in requests:
                self._add(dig(request, "exactly"))

    def reasons(self, host: Host) -> Iterator[Reason]:
        yield from (Reason("unknown", doubt) for doubt in self._doubts)
        if not self.counts:
            return
        if host.devices is None:
            remedy = (
                "Give the cluster's Nodes and ResourceSlices. Karpenter ignores claims by default."
            )
            yield Reason("unknown", "its DRA devices are not known", remedy)
            return
        for name, count in self.counts.items():
            matches = [self._matches(name, device) for device in host.devices]
            possible = len(matches) - matches.count(False)
            if possible < count:
                text = f"has {possible} devices of the class {name}, and the pod claims {count}"
                topic = f"has fewer than {count} devices of the class {name}"
                yield Reason("no", text, "Install the DRA driver there, or lower the count.", topic)
            elif matches.count(True) < count:
                remedy = (
                    "Give the DeviceClass with --fleet. Only its plain equalities are evaluated."
                )
                yield Reason("unknown", f"its devices may not be of the class {name}", remedy)

    def _add(self, exactly: object) -> None:
        count = dig(exactly, "count") or 1
        if not isinstance(exactly, dict) or not isinstance(count, int):
            self._doubts.append("a claim has alternatives, which are not modelled")
            return
        if exactly.get("selectors"):
            self._doubts.append("a claim has CEL selectors, which are not evaluated")
        self.counts[str(exactly.get("deviceClassName"))] += count

    def _matches(self, class_name: str, device: Map) -> bool | None:
        """Say whether a device belongs to a DeviceClass.

        None if it cannot be told. Without its object, a class is its driver's, by name.
        """
        device_class = self._fleet.device_classes.get(class_name)
        if device_class is None:
            driver = str(device.get("driver"))
            if driver == class_name:
                return True
            same_vendor = driver.split(".")[-2:] == class_name.split(".")[-2:]
            return None if same_vendor else False
        selectors: Sequence[Map] = dig(device_class, "spec", "selectors") or ()
        expressions = [str(dig(each, "cel", "expression")) for each in selectors]
        if any("||" in each for each in expressions):
            return None
        results = [
            _clause(part.strip(), device) for each in expressions for part in each.split("&&")
        ]
        if False in results:
            return False
        return None if None in results else True


def _clause(text: str, device: Map) -> bool | None:
    if driver := _DRIVER_IS.fullmatch(text):
        return device.get("driver") == driver[1]
    if attribute := _ATTRIBUTE_IS.fullmatch(text):
        domain, name, wanted = attribute.groups()
        keys = [f"{domain}/{name}", *([name] if domain == device.get("driver") else [])]
        return any(dig(device, "attributes", key, "string") == wanted for key in keys)
    return None
