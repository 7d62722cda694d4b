"""Build and read the data of a snapshot file such as changes/nvidia.yaml.

The file covers a group of cases (sets of values), such as all of one vendor's. To stay short, it
holds only how their objects differ from those with GPU access off. For a case that fails to render,
it holds the error's code.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise
from typing import Any

from chartgen.commands.snapshot.cases.conditions import Conditions, expand
from chartgen.commands.snapshot.normalise import identity_in, in_reading_order, sort_objects
from chartgen.commands.snapshot.results import Outcome
from chartgen.commands.snapshot.store.edits import Edit, apply_edits, edits_between
from chartgen.kube.workloads import VENDOR_LABEL
from chartgen.tree.paths import Map, canonical, dig

StartOf = Callable[[str], Outcome]  # Returns the outcome that a case's changes start from.
Defaults = Mapping[str, str | None]
_ACTIONS = ("add", "copyOf", "set", "append", "remove")


def group_data(cases: Mapping[str, Outcome], defaults: Defaults, start_of: StartOf) -> Map:
    """Write each distinct change once, under its object, with the cases that have it."""
    over_all_cases = Conditions(list(cases), defaults)
    over_valid_cases = Conditions([case for case in cases if not cases[case].error], defaults)
    failing: dict[str, list[str]] = defaultdict(list)
    edited: dict[str, dict[Edit, list[str]]] = defaultdict(lambda: defaultdict(list))
    for case, outcome in cases.items():
        if outcome.error:
            failing[outcome.error].append(case)
            continue
        for name, edit in _case_edits(start_of(case).objects, outcome.objects):
            edited[name][edit].append(case)
    data: Map = {"cases": over_all_cases.describe(cases, in_full=True)}
    if failing:
        data["errors"] = {code: over_all_cases.describe(failing[code]) for code in sorted(failing)}
    data["objects"] = {
        name: list(_entries(edited[name], over_valid_cases)) for name in sorted(edited)
    }
    return data


def restore_group(
    group: str, data: Map, defaults: Defaults, start_of: StartOf
) -> dict[str, Outcome]:
    """Rebuild each case's outcome from `group_data`.

    Raises LookupError, TypeError or ValueError on damaged data.
    """
    cases = list(dict.fromkeys(expand(group, data["cases"], defaults)))
    conditions = Conditions(cases, defaults)
    failing: dict[str, str] = {}
    for code, when in dict(data.get("errors", {})).items():
        failing |= dict.fromkeys(conditions.matching(when), code)
    edits: dict[str, dict[str, list[Edit]]] = {case: defaultdict(list) for case in cases}
    for name, entries in dict(data["objects"]).items():
        for entry in entries:
            [action] = [key for key in entry if key in _ACTIONS]
            edit = Edit(dict(entry).get("field", ""), action, canonical(entry[action]))
            when = entry["when"]
            if isinstance(when, str):
                when = [when]
            for case in conditions.matching(when):
                edits[case][name].append(edit)
    outcomes = {}
    for case in cases:
        if case in failing:
            outcomes[case] = Outcome(error=failing[case])
        else:
            outcomes[case] = _restored(start_of(case), edits[case])
    return outcomes


def named_objects(objects: Sequence[str]) -> dict[str, str]:
    """Name each object `Kind/name`. Masked names can be alike, so a repeat gets a number."""
    seen: Counter[str] = Counter()
    named: dict[str, str] = {}
    for text in objects:
        name = unnumbered = "/".join(identity_in(text)[:2])
        while name in named:
            seen[unnumbered] += 1
            name = f"{unnumbered} ({seen[unnumbered] + 1})"
        named[name] = text
    return named


@lru_cache(maxsize=4096)
def original_of(name: str, text: str) -> str | None:
    """Return the name of the DaemonSet that this object was copied from, or None.

    chartgen can split a DaemonSet into one copy for each GPU vendor.
    """
    vendor = dig(json.loads(text), "spec", "selector", "matchLabels", VENDOR_LABEL)
    return name.removesuffix(f"-{vendor}") if vendor else None


def _case_edits(start: Sequence[str], objects: Sequence[str]) -> Iterator[tuple[str, Edit]]:
    before, after = named_objects(start), named_objects(objects)
    for name in {**before, **after}:
        if name not in after:
            yield name, Edit("", "remove")
        elif name in before:
            for edit in _edits(before[name], after[name]):
                yield name, edit
        elif (original := original_of(name, after[name])) in before:
            yield name, Edit("", "copyOf", canonical(original))
            for edit in _edits(before[original], after[name]):
                yield name, edit
        else:
            yield name, Edit("", "add", after[name])


@lru_cache(maxsize=4096)
def _edits(before: str, after: str) -> list[Edit]:
    return [] if before == after else list(edits_between(json.loads(before), json.loads(after)))


def _entries(edits: Mapping[Edit, list[str]], conditions: Conditions) -> Iterator[Map]:
    """Write one object's edits as the file's entries, each with its `when`."""
    ordered = sorted(edits, key=lambda edit: (edit.field, edit.action))
    for (field, action), alike in groupby(ordered, key=lambda edit: (edit.field, edit.action)):
        values = [(json.loads(edit.value), edits[edit]) for edit in alike]
        if action == "append":
            values = _each_item_once(values)
        for value, cases in values:
            when = conditions.describe(cases)
            entry: Map = {"field": field} if field else {}
            entry["when"] = when if len(when) > 1 else when[0]
            entry[action] = in_reading_order(value)
            yield entry


def _each_item_once(tails: list[tuple[list[Any], list[str]]]) -> list[tuple[list[Any], list[str]]]:
    """Regroup what the cases append to one list, so that each item is written once.

    Each of `tails` pairs some appended items with the cases that append them. `tails` is returned
    unchanged if the cases disagree on the order of the items.
    """
    order: TopologicalSorter[str] = TopologicalSorter()
    cases_by_item: dict[str, set[str]] = defaultdict(set)
    for tail, cases in tails:
        items = [canonical(item) for item in tail]
        order.add(items[0])
        for earlier, later in pairwise(items):
            order.add(later, earlier)
        for item in items:
            cases_by_item[item].update(cases)
    try:
        runs = groupby(list(order.static_order()), key=cases_by_item.__getitem__)
    except CycleError:
        return tails
    return [([json.loads(item) for item in run], list(cases)) for cases, run in runs]


def _restored(start: Outcome, edits: Mapping[str, list[Edit]]) -> Outcome:
    before = named_objects(start.objects)
    objects = dict(before)
    for name, object_edits in edits.items():
        object_edit = next((edit for edit in object_edits if not edit.field), None)
        field_edits = tuple(edit for edit in object_edits if edit.field)
        if object_edit is None:
            objects[name] = _edited(before[name], field_edits)
        elif object_edit.action == "copyOf":
            objects[name] = _edited(before[json.loads(object_edit.value)], field_edits)
        elif object_edit.action == "add":
            objects[name] = object_edit.value
        else:
            del objects[name]
    return Outcome(sort_objects(objects.values()))


@lru_cache(maxsize=4096)
def _edited(text: str, edits: tuple[Edit, ...]) -> str:
    manifest = json.loads(text)
    apply_edits(manifest, edits)
    return canonical(manifest)
