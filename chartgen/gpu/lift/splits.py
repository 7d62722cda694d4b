"""Put the DaemonSets of a split together again."""

from collections.abc import Sequence
from dataclasses import replace

from chartgen.gpu.lift.marker import Mark, read_marks
from chartgen.gpu.lift.reading import Lifted
from chartgen.gpu.lift.traits import KnownVendors, VendorTraits
from chartgen.gpu.node_affinity import NEGATIVE, Term, own_terms
from chartgen.gpu.run import Run
from chartgen.kube.field_types import WrongShape
from chartgen.kube.manifests import namespace_of
from chartgen.kube.shapes import invalid_workload
from chartgen.kube.workloads import VENDOR_LABEL, Workload
from chartgen.tree.diff import diff, down_to_leaves
from chartgen.tree.paths import ABSENT, Map, clone, dig, dotted, remove_at


def copies_by_original(workloads: Sequence[Workload]) -> dict[Workload, list[Workload]]:
    """Give each workload that is no split's copy, with its copies.

    A copy whose original is missing stands for itself.
    """
    originals = {(w.id, namespace_of(w.manifest)): w for w in workloads if w.marker}
    groups: dict[Workload, list[Workload]] = {}
    for each in workloads:
        original = originals.get((each.original_id, namespace_of(each.manifest)), each)
        if each.original_id != each.id and original is not each:
            groups.setdefault(original, []).append(each)
        else:
            groups.setdefault(each, [])
    return groups


def has_plain_pod(original: Workload, copies: list[Workload], known: KnownVendors) -> bool:
    """Say whether a DaemonSet is the part of a split that runs where the devices are not."""
    mark = read_marks(original.marker).get("")
    if not (original.is_daemonset and mark and mark.vendors[0] in known.each):
        return False
    if any(copy.id == f"{original.id}-{mark.vendors[0]}" for copy in copies):
        return True
    first = known.each[mark.vendors[0]]
    avoids_them = any(_avoids(term, first) for term in own_terms(original.pools[0].spec))
    return avoids_them and original.id == original.original_id


def _avoids(term: Term, traits: VendorTraits) -> bool:
    """Say whether a term keeps a pod off the vendor's nodes, or off those with some models."""
    operators = {each.get("operator") for each in term if each.get("key") in traits.model_labels}
    is_off_models = bool(operators) and operators <= set(NEGATIVE)
    return is_off_models or any(each in traits.off_its_nodes for each in term)


def check_whole(run: Run, original: Workload, copies: list[Workload], *, is_plain: bool) -> None:
    """Refuse a split of which a part is missing, since that part would stay as it is."""
    mark = read_marks(original.marker).get("")
    if not mark:
        return
    base = original.original_id
    wanted = [base, *(f"{base}-{v}" for v in (mark.vendors if is_plain else mark.vendors[1:]))]
    for name in wanted:
        if name not in (each.id for each in (original, *copies)):
            raise run.error("part-missing", workload=original.id, object=name)
    for part in (original, *copies) if copies else ():
        if nameless := part.pools[0].containers().get(""):  # The parts are matched by these names.
            problem = WrongShape(nameless, (), "a container has no name")
            raise invalid_workload(part.source, part.id, problem)


def differences(original: Workload, copy: Workload) -> list[str]:
    """List the fields that a copy has and its original lacks, once both are stripped."""
    found = []
    versions = _comparable(original.manifest), _comparable(copy.manifest)
    for path, theirs, own in diff(*versions, down_to_leaves):
        # Tools stamp each object with annotations of its own, under keys that all objects have.
        is_stamp = path[:2] == ("metadata", "annotations") and theirs is not ABSENT
        if own and own is not ABSENT and not is_stamp:
            found.append(dotted(path).removeprefix("spec.template."))
    return found


def _comparable(manifest: Map) -> Map:
    """Give a DaemonSet without what must differ between the parts of a split."""
    metadata = {key: manifest["metadata"].get(key) for key in ("labels", "annotations")}
    parts: Map = clone({"metadata": metadata, "spec": manifest["spec"]})
    remove_at(parts, "spec", "selector")
    remove_at(parts, "metadata", "labels", VENDOR_LABEL)
    remove_at(parts, "spec", "template", "metadata", "labels", VENDOR_LABEL)
    return parts


def own_mark(workload: Workload, mark: Mark | None) -> Mark | None:
    """Narrow a split's mark to the one vendor that this DaemonSet of it serves."""
    if mark is None or len(mark.vendors) == 1:
        return mark
    vendor = dig(workload.manifest, "spec", "selector", "matchLabels", VENDOR_LABEL)
    return mark._replace(vendors=[vendor or mark.vendors[0]])


def as_one(parts: list[Lifted], mark: Mark, *, is_plain: bool) -> Lifted:
    """Join the settings of a split's DaemonSets, which differ only by their vendor."""
    return replace(
        parts[0],
        vendors=[v for v in mark.vendors if any(v in each.vendors for each in parts)],
        is_split=True,
        has_plain_pod=is_plain,
        models=[model for each in parts for model in each.models],
        memory=next((each.memory for each in parts if each.memory), ""),
        cdi_device=next((each.cdi_device for each in parts if each.cdi_device), ""),
    )
