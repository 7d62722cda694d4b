"""Substitute ${NAME} as a Flux Kustomization's postBuild does, and undo that after an edit.

A HelmRelease's values are read with their variables filled in. When `chartgen values` writes them
back, the file must keep its ${NAME} references. An unknown name is never substituted.
"""

import re
from collections.abc import Mapping
from typing import Any

from chartgen.files.yaml.scalars import resolve

_UNESCAPED_VARIABLE = re.compile(r"(?<!\$)\$\{(\w+)")
# ${NAME}, ${NAME:=default} or $${NAME}. The groups are the extra $, the name and the default.
_VARIABLE = re.compile(r"\$(\$?)\{([A-Za-z_]\w*)(?::?[-=]([^}]*))?\}")


def filled_in(tree: Any, variables: Mapping[str, str] | None) -> Any:
    """Return a copy of a tree with its variables substituted.

    A value that is one variable alone takes the type that YAML gives it. A key stays a string.
    """
    if isinstance(tree, dict):
        return {
            _substituted(key, variables): filled_in(value, variables) for key, value in tree.items()
        }
    if isinstance(tree, list):
        return [filled_in(each, variables) for each in tree]
    if not isinstance(tree, str):
        return tree
    text = _substituted(tree, variables)
    return resolve(text) if text and _VARIABLE.fullmatch(tree) else text


def _substituted(text: str, variables: Mapping[str, str] | None) -> str:
    if variables is None:
        return text

    def value_of(match: re.Match[str]) -> str:
        escape, name, default = match.groups()
        if escape:
            return match[0][1:]  # Flux turns $${NAME} into a literal ${NAME}.
        if default is None:
            return variables.get(name, match[0])
        return variables.get(name) or default

    return _VARIABLE.sub(value_of, text)


def with_variables_back(new: Any, raw: Any, variables: Mapping[str, str] | None) -> Any:
    """Put the ${NAME} references back into each part of `new` that has not changed.

    `raw` is the tree as written, and `new` is an edit of that tree with its variables filled in.
    """
    if new == filled_in(raw, variables):
        return raw
    if isinstance(new, dict) and isinstance(raw, dict):
        raw_keys = {_substituted(key, variables): key for key in raw}
        restored = {}
        for key, value in new.items():
            if key in raw_keys:
                restored[raw_keys[key]] = with_variables_back(value, raw[raw_keys[key]], variables)
            else:
                restored[key] = value
        return restored
    if isinstance(new, list) and isinstance(raw, list):
        filled = filled_in(raw, variables)
        are_named = all(isinstance(item, dict) and "name" in item for item in (*new, *raw))
        if len(new) == len(raw) and are_named:
            return [with_variables_back(*pair, variables) for pair in zip(new, raw, strict=True)]
        return [raw[filled.index(each)] if each in filled else each for each in new]
    return new


def with_others_escaped(tree: Any, manifest_text: str) -> Any:
    """Escape each ${NAME} that the user's manifest, `manifest_text`, does not already have.

    Such a name comes from the chart, so Flux must not substitute it.
    """
    if isinstance(tree, dict):
        return {key: with_others_escaped(value, manifest_text) for key, value in tree.items()}
    if isinstance(tree, list):
        return [with_others_escaped(each, manifest_text) for each in tree]
    if not isinstance(tree, str):
        return tree
    manifest_names = _UNESCAPED_VARIABLE.findall(manifest_text)

    def escaped(match: re.Match[str]) -> str:
        return match[0] if match[1] in manifest_names else f"${match[0]}"

    return _UNESCAPED_VARIABLE.sub(escaped, tree)
