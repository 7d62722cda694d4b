"""Add, merge, move and remove the GPU block of a chart's values.yaml, usually the key `gpu`.

chartgen.lock has the block as it was last generated, so an update can keep the maintainer's edits.
If the chart had its own block, which `attach --adopt` took over, only chartgen's keys are removed.
"""

import json
import re
from collections.abc import Mapping, Sequence

from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.shared_block import add_entries, remove_entries
from chartgen.chart.generated.adopted_block import (
    shared_profiles,
    spelt_by_the_chart,
    without_unknown_keys,
)
from chartgen.chart.generated.values_edits import value_to_keep
from chartgen.chart.generated.values_template import block_text
from chartgen.chart.lock import Lock, read_or_create, write_or_remove
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.lines import newline_of
from chartgen.files.yaml import load_documents
from chartgen.files.yaml.editing.blocks import insert_block, not_block_key_error, remove_block
from chartgen.files.yaml.editing.entries import Entry, load_values, parse_entries
from chartgen.files.yaml.editing.entry_merge import merge_text
from chartgen.files.yaml.outline import line_of
from chartgen.settings.chart_schema import chart_schema
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.settings.validate import file_layer, validate
from chartgen.tree.matching import is_same
from chartgen.tree.merge import merge_values
from chartgen.tree.paths import ABSENT, Map, dig, dotted

FILE = "values.yaml"
_ANCHOR_OR_ALIAS = re.compile(r"[:-] +[&*]\w")


def update_values(
    draft: Draft,
    config: Config,
    lock: Lock,
    profiles: Mapping[str, Profile],
    settings: Map | None,
    *,
    should_validate: bool = True,
) -> Map:
    """Add the GPU block to values.yaml, or merge chartgen's changes into it. Return its settings.

    `settings` are used only when the block is first written. Later they count as the maintainer's
    edits.
    """
    file, keys = draft.label(FILE), config.key_path
    text = read_or_create(draft, lock, FILE)
    if lock.values_key and lock.values_key != config.values_key:
        text = _move_block(draft, text, config, lock)
    generated = block_text(config, profiles)
    first_block = block_text(config, profiles, settings) if settings else generated
    if not _has_key(load_values(text, file), keys):
        block_lines = first_block.split("\n")[1:-1]  # Without `gpu:` and the final newline.
        text, lock.text_above_values = insert_block(text, file, keys, block_lines)
    elif config.adopted_keys is not None and not lock.values:
        text = add_entries(text, file, keys, first_block)
    elif lock.values != generated:
        overrides = _edits_under_removed_keys(text, file, config, lock.values, generated)
        text = merge_block(draft, text, config, lock.values, generated, overrides)
    _refuse_repeats(text, file, keys)
    data = load_values(text, file)
    block = dig(data, *keys)
    layers = [file_layer(data, file, text)]
    known_values = without_unknown_keys(block or {}, config) if config.is_adopted else block
    if should_validate:
        validate(known_values, chart_schema(config), layers, keys)
    lock.values_key, lock.values = config.values_key, generated
    draft.write(FILE, text)
    return known_values or {}


def _move_block(draft: Draft, text: str, config: Config, lock: Lock) -> str:
    """Move the block from the key in the lock to the one in chartgen.yaml."""
    if config.adopted_keys is not None:
        raise ChartgenError(
            "invalid-config",
            Place(draft.label("chartgen.yaml"), key="valuesKey"),
            problem="an adopted block cannot move",
            remedy=f"Set it to {lock.values_key} again.",
        )
    file = draft.label(FILE)
    text, block_lines = remove_block(text, file, lock.values_key.split("."), lock.text_above_values)
    check_free(load_values(text, file), config.key_path, file)
    if block_lines:
        text, lock.text_above_values = insert_block(text, file, config.key_path, block_lines)
    return text


def _edits_under_removed_keys(
    text: str, file: str, config: Config, previous: str, generated: str
) -> Map:
    """Find the maintainer's edits under keys that `previous` had and `generated` lacks.

    For example, the vendors' keys leave the block when a chart changes to the style `wrap`.
    """
    current = parse_entries(text, file).descend(config.key_path)
    base = parse_entries(previous, "chartgen.lock").descend(["gpu"])
    if current is None or base is None:
        return {}
    new = load_values(generated, file)["gpu"]
    edits = {}
    for name in (*config.profiles, "count"):
        if name not in base.data or name in new:
            continue
        if dig(current.data, name) is None:  # Without its key, a vendor has its usual fields.
            edits[name] = ABSENT
        else:
            edits[name] = value_to_keep(current, base, name, base.data[name])
    return edits


def remove_values(draft: Draft, config: Config, lock: Lock) -> None:
    """Remove the GPU block, or only chartgen's keys if the block was adopted."""
    keys = lock.values_key.split(".")
    text, file = draft.read(FILE) or "", draft.label(FILE)
    if config.adopted_keys is None:
        text, _ = remove_block(text, file, keys, lock.text_above_values)
    else:
        # Adoption may have added empty settings that the lock does not list. So remove every
        # setting that was not originally the chart's.
        names = (*chart_schema(config)["properties"], *config.profiles)
        aliases = (alias.removeprefix(f"{config.values_key}.") for alias in config.aliases)
        generated = load_values(lock.values, "chartgen.lock")["gpu"]
        listed = {*spelt_by_the_chart(config), *aliases, *generated}
        to_remove = lock.values + "".join(
            f"  {name}: null\n" for name in names if name not in listed
        )
        text = remove_entries(text, file, keys, to_remove, shared_profiles(config))
    write_or_remove(draft, lock, FILE, text)


def check_free(data: Map, keys: Sequence[str], file: str) -> None:
    """Raise if the values already have this key, or if one of its parents is not a map."""
    parents = (dig(data, *keys[:depth]) for depth in range(1, len(keys)))
    if _has_key(data, keys) or any(not isinstance(parent, dict | None) for parent in parents):
        raise ChartgenError("values-key-occupied", Place(file), key=".".join(keys))


def _has_key(data: Map, keys: Sequence[str]) -> bool:
    parent = dig(data, *keys[:-1])
    return isinstance(parent, dict) and keys[-1] in parent


def _refuse_repeats(text: str, file: str, keys: Sequence[str]) -> None:
    block = parse_entries(text, file).descend(keys)
    for document in load_documents(text, file):
        for name, place, *_ in document.duplicates:
            if block and block.start < (place.line or 0) <= block.end:
                raise ChartgenError("duplicate-key", place, name=name)


def merge_block(
    draft: Draft, text: str, config: Config, previous: str, generated: str, overrides: Map
) -> str:
    """Apply to values.yaml's `text` the changes from the block `previous` to `generated`.

    The values in `overrides` win over the merge. A key whose override is ABSENT is removed.
    """
    file, keys = draft.label(FILE), config.key_path
    current = parse_entries(text, file).descend(keys)
    base = parse_entries(previous, "chartgen.lock").descend(["gpu"])
    new = parse_entries(generated, file).children()["gpu"]
    if current is None:
        raise not_block_key_error(file, keys)
    # Merge only maps. Like Helm, never mix a maintainer's list with the profile's list.
    merged, _, conflicts = merge_values(
        current.data or {}, base.data if base else {}, new.data, keys, only_maps=True
    )
    merged = {key: value for key, value in (merged | overrides).items() if value is not ABSENT}
    conflicts = [conflict for conflict in conflicts if conflict.path[len(keys)] not in overrides]
    result = merge_text(current, base, new, merged, newline_of(text))
    try:
        is_intact = is_same(dig(load_values(result, file), *keys), merged)
    except ChartgenError:
        is_intact = False
    if not is_intact:
        place = Place(file, _first_anchor_line(current) + 1, dotted(keys))
        problem = "updating the GPU block would lose a YAML anchor or alias in it"
        raise ChartgenError("cannot-edit", place, problem=problem)
    for path, new_value in conflicts:
        place = Place(file, line_of(result, path) + 1, dotted(path))
        is_top_level_key = len(path) == len(keys) + 1
        if new_value is ABSENT and is_top_level_key:
            raise ChartgenError(
                "invalid-config",
                place,
                problem="you edited this key, but it is no longer among the chart's profiles",
                remedy="Delete it here, or list it again in chartgen.yaml.",
            )
        shown = "no such key." if new_value is ABSENT else json.dumps(new_value, ensure_ascii=False)
        draft.diagnostics.append(diagnostic("value-kept", place, theirs=shown))
    return result


def _first_anchor_line(block: Entry) -> int:
    """Find the block's first line with an anchor or alias, or else the line of its key."""
    for number in range(block.start, block.end):
        if _ANCHOR_OR_ALIAS.search(block.lines[number]):
            return number
    return block.start
