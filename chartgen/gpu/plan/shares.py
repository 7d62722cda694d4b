"""Turn `deviceShare` and `sharingMethod` into a share: a part of one device, such as a MIG slice.

A profile's sharing method lists the pod fields that ask for a share, with placeholders such as
{slice} or {mib}.
"""

import math
import re
from dataclasses import replace
from typing import Any, NamedTuple

from chartgen.gpu.plan.device_models import check_model_names, is_named, mebibytes
from chartgen.gpu.plan.layers import on_this_platform
from chartgen.gpu.plan.request import Request
from chartgen.gpu.run import Run
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map

SLICE = r"[0-9]g\.([0-9]{1,3})gb"  # A MIG slice, such as 1g.10gb. The group is its memory.
_FRACTION = re.compile(r"0\.([0-9]{1,4})")
# {name}, or {#name} for a number. Any other text in braces, such as ${path}, is the user's own.
# Only `--replace` uses {product}, to read a model's name from a node label.
PLACEHOLDER = re.compile(r"\{(#?)(slice|mib|fraction|percent|clients|container|product)\}")
# How a message speaks of each unit of share that a method may take.
_SHARE_EXAMPLES = {
    "slice": "a slice such as 1g.10gb",
    "mib": "memory such as 10Gi",
    "fraction": "a fraction such as 0.5",
    "percent": "a fraction such as 0.5",
    "clients": "one of equal parts such as 0.25",
    "nothing": "no deviceShare",
}


class Share(NamedTuple):
    """A part of a device."""

    request: Request  # Adjusted to the share, since a slice narrows the models.
    method: Map  # With its name, and its placeholders filled in. Empty for a whole device.
    is_unused: bool = False  # The pod holds a device that cannot become this share.


def choose_share(run: Run, request: Request) -> Share:
    """Find the sharing method that the settings ask for."""
    text, name = str(request.setting("deviceShare") or ""), request.setting("sharingMethod") or ""
    if not text and not name:
        return Share(request, {})
    details = {"workload": request.id, "vendor": request.vendor, "access": request.access}
    if request.access == "host":
        raise run.error("host-with-share", **details)
    placeholders = share_amounts(text)
    if not placeholders:
        raise run.error("invalid-share", share=text)
    methods = on_this_platform(run, request.profile.get("sharingMethods", {}))
    variant = method_variant(
        request.profile, name or _default_method(methods, placeholders), request.access
    )
    is_dra = request.access == "dra"
    usable = [key for key in methods if bool(methods[key].get("claim")) == is_dra]
    if variant not in usable:
        available = ", ".join(usable)
        problem = f"has no sharing method {name}" if name else f"needs a sharing method for {text}"
        raise run.error("no-such-sharing", **details, problem=problem, found=available or "none")
    method = methods[variant]
    takes = method.get("takes", ())
    if "slice" in takes and "mib" in placeholders:
        placeholders["slice"], models = _choose_slice(run, request, placeholders)
        if request.setting("deviceModels") or method.get("productLabel"):
            request = replace(request, target={**request.target, "deviceModels": models})
    if placeholders.keys().isdisjoint(takes):
        available = " or ".join(dict.fromkeys(_SHARE_EXAMPLES[unit] for unit in takes))
        raise run.error(
            "share-not-possible", **details, name=variant, share=text or "none", found=available
        )
    if "fraction" in placeholders and method.get("adviceForFraction"):
        method = {**method, "advice": method["adviceForFraction"]}
    if request.later_container:
        placeholders["container"] = request.later_container
    filled_method = {**_fill_placeholders(method, placeholders), "name": variant}
    return _apply_method(run, request, filled_method)


def _default_method(methods: dict[str, Map], placeholders: dict[str, str]) -> str:
    """Name the default method for the unit of share that the user wrote, or give ""."""
    unit = next(iter(placeholders))
    for name, method in methods.items():
        if method.get("defaultFor") == unit:
            return name
    return ""


def method_variant(profile: ProfileData, name: str, access: str) -> str:
    """Resolve a sharing method's name to its variant for DRA, or for the profile's platform."""
    if access == "dra":
        return str(profile.get("sharingMethods", {}).get(name, {}).get("underDra") or name)
    return profile.get("spellings", {}).get(name) or name


def share_amounts(text: str) -> dict[str, str]:
    """Convert a `deviceShare` to every unit that can express it, with the unit as written first.

    For example, 0.5 is also 50 percent, and one of 2 clients. An invalid share gives {}.
    """
    if not text:
        return {"nothing": ""}
    if mig_slice := re.fullmatch(SLICE, text):
        return {"slice": text, "mib": str(int(mig_slice[1]) * 1024)}
    if mib := mebibytes(text):
        return {"mib": str(math.ceil(mib))}
    fraction = _FRACTION.fullmatch(text)
    if not fraction or not float(text):
        return {}
    ten_thousandths = int(fraction[1].ljust(4, "0"))
    # The percentage is rounded up.
    amounts = {"fraction": text, "percent": str((ten_thousandths + 99) // 100)}
    # The fraction counts as 1/N for the nearest N, if N such parts are within 2% of a device.
    clients = (10_000 + ten_thousandths // 2) // ten_thousandths
    is_equal_part = clients > 1 and abs(clients * ten_thousandths - 10_000) <= 200
    if is_equal_part:
        amounts["clients"] = str(clients)
    return amounts


def _fill_placeholders(value: Any, placeholders: dict[str, str]) -> Any:
    """Fill in each {name}, and each {#name} as a number.

    A text that lacks a value is dropped. In a list, its whole entry goes, such as a variable.
    """
    if isinstance(value, dict):
        fields = {}
        for key, inner in value.items():
            if isinstance(inner, dict | list) or _can_fill(inner, placeholders):
                fields[key] = _fill_placeholders(inner, placeholders)
        return fields
    if isinstance(value, list):
        entries = [entry for entry in value if _can_fill(entry, placeholders)]
        return [_fill_placeholders(entry, placeholders) for entry in entries]
    if not isinstance(value, str):
        return value
    text = PLACEHOLDER.sub(lambda match: placeholders[match[2]], value)
    return int(text) if value.startswith("{#") and text.isdecimal() else text


def _can_fill(value: Any, placeholders: dict[str, str]) -> bool:
    """Say whether each placeholder in `value`, at any depth, has a value."""
    return all(name in placeholders for _, name in PLACEHOLDER.findall(str(value)))


def _choose_slice(
    run: Run, request: Request, placeholders: dict[str, str]
) -> tuple[str, list[str]]:
    """Check a MIG slice, or round memory up to one. Return it with the models that have it."""
    wanted = request.setting("deviceModels") or request.own_models
    check_model_names(run, request, request.setting("deviceModels") or [])
    slices: dict[str, list[str]] = {}  # By model.
    for name, model in sorted(request.profile.get("models", {}).items()):
        if model.get("slices") and (not wanted or is_named(name, list(wanted))):
            slices[name] = model["slices"]
    chosen = placeholders.get("slice", "")
    if not chosen and wanted:
        fitting = {_first_slice_with(int(placeholders["mib"]), names) for names in slices.values()}
        if len(fitting) == 1:
            chosen = fitting.pop()
    models = [name for name in slices if chosen in slices[name]]
    if not models:
        available = "; ".join(f"{model} has {', '.join(names)}" for model, names in slices.items())
        share = request.setting("deviceShare")
        raise run.error(
            "no-such-slice", workload=request.id, share=share, found=available or "none"
        )
    return chosen, models


def _first_slice_with(least_mib: int, slices: list[str]) -> str:
    """Name the first slice that has enough memory, or give ""."""
    for name in slices:
        if int(share_amounts(name).get("mib", 0)) >= least_mib:
            return name
    return ""


def _apply_method(run: Run, request: Request, method: Map) -> Share:
    """Make the share the pod's device, unless the pod already holds a device of another sort."""
    resource = method.get("resourceName") or request.profile.get("resourceName")
    held, has_limit = request.held_device, not method.get("hasNoResource")
    is_same = held and held.name == resource and held.container in request.containers
    can_become_share = is_same and request.access == "devicePlugin" and has_limit
    if held and not can_become_share:
        # The pod holds its device by an annotation, whose amount is not a device count.
        if not (has_limit or held.container):
            request = replace(request, count=request.count or 1)
        return Share(request, {}, is_unused=True)
    count = int(request.devices) if request.devices.isdecimal() else 1
    if not has_limit:
        count *= len(request.containers)
    if count > method.get("mostDevices", count):
        details = {"name": method["name"], "count": count, "most": method["mostDevices"]}
        raise run.error("share-with-count", workload=request.id, **details)
    return Share(replace(request, profile=_profile_for_share(method, request.profile)), method)


def _profile_for_share(method: Map, profile: ProfileData) -> ProfileData:
    """Copy the profile, with the DeviceClass and the product names that a shared device has."""
    profile = profile.copy()
    if device_class := method.get("claim", {}).get("deviceClassName"):
        profile["deviceClassName"] = device_class
    if key := method.get("productLabel"):
        suffix = method.get("productSuffix", "")
        profile["modelLabels"] = [{"key": key, "spelling": "product"}]
        models = {}
        for name, model in profile.get("models", {}).items():
            products = [product + suffix for product in model.get("product", ())]
            models[name] = {**model, "product": products}
        profile["models"] = models
    return profile
