"""The optional parts of a chart's engine, and the values that belong to each."""

from collections.abc import Collection
from typing import NamedTuple


class Feature(NamedTuple):
    """An optional part. Without it, a chart refuses its `keys` and its access `modes`."""

    about: str
    part: str | None = None  # Its source in templates/engine/, and its twin in chartgen/gpu/.
    keys: tuple[str, ...] = ()  # Among the settings, in a profile or in a target.
    modes: tuple[str, ...] = ()
    on_request: bool = False  # A profile's keys for it do nothing until a setting asks.
    lift: tuple[str, ...] = ()  # The modules in chartgen/gpu/lift/ that read and strip it.
    needs: str = ""  # Another feature, without which a chart has neither.


FEATURES = {
    "dra": Feature(
        "Devices by DRA claims.",
        "dra",
        ("deviceClassName", "shareClaim", "adminAccess"),
        ("dra",),
        on_request=True,
        lift=("claims", "reading", "carrying", "stripping"),
    ),
    "deviceModels": Feature(
        "Users ask for a model or an amount of memory.",
        "device_models",
        ("deviceModels", "deviceMemory", "deviceModelLabel", "needsModel", "modelLabels", "models"),
        on_request=True,
        lift=("node_rules", "reading", "carrying", "stripping"),
    ),
    "deviceShares": Feature(
        "Users ask for a part of a device. It needs deviceModels.",
        "shares",
        ("deviceShare", "sharingMethod", "sharingMethods"),
        on_request=True,
        lift=("shares",),
        needs="deviceModels",
    ),
    "fastNetworks": Feature(
        "Users ask for a fast network between nodes. It needs deviceModels.",
        "networks",
        ("fastNetwork", "networkAdapters", "networks"),
        on_request=True,
        lift=("networks",),
        needs="deviceModels",
    ),
    "queues": Feature("Users name a queue of Kueue.", "queues", ("queueName",), lift=("queues",)),
    "sharedMemory": Feature(
        "A larger /dev/shm.",
        "shared_memory",
        ("sharedMemory",),
        lift=("reading", "carrying", "stripping"),
    ),
    "images": Feature(
        "Another image for each vendor.", "images", ("image", "imageTagSuffix"), lift=("stripping",)
    ),
    "imageRules": Feature(
        "Public images get the vendor's counterpart.",
        "image_rules",
        ("imageRules",),
        on_request=True,
        lift=("images",),
    ),
    "resources": Feature(
        "Hugepages and other resources beside a device, and Kubernetes' rules for them.",
        "resources",
        ("resources",),
        lift=("reading", "stripping"),
    ),
    "extraEntries": Feature(
        "Keys that add to a profile's lists, where the lists' own keys replace them.",
        keys=(
            "extraEnv",
            "extraVolumes",
            "extraVolumeMounts",
            "extraTolerations",
            "extraNodeLabels",
        ),
    ),
    "targets": Feature("Users choose workloads and containers by name.", keys=("targets",)),
    "customKinds": Feature("Users add kinds of workload.", "custom_kinds", ("workloadKinds",)),
    "advice": Feature("Warnings about what is valid but risky in a workload.", "advice"),
    "workloadChecks": Feature(
        "A clear error, not Helm's own, for a field of the wrong type or case.", "workload_checks"
    ),
    "passThrough": Feature(
        "A workload that `chartgen render` has already changed stays as it is.", "pass_through"
    ),
}


# A chart has these unless it lists its features. The image rules would change its users' pods.
USUAL_FEATURES = tuple(name for name in FEATURES if name != "imageRules")


def left_out(features: Collection[str]) -> dict[str, str]:
    """Map each key and access mode that needs a feature outside `features` to that feature."""
    return {
        word: feature.needs if name in features else name
        for name, feature in FEATURES.items()
        if not has_feature(features, name)
        for word in (*feature.keys, *feature.modes)
    }


def has_feature(features: Collection[str], name: str) -> bool:
    return name in features and FEATURES[name].needs in ("", *features)
