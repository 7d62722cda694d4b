"""Write the chosen values as short YAML, with a comment on each key."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.commands.values.options import Option, assignments_of
from chartgen.commands.values.renders import as_values
from chartgen.commands.values.wants import Goal
from chartgen.files.yaml import dump
from chartgen.helm.secret_values import Secrets
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, dotted, leaves


class ValuesText(NamedTuple):
    text: str
    # Options that would repeat a secret. The text has only a comment for each.
    withheld: list[Option]
    values: Map


def values_text(
    goal: Goal, options: Sequence[Option], switch: Map, secrets: Secrets, remarks: Sequence[str]
) -> ValuesText:
    """Write the values file, leaving out the options that would repeat a secret."""
    leaking = [option for option in options if _repeats_a_secret(option, secrets)]
    dependent = goal.fields_that_need({option.want.field for option in leaking})
    withheld = [option for option in options if option in leaking or option.want.field in dependent]
    printed = [option for option in options if option not in withheld]
    comments: dict[KeyPath, list[str]] = {}
    for option in printed:
        for assignment in option.assignments:
            path = assignment.outer_path
            comments.setdefault(path, []).extend(_comments_on(option, assignment.path, path))
    if switch:
        for path, _ in leaves(switch):
            comments.setdefault(path, []).append("The chart's own GPU setting.")
    values = merge([switch, as_values(assignments_of(printed))])
    lines = [_comment(remark) for remark in remarks]
    if values:
        lines += _lines(values, (), comments)
    else:
        lines.append("{}\n")
    for option in withheld:
        lines.append(_comment(f"Add this to {dotted(option.key_path)} in your own values file:"))
        part = option.new_content if option.new_content is not None else option.assignments[0].value
        lines.append(textwrap.indent(dump(part), "#   "))
    return ValuesText("".join(lines), withheld, values)


def _repeats_a_secret(option: Option, secrets: Secrets) -> bool:
    added_by_chartgen = [
        None if option.want.takes_away else option.new_content,
        option.want.addition,
    ]
    return secrets.are_in(as_values(option.assignments), apart_from=added_by_chartgen)


def _comments_on(option: Option, path: KeyPath, outer_path: KeyPath) -> Iterator[str]:
    inside = f"{dotted(path[len(outer_path) - 1 :])}: " if path != outer_path else ""
    yield f"{inside}{option.want.field.name} of {option.want.label}."
    value = option.assignments[0].value
    if option.repeats:
        yield "Setting it drops what the chart gave, so that is repeated here."
    elif path != outer_path or (isinstance(value, list) and value != option.new_content):
        yield "A list replaces the one before it, so its present entries are repeated here."


def _lines(tree: Any, path: KeyPath, comments: dict[KeyPath, list[str]]) -> Iterator[str]:
    pad = "  " * len(path)
    for key, value in tree.items():
        if (*path, key) in comments:
            yield from (pad + _comment(comment) for comment in dict.fromkeys(comments[*path, key]))
            yield textwrap.indent(dump({key: value}), pad)
        else:
            yield pad + dump({key: {}}).replace(": {}\n", ":\n")
            yield from _lines(value, (*path, key), comments)


def _comment(text: str) -> str:
    return f"# {' '.join(text.split())}\n"
