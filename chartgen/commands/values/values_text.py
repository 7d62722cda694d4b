"""Write the values file that `chartgen values` prints, with a comment on what each key is for.

The input is a list of Options. Each has the values that change one field, such as a pod's
tolerations.
"""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.commands.values.fields import ENV, IMAGE
from chartgen.commands.values.options import Option, assignments_of
from chartgen.commands.values.renders import as_values
from chartgen.commands.values.wants import Goal
from chartgen.files.yaml import dump
from chartgen.helm.secret_values import Secrets
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, dig, dotted, leaves


class ValuesText(NamedTuple):
    text: str
    # Options that would repeat a secret. The text has only a comment for each.
    withheld: list[Option]
    values: Map


def values_text(
    goal: Goal, options: Sequence[Option], switch: Map, secrets: Secrets, remarks: Sequence[str]
) -> ValuesText:
    """Write the values file, leaving out the options that would repeat a secret.

    `switch` has the values that turn on the chart's own GPU support, if it has any.
    """
    leaking = [option for option in options if _repeats_a_secret(option, secrets)]
    dependent = goal.fields_that_need({option.change.field for option in leaking})
    withheld = [
        option for option in options if option in leaking or option.change.field in dependent
    ]
    printed = [option for option in options if option not in withheld]
    comments: dict[KeyPath, list[str]] = {}
    for option in printed:
        for assignment in option.assignments:
            path = assignment.path_in_file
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
        for instruction, content in _edits_by_hand(option):
            lines.append(_comment(f"{instruction} in your own values file:"))
            lines.append(textwrap.indent(dump(content), "#   "))
    return ValuesText("".join(lines), withheld, values)


def _edits_by_hand(option: Option) -> Iterator[tuple[str, Any]]:
    """List what the user must take out or add, and never the entries that stay."""
    if option.change.field is IMAGE:
        for assignment in option.assignments:
            yield f"Add this to {dotted(assignment.path)}", assignment.value
    if option.change.removes_something:
        removal = option.change.removal
        if option.change.field is ENV:  # A variable's value may be secret.
            removal = [{"name": dig(variable, "name")} for variable in removal]
        yield f"Take this out of {dotted(option.key_path)}", removal
    if option.new_content:
        yield f"Add this to {dotted(option.key_path)}", option.new_content


def _repeats_a_secret(option: Option, secrets: Secrets) -> bool:
    """Say whether an option's values hold a secret of the user's, apart from what chartgen adds."""
    added_by_chartgen = [option.new_content, option.change.addition]
    return secrets.are_in(as_values(option.assignments), apart_from=added_by_chartgen)


def _comments_on(option: Option, path: KeyPath, path_in_file: KeyPath) -> Iterator[str]:
    inside = ""
    if path != path_in_file:  # The value is inside a list, so name it from the list's key on.
        inside = f"{dotted(path[len(path_in_file) - 1 :])}: "
    yield f"{inside}{option.change.field.name} of {option.change.label}."
    value = option.assignments[0].value
    has_old_items = isinstance(value, list) and value not in ([], option.new_content)
    if option.repeats_old_content:
        yield "This key replaces the chart's own entries, so they are repeated here."
    elif path != path_in_file or has_old_items:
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
