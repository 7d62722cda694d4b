"""The names of cases: `nvidia/access=host` is a group, and the options that are not default."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

# The groups that are no vendor's.
OFF, AS_SHIPPED, CRDS = "off", "as-shipped", "crds"
FILES, OPTIONS, DETECTED = "files", "options", "detected"
OTHER_GROUPS = (OFF, AS_SHIPPED, CRDS, FILES, OPTIONS, DETECTED)
NARROW_MASKS = "narrow"
DEFAULT_INSTALL = f"{AS_SHIPPED}/default"
PLATFORM = "clusterPlatform"


class Known(NamedTuple):
    """What the chartgen that recorded some snapshots knew of. Anything later is not in them."""

    profiles: tuple[str, ...]
    axes: tuple[str, ...]
    platforms: tuple[str, ...]
    groups: tuple[str, ...]
    masks: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()


FIRST_KNOWN = Known(  # With chartgen/v1.
    profiles=("amd", "custom", "gaudi", "intel", "neuron", "nvidia"),
    axes=("access", "placement", "createRuntimeClass", "cdiDevice", "projectOpenclIcd"),
    platforms=(),
    groups=(OFF,),
)


def case_id(group: str, options: Iterable[tuple[str, str]]) -> str:
    return f"{group}/{','.join(f'{axis}={label}' for axis, label in options) or 'default'}"


def group_of(case: str) -> str:
    return case.partition("/")[0]


def is_whole_chart(case: str) -> bool:
    """Say whether a case sets the chart's own values, by a file or by the search."""
    return group_of(case) in (FILES, OPTIONS)


def options_of(case: str) -> dict[str, str]:
    if is_whole_chart(case):
        return {}
    options = case.partition("/")[2].split(",")
    return dict(option.partition("=")[::2] for option in options if "=" in option)


def labels_of(case: str, defaults: Mapping[str, str | None]) -> dict[str, str]:
    """Give a case's label on every axis. `defaults` are the labels that ids leave out."""
    implied = {} if group_of(case) in OTHER_GROUPS else defaults
    labels = {name: label or "" for name, label in implied.items()}
    return {"vendor": group_of(case), **labels, **options_of(case)}


def off_case_of(case: str, own_axes: Iterable[str]) -> str:
    """Name the case with the same values of the chart's own, and with GPU access off."""
    options = options_of(case)
    return case_id(OFF, ((axis, options[axis]) for axis in own_axes if axis in options))
