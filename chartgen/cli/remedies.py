"""Rewrite the advice (remedy) in an error or warning, so that it names command-line flags.

"Set gpu.count=2" becomes "Give --count 2", for a user who works with flags and not values files.
"""

import re
from collections.abc import Collection

from chartgen.diagnostics import Diagnostic

FLAG_OF_SETTING = {
    "vendor": "--vendor",
    "targets": "--target",
    "count": "--count",
    "access": "--access",
    "clusterPlatform": "--platform",
    "deviceModels": "--model",
    "deviceMemory": "--memory",
    "sharedMemory": "--shm",
    "deviceShare": "--share",
    "sharingMethod": "--sharing",
    "fastNetwork": "--network",
    "queueName": "--queue",
}


def with_flags(diagnostic: Diagnostic, key: str, settings: Collection[str]) -> Diagnostic:
    """Name these settings by their flags in the remedy, as `--access dra` for `gpu.access=dra`."""

    def as_flag(match: re.Match[str]) -> str:
        if match["name"] not in settings:
            return match[0]
        verb = {"Set ": "Give ", "set ": "give "}.get(match["verb"], "")
        start = verb + FLAG_OF_SETTING[match["name"]]
        if match["value"]:
            return f"{start} {match['value']}"
        if match["to"]:
            return f"{start} as " if verb else f"{start} to "
        return start

    # Matches "gpu.count", "Set gpu.count=2" and "set gpu.count to ", but no deeper key.
    mention_of_setting = (
        rf"(?P<verb>\b[Ss]et )?(?<![\w.]){re.escape(key)}\.(?P<name>\w+)(?!\.?\w)"
        r"(?:=\{?(?P<value>[-\w]+)\}?|(?P<to> to ))?"
    )
    return diagnostic._replace(remedy=re.sub(mention_of_setting, as_flag, diagnostic.remedy))
