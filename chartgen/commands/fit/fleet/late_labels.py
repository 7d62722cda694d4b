"""Labels that software adds once a node is up, and the values that its hardware rules out."""

from collections.abc import Callable, Mapping
from functools import cache, partial

from chartgen.commands.fit.fleet.aws.instances import Instance
from chartgen.commands.fit.fleet.hosts import ABSENT, Fleet, Label
from chartgen.commands.fit.fleet.makers import (
    maker_of_profile,
    vendor_behind,
)
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map, distinct


def late_label(key: str, row: Instance, spelling: str, *, may_have_devices: bool) -> Label:
    """Say whether Node Feature Discovery or a vendor's labeller may add this label.

    `spelling` is the profiles' name for the cloud's way of writing `row.model`.
    """
    owner = vendor_behind(key)
    if not owner:
        return Label("late") if "feature.node.kubernetes.io/" in key else ABSENT
    if owner == row.vendor:
        return Label("late", limits_from=partial(_model_limits, key, row, spelling))
    return Label("late") if may_have_devices else ABSENT


def limit_labels_by_model(fleet: Fleet, profiles: Mapping[str, ProfileData]) -> None:
    """Let the profiles' models say which values each machine's late labels cannot have."""

    def limited(other_label: Callable[[str], Label], key: str) -> Label:
        label = other_label(key)
        return label._replace(limits=label.limits_from(profiles)) if label.limits_from else label

    for machine in {id(m): m for host in fleet.hosts for m in host.machines}.values():
        machine.other_label = cache(partial(limited, machine.other_label))


def _model_limits(
    key: str, row: Instance, spelling: str, profiles: Mapping[str, ProfileData]
) -> tuple[Map, ...]:
    """A node never gets another model's name, or more memory than its own model has."""
    of_maker = [each for each in profiles.values() if maker_of_profile(each) == row.vendor]
    models = distinct(model for each in of_maker for model in each.get("models", {}).values())
    own = [each for each in models if row.type in each.get("instanceType", ())]
    own = own or [each for each in models if row.model in each.get(spelling, ())]
    # A type of the tables that matches none of the profile's models has some other model.
    if not own and not row.vcpus:
        return ()
    for entry in (label for each in of_maker for label in each.get("modelLabels", ())):
        if key == entry["key"]:
            others = (each for each in models if each not in own)
            names = [name for each in others for name in each.get(entry["spelling"], ())]
            names += [name + entry.get("suffix", "") for name in names]
            return ({"operator": "NotIn", "values": names},)
        if key == entry.get("memoryKey") and (own or row.gpu_memory_mib):
            most = max([row.gpu_memory_mib, *(each.get("memory", 0) * 1024 for each in own)])
            return ({"operator": "Lte", "values": [most], "orAbsent": True},)
    return ()
