"""Judge whether one pod template fits one node, node group or node pool, and explain why not."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from chartgen.commands.fit.fleet.aws.instances import TYPE_LABEL
from chartgen.commands.fit.fleet.clouds import OS
from chartgen.commands.fit.fleet.gke.class_rules import class_reasons
from chartgen.commands.fit.fleet.hosts import Fit, Fleet, Host, Machine, Reason, worst
from chartgen.commands.fit.fleet.requirements import holds, is_in, unmet_reasons
from chartgen.commands.fit.judging.claims import Claims
from chartgen.commands.fit.judging.taints import taint_reasons, tolerations_of
from chartgen.commands.fit.pods.demand import Demand
from chartgen.gpu.run import Run
from chartgen.kube.held_devices import is_device_of
from chartgen.kube.quantities import format_quantity
from chartgen.tree.paths import Map, dig

NO_HANDLER = "lacks the runtime handler of the pod's RuntimeClass"


class Judge:
    """Checks one pod template against many hosts. A host is a node, node group or node pool."""

    def __init__(self, demand: Demand, fleet: Fleet, claims: Claims, run: Run) -> None:
        self.demand = demand
        self._is_daemon = demand.workload.is_daemonset
        self.claims = claims
        self._run = run
        spec, runtime_class = demand.spec, demand.runtime_class
        self._handler = dig(runtime_class, "handler")
        self._reasons_on_every_host = list(self._pod_reasons(fleet.has_all_runtime_classes))
        self._selector: list[Map] = []
        for selector in (
            spec.get("nodeSelector"),
            dig(runtime_class, "scheduling", "nodeSelector"),
        ):
            self._selector += [is_in(key, value) for key, value in (selector or {}).items()]
        self._tolerations = tolerations_of(
            demand, dig(runtime_class, "scheduling", "tolerations") or ()
        )

    def fit(self, host: Host) -> Fit:
        """Judge the demand against each of the host's machines, and combine the results."""
        host_reasons = [*self._host_reasons(host), *self._reasons_on_every_host]
        by_machine = [list(self._machine_reasons(host, machine)) for machine in host.machines]
        machine_verdicts = [worst(reasons) for reasons in by_machine]
        if host.kind == "group" and len(set(machine_verdicts)) > 1:
            # The pod may get any of the group's types, so report the worst type as "unknown".
            failing = max(by_machine, key=_distance)
            machine_reasons = [
                Reason("unknown", f"may get an instance type that {failing[0].text}")
            ]
        else:
            machine_reasons = min(by_machine, key=_distance, default=[])
        reasons = sorted(machine_reasons + host_reasons, key=lambda reason: reason.verdict != "no")
        verdict = worst(reasons)
        usable = []
        for machine, machine_verdict in zip(host.machines, machine_verdicts, strict=True):
            if verdict != "no" and machine_verdict != "no":
                usable.append(machine)
        if not self._is_daemon and (too_few_values := list(_min_values_reasons(host, usable))):
            verdict = "unknown"
            reasons += too_few_values
        limit = _lowest_volume_limit(usable or host.machines)
        shown = [reason for reason in reasons if reason.verdict == verdict]
        return Fit(verdict, tuple(dict.fromkeys(shown)), tuple(usable), limit)

    def _pod_reasons(self, lists_all: bool) -> Iterator[Reason]:
        """List the reasons that come from the pod alone, and so apply to every host."""
        spec = self.demand.spec
        name = spec.get("runtimeClassName")
        if name and self.demand.runtime_class is None:
            remedy = 'Create it with createRuntimeClass=true, or set runtimeClassName to "".'
            if lists_all:
                yield Reason("no", f"the cluster has no RuntimeClass {name}", remedy)
            else:
                remedy = f"Give the cluster's RuntimeClasses with --fleet. If it has none: {remedy}"
                yield Reason("unknown", f"fits if the cluster has the RuntimeClass {name}", remedy)
        if dig(spec, "affinity", "podAffinity", "requiredDuringSchedulingIgnoredDuringExecution"):
            yield Reason("unknown", "the pod must be near other pods, which are not modelled")
        if missing_object := self.demand.missing_object:
            text = f"the rest of the pod is in {missing_object}, which is not among the manifests"
            yield Reason("unknown", text, f"Give {missing_object} with the other manifests.")
        for unmodelled in self.demand.unmodelled:
            yield Reason("unknown", unmodelled)

    def _host_reasons(self, host: Host) -> Iterator[Reason]:
        if not host.machines:
            yield Reason("no", "has requirements that no instance type meets", "Loosen them.")
        if not host.max_nodes:
            remedy = f"If the machines of {host.name} suit the pod, raise its maximum size."
            yield Reason("no", "has a maximum size of 0", remedy)
        if pinned := self.demand.spec.get("nodeName"):
            yield from _node_name_reasons([is_in("metadata.name", pinned)], host)
        for name, limit in host.limits.items():
            if self.demand.requests.get(name, 0) > limit:
                text = f"is limited to {format_quantity(name, limit)} of {name} in all"
                yield Reason("no", text, "Raise the NodePool's limits.")
        handlers = host.runtime_handlers
        if self._handler and handlers is not None and self._handler not in handlers:
            others = ", ".join(filter(None, handlers)) or "the default one"
            text = f"has no runtime handler {self._handler}, only {others}"
            remedy = (
                "Render with your --platform, or set the profile's runtimeHandler to one that the "
                'nodes have, or set its runtimeClassName to "".'
            )
            yield Reason("no", text, remedy, NO_HANDLER)
        yield from taint_reasons(self.demand, self._tolerations, host)
        yield from self.claims.reasons(host)

    def _machine_reasons(self, host: Host, machine: Machine) -> Iterator[Reason]:
        yield from self._os_reasons(host, machine)
        for name, wanted in self.demand.requests.items():
            for reason in _resource_reasons(machine, name, wanted):
                if not reason.is_fixable_in_pool and not machine.amount(name, wanted).high:
                    reason = self._alternative_device_reason(host, machine, name) or reason
                instance_type = machine.labels.get(TYPE_LABEL) if host.kind == "pool" else None
                has_too_few_devices = "/" in name and 0 < reason.gap < 1
                if instance_type and len(host.machines) > 1 and has_too_few_devices:
                    reason = reason._replace(
                        text=f"{reason.text}; its nearest type is {instance_type}"
                    )
                yield reason._replace(missing_resource=name)
        if "pods" in machine.resources:
            yield from _resource_reasons(machine, "pods", Fraction(1))
        yield from self._label_reasons(host, machine)
        yield from self._network_reasons(machine)
        yield from machine.standing_reasons
        yield from class_reasons(self.demand, self._tolerations, host, machine)

    def _network_reasons(self, machine: Machine) -> Iterator[Reason]:
        """Yield an "unknown" for each extra network of the pod that the machine does not list.

        GKE turns each extra network into a request for a resource, which only GKE's nodes list.
        """
        for name in self.demand.networks:
            resource = f"networking.gke.io.networks/{name}"
            if resource not in machine.resources and f"{resource}.IP" not in machine.resources:
                remedy = "Check that the node pool is on the pod's extra networks."
                yield Reason("unknown", "may not be on the pod's extra networks", remedy)

    def _alternative_device_reason(self, host: Host, machine: Machine, name: str) -> Reason | None:
        """Explain a missing resource, if the machine offers such devices by DRA or another name."""
        request = self.claims.for_resource(name, math.ceil(self.demand.requests[name]))
        if request and host.kind == "node":
            text = f"can give {name} only through DRA, with the feature gate DRAExtendedResource"
            remedy = "Check that the gate is on, or render with --access dra."
            need = None if host.devices is None else self.claims.need(request, host.devices)
            if need is None or len(need.sources) >= need.amount:
                return Reason("unknown", text, remedy)
            if need.sources:
                return Reason("no", f"has fewer than {need.amount} of {name}, all through DRA")
        for vendor, profile in self._run.profiles.items():
            if not is_device_of(name, profile):
                continue
            offered = []
            for other, amount in machine.resources.items():
                if amount.high and is_device_of(other, profile) and "monitoring" not in other:
                    offered.append(other)
            offered.sort()
            if offered:
                setting = f"{self._run.key}.{vendor}.resourceName"
                text = f"offers no {name}, but it does offer {', '.join(offered)}"
                return Reason("no", text, f"To ask for that, set {setting}={offered[0]}.")
        return None

    def _os_reasons(self, host: Host, machine: Machine) -> Iterator[Reason]:
        system = dig(self.demand.spec, "os", "name")
        if not system or (host.kind == "node" and not machine.labels.get(OS)):
            return
        for reason in unmet_reasons([is_in(OS, system)], host, machine, is_daemon=True):
            text = f"{'does' if reason.verdict == 'no' else 'may'} not run {system}"
            yield Reason(reason.verdict, text, f"Select nodes by {OS}.")

    def _label_reasons(self, host: Host, machine: Machine) -> list[Reason]:
        """List the reasons from the node selector and the affinity term closest to matching."""
        terms = self.demand.affinity_terms
        if terms is None:
            return unmet_reasons(self._selector, host, machine, self._is_daemon)
        attempts = []
        for term in terms:
            expressions, fields = term.get("matchExpressions") or (), term.get("matchFields") or ()
            if expressions or fields:
                reasons = unmet_reasons(
                    [*self._selector, *expressions], host, machine, self._is_daemon
                )
                attempts.append([*reasons, *_node_name_reasons(fields, host)])
                if not attempts[-1]:
                    return []
        empty = [Reason("no", "the pod's required affinity has only empty terms", "Remove them.")]
        nearest = min(attempts, key=_distance, default=empty)
        if len(attempts) > 1 and nearest[0].verdict == "no" and not nearest[0].is_fixable_in_pool:
            text = f"{nearest[0].text}, and matches no other term of the pod's affinity"
            return [nearest[0]._replace(text=text), *nearest[1:]]
        return nearest


def _min_values_reasons(host: Host, usable: Sequence[Machine]) -> Iterator[Reason]:
    """Yield an "unknown" for each label with fewer values than its `minValues` among `usable`.

    By default, Karpenter then launches no node.
    """
    for key, least in host.min_values.items():
        values = {machine.labels.get(key) for machine in usable}
        if values and None not in values and len(values) < least:
            text = (
                f"has minValues {least} for {key}, and the pod is known to suit only {len(values)}"
            )
            remedy = "Lower minValues, or set Karpenter's minValuesPolicy to BestEffort."
            yield Reason("unknown", text, remedy)


def _lowest_volume_limit(machines: Sequence[Machine]) -> int | None:
    """Return the machines' lowest limit above 0, or None if any machine's is not known."""
    limits = [machine.volume_limit for machine in machines]
    if not limits or None in limits:
        return None
    return min((limit for limit in limits if limit), default=0)


def _node_name_reasons(fields: Sequence[Map], host: Host) -> Iterator[Reason]:
    for field in fields:
        if host.kind != "node":
            if field.get("operator") == "In":
                yield Reason("unknown", "may not hold the node that the pod names")
        elif not holds(field, host.name):
            yield Reason("no", "is not a node that the pod allows by name")


def _resource_reasons(machine: Machine, name: str, wanted: Fraction) -> Iterator[Reason]:
    """Yield a reason if the machine has, or may have, less of a resource than `wanted`."""
    amount = machine.amount(name, wanted)
    if wanted <= amount.low:
        return
    asked = f"{format_quantity(name, wanted)} of {name}"
    why = f": {amount.why}" if amount.why else ""
    if wanted <= amount.high:
        yield Reason(
            "unknown", f"may not have {asked}{why}", amount.remedy, f"may not have {asked}"
        )
    elif amount.high:
        text = f"has {format_quantity(name, Fraction(amount.high))}, and the pod needs {asked}"
        remedy, topic = "Ask for less, or use larger nodes.", f"has less than the pod's {asked}"
        yield Reason("no", text, remedy, topic, gap=float(1 - amount.high / wanted))
    elif name in machine.accelerators and not amount.remedy:
        yield Reason("no", f"offers no {name}", "Install the driver and device plugin there.")
    else:
        yield Reason(
            "no", f"offers no {name}{why}", amount.remedy, is_fixable_in_pool=bool(amount.remedy)
        )


def _distance(reasons: list[Reason]) -> tuple[int, int, float, int]:
    """Rank how far a machine is from fitting. Wrong hardware outweighs a fixable setting."""
    refusals = [reason for reason in reasons if reason.verdict == "no"]
    gap = sum(reason.gap for reason in refusals)
    return (
        sum(not reason.is_fixable_in_pool for reason in refusals),
        len(refusals),
        gap,
        len(reasons),
    )
