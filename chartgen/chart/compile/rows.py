"""Write what holds in many situations as a few rows, each with the conditions for its fields."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from chartgen.tree.paths import Map, canonical

When = dict[str, list[Any]]  # For each fact, the values of which it must have one.


class Situation(NamedTuple):
    """Some facts, such as a vendor and a platform, and the fields that are to be set for them."""

    facts: Map
    fields: Map


def as_rows(situations: Iterable[Situation], all_values: Mapping[str, Sequence[Any]]) -> list[Map]:
    """Give rows that set exactly these fields. A fact that may have `all_values` is left out."""
    by_field: dict[tuple[str, str], list[Situation]] = {}
    for situation in situations:
        for name, value in situation.fields.items():
            by_field.setdefault((name, canonical(value)), []).append(situation)
    rows: dict[str, Map] = {}
    for (name, _), alike in by_field.items():
        for when in _conditions([each.facts for each in alike], all_values):
            rows.setdefault(canonical(when), {"when": when})[name] = alike[0].fields[name]
    return list(rows.values())


def changed_fields(below: Map, fields: Map) -> Map:
    """Give the fields that differ from those below. A null stands for one that goes."""
    return {
        name: fields.get(name)
        for name in {**below, **fields}
        if fields.get(name) != below.get(name)
    }


def _conditions(all_facts: list[Map], all_values: Mapping[str, Sequence[Any]]) -> list[When]:
    """Join the sets of facts that differ in one fact alone, for each fact in turn."""
    conditions = [{name: [value] for name, value in facts.items()} for facts in all_facts]
    for name in reversed(dict.fromkeys(name for facts in all_facts for name in facts)):
        joined: dict[str, When] = {}
        for when in conditions:
            rest = canonical({**when, name: name in when})
            first = joined.setdefault(rest, when)
            if first is not when and name in when:
                first[name] += when[name]
        conditions = list(joined.values())
        for when in conditions:
            if name in all_values and all(each in when.get(name, ()) for each in all_values[name]):
                del when[name]
    return conditions
