"""Prepare rendered objects for a snapshot, so that they are the same on every machine and run.

Secrets and the user's `snapshot.mask` fields are masked, nulls are dropped, and keys are sorted.
List order is kept.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from chartgen.helm.program import Sourced
from chartgen.helm.random_text import MASK
from chartgen.kube.manifests import all_objects, name_of, namespace_of
from chartgen.kube.secrets import SecretTexts
from chartgen.tree.paths import Map, canonical, dig

_KEY_RANKS = {
    key: rank for rank, key in enumerate(("apiVersion", "kind", "metadata", "name", "key"))
}
_CHART_LABELS = ("helm.sh/chart", "chart")
# A mask that starts with a kind, as in `Secret:data.key` or `Job/migrate-*:spec`.
_KIND_AND_PATH = re.compile(r"([A-Z*][^/.:]*(?:/[^:]*)?):(.*)", re.DOTALL)
_CHART_VERSION = re.compile(r"-v?\d+\.\d+\.\d+\S*\Z")


class Masks:
    """The user's masks: `[Kind/name:]dotted.path`, in which `*` matches anything."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self.unused = dict.fromkeys(patterns)
        self._rules = []
        for pattern in patterns:
            scope = _KIND_AND_PATH.match(pattern)
            subject, path = (scope[1], scope[2]) if scope else ("*", pattern)
            if "/" not in subject:
                subject += "/*"
            self._rules.append((pattern, _glob(subject), _glob(path.replace("\\", ""))))

    def apply(self, manifest: Map) -> None:
        """Mask the matching fields in place, and take each pattern that matched out of `unused`."""
        subject = f"{manifest.get('kind')}/{name_of(manifest)}"
        for pattern, scope, path in self._rules:
            if scope.fullmatch(subject) and _mask_matching(manifest, {""}, path):
                self.unused.pop(pattern, None)


def normalise(
    objects: Iterable[Sourced], masks: Masks, secrets: SecretTexts, *, with_digests: bool = False
) -> list[str]:
    """Mask each object and write it as canonical JSON.

    `with_digests` adds a digest to each masked Secret value, so that a change to it is noticed.
    """
    manifests = [_tidy(manifest) for manifest in all_objects(objects)]
    for manifest in manifests:
        for annotations, key in secrets.annotations_in(manifest):
            annotations[key] = MASK
        if str(manifest.get("kind")).lower() == "secret":
            _hide_secret(manifest, with_digests=with_digests)
        masks.apply(manifest)
    return [canonical(secrets.hide(manifest, MASK)) for manifest in manifests]


def in_reading_order(tree: Any) -> Any:
    """Sort the keys of every map, with identifying keys such as `kind` and `name` first."""
    if isinstance(tree, list):
        return [in_reading_order(item) for item in tree]
    if not isinstance(tree, dict):
        return tree
    keys = sorted(tree, key=lambda key: (_KEY_RANKS.get(key, len(_KEY_RANKS)), key))
    return {key: in_reading_order(tree[key]) for key in keys}


def sort_objects(objects: Iterable[str]) -> tuple[str, ...]:
    """Sort objects that are written as canonical JSON."""
    return tuple(sorted(objects, key=lambda text: (identity_in(text), text)))


@lru_cache(maxsize=4096)
def identity_in(text: str) -> tuple[str, str, str]:
    return identity(json.loads(text))


def identity(manifest: Map) -> tuple[str, str, str]:
    """Return an object's kind, name and namespace."""
    return str(manifest.get("kind")), name_of(manifest), namespace_of(manifest)


def _tidy(tree: Any) -> Any:
    """Copy a tree without its null fields, and with a fixed version in the chart's labels."""
    if isinstance(tree, list):
        return [_tidy(item) for item in tree]
    if not isinstance(tree, dict):
        return tree
    tidy = {key: _tidy(value) for key, value in tree.items() if value is not None}
    # The rendered copy pins only the top chart's version, so pin a subchart's here.
    for label in _CHART_LABELS:
        if isinstance(dig(tidy, "labels", label), str):
            tidy["labels"][label] = _CHART_VERSION.sub("-0.0.0", tidy["labels"][label])
    return tidy


def _hide_secret(secret: Map, *, with_digests: bool) -> None:
    for key in secret.keys() & {"data", "stringData"}:
        data = secret[key]
        if not isinstance(data, dict):
            secret[key] = MASK
        elif with_digests:
            secret[key] = {name: _digest(value) for name, value in data.items()}
        else:
            secret[key] = dict.fromkeys(data, MASK)


def _digest(value: Any) -> str:
    """Return a mask with a short digest of the value.

    A value with a random part gets no digest, since that part may not always be masked alike.
    """
    if MASK in str(value):
        return MASK
    return f"(masked, digest {hashlib.sha256(str(value).encode(errors='replace')).hexdigest()[:8]})"


def _glob(pattern: str) -> re.Pattern[str]:
    return re.compile(".*".join(map(re.escape, pattern.split("*"))), re.DOTALL)


def _mask_matching(tree: Any, spellings: set[str], pattern: re.Pattern[str]) -> bool:
    """Mask each field whose path matches, and say whether any did.

    `spellings` holds every way to write the path to `tree`, since a list entry can be written by
    its index or by its name.
    """
    if not isinstance(tree, dict | list):
        return False
    any_masked = False
    slots: Any = tree if isinstance(tree, dict) else range(len(tree))
    for slot in slots:
        steps = [f".{slot}"] if isinstance(slot, str) else [f"[{slot}]"]
        if isinstance(slot, int) and (name := dig(tree[slot], "name")):
            steps.append(f"[{name}]")
        paths = {(start + step).removeprefix(".") for start, step in product(spellings, steps)}
        if any(pattern.fullmatch(path) for path in paths):
            tree[slot], any_masked = MASK, True
        else:
            any_masked |= _mask_matching(tree[slot], paths, pattern)
    return any_masked
