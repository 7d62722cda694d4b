"""Look up a GPU vendor's resource names, node labels and drivers in vendors.yaml."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from chartgen.files.yaml import load_map
from chartgen.tree.paths import Map

_TABLE = Path(__file__).with_name("vendors.yaml")


@cache
def vendor_table() -> dict[str, Map]:
    return load_map(_TABLE.read_text("utf-8"), _TABLE.name)


def vendor_entry(name: str | None) -> Map:
    """Return a vendor's entry in the table, or an empty map if it has none."""
    return vendor_table().get(name or "", {})


def vendors_with_drivers(cloud: str) -> list[str]:
    """List the vendors whose drivers come with a cloud's own Linux images."""
    return [name for name, entry in vendor_table().items() if cloud in entry.get("driversOn", ())]


@cache
def vendor_providing(name: str) -> str | None:
    """Name the vendor whose software provides this label or resource."""
    for vendor, entry in vendor_table().items():
        if re.search(entry["words"], name):
            return vendor
    return None


def vendor_of_profile(profile: Mapping[str, Any]) -> str | None:
    """Name the vendor in the table that provides a profile's resource or devices."""
    names = (profile.get("resourceName", ""), *profile.get("deviceNames", ()))
    for name in names:
        if vendor := vendor_providing(name):
            return vendor
    return None
