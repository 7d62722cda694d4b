"""The makers of devices, from vendors.yaml."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from chartgen.files.yaml import load_map
from chartgen.tree.paths import Map

_TABLE = Path(__file__).with_name("vendors.yaml")


@cache
def makers() -> dict[str, Map]:
    return load_map(_TABLE.read_text("utf-8"), _TABLE.name)


def maker(name: str | None) -> Map:
    """Return a maker's entry in the table, or an empty map if it has none."""
    return makers().get(name or "", {})


def makers_with_drivers(cloud: str) -> list[str]:
    """List the makers whose drivers come with a cloud's own Linux images."""
    return [name for name, each in makers().items() if cloud in each.get("driversOn", ())]


@cache
def vendor_behind(name: str) -> str | None:
    """Name the maker whose software provides this label or resource."""
    for vendor, entry in makers().items():
        if re.search(entry["words"], name):
            return vendor
    return None


def maker_of_profile(profile: Mapping[str, Any]) -> str | None:
    names = (profile.get("resourceName", ""), *profile.get("deviceNames", ()))
    for name in names:
        if vendor := vendor_behind(name):
            return vendor
    return None
