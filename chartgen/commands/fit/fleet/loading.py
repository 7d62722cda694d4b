"""Build the fleet for `chartgen fit`: the nodes and node pools that pods are checked against.

It comes from Nodes, eksctl ClusterConfigs, Karpenter NodePools and GKE ComputeClasses, in files or
in the live cluster.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from chartgen.commands.fit.fleet import karpenter, nodes, overlays
from chartgen.commands.fit.fleet.aws import eksctl
from chartgen.commands.fit.fleet.gke import compute_classes
from chartgen.commands.fit.fleet.hosts import Fleet, Host
from chartgen.commands.fit.pods.demand import amounts
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.programs import ProgramError
from chartgen.files.yaml import Document
from chartgen.kube.field_types import shape_problems
from chartgen.kube.kubectl import kubectl_get
from chartgen.kube.manifests import group_of, name_of, object_id, objects_in
from chartgen.kube.shapes import TOLERATION
from chartgen.tree.paths import Map, dig

# For each kind, the types that its fields must have.
_SHAPES: dict[str, Map] = {
    **nodes.SHAPES,
    **karpenter.SHAPES,
    "NodeOverlay": overlays.SHAPE,
    "ClusterConfig": eksctl.SHAPE,
    "ComputeClass": compute_classes.SHAPE,
    "DeviceClass": {"spec": {"selectors": [{}]}},
    "RuntimeClass": {
        "scheduling": {"nodeSelector": {}, "tolerations": [TOLERATION]},
        "overhead": {"podFixed": {}},
    },
}
_BY_LOWER_CASE = {kind.lower(): kind for kind in _SHAPES}
# The kinds that describe nodes, with their API groups.
_GROUPS = {
    "Node": "",
    "NodePool": "karpenter.sh",
    "ClusterConfig": "eksctl.io",
    "ComputeClass": "cloud.google.com",
}


class LocatedObject(NamedTuple):
    manifest: Map
    place: Place


def load_fleet(documents: Sequence[Document], *, cluster: bool = False) -> Fleet:
    """Build the fleet from the documents and, with `cluster`, from what kubectl lists."""
    objects_read = []
    for document in documents:
        objects_read += [
            LocatedObject(manifest, document.place) for manifest in objects_in(document.data)
        ]
    listed = {each.manifest["kind"] for each in objects_read}
    if cluster:
        live, live_kinds = _from_cluster()
        objects_read += (LocatedObject(each, Place("kubectl")) for each in live)
        listed |= live_kinds
    if not listed & _GROUPS.keys():
        kinds = ", ".join(sorted(listed)) or "nothing"
        place = Place(", ".join(dict.fromkeys(str(each.place.file) for each in documents)))
        raise ChartgenError(
            "invalid-fleet", place, problem=f"no nodes are described (found: {kinds})"
        )
    return build_fleet(objects_read, listed)


def build_fleet(objects_read: Sequence[LocatedObject], listed: set[str]) -> Fleet:
    """Build the fleet that the objects describe.

    `listed` names the kinds for which `objects_read` is taken to hold every object of the cluster.
    """
    by_kind: dict[str, dict[str, LocatedObject]] = {kind: {} for kind in _SHAPES}
    cluster_configs = []
    for located in objects_read:
        kind = located.manifest["kind"]
        # A NodePool copied from documentation may have no metadata, so make a name up.
        if kind == "NodePool" and not located.manifest.get("metadata"):
            located.manifest["metadata"] = {"name": f"nodepool-{len(by_kind[kind]) + 1}"}
        with _reading(located):
            correct_kind = _BY_LOWER_CASE.get(kind.lower(), kind)
            if correct_kind != kind:
                raise ValueError(f"its kind is in the wrong case; write {correct_kind}")
        if kind in _SHAPES and _GROUPS.get(kind) in (None, group_of(located.manifest)):
            check_object(located)
            if kind == "ClusterConfig":
                cluster_configs.append(located)
            # The same object in two files counts once.
            by_kind[kind][name_of(located.manifest)] = located

    def named(kind: str) -> dict[str, Map]:
        return {name: located.manifest for name, located in by_kind[kind].items()}

    fleet = Fleet([], named("RuntimeClass"), "RuntimeClass" in listed, named("DeviceClass"))
    csi_nodes = named("CSINode")
    taint_rules = list(named("DeviceTaintRule").values())
    devices = nodes.devices_by_node(list(named("ResourceSlice").values()), taint_rules)
    # The key "" holds devices that several nodes can reach. Those are not modelled, so if there
    # are any, the devices of every node count as unknown.
    knows_devices = "ResourceSlice" in listed and "" not in devices
    for name, located in by_kind["Node"].items():
        with _reading(located):
            node_devices = devices.get(name, []) if knows_devices else None
            fleet.hosts.append(nodes.node_host(located.manifest, csi_nodes.get(name), node_devices))
    _add_node_groups(fleet, cluster_configs)
    all_overlays = []
    for located in by_kind["NodeOverlay"].values():
        with _reading(located):
            all_overlays.append(overlays.read_overlay(located.manifest, located.place))
    node_classes = {kind: named(kind) for kind in karpenter.CLOUDS}
    for located in by_kind["NodePool"].values():
        with _reading(located):
            karpenter.add_pool(fleet, located.manifest, located.place, all_overlays, node_classes)
    for located in by_kind["ComputeClass"].values():
        with _reading(located):
            fleet.hosts.append(compute_classes.class_host(located.manifest))
    fleet.diagnostics = list(dict.fromkeys(fleet.diagnostics))
    return fleet


def _add_node_groups(fleet: Fleet, cluster_configs: Sequence[LocatedObject]) -> None:
    """Add the node groups of eksctl's files, several of which may describe one cluster.

    A group that is in two files counts once, as the last file has it.
    """
    groups: dict[tuple[str, str], Host] = {}
    for located in cluster_configs:
        with _reading(located):
            for host in eksctl.cluster_hosts(located.manifest, located.place, fleet.diagnostics):
                groups[name_of(located.manifest), host.name] = host
    fleet.hosts += groups.values()


def check_object(located: LocatedObject) -> None:
    """Raise `invalid-fleet` if an object has a wrong type, an invalid overhead, or no name."""
    with _reading(located):
        for problem in shape_problems(located.manifest, _SHAPES[located.manifest["kind"]]):
            raise ValueError(problem)
        amounts(dig(located.manifest, "overhead", "podFixed"))
        if not name_of(located.manifest):
            raise ValueError("it has no metadata.name")


@contextmanager
def _reading(located: LocatedObject) -> Iterator[None]:
    """Turn a ValueError into an `invalid-fleet` error that names the object."""
    try:
        yield
    except ValueError as error:
        problem = f"{object_id(located.manifest)}: {error}"
        raise ChartgenError(
            "invalid-fleet", located.place, problem=problem, remedy="Correct it."
        ) from None


def _from_cluster() -> tuple[list[Map], set[str]]:
    """Read the fleet's objects with kubectl, and say which kinds it could list.

    A kind that the cluster lacks, or that the user may not list, stays unknown.
    """
    objects, listed_kinds = kubectl_get("nodes"), {"Node"}
    for kind in ("RuntimeClass", "CSINode", "ResourceSlice", "DeviceClass", "DeviceTaintRule"):
        try:
            objects += kubectl_get(kind.lower())
        except ProgramError:
            continue
        listed_kinds.add(kind)
    return objects, listed_kinds
