"""Trim a vendor's profile, so that `--replace` adds little to a pod that keeps its vendor.

The profile lists the fields that the vendor's pods get, such as variables and tolerations. A pod
that already works should gain only those that its new platform needs.
"""

from typing import Any, cast

from chartgen.gpu.lift.reading import Lifted
from chartgen.gpu.run import Run
from chartgen.settings.platforms import platforms
from chartgen.settings.profiles import shipped_data
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import dig


def lean_profile(
    run: Run, lifted: Lifted, origin: str, access: str, *, leaves_a_cloud: bool
) -> ProfileData:
    """Return the profile without the optional fields that the pod did not have before.

    Only fields of the built-in profile named `origin` are dropped. Fields from a team's settings or
    the user's values stay, since somebody asked for them.

    `lifted` has the pod's old GPU settings, and `lifted.is_marked` says that chartgen wrote them.
    `leaves_a_cloud` says that the pod requires a node label of another cloud.
    """
    vendor = lifted.vendors[0]
    profile: dict[str, Any] = dict(run.profile(vendor))
    shipped = shipped_data(origin)
    asked = set(run.set_by_user[vendor])
    # A hand-written pod that keeps its cloud and access mode already has the tolerations it needs.
    needs_tolerations = access != lifted.access or lifted.is_marked or leaves_a_cloud
    platform_tolerations = dig(shipped, "platforms", run.platform, "tolerations")
    unneeded = {}
    for key in ("env", "volumeMounts"):
        unneeded[key] = [entry for entry in shipped.get(key, ()) if entry not in lifted.entries]
    if not needs_tolerations:
        unneeded["tolerations"] = [*shipped.get("tolerations", ()), *(platform_tolerations or ())]
    for key in unneeded.keys() - asked:
        profile[key] = [entry for entry in profile.get(key, ()) if entry not in unneeded[key]]
    mounted = {mount["name"] for mount in profile.get("volumeMounts", ())}
    unmounted = [volume for volume in shipped.get("volumes", ()) if volume["name"] not in mounted]
    profile["volumes"] = [
        volume for volume in profile.get("volumes", ()) if volume not in unmounted
    ]
    # `set_by_user[""]` lists the top-level GPU settings that the user gave.
    unwanted = {
        "openclIcd": not lifted.has_icd and "projectOpenclIcd" not in run.set_by_user[""],
        "runtimeClassName": not _needs_class(run, lifted, access),
        "resources": not lifted.is_marked,
        "imageRules": True,
    }
    for key, is_unwanted in unwanted.items():
        if is_unwanted and key not in asked and profile.get(key) == shipped.get(key):
            profile.pop(key, None)
    return cast(ProfileData, profile)


def _needs_class(run: Run, lifted: Lifted, access: str) -> bool:
    """Say whether the pod needs the profile's RuntimeClass."""
    if lifted.has_class or run.settings["createRuntimeClass"]:
        return True
    can_do_without = access != "host" and dig(platforms(), run.platform, "allocatesWithoutClass")
    return bool(run.platform) and not can_do_without
