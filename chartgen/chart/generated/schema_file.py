"""Write and remove the GPU part of a chart's values.schema.json.

The rest of the file is the maintainer's, and `detach` must leave it as it was. So chartgen.lock
records each path at which chartgen wrote (a "site"), and how many of its last keys were new. For
`properties.gpu`, that is 1 if the schema had `properties` already, and otherwise 2.
"""

import contextlib
import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.git_conflicts import conflict_error, has_conflict, sides_of
from chartgen.chart.generated.adopted_block import SchemaPart, schemas_for_adopted_block
from chartgen.chart.generated.short_schema import short_schema
from chartgen.chart.lock import Lock, digest, read_or_create, write_or_remove
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml import load_map
from chartgen.files.yaml.editing.json_members import format_json, remove_member, set_member
from chartgen.settings.config import Config
from chartgen.tree.paths import ABSENT, KeyPath, Map, canonical, nest, part_at

FILE = "values.schema.json"
_SKELETON = {"$schema": "http://json-schema.org/draft-07/schema#", "type": "object"}
_DESCRIPTION = "GPU access. chartgen generates this part of the schema."


def update_schema(draft: Draft, config: Config, lock: Lock) -> None:
    """Write the GPU block's schema into the file, and create the file if the chart has none."""
    _write_parts(draft, lock, _parts(config), is_adopted=config.is_adopted)


def allow_keys(draft: Draft, lock: Lock, paths: list[tuple[str, ...]]) -> None:
    """Declare the values at `paths` as objects, if the schema may reject undeclared keys.

    This is for a chart that uses a library chart, which checks their content itself.
    """
    text = draft.read(FILE) or ""
    if "additionalProperties" not in text and "unevaluatedProperties" not in text:
        return
    # Look at the schema without chartgen's parts, to skip the keys that the maintainer declares.
    root = _parse(draft, _without_sites(draft, text, lock.schema_sites))
    parts = [SchemaPart(path, {"type": "object"}) for path in paths if not _declares(root, path)]
    _write_parts(draft, lock, parts, is_adopted=True)


def _write_parts(draft: Draft, lock: Lock, parts: list[SchemaPart], *, is_adopted: bool) -> None:
    """Write each part at its sites. With `is_adopted`, the maintainer's keys are beside them."""
    lock.schema_hash = " ".join(dict.fromkeys(_hash(part.schema) for part in parts))
    text = read_or_create(draft, lock, FILE)
    if not text.strip() and not is_adopted:
        path = schema_path(parts[0].path)
        lock.schema_sites = {path: len(path)}
        draft.write(FILE, format_json({**_SKELETON, **nest(path, parts[0].schema)}) + "\n")
        return
    if not text.strip():
        text = format_json(_SKELETON) + "\n"
    sites = {}
    for path, schema, pattern in parts:
        for key_site in dict.fromkeys(_sites(_parse(draft, text), (), path)):
            parent = key_site[:-2]  # Without "properties" and the key.
            site = (*parent, "patternProperties", pattern) if pattern else key_site
            text, added_steps = _set_site(text, site, schema)
            if not added_steps:  # The site exists, so keep the count from when it was added.
                added_steps = lock.schema_sites.get(site, len(site) if FILE in lock.created else 1)
            sites[site] = added_steps
    if is_adopted:
        unused = {site: steps for site, steps in lock.schema_sites.items() if site not in sites}
        text = _without_sites(draft, text, unused)
    lock.schema_sites = sites
    draft.write(FILE, text)


def _set_site(text: str, site: KeyPath, schema: Map) -> tuple[str, int]:
    """Put `schema` at `site`. Return the new text, and how many steps of the path were missing."""
    root = json.loads(text)
    for depth in range(len(site)):
        if part_at(root, site[: depth + 1]) is ABSENT:
            value = nest(map(str, site[depth + 1 :]), schema)
            return set_member(text, site[: depth + 1], value), len(site) - depth
    if part_at(root, site) != schema:
        text = set_member(text, site, schema)
    return text, 0


def _parts(config: Config) -> list[SchemaPart]:
    whole = short_schema(config)
    if config.is_adopted:
        return schemas_for_adopted_block(whole, config)
    return [SchemaPart(config.key_path, {"description": _DESCRIPTION, **whole})]


def remove_schema(draft: Draft, lock: Lock) -> None:
    """Remove chartgen's parts, and the file too if chartgen created it and it is empty."""
    text = draft.read(FILE) or ""
    if text.strip():
        text = _without_sites(draft, text, lock.schema_sites)
        if FILE in lock.created and json.loads(text) == _SKELETON:
            text = ""
    lock.schema_sites, lock.schema_hash = {}, ""
    write_or_remove(draft, lock, FILE, text)
    if draft.read(FILE) is None and FILE in lock.created:
        lock.created.remove(FILE)


def _without_sites(draft: Draft, text: str, sites: dict[KeyPath, int]) -> str:
    """Remove each site, and the empty maps above it that were added for it."""
    for site, added in reversed(sites.items()):
        for depth in range(len(site), max(0, len(site) - added), -1):
            subschema = part_at(_parse(draft, text), site[:depth])
            if subschema is not ABSENT and (depth == len(site) or subschema == {}):
                text = remove_member(text, site[:depth])
    return text


def settle_conflict(draft: Draft, lock: Lock, *, force: bool) -> None:
    """With `force`, take one side of a git conflict that is entirely in chartgen's parts."""
    text, file = draft.read(FILE) or "", draft.label(FILE)
    if not has_conflict(text):
        return
    if not force:
        raise conflict_error(text, file)
    rest_by_side = {}
    for side in sides_of(text):
        with contextlib.suppress(ChartgenError):
            rest_by_side[side] = canonical(
                _parse(draft, _without_sites(draft, side, lock.schema_sites))
            )
    if not rest_by_side and FILE in lock.created:
        draft.write(FILE, "")
    elif len(set(rest_by_side.values())) == 1:
        draft.write(FILE, next(iter(rest_by_side)))
    else:
        remedy = "The sides differ outside chartgen's part, so resolve this file yourself."
        raise conflict_error(text, file, remedy)


def was_edited(draft: Draft, lock: Lock) -> bool:
    """Say whether the GPU part of the schema differs from what chartgen last wrote."""
    text = draft.read(FILE) or ""
    if not (lock.schema_hash and text.strip()):
        return False
    subschemas = (part_at(_parse(draft, text), site) for site in lock.schema_sites)
    return any(
        subschema is not ABSENT and _hash(subschema) not in lock.schema_hash
        for subschema in subschemas
    )


def holds_only_the_block(draft: Draft, key_path: tuple[str, ...]) -> bool:
    """Say whether the file is as chartgen creates it for a chart that has no schema."""
    root = _parse(draft, (draft.read(FILE) or "").strip() or "{}")
    path = schema_path(key_path)
    return root == {**_SKELETON, **nest(path, part_at(root, path))}


def schema_path(key_path: tuple[str, ...]) -> tuple[str, ...]:
    """Turn a value's path into its schema's, as `a.b` into `properties.a.properties.b`."""
    steps = []
    for key in key_path:
        steps += ["properties", key]
    return tuple(steps)


def declares(draft: Draft, key_path: tuple[str, ...]) -> bool:
    """Say whether the chart's schema declares the value at `key_path`."""
    text = draft.read(FILE) or ""
    root = _parse(draft, text) if text.strip() else {}
    return _declares(root, key_path)


def _declares(root: Map, key_path: tuple[str, ...]) -> bool:
    return any(part_at(root, site) is not ABSENT for site in _sites(root, (), key_path))


def _hash(subschema: Any) -> str:
    return digest(canonical(subschema))[:16]


def _parse(draft: Draft, text: str) -> Map:
    try:
        root = json.loads(text)
    except RecursionError:
        root = load_map(text, draft.label(FILE))  # Raises, and names the limit.
    except json.JSONDecodeError as error:
        place = Place(draft.label(FILE), error.lineno)
        problem = f"it is not valid JSON ({error.msg})"
        raise ChartgenError("cannot-edit", place, problem=problem, remedy="Correct it.") from None
    if not isinstance(root, dict):
        problem = "its top level is not an object"
        remedy = "Write the schema as a JSON object."
        raise ChartgenError("cannot-edit", Place(draft.label(FILE)), problem=problem, remedy=remedy)
    return root


def _sites(root: Map, start: KeyPath, keys: tuple[str, ...]) -> Iterator[KeyPath]:
    """Find the sites at which the value at `keys` must be declared, from the schema at `start`.

    `$ref`, `allOf` and the like can give the parent several schemas. Use each one that restricts
    undeclared keys, or declares this key already. If there is no such schema, use just one.
    """
    schemas = {path: part_at(root, path) for path in _subschemas(root, start, set())}
    declaration = ("properties", keys[0])
    declaring = [
        path for path, schema in schemas.items() if part_at(schema, declaration) is not ABSENT
    ]
    closed = [path for path, schema in schemas.items() if _is_closed(schema)]
    # Before draft 2019, keywords beside a $ref are ignored, so prefer a schema without one.
    fallback = [path for path, schema in schemas.items() if "$ref" not in schema] or list(schemas)
    for path in dict.fromkeys([*declaring, *closed]) or fallback[:1]:
        if path in declaring and len(keys) > 1:
            yield from _sites(root, (*path, *declaration), keys[1:])
        else:
            yield (*path, *schema_path(keys))


def _is_closed(schema: Map) -> bool:
    """Say whether a schema restricts the keys that it does not declare."""
    return (
        schema.get("additionalProperties", True) not in (True, {})
        or schema.get("unevaluatedProperties") is False
    )


def _subschemas(root: Map, start: KeyPath, seen: set[KeyPath]) -> Iterator[KeyPath]:
    """Yield the path of the schema at `start`, and of those that it refers to or combines."""
    schema = part_at(root, start)
    if start in seen or not isinstance(schema, dict):
        return
    seen.add(start)
    yield start
    reference = schema.get("$ref")
    if isinstance(reference, str) and reference.startswith("#/"):
        tokens = unquote(reference.removeprefix("#/")).split("/")  # A JSON Pointer, RFC 6901.
        target = tuple(token.replace("~1", "/").replace("~0", "~") for token in tokens)
        yield from _subschemas(root, target, seen)
    for keyword in ("allOf", "anyOf", "oneOf"):
        branches = schema.get(keyword)
        if isinstance(branches, list):
            for index in range(len(branches)):
                yield from _subschemas(root, (*start, keyword, index), seen)
