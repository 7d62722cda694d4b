"""The `gpu` part of a chart's values.schema.json."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.git_conflicts import conflict_error, has_conflict, sides_of
from chartgen.chart.generated.adopted_block import SchemaPart, adopted_parts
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
    _write_parts(draft, lock, _parts(config), is_adopted=config.is_adopted)


def allow_keys(draft: Draft, lock: Lock, paths: list[tuple[str, ...]]) -> None:
    """Let a schema that may be closed accept these maps, whose content the library checks."""
    text = draft.read(FILE) or ""
    if "additionalProperties" in text or "unevaluatedProperties" in text:
        # A key that the maintainer declares stays theirs.
        root = _parse(draft, _without(draft, text, lock.schema_sites))
        new = [
            p for p in paths if all(part_at(root, site) is ABSENT for site in _sites(root, (), p))
        ]
        _write_parts(draft, lock, [SchemaPart(p, {"type": "object"}) for p in new], is_adopted=True)


def _write_parts(draft: Draft, lock: Lock, parts: list[SchemaPart], *, is_adopted: bool) -> None:
    """With `is_adopted`, the parts lie among the maintainer's own."""
    lock.schema_hash = " ".join(dict.fromkeys(_hash(part.schema) for part in parts))
    text = read_or_create(draft, lock, FILE)
    if not text.strip() and not is_adopted:
        path = _own_path(parts[0].path)
        lock.schema_sites = {path: len(path)}
        draft.write(FILE, format_json({**_SKELETON, **nest(path, parts[0].schema)}) + "\n")
        return
    text = text if text.strip() else format_json(_SKELETON) + "\n"
    sites = {}
    for path, schema, pattern in parts:
        for found in dict.fromkeys(_sites(_parse(draft, text), (), path)):
            site = (*found[:-2], "patternProperties", pattern) if pattern else found
            root = json.loads(text)
            depth = next(
                (n for n in range(len(site)) if part_at(root, site[: n + 1]) is ABSENT), None
            )
            added_before = lock.schema_sites.get(site, len(site) if FILE in lock.created else 1)
            sites[site] = added_before if depth is None else len(site) - depth
            if depth is not None:
                text = set_member(
                    text, site[: depth + 1], nest(map(str, site[depth + 1 :]), schema)
                )
            elif part_at(root, site) != schema:
                text = set_member(text, site, schema)
    if is_adopted:
        text = _without(draft, text, {s: n for s, n in lock.schema_sites.items() if s not in sites})
    lock.schema_sites = sites
    draft.write(FILE, text)


def _parts(config: Config) -> list[SchemaPart]:
    whole = short_schema(config)
    if config.is_adopted:
        return adopted_parts(whole, config)
    return [SchemaPart(config.key_path, {"description": _DESCRIPTION, **whole})]


def remove_schema(draft: Draft, lock: Lock) -> None:
    text = draft.read(FILE) or ""
    if text.strip():
        text = _without(draft, text, lock.schema_sites)
        if FILE in lock.created and json.loads(text) == _SKELETON:
            text = ""
    lock.schema_sites, lock.schema_hash = {}, ""
    write_or_remove(draft, lock, FILE, text)
    if draft.read(FILE) is None and FILE in lock.created:
        lock.created.remove(FILE)


def _without(draft: Draft, text: str, sites: dict[KeyPath, int]) -> str:
    """Remove each site, and the empty maps above it that were added for it."""
    for site, added in reversed(sites.items()):
        for depth in range(len(site), max(0, len(site) - added), -1):
            found = part_at(_parse(draft, text), site[:depth])
            if found is not ABSENT and (depth == len(site) or found == {}):
                text = remove_member(text, site[:depth])
    return text


def settle_conflict(draft: Draft, lock: Lock, *, force: bool) -> None:
    """With `force`, take a side of a git conflict that lies wholly in the GPU part."""
    text, file = draft.read(FILE) or "", draft.label(FILE)
    if not has_conflict(text):
        return
    if not force:
        raise conflict_error(text, file)
    own_parts = {}
    for side in sides_of(text):
        with contextlib.suppress(ChartgenError):
            own_parts[side] = canonical(_parse(draft, _without(draft, side, lock.schema_sites)))
    if not own_parts and FILE in lock.created:
        draft.write(FILE, "")
    elif len(set(own_parts.values())) == 1:
        draft.write(FILE, next(iter(own_parts)))
    else:
        remedy = "The sides differ outside chartgen's part, so resolve this file yourself."
        raise conflict_error(text, file, remedy)


def was_edited(draft: Draft, lock: Lock) -> bool:
    """Say whether the GPU part of the schema differs from what chartgen last wrote."""
    text = draft.read(FILE) or ""
    if not (lock.schema_hash and text.strip()):
        return False
    parts = (part_at(_parse(draft, text), site) for site in lock.schema_sites)
    return any(part is not ABSENT and _hash(part) not in lock.schema_hash for part in parts)


def holds_only_the_block(draft: Draft, key_path: tuple[str, ...]) -> bool:
    """Say whether the file is as chartgen creates it for a chart that has no schema."""
    root = _parse(draft, (draft.read(FILE) or "").strip() or "{}")
    path = _own_path(key_path)
    return root == {**_SKELETON, **nest(path, part_at(root, path))}


def _own_path(key_path: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(step for key in key_path for step in ("properties", key))


def declares(draft: Draft, key_path: tuple[str, ...]) -> bool:
    text = draft.read(FILE) or ""
    root = _parse(draft, text) if text.strip() else {}
    return any(part_at(root, site) is not ABSENT for site in _sites(root, (), key_path))


def _hash(part: Any) -> str:
    return digest(canonical(part))[:16]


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
        problem, remedy = "its top level is not an object", "Make it one."
        raise ChartgenError("cannot-edit", Place(draft.label(FILE)), problem=problem, remedy=remedy)
    return root


def _sites(root: Map, at: KeyPath, keys: tuple[str, ...]) -> Iterator[KeyPath]:
    """Find where the block must be declared: in every closed schema of its parent, else in one."""
    schemas = {path: part_at(root, path) for path in _applying(root, at, set())}
    declaring = [p for p in schemas if part_at(root, (*p, "properties", keys[0])) is not ABSENT]
    closed = [
        path
        for path, schema in schemas.items()
        if schema.get("additionalProperties", True) not in (True, {})
        or schema.get("unevaluatedProperties") is False
    ]
    # Before draft 2019, whatever stands beside a $ref is ignored.
    fallback = [path for path, schema in schemas.items() if "$ref" not in schema] or list(schemas)
    for path in dict.fromkeys([*declaring, *closed]) or fallback[:1]:
        if path in declaring and len(keys) > 1:
            yield from _sites(root, (*path, "properties", keys[0]), keys[1:])
        else:
            yield (*path, *_own_path(keys))


def _applying(root: Map, at: KeyPath, seen: set[KeyPath]) -> Iterator[KeyPath]:
    """The schema at `at`, and those that it refers to or combines."""
    schema = part_at(root, at)
    if at in seen or not isinstance(schema, dict):
        return
    seen.add(at)
    yield at
    reference = schema.get("$ref")
    if isinstance(reference, str) and reference.startswith("#/"):
        tokens = unquote(reference[2:]).split("/")
        target = tuple(token.replace("~1", "/").replace("~0", "~") for token in tokens)
        yield from _applying(root, target, seen)
    for keyword in ("allOf", "anyOf", "oneOf"):
        branches = schema.get(keyword)
        for index in range(len(branches) if isinstance(branches, list) else 0):
            yield from _applying(root, (*at, keyword, index), seen)
