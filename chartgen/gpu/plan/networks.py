"""Turn `fastNetwork` into a pod's adapters, and whatever else the network needs."""

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.plan.layers import add_layer_fields, lay_on_profile, on_this_platform, own_amount
from chartgen.gpu.plan.request import Plan
from chartgen.gpu.run import Run
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map

NO_NETWORK = "none"
ANY_MODEL = "any"


def choose_network(run: Run, plan: Plan) -> None:
    """Set the plan's `network` and lay it over the profile, if the user asked for one."""
    wanted = plan.setting("fastNetwork") or NO_NETWORK
    if wanted == NO_NETWORK:
        return
    networks = on_this_platform(run, plan.profile.get("networks", {}))
    name = network_name(plan.profile, wanted)
    if name not in networks:
        found = ", ".join([*networks, NO_NETWORK])
        where = run.platform if run.platform not in ("", "auto") else "an unknown platform"
        details = {"workload": plan.id, "vendor": plan.vendor, "name": wanted, "where": where}
        raise run.error("no-such-network", **details, found=found)
    network = {**networks[name], "name": name}
    is_claimed = bool(plan.access == "dra" and not plan.own and network.get("adapterClass"))
    resource = "" if is_claimed else network.get("adapterName", "")
    present = plan.choice.pool.containers()
    lacking = [n for n in plan.containers if own_amount(present[n], resource) is None]
    adapters = 0
    if is_claimed or (lacking and resource) or network.get("takesWholeNode"):
        adapters = _adapters(run, plan, network, is_claimed=is_claimed)
    if is_claimed:
        network["claimed"] = adapters
    elif resource:
        network["limits"] = {**network.get("limits", {}), resource: adapters}
    # The names in these are the cluster's, so a pod's own are the right ones.
    own = plan.choice.pool.annotations
    annotations = {} if is_claimed else network.get("podAnnotations", {})
    network["podAnnotations"] = {key: text for key, text in annotations.items() if key not in own}
    plan.network = network
    lay_on_profile(plan, network)


def network_name(profile: ProfileData, wanted: str) -> str:
    """Name the network that a word such as auto means on the profile's platform."""
    return profile.get("spellings", {}).get(wanted) or wanted


def add_network(pod: PodEdit) -> None:
    if pod.plan.network:
        add_layer_fields(pod, pod.plan.network)


def _adapters(run: Run, plan: Plan, network: Map, *, is_claimed: bool) -> int:
    """Give a container its share of a node's adapters, rounded down, and at least one."""
    if given := plan.setting("networkAdapters"):
        return int(given)
    nodes = network.get("nodes", {})
    models = plan.models or plan.choice.models or list(nodes)
    possible = [nodes.get(model, nodes.get(ANY_MODEL)) for model in models]
    devices = int(plan.devices) if plan.devices.isdecimal() else 0
    needs_all = network.get("takesWholeNode") and not is_claimed
    counts = {
        max(devices * node["adapters"] // node["devices"], 1)
        if node and devices and (devices == node["devices"] or not needs_all)
        else 0
        for node in possible
    }
    if len(counts) == 1 and min(counts):
        if needs_all and ANY_MODEL not in nodes and not (plan.models or plan.choice.models):
            details = {"name": network["name"], "models": " or ".join(sorted(nodes))}
            run.tell("network-needs-model", workload=plan.id, **details)
        return int(min(counts))
    found = ", ".join(
        f"{name} with {node['devices']} devices and {node['adapters']} adapters"
        for name, node in sorted(nodes.items())
    )
    code = "network-needs-node" if needs_all else "adapters-unknown"
    raise run.error(code, workload=plan.id, name=network["name"], found=found or "none")
