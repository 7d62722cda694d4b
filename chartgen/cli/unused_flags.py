"""Warn about each flag of `chartgen render` or `chartgen values` that has no effect in this run."""

from collections.abc import Collection, Iterator

from chartgen.cli.setting_flags import SettingFlags
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.gpu.rendering import Mode
from chartgen.gpu.run import as_list
from chartgen.settings.schema import DEFAULTS
from chartgen.settings.settings import UserValues, split_key
from chartgen.tree.paths import Map, dig

# The settings that --remove reads, to select the workloads and to find their pods.
_READ_BY_REMOVE = ("targets", "workloadKinds")
# With these values, --remove also takes out the network or the queue.
_REMOVED_ON_REQUEST = (("fastNetwork", "none"), ("queueName", ""))


def unused_flags(
    flags: SettingFlags, user: UserValues, vendors: Collection[str], mode: Mode = "add"
) -> Iterator[Diagnostic]:
    """Warn about each flag whose setting has no effect.

    A values file serves many runs, so it gets a warning only if --remove reads none of it.
    """
    path = split_key(flags.values_key)
    settings = dig(user.merged, *path) or {}
    for layer in user.layers:
        names = [name for name in dig(layer.data, *path) or () if name != "enabled"]
        reasons = [_why_unused(name, settings, vendors, mode) for name in names]
        reasons = [reason for reason in reasons if reason]
        is_flag = str(layer.place.file).startswith("--")
        is_wholly_unused = mode == "remove" and len(reasons) == len(names) and not any(layer.moved)
        if reasons and (is_flag or is_wholly_unused):
            yield diagnostic("flag-unused", layer.place, reason=reasons[0])
    if mode != "remove":
        yield from flags.overridden(user)


def unused_values_key(flags: SettingFlags) -> Iterator[Diagnostic]:
    if flags.values_key != "gpu" and not flags.gives_values:
        yield diagnostic("flag-unused", Place("--values-key"), reason="no -f or --set gives values")


def _why_unused(name: str, settings: Map, vendors: Collection[str], mode: Mode) -> str:
    """Say why the setting `name` has no effect, or return "" if it is used."""
    if mode == "remove" and (name, settings.get(name)) in _REMOVED_ON_REQUEST:
        return ""
    if mode == "remove" and name not in (*_READ_BY_REMOVE, *vendors):
        return f"--remove takes out the GPU access that a workload has, whatever {name} says"
    if mode == "add" and name in vendors and name not in _vendors_in_use(settings):
        return f"no workload is given the vendor {name}"
    return ""


def _vendors_in_use(settings: Map) -> list[str]:
    common = settings.get("vendor") or DEFAULTS["vendor"]
    vendors = []
    for target in settings.get("targets") or [{}]:
        vendors += as_list(target.get("vendor") or common)
    return vendors
