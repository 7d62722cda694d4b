"""Find each `if` that tests one value, but whose body prints a similar value instead.

This comes from copying a block and changing only its body, as in
`{{ if .Values.preScript }}{{ .Values.postScript }}{{ end }}`. Setting `postScript` does nothing.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.coverage.branches import Template
from chartgen.chart.go_tree import (
    Arm,
    Command,
    all_commands,
    commands_in,
    function_of,
    value_paths,
    walk,
)
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.sites import Sites
from chartgen.diagnostics import diagnostic
from chartgen.tree.paths import ABSENT, KeyPath, Map, dotted, overlaps_any, part_at

# Only conditions made of these functions are checked. Others, such as `not` or `eq`, test more than
# whether a value is set. "" stands for a bare value.
_TESTS_FOR_A_VALUE = ("", "and", "or", "gt", "int", "len")
_LEAST_SIMILARITY = 0.7
_NAMES_A_SWITCH = re.compile("(?i)enable|^use|^is|^has|^create|^set")
_SWITCHES_OF_A_PART = (("enabled",), ("create",))  # Other parts may well depend on these.


def wrong_conditions(template: Template, sites: Sites, samples: Samples) -> Iterator[Bug]:
    """Report the conditions of one template that seem to test the wrong value."""
    for body in template.bodies:
        for node in walk(body):
            if not (isinstance(node, Arm) and node.keyword == "if"):
                continue
            mix_ups = list(_mix_ups(node, template.name, sites, samples))
            for tested, printed in mix_ups or _tests_of_another_part(node, template, samples.usual):
                finding = diagnostic("wrong-condition", name=dotted(printed), other=dotted(tested))
                yield Bug(finding, template.name, template.line_at(node.start), None)


def _mix_ups(
    arm: Arm, file: str, sites: Sites, samples: Samples
) -> Iterator[tuple[KeyPath, KeyPath]]:
    """Pair each value that is only in an `if`'s condition with a similar one only in its body."""
    condition = list(commands_in(arm.pipeline))
    if any(function_of(command) not in _TESTS_FOR_A_VALUE for command in condition):
        return
    if "fail" in map(function_of, all_commands(arm.body)):
        return  # The body checks that a second value is given with the first.
    tested = [path for path in sites.read_by(file, [arm]) if path]
    used = [path for path in sites.read_by(file, walk(arm.body)) if path]
    only_tested = [path for path in tested if not overlaps_any(path, used)]
    only_used = [path for path in used if not overlaps_any(path, tested)]
    for path in only_tested:
        for other in only_used:
            are_alike = _are_easily_confused(path, other, samples.usual)
            if are_alike or _is_misspelt(path, other, samples):
                yield path, other
                break


def _tests_of_another_part(
    arm: Arm, template: Template, defaults: Map
) -> Iterator[tuple[KeyPath, KeyPath]]:
    """Find a test of `web.type` around a body that uses only `api`, which has a `type` of its own.

    The template must use nothing of `web` outside this condition.
    """
    used = value_paths(all_commands(arm.body))
    condition = list(commands_in(arm.pipeline))
    elsewhere: list[Command] = []
    for body in template.bodies:
        elsewhere += [command for command in all_commands(body) if command not in condition]
    in_template = value_paths(elsewhere)
    for tested in value_paths(condition):
        if (
            len(tested) < 2
            or tested[1:] in _SWITCHES_OF_A_PART
            or overlaps_any(tested[:1], in_template)
        ):
            continue
        for path in used:
            meant = (*path[:1], *tested[1:])  # `api.type`, if the body uses `api.port`.
            parent = meant[:-1]
            is_beside_meant = path[: len(parent)] == parent
            is_untested = not overlaps_any(meant, value_paths(condition))
            if is_beside_meant and is_untested and _are_twins(tested, meant, defaults):
                yield tested, path
                return


def _are_twins(one: KeyPath, other: KeyPath, defaults: Map) -> bool:
    """Say whether two values exist, in maps that have mostly the same keys."""
    if part_at(defaults, one) is ABSENT or part_at(defaults, other) is ABSENT:
        return False
    keys, other_keys = set(part_at(defaults, one[:-1])), set(part_at(defaults, other[:-1]))
    return len(keys & other_keys) > max(len(keys | other_keys) // 2, 2)


def _is_misspelt(tested: KeyPath, used: KeyPath, samples: Samples) -> bool:
    """Say whether two paths seem to mean the same value, and values.yaml has just one path."""
    if samples.is_used_whole(tested) or samples.is_read_by_key(tested):
        return False
    if _is_in_values(tested, samples) == _is_in_values(used, samples):
        return False
    if tested[-1] == used[-1]:
        return tested[-1:] not in _SWITCHES_OF_A_PART
    if tested[:-1] != used[:-1] or _NAMES_A_SWITCH.search(str(tested[-1])):
        return False
    if _is_in_values(tested, samples):
        return False  # `secretKey` may well depend on `secretName`.
    return _are_similar(str(tested[-1]).lower(), str(used[-1]).lower())


def _is_in_values(path: KeyPath, samples: Samples) -> bool:
    """Say whether values.yaml has a value, if only in a comment."""
    return part_at(samples.usual, path) is not ABSENT or samples.is_left_blank(path)


def _are_similar(name: str, other: str) -> bool:
    return SequenceMatcher(None, name, other).ratio() >= _LEAST_SIMILARITY


def _are_easily_confused(tested: KeyPath, used: KeyPath, defaults: Map) -> bool:
    """Say whether two paths differ in one key, and have similar names and defaults."""
    if len(tested) != len(used):
        return False
    differences = [step for step, other in zip(tested, used, strict=True) if step != other]
    tested_default, used_default = part_at(defaults, tested), part_at(defaults, used)
    if len(differences) != 1 or isinstance(used_default, bool):
        return False
    tested_name, used_name = str(tested[-1]).lower(), str(used[-1]).lower()
    if used_default is ABSENT:  # For example, `historyLimit` is tested, and `history` is printed.
        is_a_setting = tested_default is not ABSENT and not isinstance(tested_default, bool)
        return is_a_setting and tested_name != used_name and tested_name.startswith(used_name)
    if tested_default is ABSENT:  # For example, `env` is tested, but only `extraEnv` exists.
        return used_name.endswith((tested_name, f"{tested_name}s"))
    are_filled_maps = all(
        each and isinstance(each, dict) for each in (tested_default, used_default)
    )
    are_equal = tested_default == used_default and type(tested_default) is type(used_default)
    if not (are_equal or are_filled_maps):
        return False
    if tested_name == used_name:
        return True
    if used_name.startswith(tested_name):  # `existingSecretKey` does depend on `existingSecret`.
        return False
    return _are_similar(tested_name, used_name)
