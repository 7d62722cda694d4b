"""Labels that software adds once a node is up, and the values that its hardware rules out."""

from functools import cache

from chartgen.commands.fit.fleet.aws.instances import Instance, vendor_behind
from chartgen.commands.fit.fleet.hosts import ABSENT, Label
from chartgen.settings.profiles import load_profiles
from chartgen.tree.paths import Map


def late_label(key: str, row: Instance, spelling: str, *, may_have_devices: bool) -> Label:
    """Say whether Node Feature Discovery or a vendor's labeller may add this label.

    `spelling` is the profiles' name for the cloud's way of writing `row.model`.
    """
    owner = vendor_behind(key)
    if not owner:
        return Label("late") if "feature.node.kubernetes.io/" in key else ABSENT
    if owner == row.vendor:
        return Label("late", _model_limits(key, row, spelling))
    return Label("late") if may_have_devices else ABSENT


@cache
def _profiles() -> dict[str, Map]:
    return {name: profile.data for name, profile in load_profiles().items()}


@cache
def _model_limits(key: str, row: Instance, spelling: str) -> tuple[Map, ...]:
    """A node never gets another model's name, or more memory than its own model has."""
    profile = _profiles().get(row.vendor, {})
    models = list(profile.get("models", {}).values())
    own = [each for each in models if row.type in each.get("instanceType", ())]
    own = own or [each for each in models if row.model in each.get(spelling, ())]
    # A type of the tables that matches none of the profile's models has some other model.
    if not own and not row.vcpus:
        return ()
    for entry in profile.get("modelLabels", ()):
        if key == entry["key"]:
            others = (each for each in models if each not in own)
            names = [name for each in others for name in each.get(entry["spelling"], ())]
            names += [name + entry.get("suffix", "") for name in names]
            return ({"operator": "NotIn", "values": names},)
        if key == entry.get("memoryKey") and (own or row.gpu_memory_mib):
            most = max([row.gpu_memory_mib, *(each["memory"] * 1024 for each in own)])
            return ({"operator": "Lte", "values": [most], "orAbsent": True},)
    return ()
