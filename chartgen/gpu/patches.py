"""Write the changes to objects as `patches`, for a kustomization or a Flux HelmRelease."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import dump
from chartgen.kube.manifests import group_of, name_of, namespace_of, object_id
from chartgen.tree.json_patch import operations
from chartgen.tree.matching import is_same
from chartgen.tree.paths import Map, dig


class Patches(NamedTuple):
    entries: list[Map]
    new_objects: list[Map]  # Objects that the patched ones need. A patch cannot add an object.

    @property
    def new_names(self) -> str:
        return ", ".join(map(object_id, self.new_objects))

    @property
    def text(self) -> str:
        needs = "".join(f"#   {object_id(manifest)}\n" for manifest in self.new_objects)
        heading = "# These patches need objects that a patch cannot add:\n" if needs else ""
        return heading + needs + dump({"patches": self.entries})


class _Identity(NamedTuple):
    group: str
    kind: str
    name: str
    namespace: str = ""

    def without_namespace(self) -> "_Identity":
        return self._replace(namespace="")


def patches_between(originals: Sequence[Map], results: Sequence[Map]) -> Patches:
    """Write the patches that turn some objects into others."""
    before, after = _by_identity(originals), _by_identity(results)
    name_counts = Counter(identity.without_namespace() for identity in before.keys() | after.keys())
    entries = []
    for identity, old in before.items():
        new = after.get(identity, [])
        if is_same(old, new):
            continue
        is_name_shared = len(old) > 1 or len(new) > 1
        if is_name_shared or not dig(old[0], "metadata", "name"):
            reason = "two objects have that name" if is_name_shared else "it has no name"
            raise ChartgenError("cannot-patch", object=object_id(old[0]), reason=reason)
        target = _target(identity, needs_namespace=name_counts[identity.without_namespace()] > 1)
        patch = _changes(old[0], new[0]) if new else _deletion(old[0])
        entries.append({"target": target, "patch": dump(patch)})
    added = []
    for identity, new in after.items():
        if identity not in before:
            added.extend(new)
    return Patches(entries, added)


def _by_identity(objects: Iterable[Map]) -> dict[_Identity, list[Map]]:
    groups: dict[_Identity, list[Map]] = {}
    for manifest in objects:
        namespace = namespace_of(manifest) or "default"
        identity = _Identity(group_of(manifest), manifest["kind"], name_of(manifest), namespace)
        groups.setdefault(identity, []).append(manifest)
    return groups


def _target(identity: _Identity, *, needs_namespace: bool) -> Map:
    """Write a patch's target with as few fields as possible.

    A needless field could keep it from matching, and kustomize reports no error for that.
    """
    parts = identity if needs_namespace else identity.without_namespace()
    target = {key: part for key, part in parts._asdict().items() if part}
    # kustomize reads the name as a regular expression, so escape it.
    return target | {"name": re.sub(r"[^-\w:]", r"\\\g<0>", identity.name)}


def _changes(old: Map, new: Map) -> list[Map]:
    return list(operations(_with_annotations(old), _with_annotations(new)))


def _with_annotations(manifest: Map) -> Map:
    """Add an empty `annotations` if missing, since kustomize has added one before it patches."""
    metadata = manifest["metadata"]
    return {**manifest, "metadata": {**metadata, "annotations": metadata.get("annotations") or {}}}


def _deletion(manifest: Map) -> Map:
    type_fields = {key: manifest[key] for key in ("apiVersion", "kind")}
    return {"$patch": "delete", **type_fields, "metadata": {"name": name_of(manifest)}}
