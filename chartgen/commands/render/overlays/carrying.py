"""Make a change to an object that kustomize built in the resource or patch that sets each field.

For example, if `chartgen render` changes a GPU limit that comes from a patch, that patch is edited.
A change is skipped if it is unclear which resource or patch should get it. The caller builds again,
and adds a patch for whatever was skipped.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from chartgen.tree.matching import is_named_list, is_same, name_of_item, renamed_keys
from chartgen.tree.paths import KeyPath, Map, clone, dig, part_at


class SourceMap(NamedTuple):
    """A map in a resource or a patch, which contributes to one map of the built object."""

    data: Map
    # Whether fields may be added. False for a patch that may select other objects too.
    may_add_fields: bool = True


def carry(sources: Sequence[SourceMap], old: Map, new: Map) -> None:
    """Apply the change from `old` to `new` to the sources, which are in order from the base up."""
    removed = old.keys() - new.keys()
    losing_keys = [source for source in sources if not removed.isdisjoint(source.data)]
    _remove_keys(sources, old, new)
    # A new field goes into the source that lost the field it replaces, or else into the last patch.
    receivers = [source for source in (*sources, *losing_keys) if source.may_add_fields]
    for key, value in new.items():
        having_key = [source for source in sources if key in source.data]
        if key not in old:
            if receivers and not having_key:
                receivers[-1].data[key] = clone(value)
        elif is_same(old[key], value):
            continue
        elif isinstance(old[key], dict) and isinstance(value, dict):
            _carry_into_map(having_key or receivers[-1:], key, old[key], value)
        elif is_named_list(old[key]) and is_named_list(value):
            _carry_into_named_list(having_key, key, old[key], value)
        elif having_key and is_same(having_key[-1].data[key], old[key]):
            having_key[-1].data[key] = clone(value)


def _remove_keys(sources: Sequence[SourceMap], old: Map, new: Map) -> None:
    """Remove the keys that `new` lacks, or rename them if they are resources such as a GPU.

    A source whose amount of the resource is overridden by a later patch keeps that amount.
    """
    renamed = renamed_keys(old, new)
    for source in sources:
        removed = [key for key in source.data if key in old and key not in new]
        for key in removed:
            value = source.data.pop(key)
            if "/" in key and key in renamed:
                source.data[renamed[key]] = new[renamed[key]] if value == old[key] else value


def _carry_into_map(sources: Sequence[SourceMap], key: str, old: Map, new: Map) -> None:
    for source in sources:
        source.data.setdefault(key, {})
    sources = [source for source in sources if isinstance(source.data[key], dict)]
    carry([SourceMap(source.data[key], source.may_add_fields) for source in sources], old, new)
    _drop_if_empty(sources, key)


def _carry_into_named_list(
    sources: Sequence[SourceMap], key: str, old: list[Map], new: list[Map]
) -> None:
    sources = [source for source in sources if isinstance(source.data[key], list)]
    before = {entry["name"]: entry for entry in old}
    after = {entry["name"]: entry for entry in new}
    removed = before.keys() - after.keys()
    for source in sources:
        source.data[key] = [
            entry for entry in source.data[key] if name_of_item(entry) not in removed
        ]
    receivers = [source for source in sources if source.may_add_fields]
    for name, entry in after.items():
        source_entries = _entries_named(sources, key, name)
        if name in before:
            carry(source_entries, before[name], entry)
        elif receivers and not source_entries:
            receivers[-1].data[key].append(clone(entry))
    _drop_if_empty(sources, key)


def _entries_named(sources: Sequence[SourceMap], key: str, name: str) -> list[SourceMap]:
    entries = []
    for source in sources:
        for entry in source.data[key]:
            if name_of_item(entry) == name:
                entries.append(SourceMap(entry, source.may_add_fields))
    return entries


def _drop_if_empty(sources: Sequence[SourceMap], key: str) -> None:
    for source in sources:
        if not source.data[key]:
            del source.data[key]


def carry_into_operations(operations: list[Any], old: Map, new: Map) -> None:
    """Change the values that a JSON patch sets, and remove the operations that set nothing.

    At least one operation stays, since kustomize refuses an empty patch.
    """
    for operation in list(operations):
        if dig(operation, "op") not in ("add", "replace"):
            continue
        is_needed = _update_operation(operation, old, new)
        if not is_needed and len(operations) > 1:
            operations.remove(operation)


def _update_operation(operation: Map, old: Map, new: Map) -> bool:
    """Bring one operation up to date, and say whether it still sets anything."""
    parent_pointer, _, last_step = str(operation.get("path")).rpartition("/")
    parent = _parse_pointer(parent_pointer)
    before, after = part_at(old, parent), part_at(new, parent)
    value = operation.get("value")
    if isinstance(before, list):
        is_removed = value in before and not (isinstance(after, list) and value in after)
        appends = last_step == "-"
        return not (is_removed and appends)
    if not isinstance(before, dict):
        return True
    key = _unescaped(last_step)
    if isinstance(value, dict) and isinstance(dig(after, key), dict):
        carry([SourceMap(value)], before.get(key) or {}, after[key])
        return True
    if not isinstance(after, dict):
        after = {}
    # Treat the operation as a patch of one field, which may be changed, renamed or removed.
    field = {key: value}
    carry([SourceMap(field, may_add_fields=False)], before, after)
    for new_key, new_value in field.items():
        if new_key != key:
            operation.update(op="add", path=f"{parent_pointer}/{_escaped(new_key)}")
        operation["value"] = new_value
    return bool(field)


def _parse_pointer(pointer: str) -> KeyPath:
    """Turn a JSON pointer into keys and indexes."""
    steps = pointer.split("/")[1:]
    return tuple(int(step) if step.isdecimal() else _unescaped(step) for step in steps)


def _escaped(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")


def _unescaped(step: str) -> str:
    return step.replace("~1", "/").replace("~0", "~")
