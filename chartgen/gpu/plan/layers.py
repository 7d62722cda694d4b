"""What a network and a sharing method have in common: each is a layer over the profile."""

from typing import Any, cast

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.pod_fields import NO_PLACE
from chartgen.gpu.plan.request import Plan
from chartgen.gpu.run import Run
from chartgen.settings.layers import lay_over
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map, dig, ensure

_PROFILE_KEYS = (
    "env",
    "volumes",
    "volumeMounts",
    "nodeSelector",
    "podLabels",
    "podAnnotations",
    "schedulerName",
    "resourceName",
)


def on_this_platform(run: Run, entries: dict[str, Map]) -> dict[str, Map]:
    return {k: v for k, v in sorted(entries.items()) if run.platform not in v.get("skipOn", ())}


def lay_on_profile(plan: Plan, layer: Map) -> None:
    """Give the plan's profile the fields of a layer that the usual steps add to a pod."""
    fields = {key: layer[key] for key in _PROFILE_KEYS if layer.get(key)}
    plan.profile = cast(ProfileData, lay_over(plan.profile, fields))


def add_layer_fields(pod: PodEdit, layer: Map) -> None:
    """Add the fields that no profile has, and say which of them Pod Security refuses."""
    for container in pod.containers.values():
        for resource, amount in layer.get("limits", {}).items():
            set_own_limit(container, resource, amount)
    capabilities = layer.get("capabilities", [])
    wanted = [*capabilities, *(["hostIPC"] if layer.get("hostIPC") else [])]
    rule = pod.pool.rule
    if wanted and (rule.get("lacks") or rule.get("view")):
        pod.tell("field-left-out", field=" and ".join(wanted), advice=NO_PLACE)
        wanted = []
    elif wanted:
        for container in pod.containers.values() if capabilities else ():
            pod.add(container, {"securityContext": {"capabilities": {"add": capabilities}}})
        if layer.get("hostIPC"):
            pod.add(pod.spec, {"hostIPC": True})
    if any("hostPath" in each for each in layer.get("volumes", ())):
        wanted.append("host paths")
    if wanted:
        pod.tell("needs-privilege", name=layer["name"], what=" and ".join(wanted))
    if advice := layer.get("advice"):
        pod.tell("left-to-you", name=layer["name"], advice=advice)


def own_amount(container: Map, resource: str) -> Any:
    amounts = (dig(container, "resources", side, resource) for side in ("limits", "requests"))
    return next((each for each in amounts if each is not None), None)


def set_own_limit(container: Map, resource: str, amount: Any) -> None:
    """Give a container a limit, unless it asks for some of that resource itself."""
    own = own_amount(container, resource)
    ensure(container, "resources", "limits")[resource] = amount if own is None else own
