"""Work out what a fast network or a way of sharing a GPU adds to a pod.

A "layer" is one entry of `networks` or `sharingMethods` in a vendor's profile. Its pod fields
override the profile's own.
"""

from collections.abc import Iterable

from chartgen.gpu.plan.fragment import Needs
from chartgen.gpu.run import Run
from chartgen.settings.layers import lay_over
from chartgen.tree.paths import Map

_PROFILE_KEYS = (
    "env",
    "volumes",
    "volumeMounts",
    "tolerations",
    "nodeSelector",
    "podLabels",
    "podAnnotations",
    "schedulerName",
    "resourceName",
)


def on_this_platform(run: Run, entries: dict[str, Map]) -> dict[str, Map]:
    """Keep the networks or sharing methods that the platform has, sorted by name."""
    available = {}
    for name, entry in sorted(entries.items()):
        if run.platform not in entry.get("skipOn", ()):
            available[name] = entry
    return available


def overrides_of(layers: Iterable[Map]) -> Map:
    """Merge the fields by which the layers override the profile."""
    overrides: Map = {}
    for layer in layers:
        fields = {key: layer[key] for key in _PROFILE_KEYS if layer.get(key)}
        overrides = lay_over(overrides, fields)
        if device_class := layer.get("claim", {}).get("deviceClassName"):
            overrides["deviceClassName"] = device_class
    return overrides


def needs_of(layer: Map) -> Needs:
    return Needs(
        name=layer["name"],
        limits=layer.get("limits", {}),
        capabilities=layer.get("capabilities", []),
        host_ipc=bool(layer.get("hostIPC")),
        has_host_paths=any("hostPath" in volume for volume in layer.get("volumes", ())),
        advice=layer.get("advice", ""),
    )
