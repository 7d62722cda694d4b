"""Check that `generate --from` keeps a maintainer's edits when it updates a chart from manifests.

The command merges two changes to a chart: the maintainer's edits, and the change from the old
manifests to the new ones. A merge without conflicts can still drop an object, lose an edit, or move
an edit to another container. This module finds that by comparing four renders (see `Renders`).

An edit is a field that differs between the renders `old` and `mine`. No message shows a value,
since it may be a Secret's.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from chartgen.commands.generate.merge import Merge
from chartgen.commands.new.from_manifests.base import Base
from chartgen.commands.new.from_manifests.source import chart_identity
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.yaml import load_documents
from chartgen.gpu.image_rules import split_image
from chartgen.helm.program import Sourced, source_of
from chartgen.kube.manifests import object_id
from chartgen.tree.diff import diff, down_to_fields
from chartgen.tree.paths import Map, canonical, dotted

_CONTAINERS = ("containers", "initContainers")

Path = tuple[str, ...]  # A step into a list such as `env` is the entry's name.
Fields = dict[Path, str]


class Renders(NamedTuple):
    """The objects that Helm renders from four versions of the chart."""

    old: list[Sourced]  # Built from the old manifests, without edits.
    new: list[Sourced]  # Built from the new manifests, without edits.
    mine: list[Sourced]  # The chart on disk: `old` with the maintainer's edits.
    merged: list[Sourced]  # The chart that would be written: `new` with those edits.


class _Versions(NamedTuple):
    """The fields of one object in each render. They are empty if that render lacks the object."""

    old: Fields
    new: Fields
    mine: Fields
    merged: Fields

    def edited(self) -> list[Path]:
        return _differing(self.old, self.mine)


def repeated_keys(rendered: str, merge: Merge) -> Iterator[Diagnostic]:
    """Report each key that both an edit and the manifests set. YAML would keep only the last."""
    for document in load_documents(rendered, "helm template"):
        file = source_of(document)
        if file not in merge.new:
            continue
        for duplicate in document.duplicates:
            place = Place(merge.draft.label(file))
            name = object_id(document.data)
            yield diagnostic("merge-repeats-key", place, object=name, key=duplicate.name)


def wrong_results(renders: Renders, merge: Merge, new_base: Base) -> Iterator[Diagnostic]:
    """List the objects that a merge would drop, and the edits that it would lose or misplace.

    A `Base` records a chart as built from manifests: `new_base` from the new ones, and `merge.base`
    from the old ones.
    """
    sides = [_by_identity(objects, new_base) for objects in renders]
    yield from _dropped_objects(sides, merge)
    if merge.keep_mine:
        return
    old_objects, new_objects, _, merged_objects = sides
    by_name = {name: _versions_of(name, sides) for name in old_objects | new_objects}
    for name, versions in by_name.items():
        if not (versions.new and versions.merged):
            continue
        if versions.old and versions.mine:
            problems = _misplaced_edits(versions, has_conflicts=bool(merge.conflicts))
        else:
            problems = _edits_from_replaced(name, by_name, merge.base, new_base)
        problem = next(problems, None)
        if problem:
            source, manifest = merged_objects[name]
            place = Place(merge.draft.label(source))
            yield diagnostic(
                "merge-misplaces-edit", place, object=object_id(manifest), problem=problem
            )


def _by_identity(objects: list[Sourced], base: Base) -> dict[str, Sourced]:
    return {chart_identity(sourced.data, base.namespace): sourced for sourced in objects}


def _versions_of(name: str, sides: list[dict[str, Sourced]]) -> _Versions:
    fields = [_fields(side[name].data) if name in side else {} for side in sides]
    return _Versions(*fields)


def _dropped_objects(sides: list[dict[str, Sourced]], merge: Merge) -> Iterator[Diagnostic]:
    """Find the objects that the chart renders today, and would rename, move or leave out."""
    old, new, mine, merged = sides
    # An object that the maintainer added may have a random name, so look for it by template and
    # kind.
    counts = Counter((sourced.source, sourced.data["kind"]) for sourced in merged.values())
    for name, (source, manifest) in mine.items():
        is_maintainers = name not in old and source not in merge.base.files
        is_accounted_for = counts[source, manifest["kind"]] > 0 or merge.keep_mine
        must_stay = name in new or (is_maintainers and not is_accounted_for)
        if must_stay and name not in merged:
            place = Place(merge.draft.label(source))
            yield diagnostic("merge-drops-object", place, object=object_id(manifest))


def _misplaced_edits(versions: _Versions, *, has_conflicts: bool) -> Iterator[str]:
    """Describe each edit of one object that the merge would lose, move or misapply."""
    old, new, mine, merged = versions
    edited = versions.edited()
    removed = _containers(old) - _containers(new)
    for path in edited:
        is_untouched = old.get(path) == new.get(path) and not _is_in_removed_entry(path, old, new)
        if is_untouched and merged.get(path) == old.get(path):
            yield f"your edit of {dotted(path)} would be lost"
    for path in _differing(new, merged):
        if mine.get(path) != old.get(path):
            continue
        manifests_kept_it = path in old and new.get(path) == old[path]
        keeps_old_value = path in old and path in new and merged.get(path) == old[path]
        if manifests_kept_it:
            yield f"{dotted(path)} would change, though neither you nor the manifests changed it"
        elif keeps_old_value and not has_conflicts:
            yield f"an edit of yours hides the manifests' change to {dotted(path)}"
        elif receiver := _container_of(path):
            for edit in edited:
                owner = _container_of(edit)
                is_alike = edit[len(owner) :] == path[len(receiver) :]
                if owner in removed and is_alike and _image(old, owner) != _image(new, receiver):
                    yield f"your edit of {dotted(edit)} would pass to the container {receiver[-1]}"


def _edits_from_replaced(
    name: str, by_name: dict[str, _Versions], old_base: Base, new_base: Base
) -> Iterator[str]:
    """Describe the edits that a new workload would inherit from a removed workload.

    That can happen if the new workload takes over the removed one's file or values path.
    """
    layout = new_base.layout.get(name, {})
    for gone, earlier in old_base.layout.items():
        are_workloads = "key" in layout and "key" in earlier
        shares_file_or_values = any(
            layout.get(key) == earlier.get(key) for key in ("file", "values")
        )
        was_removed = gone in by_name and gone not in new_base.layout
        if was_removed and are_workloads and shares_file_or_values:
            yield from _inherited_edits(gone, by_name[gone], by_name[name])


def _inherited_edits(name: str, gone: _Versions, receiver: _Versions) -> Iterator[str]:
    """Describe the edits that pass from the workload `gone` to `receiver`.

    If both run the same images, the workload was only renamed, and may keep its edits.
    """
    if not gone.mine or _images(gone.old) == _images(receiver.new):
        return
    received = set(map(_path_in_container, _differing(receiver.new, receiver.merged)))
    for path in gone.edited():
        if path[0] != "metadata" and _path_in_container(path) in received:
            yield f"it would take over your edit of {dotted(path)} in {name.rpartition('/')[2]}"


def _fields(manifest: Map) -> Fields:
    """Flatten an object into the value of each field, by its path."""
    fields = diff({}, manifest, down_to_fields)
    return {tuple(map(str, field.path)): canonical(field.new) for field in fields}


def _differing(one: Fields, other: Fields) -> list[Path]:
    return [path for path in {**one, **other} if one.get(path) != other.get(path)]


def _is_in_removed_entry(path: Path, old: Fields, new: Fields) -> bool:
    """Say whether the manifests removed a named entry, such as a container, that holds `path`."""
    names = ((*path[:length], "name") for length in range(len(path)))
    return any(name in old and name not in new for name in names)


def _container_of(path: Path) -> Path:
    """Return the path of the container that holds this field, or () if none does."""
    for index, step in enumerate(path[:-2]):
        if step in _CONTAINERS:
            return path[: index + 2]
    return ()


def _containers(fields: Fields) -> set[Path]:
    return set(filter(None, map(_container_of, fields)))


def _path_in_container(path: Path) -> Path:
    return path[len(_container_of(path)) :]


def _image(fields: Fields, container: Path) -> str:
    """Return the name of a container's image, without its registry, tag and digest."""
    reference = fields.get((*container, "image"), "").strip('"')
    name, _, _ = split_image(reference)
    return name.rpartition("/")[2]


def _images(fields: Fields) -> set[str]:
    return {_image(fields, container) for container in _containers(fields)}
