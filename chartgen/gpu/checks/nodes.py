"""Check that a node can exist with everything that a pod asks for."""

from collections.abc import Iterator

from chartgen.diagnostics import nearest
from chartgen.gpu.checks.subject import Finding, Subject, make_finding
from chartgen.gpu.lift.traits import Patterns, is_kubernetes_label
from chartgen.gpu.node_affinity import Term, required_terms, selector_as_term, values_of
from chartgen.kube.held_devices import own_amount
from chartgen.kube.names import glob_matches
from chartgen.settings.machines import Machine, machine
from chartgen.tree.paths import Map, dig, find_all

_TYPE_LABELS = ("node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type")


def check_node_can_exist(subject: Subject) -> Iterator[Finding]:
    """Report a node selector and node affinity that no node can meet.

    A node has to meet only one term of the affinity, so every term must have an obstacle.
    """
    spec = subject.pool.spec
    if not subject.gpu.device_requests or not (spec.get("nodeSelector") or spec.get("affinity")):
        return
    obstacles_by_term = []
    for term in required_terms(spec) or [[]]:
        expressions = [*selector_as_term(spec), *term]
        rules = [rule for rule in expressions if rule.get("operator") == "In"]
        labels = [str(rule.get("key")) for rule in rules]
        # Another check reports a label that the platform lacks.
        if not any(subject.run.destination.is_foreign_label(label) for label in labels):
            obstacles_by_term.append(list(_obstacles(subject, rules)))
    if obstacles_by_term and all(obstacles_by_term):
        key = "nodeSelector" if spec.get("nodeSelector") else "affinity"
        for reason in max(obstacles_by_term, key=len):
            yield make_finding("no-such-node", spec, key, reason=reason)


def _obstacles(subject: Subject, rules: Term) -> Iterator[str]:
    """Yield the reasons why no node meets all these rules."""
    models_by_rule = []
    for rule in rules:
        if label := subject.traits.model_labels.get(str(rule.get("key"))):
            yield from _misspelt_model(subject, label, values_of(rule))
            if named := _models_named(subject, label, values_of(rule)):
                models_by_rule.append((label, named))

    models: set[str] = set()
    if models_by_rule:
        models = set.intersection(*(named for _, named in models_by_rule))
        if not models:
            yield _describe_conflict(models_by_rule)
            _, last_models = models_by_rule[-1]
            yield from _shortages(subject, _instance_types_with(subject, last_models))
            return

    types = []
    for rule in rules:
        if rule.get("key") in _TYPE_LABELS:
            types += values_of(rule)
    yield from _shortages(subject, types or _instance_types_with(subject, models))

    wanted = _whole_devices(subject)
    for label, _ in models_by_rule:
        limits = [dig(subject.traits.models[name], "most", label["spelling"]) for name in models]
        if all(limits) and wanted > max(limits):
            yield f"it asks for {wanted} devices, and such a node has {max(limits)}"


def _describe_conflict(models_by_rule: list[tuple[Map, set[str]]]) -> str:
    """Describe rules that have no model in common."""
    meanings = dict.fromkeys(
        f"{label['key']} means {' or '.join(sorted(models))}" for label, models in models_by_rule
    )
    return f"its rule on {', and that on '.join(meanings)}"


def _misspelt_model(subject: Subject, label: Map, values: list[str]) -> Iterator[str]:
    """Describe a misspelt model, if the profile lists every value of the label."""
    if "otherValues" not in label or not values:
        return
    spellings = find_all(list(subject.traits.models.values()), label["spelling"])
    known = Patterns([*spellings, *label["otherValues"]])
    last_word = values[0].rpartition("-")[2]
    same_model = [spelling for spelling in spellings if spelling.endswith(f"-{last_word}")]
    guess = nearest(values[0], same_model or spellings)
    if guess and not any(value in known for value in values):
        yield f"{label['key']} has no value {values[0]}, though it has {guess}"


def _models_named(subject: Subject, label: Map, values: list[str]) -> set[str]:
    """Return the models that these label values stand for. One unknown value gives an empty set."""
    named: set[str] = set()
    for value in values:
        text = value.removesuffix(label.get("suffix", ""))
        models = subject.traits.models.items()
        matching = {name for name, model in models if text in model.get(label["spelling"], ())}
        if not matching:
            return set()
        named |= matching
    return named


def _instance_types_with(subject: Subject, models: set[str]) -> list[str]:
    """List the platform's instance types that have one of these models."""
    entries = [subject.traits.models[name] for name in sorted(models)]
    types = []
    for key, label in subject.traits.model_labels.items():
        pattern = dig(label, "valuesOn", subject.run.platform)
        if is_kubernetes_label(key) and pattern:
            on_any_cloud = find_all(entries, label["spelling"])
            types += [name for name in on_any_cloud if glob_matches(pattern, name)]
    return types


def _shortages(subject: Subject, types: list[str]) -> Iterator[str]:
    """Describe each shortage of devices or network adapters that all these instance types have."""
    nodes = [node for node in map(machine, types) if node]
    vendors = subject.traits.vendor_facts("maker")
    if not nodes or len(nodes) < len(types) or not vendors:
        return
    vendor_nodes = [node for node in nodes if node.maker in vendors]
    if not vendor_nodes:
        yield f"{nodes[0].type} has no device of {subject.gpu.vendors[0]}"
        return
    largest = max(vendor_nodes, key=lambda node: node.devices)
    wanted = _whole_devices(subject)
    if wanted > largest.devices:
        yield f"it asks for {wanted} devices, and {largest.type} has {largest.devices}"
    yield from _adapter_shortages(subject, vendor_nodes)


def _adapter_shortages(subject: Subject, nodes: list[Machine]) -> Iterator[str]:
    containers = subject.device_users().values()
    for resource in nodes[0].adapters:
        if not all(resource in node.adapters for node in nodes):
            continue
        largest = max(nodes, key=lambda node: node.adapters[resource])
        most = largest.adapters[resource]
        amounts = [str(own_amount(container, resource)) for container in containers]
        wanted = sum(int(amount) for amount in amounts if amount.isdecimal())
        if wanted > most:
            yield f"it asks for {wanted} of {resource}, and {largest.type} has {most}"


def _whole_devices(subject: Subject) -> int:
    """Count the whole devices that the pod holds at one time. Shares and claims count as 0."""
    if subject.gpu.parts or subject.gpu.access == "dra":
        return 0
    init_containers = find_all(subject.pool.spec, "initContainers.name")
    counts = [count for name, count in subject.gpu.counts.items() if name not in init_containers]
    return sum(int(count) for count in counts if count.isdecimal())
