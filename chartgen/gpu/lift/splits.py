"""Treat the DaemonSets that chartgen split from one as one again, for `--replace` and `--remove`.

`chartgen render` can split the DaemonSet `agent` into copies such as `agent-nvidia` and
`agent-amd`, each for one vendor's nodes. The original keeps its name, and serves either the first
vendor or the nodes without a GPU. On each of them, the annotation chartgen/gpu lists all the
vendors.
"""

from collections.abc import Sequence
from dataclasses import replace

from chartgen.gpu.lift.marker import Mark, read_marks
from chartgen.gpu.lift.reading import Lifted
from chartgen.gpu.lift.traits import KnownVendors, VendorTraits
from chartgen.gpu.node_affinity import NEGATIVE, Term, required_terms
from chartgen.gpu.run import Run
from chartgen.kube.field_types import WrongShape
from chartgen.kube.manifests import namespace_of
from chartgen.kube.shapes import invalid_workload
from chartgen.kube.workloads import VENDOR_LABEL, Workload
from chartgen.tree.diff import diff, down_to_leaves
from chartgen.tree.paths import ABSENT, Map, clone, dig, dotted, remove_at


def copies_by_original(workloads: Sequence[Workload]) -> dict[Workload, list[Workload]]:
    """Map each workload to its copies. The list is empty for a workload that was not split.

    A copy is a key only if its original is missing from `workloads`.
    """
    marked = {
        (workload.id, namespace_of(workload.manifest)): workload
        for workload in workloads
        if workload.marker
    }
    groups: dict[Workload, list[Workload]] = {}
    for workload in workloads:
        original = marked.get((workload.original_id, namespace_of(workload.manifest)), workload)
        if workload.original_id != workload.id and original is not workload:
            groups.setdefault(original, []).append(workload)
        else:
            groups.setdefault(workload, [])
    return groups


def serves_other_nodes(original: Workload, copies: list[Workload], known: KnownVendors) -> bool:
    """Say whether a DaemonSet is a split's original that runs on the nodes without the devices."""
    mark = read_marks(original.marker).get("")  # A DaemonSet's only pod template is named "".
    if not (original.is_daemonset and mark and mark.vendors[0] in known.by_vendor):
        return False
    if any(copy.id == f"{original.id}-{mark.vendors[0]}" for copy in copies):
        return True
    first_vendor = known.by_vendor[mark.vendors[0]]
    avoids_vendor = any(
        _avoids(term, first_vendor) for term in required_terms(original.pools[0].spec)
    )
    return avoids_vendor and original.id == original.original_id


def _avoids(term: Term, traits: VendorTraits) -> bool:
    """Say whether an affinity term excludes the vendor's nodes, or nodes with certain models."""
    operators = {rule.get("operator") for rule in term if rule.get("key") in traits.model_labels}
    excludes_models = bool(operators) and operators <= set(NEGATIVE)
    return excludes_models or any(rule in traits.other_node_rules for rule in term)


def check_split_is_complete(
    run: Run, original: Workload, copies: list[Workload], *, original_has_no_gpu: bool
) -> None:
    """Raise if one of a split's DaemonSets is not in the input, since it would not change."""
    mark = read_marks(original.marker).get("")
    if not mark:
        return
    daemonsets = [original, *copies]
    original_id = original.original_id
    vendors_with_copy = mark.vendors if original_has_no_gpu else mark.vendors[1:]
    copy_ids = [f"{original_id}-{vendor}" for vendor in vendors_with_copy]
    for name in (original_id, *copy_ids):
        if not any(daemonset.id == name for daemonset in daemonsets):
            raise run.error("part-missing", workload=original.id, object=name)
    if not copies:
        return
    for daemonset in daemonsets:
        # The copies' containers are matched to the original's by name, so each needs a name.
        if nameless := daemonset.pools[0].containers().get(""):
            problem = WrongShape(nameless, (), "a container has no name")
            raise invalid_workload(daemonset.source, daemonset.id, problem)


def differences(original: Workload, copy: Workload) -> list[str]:
    """List the paths at which a copy has a value that its original does not have.

    The caller has already removed the GPU fields from both.
    """
    paths = []
    versions = _comparable(original.manifest), _comparable(copy.manifest)
    for path, in_original, in_copy in diff(*versions, down_to_leaves):
        # Tools write per-object values under the same annotation key, so ignore an annotation that
        # both DaemonSets have.
        is_common_annotation = path[:2] == ("metadata", "annotations") and in_original is not ABSENT
        if in_copy and in_copy is not ABSENT and not is_common_annotation:
            paths.append(dotted(path).removeprefix("spec.template."))
    return paths


def _comparable(manifest: Map) -> Map:
    """Return a DaemonSet without the fields that always differ between an original and a copy."""
    metadata = {key: manifest["metadata"].get(key) for key in ("labels", "annotations")}
    fields: Map = clone({"metadata": metadata, "spec": manifest["spec"]})
    remove_at(fields, "spec", "selector")
    remove_at(fields, "metadata", "labels", VENDOR_LABEL)
    remove_at(fields, "spec", "template", "metadata", "labels", VENDOR_LABEL)
    return fields


def single_vendor_mark(workload: Workload, mark: Mark | None) -> Mark | None:
    """Reduce a mark that lists several vendors to the one vendor that this DaemonSet serves."""
    if mark is None or len(mark.vendors) == 1:
        return mark
    vendor = dig(workload.manifest, "spec", "selector", "matchLabels", VENDOR_LABEL)
    return mark._replace(vendors=[vendor or mark.vendors[0]])


def joined_settings(by_daemonset: list[Lifted], mark: Mark, *, original_has_no_gpu: bool) -> Lifted:
    """Merge the GPU settings read from a split's DaemonSets, which differ only by vendor."""
    present: set[str] = set()
    models, memory, cdi_device = [], "", ""
    for settings in by_daemonset:
        present.update(settings.vendors)
        models += settings.models
        memory = memory or settings.memory
        cdi_device = cdi_device or settings.cdi_device
    return replace(
        by_daemonset[0],
        vendors=[vendor for vendor in mark.vendors if vendor in present],
        is_split=True,
        serves_other_nodes=original_has_no_gpu,
        models=models,
        memory=memory,
        cdi_device=cdi_device,
    )
