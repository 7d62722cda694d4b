"""Name what the lift left that may still tie a workload to its old vendor or platform."""

from collections.abc import Iterator, Sequence
from typing import Any

from chartgen.diagnostics import abridged
from chartgen.gpu.lift.node_rules import soft_rules
from chartgen.gpu.lift.traits import KnownVendors, VendorTraits
from chartgen.gpu.node_affinity import NEGATIVE, Term, own_terms, selector_as_term, values_of
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import object_id
from chartgen.settings.platforms import is_foreign_label
from chartgen.settings.types import Target
from chartgen.tree.paths import KeyPath, Map, dig, dotted

_MOST_LISTED = 20
# These say nothing about a node's devices.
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
_SMALL_ENTRIES = ("env", "volumes", "volumeMounts", "imagePullSecrets", "resourceClaims")
_REPORTED_APART = ("image", "nodeSelector")


def tell_pool_leftovers(
    run: Run, pool_id: str, pool: Pool, known: KnownVendors, old: list[str], target: Target
) -> None:
    """Report on a stripped pool. `old` has the vendors that it leaves, which may be none."""
    new = target.get("vendor", [])
    details = {"workload": pool_id, "vendor": " and ".join(old)}
    platform = run.platform
    foreign = foreign_labels(pool.spec, platform)
    for label in foreign:
        run.tell("foreign-label", **details, label=label, platform=platform)
    for label in dict.fromkeys(str(each.get("key")) for each in soft_rules(pool.spec)):
        if label in known.all.labels and is_foreign_label(label, platform):
            what = f"the effect of its rule on the label {label}, which no node of {platform} has"
            advice = "Write the rule with this platform's label, or name the models with --model."
            run.tell("not-carried-over", **details, what=what, advice=advice)
    rules = _node_rules(pool).items()
    ties = [rule for key, rule in rules if key not in (*NEUTRAL_LABELS, *foreign)]
    if old and ties:
        run.tell("old-nodes", **details, rules=", ".join(ties))
    for name, container in pool.containers().items() if old else ():
        image = container.get("image") or ""
        has_device = name in target.get("containers", ())
        if not (has_device and _gets_an_image(run, target)) and not known.of(new).is_named_in(
            image
        ):
            if known.of(old).is_named_in(image) or (
                has_device and known.of(old).images.search(image.lower())
            ):
                run.tell("old-image", **details, container=name, image=image)
            elif image and has_device:
                run.tell("same-image", **details, image=image, new=" and ".join(new))
        amounts = dig(container, "resources", "limits") or {}
        if others := [each for each in amounts if "/" in each and each not in known.all.devices]:
            run.tell("other-resources", **details, container=name, resources=", ".join(others))


def foreign_labels(spec: Map, platform: str) -> list[str]:
    """List the labels of other clouds that keep a pod off every node of a platform."""

    def foreign(term: Term) -> list[str]:
        keys = (str(each.get("key")) for each in term if each.get("operator") not in NEGATIVE)
        return [key for key in keys if is_foreign_label(key, platform)]

    by_term = [foreign(term) for term in own_terms(spec)]
    in_terms = [key for keys in by_term for key in keys] if all(by_term) else []
    return list(dict.fromkeys([*foreign(selector_as_term(spec)), *in_terms]))


def _gets_an_image(run: Run, target: Target) -> bool:
    sources = [target, *(run.profile(vendor) for vendor in target["vendor"])]
    return any(each.get("image") or each.get("imageTagSuffix") for each in sources)


def tell_mentions(
    run: Run, manifest: Map, traits: VendorTraits, old: Sequence[str], pools: Sequence[Pool] = ()
) -> None:
    """List where an object speaks of the old vendors. The text may be secret, so it is not shown.

    The images and node selectors of `pools` have messages of their own.
    """
    parts = [part for pool in pools for part in (pool.spec, *pool.containers().values())]
    reported = {id(part) for part in parts}
    own_name = (("metadata", "name"), ("metadata", "namespace"))
    found = (path for path in _mentions(manifest, (), traits, reported) if path not in own_name)
    if paths := list(dict.fromkeys(map(_shortened, found))):
        run.tell(
            "old-vendor-named",
            object=object_id(manifest),
            vendor=" or ".join(old),
            paths=abridged(paths, _MOST_LISTED),
        )


def _mentions(
    tree: Any, path: KeyPath, traits: VendorTraits, reported: set[int]
) -> Iterator[KeyPath]:
    """List the paths that speak of a vendor. An entry of a list goes by its name, if it has one."""
    for step, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        if step in _REPORTED_APART and id(tree) in reported:
            continue
        if isinstance(step, int) and isinstance(name := dig(value, "name"), str):
            inner = list(_mentions(value, (*path, name), traits, reported))
            if path[-1] not in _SMALL_ENTRIES:
                yield from (each for each in inner if each != (*path, name, "name"))
            elif inner:
                yield (*path, name)
        elif any(isinstance(text, str) and traits.is_named_in(text) for text in (step, value)):
            yield (*path, step)
        elif isinstance(value, dict | list):
            yield from _mentions(value, (*path, step), traits, reported)


def _shortened(path: KeyPath) -> str:
    """Leave out the long way to a pod's spec."""
    start = max((index for index, step in enumerate(path) if step in _POD_PARTS), default=0)
    return dotted(path[start:])


def _node_rules(pool: Pool) -> dict[str, str]:
    """Word each rule that keeps the pod on certain nodes, by its label."""
    spec = pool.spec
    expressions = [*selector_as_term(spec), *(each for term in own_terms(spec) for each in term)]
    rules = {"nodeName": f"nodeName={spec['nodeName']}"} if spec.get("nodeName") else {}
    for each in expressions:
        if each.get("operator") not in NEGATIVE:
            key, values = str(each.get("key")), values_of(each)
            rules.setdefault(key, f"{key}={'|'.join(values)}" if values else key)
    return rules
