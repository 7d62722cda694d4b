"""Try each sort of change to the GPU values, and keep what it does as moves.

A move holds `when` it applies, and what it then adds to the moves before it. So a chart's result
for one changed value is exactly the lift's, and for several it is the sum of their moves.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from chartgen.commands.new.from_manifests.moves.trials import Change, Outcome, PoolKey, Trials
from chartgen.gpu.run import as_list
from chartgen.settings.platforms import platform_names
from chartgen.settings.profiles import Profile, team_platforms
from chartgen.tree.paths import Map, canonical, distinct

OWN, SEVERAL, OFF = "its own", "several", "off"  # What stands for a vendor in `when`.


class _Sample(NamedTuple):
    """A value that stands for all those of a setting that match a regular expression."""

    key: str
    value: Any
    matches: str = ""


# The settings that change what the lift takes out. The others only add to its result.
_SAMPLES = (
    *(_Sample("access", mode, f"^{mode}$") for mode in ("devicePlugin", "dra", "host")),
    _Sample("count", 1),
    _Sample("containers", ["other"]),
    _Sample("deviceModels", ["other"]),
    _Sample("deviceMemory", "1Gi"),
    _Sample("deviceModelLabel", "example.com/other"),
    _Sample("sharingMethod", "other"),
    _Sample("deviceShare", "", "^$"),
    _Sample("deviceShare", "1g.5gb", "gb"),
    _Sample("deviceShare", "1Gi", "^[^g]+$"),
    _Sample("fastNetwork", "none"),
    _Sample("queueName", "other"),
)


def record_moves(trials: Trials, profiles: Mapping[str, Profile]) -> dict[PoolKey, list[Map]]:
    """Give each pool's moves, in the order in which they add up."""
    moves: dict[PoolKey, list[Map]] = {key: [] for key in trials.choices}
    owns = {key: as_list(choice.target["vendor"]) for key, choice in trials.choices.items()}
    strangers = _strangers(profiles, {vendor for each in owns.values() for vendor in each})

    def keep(when: Map, change: Change, base: Mapping[PoolKey, Outcome]) -> None:
        for key, outcome in trials.outcomes(change).items():
            if list(change.vendors) != owns[key]:
                moves[key].append({"when": when, **_added(outcome, base.get(key, Outcome()))})

    keep({"vendors": [OFF]}, Change(is_off=True), {})
    keep({"vendors": [OWN]}, Change(), {})
    keep({"vendors": [SEVERAL]}, Change(tuple(strangers[:2])), {})
    for vendor in profiles:
        keep({"vendors": [vendor]}, Change((vendor,)), {})
    platforms = [*platform_names(), *team_platforms(profiles)]
    # Beside another vendor, the other values do much the same whichever that is.
    for sort, vendors in ((OWN, ()), ("another", tuple(strangers[:1]))):
        base = trials.outcomes(Change(vendors))
        for platform in platforms:
            keep({"vendors": [sort], "platforms": [platform]}, Change(vendors, platform), base)
        for key, value, matches in _SAMPLES:
            when = {"vendors": [sort], "given": {key: matches}}
            keep(when, Change(vendors, settings={key: value}), base)
    return {key: _shortened(each) for key, each in moves.items()}


def _strangers(profiles: Mapping[str, Profile], used: set[str]) -> list[str]:
    """List the vendors that can stand for any other, the best first."""
    return sorted(profiles, key=lambda n: (n in used, not profiles[n].data.get("deviceClassName")))


def _added(outcome: Outcome, base: Outcome) -> Map:
    """Say what an outcome adds to its base. In a map, null takes a key of the base away."""
    if outcome.error:
        return {"error": outcome.error}
    parts = {
        "edits": [each for each in distinct(outcome.edits) if each not in base.edits],
        "drops": [each for each in outcome.drops if each not in base.drops],
        "carries": _changed(outcome.carries, base.carries),
        "leavesOut": _changed(outcome.leaves_out, base.leaves_out),
        "says": _changed(outcome.says, base.says),
    }
    return {name: part for name, part in parts.items() if part}


def _changed(new: Map, base: Map) -> Map:
    return {key: new.get(key) for key in {**new, **base} if new.get(key) != base.get(key)}


def _shortened(moves: list[Map]) -> list[Map]:
    """Leave out the moves that add nothing, and join those that differ in one list of `when`."""
    moves = [each for each in moves if len(each) > 1 or len(each["when"]) == 1]
    for field in ("platforms", "vendors"):
        joined: dict[str, Map] = {}
        for move in moves:
            when = move["when"]
            likeness = canonical({**move, "when": {**when, field: field in when}})
            if (first := joined.setdefault(likeness, move)) is not move and field in when:
                first["when"] = {**first["when"], field: [*first["when"][field], *when[field]]}
        moves = list(joined.values())
    # The platform comes last, since it decides how a share is spelt.
    return sorted(moves, key=lambda move: ("platforms" in move["when"], "given" in move["when"]))
