"""Predict the labels that software, such as Node Feature Discovery, adds to a node after boot.

A node group's file does not list such labels, but a pod may select nodes by them. `chartgen fit`
uses the prediction to tell a pod that may fit from one that cannot.
"""

from collections.abc import Callable, Mapping
from functools import cache, partial

from chartgen.commands.fit.fleet.aws.instances import Instance
from chartgen.commands.fit.fleet.hosts import ABSENT, Fleet, Label
from chartgen.commands.fit.fleet.vendors import vendor_of_profile, vendor_providing
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map, distinct


def late_label(key: str, instance: Instance, cloud: str, *, may_have_devices: bool) -> Label:
    """Say whether Node Feature Discovery or a vendor's labeller may add the label `key` after boot.

    Each cloud has its own names for GPU models. `cloud`, such as "aws", says whose name
    `instance.model` is.
    """
    label_vendor = vendor_providing(key)
    if not label_vendor:
        return Label("late") if "feature.node.kubernetes.io/" in key else ABSENT
    if label_vendor == instance.vendor:
        return Label("late", limits_from=partial(_model_limits, key, instance, cloud))
    return Label("late") if may_have_devices else ABSENT


def limit_labels_by_model(fleet: Fleet, profiles: Mapping[str, ProfileData]) -> None:
    """Restrict the labels that a machine may get after boot to values that suit its GPU model."""

    def limited(other_label: Callable[[str], Label], key: str) -> Label:
        label = other_label(key)
        if not label.limits_from:
            return label
        return label._replace(limits=label.limits_from(profiles))

    machines = {}
    for host in fleet.hosts:
        for machine in host.machines:
            machines[id(machine)] = machine
    for machine in machines.values():
        machine.other_label = cache(partial(limited, machine.other_label))


def _model_limits(
    key: str, instance: Instance, cloud: str, profiles: Mapping[str, ProfileData]
) -> tuple[Map, ...]:
    """List the requirements that the value of a label for the GPU's model or memory must meet.

    The label cannot name a model other than the instance's, or more memory than that model has.
    """
    models, model_labels = [], []
    for profile in profiles.values():
        if vendor_of_profile(profile) == instance.vendor:
            models += list(profile.get("models", {}).values())
            model_labels += list(profile.get("modelLabels", ()))
    models = distinct(models)
    instance_models = [model for model in models if instance.type in model.get("instanceType", ())]
    if not instance_models:
        instance_models = [model for model in models if instance.model in model.get(cloud, ())]
    # A type that is not in the tables may have any model. A type that is in them, and matches
    # none of the profiles' models, has some other model, so the code below rules them all out.
    if not instance_models and not instance.vcpus:
        return ()
    for entry in model_labels:
        if key == entry["key"]:
            names: list[str] = []
            for model in models:
                if model not in instance_models:
                    names += model.get(entry["spelling"], ())
            names += [name + entry.get("suffix", "") for name in names]
            return ({"operator": "NotIn", "values": names},)
        if key == entry.get("memoryKey") and (instance_models or instance.gpu_memory_mib):
            sizes_mib = [model.get("memory", 0) * 1024 for model in instance_models]
            most = max([instance.gpu_memory_mib, *sizes_mib])
            return ({"operator": "Lte", "values": [most], "orAbsent": True},)
    return ()
