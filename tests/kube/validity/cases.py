"""Turn formats.yaml and rules.yaml into objects, each with the problems that it has.

test_rules.py holds chartgen to these cases, and test_against_the_server.py a real API server.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chartgen.tree.paths import clone, leaves, part_at
from tests.support.tools import read_yaml


class Case(NamedTuple):
    manifest: dict
    problems: list[str]


def _read(name):
    (data,) = read_yaml(Path(__file__).with_name(name).read_text("utf-8"))
    return data


CRD = _read("thing_crd.yaml")
PLACES = {
    name: (entry["object"], path)
    for entry in _read("places.yaml")
    for name, path in entry["places"].items()
}


def changed(place, change, value=None):
    """Give the object of a place, with a change there in which `value` takes the place of X."""
    base, path = PLACES[place]
    manifest = {"metadata": {"name": "a"}, **clone(base)}
    steps = [int(step) if step.isdecimal() else step for step in path.split(".") if step]
    _merge(part_at(manifest, steps), _filled(change, value))
    return manifest


def _merge(target, change):
    for key, value in change.items():
        if value and isinstance(value, dict) and isinstance(target.get(key), dict):
            _merge(target[key], value)
        else:
            target[key] = value


def _filled(tree, value):
    if isinstance(tree, dict):
        return {key: _filled(each, value) for key, each in tree.items()}
    if isinstance(tree, list):
        return [_filled(each, value) for each in tree]
    if tree == "X":
        return _filled(value, None)
    if isinstance(tree, str):
        return re.sub(r"(\w)\*(\d+)", lambda found: found[1] * int(found[2]), tree)
    return tree


def _from_the_top(place, problem):
    path = PLACES[place][1]
    is_about_the_place = problem.startswith("needs ")
    return f"{path} {problem}" if is_about_the_place else f"{path}.{problem}".removeprefix(".")


def _format_cases():
    for entry in _read("formats.yaml"):
        choices = entry.get("choices", [])
        refused = entry.get("refuses", {})
        if choices:
            refused = {f"must be one of {', '.join(choices)}": ["Other"]}
        for field in entry["fields"]:
            ((place, change),) = field.items()
            (path,) = (".".join(map(str, path)) for path, leaf in leaves(change) if leaf == "X")
            accepted = entry.get("accepts", choices)
            cases = [Case(changed(place, change, value), []) for value in accepted]
            for complaint, values in refused.items():
                problem = _from_the_top(place, f"{path} {complaint}")
                cases += [Case(changed(place, change, value), [problem]) for value in values]
            yield place, cases


def _rule_cases():
    for place, rows in _read("rules.yaml").items():
        for change, *problems in rows:
            expected = [_from_the_top(place, problem) for problem in problems]
            yield place, [Case(changed(place, change), expected)]


@cache
def cases_by_place():
    by_place = {place: [] for place in PLACES}
    for place, cases in (*_format_cases(), *_rule_cases()):
        by_place[place] += cases
    return by_place
