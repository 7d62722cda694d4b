"""Turn `deviceShare` and `sharingMethod` into a part of one device."""

import math
import re
from typing import Any

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.plan.device_models import check_words, is_named
from chartgen.gpu.plan.layers import add_layer_fields, lay_on_profile, on_this_platform
from chartgen.gpu.plan.request import Plan
from chartgen.gpu.run import Run
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map

SLICE = r"[0-9]g\.([0-9]{1,3})gb"
_MEMORY = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,3})?)([gm])i?b?")
_FRACTION = re.compile(r"0\.([0-9]{1,4})")
PLACEHOLDER = re.compile(r"\{(#?)([a-z]+)\}")
# How a message speaks of each sort of share that a method may take.
IN_WORDS = {
    "slice": "a slice such as 1g.10gb",
    "mib": "memory such as 10Gi",
    "fraction": "a fraction such as 0.5",
    "percent": "a fraction such as 0.5",
    "clients": "one of equal parts such as 0.25",
    "nothing": "no deviceShare",
}


def choose_share(run: Run, plan: Plan) -> None:
    """Set the plan's `share` and lay it over the profile, if the user asked for one."""
    text, name = str(plan.setting("deviceShare") or ""), plan.setting("sharingMethod") or ""
    if not text and not name:
        return
    details = {"workload": plan.id, "vendor": plan.vendor, "access": plan.access}
    if plan.access == "host":
        raise run.error("host-with-share", **details)
    words = share_words(text)
    if not words:
        raise run.error("invalid-share", share=text)
    methods = on_this_platform(run, plan.profile.get("sharingMethods", {}))
    usual = (key for key in methods if methods[key].get("defaultFor") == next(iter(words)))
    form = form_of(plan.profile, name or next(usual, ""), plan.access)
    if form not in methods or bool(methods[form].get("claim")) != (plan.access == "dra"):
        found = ", ".join(
            k for k in methods if bool(methods[k].get("claim")) == (plan.access == "dra")
        )
        problem = f"has no sharing method {name}" if name else f"needs a sharing method for {text}"
        raise run.error("no-such-sharing", **details, problem=problem, found=found or "none")
    method = methods[form]
    if "slice" in method.get("takes", ()) and "mib" in words:
        words["slice"] = _slice(run, plan, words, needs_model=bool(method.get("productLabel")))
    if words.keys().isdisjoint(method.get("takes", ())):
        found = " or ".join(dict.fromkeys(IN_WORDS[each] for each in method.get("takes", ())))
        raise run.error(
            "share-not-possible", **details, name=form, share=text or "none", found=found
        )
    if plan.containers[0] != next(iter(plan.choice.pool.containers())):
        words["container"] = plan.containers[0]
    _take(run, plan, {**filled_in(method, words), "name": form})


def form_of(profile: ProfileData, name: str, access: str) -> str:
    """Name the method that stands for another: in a claim, or on the profile's platform."""
    if access == "dra":
        return str(profile.get("sharingMethods", {}).get(name, {}).get("underDra") or name)
    return profile.get("spellings", {}).get(name) or name


def share_words(text: str) -> dict[str, str]:
    """Say a share in each way that it can be said, its own first. Empty if it is no share."""
    if not text:
        return {"nothing": ""}
    if found := re.fullmatch(SLICE, text):
        return {"slice": text, "mib": str(int(found[1]) * 1024)}
    if (found := _MEMORY.fullmatch(text.lower())) and float(found[1]):
        return {"mib": str(math.ceil(float(found[1]) * (1024 if found[2] == "g" else 1)))}
    if not (found := _FRACTION.fullmatch(text)) or not float(text):
        return {}
    part = int(found[1].ljust(4, "0"))  # Of 10,000.
    words = {"fraction": text, "percent": str((part + 99) // 100)}
    clients = (10_000 + part // 2) // part
    is_equal_part = clients > 1 and abs(clients * part - 10_000) <= 200
    return {**words, "clients": str(clients)} if is_equal_part else words


def filled_in(fields: Map, words: dict[str, str]) -> Map:
    """Fill in each {word}, and each {#word} as a number. Drop a field whose word is lacking."""
    result: dict[str, Any] = {}
    for key, value in fields.items():
        if isinstance(value, dict):
            result[key] = filled_in(value, words)
        elif not isinstance(value, str):
            result[key] = value
        elif all(word in words for _, word in PLACEHOLDER.findall(value)):
            text = PLACEHOLDER.sub(lambda found: words[found[2]], value)
            result[key] = int(text) if value.startswith("{#") and text.isdecimal() else text
    return result


def add_share(pod: PodEdit) -> None:
    share, own = pod.plan.share, pod.plan.own
    if own and share.get("isUnused"):
        pod.tell("share-unused", resource=own.name)
    elif share:
        add_layer_fields(pod, share)


def _slice(run: Run, plan: Plan, words: dict[str, str], *, needs_model: bool) -> str:
    """Check a slice, or round memory up to one. Then keep only the models that have it."""
    wanted = plan.setting("deviceModels") or plan.choice.models
    check_words(run, plan, plan.setting("deviceModels") or [])
    models = plan.profile.get("models", {})
    slices = {
        name: models[name]["slices"]
        for name in sorted(models)
        if models[name].get("slices") and (not wanted or is_named(name, list(wanted)))
    }
    smallest = {
        next((each for each in own if _mib(each) >= int(words["mib"])), "")
        for own in slices.values()
    }
    chosen = words.get("slice") or (min(smallest) if wanted and len(smallest) == 1 else "")
    having = [name for name in slices if chosen in slices[name]]
    if not having:
        found = "; ".join(f"{name} has {', '.join(own)}" for name, own in slices.items())
        share = plan.setting("deviceShare")
        raise run.error("no-such-slice", workload=plan.id, share=share, found=found or "none")
    if plan.setting("deviceModels") or needs_model:
        plan.choice = plan.choice._replace(target={**plan.target, "deviceModels": having})
    return chosen


def _mib(name: str) -> int:
    return int(share_words(name).get("mib", 0))


def _take(run: Run, plan: Plan, share: Map) -> None:
    """Make a share the plan's device, unless the pod holds one that it cannot become."""
    resource = share.get("resourceName") or plan.profile.get("resourceName")
    own = plan.own
    is_same = own and own.name == resource and own.container in plan.containers
    if own and not (is_same and plan.access == "devicePlugin" and not share.get("hasNoResource")):
        plan.share = {"isUnused": True}
        plan.count = plan.count or (1 if share.get("hasNoResource") and not own.container else None)
        return
    count = int(plan.devices) if plan.devices.isdecimal() else 1
    count *= len(plan.containers) if share.get("hasNoResource") else 1
    if count > share.get("mostDevices", count):
        details = {"name": share["name"], "count": count, "most": share["mostDevices"]}
        raise run.error("share-with-count", workload=plan.id, **details)
    plan.share = share
    lay_on_profile(plan, share)
    if device_class := share.get("claim", {}).get("deviceClassName"):
        plan.profile["deviceClassName"] = device_class
    if key := share.get("productLabel"):
        suffix = share.get("productSuffix", "")
        plan.profile["modelLabels"] = [{"key": key, "spelling": "product"}]
        plan.profile["models"] = {
            name: {**model, "product": [each + suffix for each in model.get("product", ())]}
            for name, model in plan.profile.get("models", {}).items()
        }
