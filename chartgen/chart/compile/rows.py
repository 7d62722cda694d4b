"""Compress the pod fields for all combinations of GPU settings into a few rows with conditions.

A chart's templates read the rows. If a field is the same for AMD on two platforms, its row is
`{when: {vendor: [amd], platform: [eks, gke]}, FIELD: VALUE}`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from chartgen.tree.paths import Map, canonical

When = dict[str, list[Any]]  # For each fact, the values with which the row applies.


class Situation(NamedTuple):
    """Some facts, such as a vendor and a platform, and the fields that are to be set for them."""

    facts: Map
    fields: Map


def as_rows(situations: Iterable[Situation], all_values: Mapping[str, Sequence[Any]]) -> list[Map]:
    """Build rows that set exactly the fields of each situation.

    `all_values` lists the possible values of each fact. A condition that allows them all is left
    out.
    """
    by_field: dict[tuple[str, str], list[Situation]] = {}
    for situation in situations:
        for name, value in situation.fields.items():
            by_field.setdefault((name, canonical(value)), []).append(situation)
    rows: dict[str, Map] = {}
    for (name, _), group in by_field.items():
        for when in _conditions([situation.facts for situation in group], all_values):
            row = rows.setdefault(canonical(when), {"when": when})
            row[name] = group[0].fields[name]
    return list(rows.values())


def changed_fields(base: Map, fields: Map) -> Map:
    """Return the fields that differ from the `base`. A removed field is None."""
    names = {**base, **fields}
    return {name: fields.get(name) for name in names if fields.get(name) != base.get(name)}


def _conditions(all_facts: list[Map], all_values: Mapping[str, Sequence[Any]]) -> list[When]:
    """Build a few conditions that match exactly these sets of facts."""
    conditions = []
    names: list[str] = []
    for facts in all_facts:
        conditions.append({name: [value] for name, value in facts.items()})
        names += facts.keys()
    for name in reversed(dict.fromkeys(names)):
        conditions = _merged_on(name, conditions)
        if name not in all_values:
            continue
        for when in conditions:
            if all(value in when.get(name, ()) for value in all_values[name]):
                del when[name]
    return conditions


def _merged_on(name: str, conditions: list[When]) -> list[When]:
    """Merge the conditions that differ only in the values of one fact."""
    merged: dict[str, When] = {}
    for when in conditions:
        # Ignore this fact's values, but not whether the condition tests it.
        other_facts = canonical({**when, name: name in when})
        if other_facts not in merged:
            merged[other_facts] = when
        elif name in when:
            merged[other_facts][name] += when[name]
    return list(merged.values())
