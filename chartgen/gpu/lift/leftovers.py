"""Report what may still tie a workload to its old vendor or platform after its GPU fields go.

For example, `--replace` and `--remove` leave a nodeSelector for the user's own node pool.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from chartgen.diagnostics import abridged
from chartgen.gpu.lift.node_rules import node_expressions, soft_rules
from chartgen.gpu.lift.traits import KnownVendors, is_kubernetes_label
from chartgen.gpu.node_affinity import NEGATIVE, values_of
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import object_id
from chartgen.tree.paths import KeyPath, Map, dig, dotted

_MOST_LISTED = 20
# Node labels that say nothing about a node's devices.
NEUTRAL_LABELS = (
    "kubernetes.io/os",
    "kubernetes.io/arch",
    "beta.kubernetes.io/os",
    "beta.kubernetes.io/arch",
    "karpenter.sh/capacity-type",
    "eks.amazonaws.com/capacityType",
    "cloud.google.com/gke-spot",
    "cloud.google.com/gke-preemptible",
    "topology.kubernetes.io/zone",
    "topology.kubernetes.io/region",
)
_POD_PARTS = ("containers", "initContainers", "volumes", "affinity", "tolerations")
# An entry of these lists is reported as a whole, and not field by field.
_SMALL_ENTRIES = ("env", "volumes", "volumeMounts", "imagePullSecrets", "resourceClaims")
_REPORTED_APART = ("image", "nodeSelector")


def report_pool_leftovers(
    run: Run, pool_id: str, pool: Pool, known: KnownVendors, old: list[str]
) -> None:
    """Report the node rules and resources that a pod template still has without its GPU fields.

    `old` lists the vendors that the pod no longer uses. It may be empty.
    """
    details = {"workload": pool_id, "vendor": " and ".join(old)}
    _report_ineffective_rules(run, pool, known, details)
    _report_node_restrictions(run, pool, details, leaves_vendor=bool(old))
    if old:
        _report_other_resources(run, pool, known, details)


def _report_ineffective_rules(run: Run, pool: Pool, known: KnownVendors, details: Map) -> None:
    """Report the preferences and exclusions that have no effect on the new platform."""
    platform = run.destination.name
    for label in dict.fromkeys(str(rule.get("key")) for rule in soft_rules(pool.spec)):
        if label in known.all.labels and run.destination.is_foreign_label(label):
            what = f"the effect of its rule on the label {label}, which no node of {platform} has"
            advice = f"Write the rule with this platform's label, or set {run.key}.deviceModels."
            run.report("not-carried-over", **details, what=what, advice=advice)


def _report_node_restrictions(run: Run, pool: Pool, details: Map, *, leaves_vendor: bool) -> None:
    """Report the rules that may keep a pod on the old vendor's nodes, or the old cluster's."""
    destination = run.destination
    rules = {}
    for label, rule in _node_rules(pool).items():
        if label not in NEUTRAL_LABELS and not destination.is_foreign_label(label):
            rules[label] = rule
    if leaves_vendor and rules:
        remedy = f"Those may be {details['vendor']} nodes, so change or remove these rules."
        listed = ", ".join(rules.values())
        run.report("own-nodes", **details, rules=listed, severity="warning", remedy=remedy)
    elif destination.name:
        custom = []
        for label, rule in rules.items():
            if not (destination.owns("labels", label) or is_kubernetes_label(label)):
                custom.append(rule)
        if custom:
            run.report("own-nodes", **details, rules=", ".join(custom), platform=destination.name)


def _report_other_resources(run: Run, pool: Pool, known: KnownVendors, details: Map) -> None:
    """Report the extended resources that belong to no known vendor and no other platform."""
    for name, container in pool.containers().items():
        unknown = []
        for resource in dig(container, "resources", "limits") or {}:
            is_other = "/" in resource and resource not in known.all.devices
            if is_other and not run.destination.foreign("resources", resource):
                unknown.append(resource)
        if unknown:
            run.report("other-resources", **details, container=name, resources=", ".join(unknown))


def report_mentions(
    run: Run,
    manifest: Map,
    known: KnownVendors,
    old: Sequence[str],
    new: Sequence[str],
    pools: Sequence[Pool] = (),
) -> None:
    """Report the paths at which an object mentions the old vendors.

    The text may be secret, so it is not shown. The images and node selectors of `pools` have
    messages of their own.
    """
    traits, shared = known.of(old), known.of(new).shared_words

    def names_vendor(text: str) -> bool:
        return traits.is_named_in(text) and traits.is_named_in(shared.sub("", text.lower()))

    reported = set()
    for pool in pools:
        reported.add(id(pool.spec))
        reported.update(map(id, pool.containers().values()))
    name_paths = (("metadata", "name"), ("metadata", "namespace"))
    mentions = (
        path for path in _mentions(manifest, (), names_vendor, reported) if path not in name_paths
    )
    if paths := list(dict.fromkeys(map(_shortened, mentions))):
        run.report(
            "old-vendor-named",
            object=object_id(manifest),
            vendor=" or ".join(old),
            paths=abridged(paths, _MOST_LISTED),
        )


def _mentions(
    tree: Any, path: KeyPath, names_vendor: Callable[[str], bool], reported: set[int]
) -> Iterator[KeyPath]:
    """Yield the paths that mention a vendor. A list entry's `name`, if any, replaces its index.

    `reported` has the `id()` of each map whose image and node selector are skipped.
    """
    children = tree.items() if isinstance(tree, dict) else enumerate(tree)
    for step, value in children:
        if step in _REPORTED_APART and id(tree) in reported:
            continue
        name = dig(value, "name")
        if isinstance(step, int) and isinstance(name, str):
            inner = list(_mentions(value, (*path, name), names_vendor, reported))
            if path[-1] not in _SMALL_ENTRIES:
                yield from (mention for mention in inner if mention != (*path, name, "name"))
            elif inner:
                yield (*path, name)
        elif any(isinstance(text, str) and names_vendor(text) for text in (step, value)):
            yield (*path, step)
        elif isinstance(value, dict | list):
            yield from _mentions(value, (*path, step), names_vendor, reported)


def _shortened(path: KeyPath) -> str:
    """Write a path without the keys that lead to the pod's spec."""
    start = max((index for index, step in enumerate(path) if step in _POD_PARTS), default=0)
    return dotted(path[start:])


def _node_rules(pool: Pool) -> dict[str, str]:
    """Describe each rule that keeps the pod on certain nodes, by its label."""
    rules = {}
    if node_name := pool.spec.get("nodeName"):
        rules["nodeName"] = f"nodeName={node_name}"
    for expression in node_expressions(pool.spec):
        if expression.get("operator") not in NEGATIVE:
            key, values = str(expression.get("key")), values_of(expression)
            rules.setdefault(key, f"{key}={'|'.join(values)}" if values else key)
    return rules
