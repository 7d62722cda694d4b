"""For `new --from`, make each credential in the manifests a value that the user must give.

On reading, each credential was replaced with a dummy text that names its value:
`dummy-api-dbPassword-text` becomes `required "..." .Values.credentials.api.dbPassword`.
"""

import re
from collections.abc import Mapping
from typing import Any

from chartgen.commands.new.from_manifests.credential_dummies import DUMMY, KEY, value_path
from chartgen.commands.new.from_manifests.nodes import Action, action
from chartgen.commands.new.from_manifests.values import TEXT, Values
from chartgen.diagnostics import ChartgenError
from chartgen.files.jinja import go_string
from chartgen.kube.credentials import assigned_name, named_parts
from chartgen.tree.paths import Map, dotted, ensure

_ABOUT = "Each is required. Give them in a file that you keep out of git."


def require_credentials(tree: Any, values: Values, placeholders: Map, name: str = "") -> None:
    """Replace each dummy in a tree with a required value, and add that to `placeholders`."""
    for step, inner_name, part in list(named_parts(tree, name)):
        if isinstance(part, dict | list):
            require_credentials(part, values, placeholders, inner_name)
        elif isinstance(part, str) and DUMMY.search(part):
            tree[step] = _node(part, inner_name, values, placeholders)


def check_no_dummy(files: Mapping[str, str]) -> None:
    """Refuse a chart that would install a dummy.

    The check with Helm would miss this, since the manifests that it expects hold the dummies too.
    """
    for name, text in files.items():
        if not name.startswith("ci/") and (dummy := DUMMY.search(text)):
            problem = f"{name} has the secret {dotted(value_path(dummy))} where no value can set it"
            raise ChartgenError("chart-unproven", problem=problem)


def _node(text: str, name: str, values: Values, placeholders: Map) -> Action:
    """Build the template action that prints a text, with a required value for each dummy."""
    operands, position = [], 0
    for dummy in DUMMY.finditer(text):
        path = value_path(dummy)
        ensure(placeholders, *path[:-1])[path[-1]] = dummy[0]
        if dummy.start() > position:
            operands.append(go_string(text[position : dummy.start()]))
        operands.append(f"({_required(dummy, name, values)})")
        position = dummy.end()
    if whole := DUMMY.fullmatch(text):
        quote = " | quote" if whole["type"] == "text" else ""
        return action(_required(whole, name, values) + quote)
    if text[position:]:
        operands.append(go_string(text[position:]))
    return action(f"print {' '.join(operands)} | quote")


def _required(dummy: re.Match[str], name: str, values: Values) -> str:
    """Add the value for a dummy, and return the `required` expression that reads it."""
    name = " ".join(name.split())
    variable = name if dummy[0] == dummy.string else assigned_name(dummy.string, dummy.span())
    what = f"value of {variable}" if variable else f"secret part of {name}"
    path = value_path(dummy)
    values.describe((KEY,), _ABOUT)
    expression = values.add(path, "", f"The {what}.", TEXT)
    return f"required {go_string(f'Set {dotted(path)} to the {what}.')} {expression}"
