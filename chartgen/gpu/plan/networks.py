"""Turn the setting `fastNetwork` into the adapters and pod fields for a network such as EFA."""

from collections.abc import Sequence

from chartgen.gpu.plan.layers import on_this_platform
from chartgen.gpu.plan.request import Request
from chartgen.gpu.run import Run
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map

NO_NETWORK = "none"
ANY_MODEL = "any"


def choose_network(run: Run, request: Request, models: Sequence[str]) -> Map:
    """Return the wanted entry of the profile's `networks`, or {} if none is wanted.

    The entry gains its `name`, and the number of adapters: under `claimed` if a DRA claim asks for
    them, and otherwise in `limits`.
    """
    wanted = request.setting("fastNetwork") or NO_NETWORK
    if wanted == NO_NETWORK:
        return {}
    networks = on_this_platform(run, request.profile.get("networks", {}))
    name = network_name(request.profile, wanted)
    if name not in networks:
        available = ", ".join([*networks, NO_NETWORK])
        where = run.platform if run.platform not in ("", "auto") else "an unknown platform"
        details = {"workload": request.id, "vendor": request.vendor, "name": wanted, "where": where}
        raise run.error("no-such-network", **details, found=available)
    network = {**networks[name], "name": name}
    model_names = models or request.own_models
    if model_names and set(model_names) <= set(network.get("notWith", ())):
        where = f"the {' or '.join(model_names)} nodes of {run.platform}"
        details = {"workload": request.id, "vendor": request.vendor, "name": name, "where": where}
        remedy = f"Choose another model, or set {run.key}.fastNetwork={NO_NETWORK}."
        raise run.error("no-such-network", **details, remedy=remedy)
    is_claimed = bool(
        request.access == "dra" and not request.held_device and network.get("adapterClass")
    )
    resource = "" if is_claimed else network.get("adapterName", "")
    lacks_adapters = resource and resource not in request.own_resources
    adapters = 0
    if is_claimed or lacks_adapters or network.get("takesWholeNode"):
        adapters = _adapters(run, request, network, model_names, is_claimed=is_claimed)
    if is_claimed:
        network["claimed"] = adapters
    elif resource:
        network["limits"] = {**network.get("limits", {}), resource: adapters}
    # These annotations hold names that differ between clusters, so keep any that the pod has.
    existing = request.existing_annotations
    annotations = {} if is_claimed else network.get("podAnnotations", {})
    network["podAnnotations"] = {
        key: text for key, text in annotations.items() if key not in existing
    }
    return network


def network_name(profile: ProfileData, wanted: str) -> str:
    """Resolve an alias such as `auto` to the name of a network on the profile's platform."""
    return profile.get("spellings", {}).get(wanted) or wanted


def _adapters(
    run: Run, request: Request, network: Map, model_names: Sequence[str], *, is_claimed: bool
) -> int:
    """Work out how many network adapters each container gets.

    Raises unless every node that the pod may run on gives the same number.
    """
    if given := request.setting("networkAdapters"):
        return int(given)
    nodes = network.get("nodes", {})
    # A family such as h100 has several models. Count only those that have this network.
    models = [model for model in model_names if model in nodes] or model_names or list(nodes)
    devices = int(request.devices) if request.devices.isdecimal() else 0
    needs_whole_node = network.get("takesWholeNode") and not is_claimed
    counts = set()
    for model in models:
        node = nodes.get(model, nodes.get(ANY_MODEL))
        if node and devices and (devices == node["devices"] or not needs_whole_node):
            counts.add(_share_of_adapters(node, devices))
        else:
            counts.add(0)
    if len(counts) == 1 and 0 not in counts:
        if needs_whole_node and ANY_MODEL not in nodes and not model_names:
            details = {"name": network["name"], "models": " or ".join(sorted(nodes))}
            run.report("network-needs-model", workload=request.id, **details)
        return counts.pop()
    available = ", ".join(
        f"{name} with {node['devices']} devices and {node['adapters']} adapters"
        for name, node in sorted(nodes.items())
    )
    code = "network-needs-node" if needs_whole_node else "adapters-unknown"
    raise run.error(code, workload=request.id, name=network["name"], found=available or "none")


def _share_of_adapters(node: Map, devices: int) -> int:
    """Return a node's adapters in proportion to `devices`, rounded down, and at least one.

    If the devices fit on a smaller node, use that node's numbers, so that the pod can still run
    there.
    """
    if devices <= node.get("smaller", {}).get("devices", 0):
        node = node["smaller"]
    return max(devices * int(node["adapters"]) // int(node["devices"]), 1)
