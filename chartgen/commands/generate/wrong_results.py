"""Find what a merge got wrong, by comparing four renders of the chart.

An edit is whatever the maintainer's chart renders differently from the chart without edits. No
message shows a value, since it may be a Secret's.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from chartgen.commands.generate.merge import Merge
from chartgen.commands.new.from_manifests.base import Base
from chartgen.commands.new.from_manifests.source import chart_identity
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.yaml import load_documents
from chartgen.helm.program import Sourced, source_of
from chartgen.kube.manifests import object_id
from chartgen.tree.diff import diff, down_to_fields
from chartgen.tree.paths import Map, canonical

_CONTAINERS = ("containers", "initContainers")

Path = tuple[str, ...]  # An entry of a list like `env` is there by its name.
Fields = dict[Path, str]


class Renders(NamedTuple):
    old: list[Sourced]  # Without edits, from the earlier manifests.
    new: list[Sourced]  # Without edits, from the new manifests.
    mine: list[Sourced]
    merged: list[Sourced]


class _Versions(NamedTuple):
    """The fields of one object in each render. They are empty where it is missing."""

    old: Fields
    new: Fields
    mine: Fields
    merged: Fields

    def edited(self) -> list[Path]:
        return _differing(self.old, self.mine)


def repeated_keys(rendered: str, merge: Merge) -> Iterator[Diagnostic]:
    """Find each key that an edit and the manifests both give, so that only the last one counts."""
    for document in load_documents(rendered, "helm template"):
        file = source_of(document)
        for duplicate in document.duplicates if file in merge.new else ():
            place = Place(merge.draft.label(file))
            name = object_id(document.data)
            yield diagnostic("merge-repeats-key", place, object=name, key=duplicate.name)


def wrong_results(renders: Renders, merge: Merge, new: Base) -> Iterator[Diagnostic]:
    """List the objects that a merge would drop, and the edits that it would lose or misplace."""
    sides = [{chart_identity(each.data, new.namespace): each for each in side} for side in renders]
    yield from _dropped(sides, merge)
    if merge.keep_mine:
        return
    versions = {
        name: _Versions(*(_fields(side[name].data) if name in side else {} for side in sides))
        for name in {**sides[0], **sides[1]}
    }
    for name, each in versions.items():
        if not (each.new and each.merged):
            continue
        if each.old and each.mine:
            problems = _in_one_object(each, has_conflicts=bool(merge.conflicts))
        else:
            heirs = (gone for gone in _replaced_by(name, merge.base, new) if gone in versions)
            problems = (p for gone in heirs for p in _inherited(gone, versions[gone], each))
        if problem := next(problems, None):
            source, manifest = sides[3][name]
            place = Place(merge.draft.label(source))
            yield diagnostic(
                "merge-misplaces-edit", place, object=object_id(manifest), problem=problem
            )


def _dropped(sides: list[dict[str, Sourced]], merge: Merge) -> Iterator[Diagnostic]:
    """Find the objects that the chart renders today, and would rename, move or leave out."""
    old, new, mine, merged = sides
    # The maintainer's own objects are counted, since their names may be random.
    counts = Counter((each.source, each.data["kind"]) for each in merged.values())
    for name, (source, manifest) in mine.items():
        is_own = name not in old and source not in merge.base.files
        is_counted = counts[source, manifest["kind"]] > 0 or merge.keep_mine
        if name not in merged and (name in new or (is_own and not is_counted)):
            place = Place(merge.draft.label(source))
            yield diagnostic("merge-drops-object", place, object=object_id(manifest))


def _in_one_object(versions: _Versions, *, has_conflicts: bool) -> Iterator[str]:
    old, new, mine, merged = versions
    edited = versions.edited()
    gone = _containers(old) - _containers(new)
    for path in edited:
        is_untouched = old.get(path) == new.get(path) and not _has_lost_its_place(path, old, new)
        if is_untouched and merged.get(path) == old.get(path):
            yield f"your edit of {_spelt(path)} would be lost"
    for path in _differing(new, merged):
        if mine.get(path) != old.get(path):
            continue
        if path in old and new.get(path) == old[path]:
            yield f"{_spelt(path)} would change, though neither you nor the manifests changed it"
        elif path in old and path in new and merged.get(path) == old[path] and not has_conflicts:
            yield f"an edit of yours hides the manifests' change to {_spelt(path)}"
        elif heir := _container_of(path):
            for edit in edited:
                owner = _container_of(edit)
                is_alike = edit[len(owner) :] == path[len(heir) :]
                if owner in gone and is_alike and _image(old, owner) != _image(new, heir):
                    yield f"your edit of {_spelt(edit)} would pass to the container {heir[-1]}"


def _replaced_by(name: str, old: Base, new: Base) -> Iterator[str]:
    """List the workloads that have gone, and whose file or values a new workload now has."""
    place = new.layout.get(name, {})
    for gone, earlier in old.layout.items():
        are_workloads = "key" in place and "key" in earlier
        shares_place = any(place.get(key) == earlier.get(key) for key in ("file", "values"))
        if gone not in new.layout and are_workloads and shares_place:
            yield gone


def _inherited(name: str, gone: _Versions, heir: _Versions) -> Iterator[str]:
    """Find the edits that pass to another workload. One that runs the same images was renamed."""
    images = [{_image(side, each) for each in _containers(side)} for side in (gone.old, heir.new)]
    if not gone.mine or images[0] == images[1]:
        return
    received = set(map(_in_any_container, _differing(heir.new, heir.merged)))
    for path in gone.edited():
        if path[0] != "metadata" and _in_any_container(path) in received:
            yield f"it would take over your edit of {_spelt(path)} in {name.rpartition('/')[2]}"


def _fields(manifest: Map) -> Fields:
    found = diff({}, manifest, down_to_fields)
    return {tuple(map(str, each.path)): canonical(each.new) for each in found}


def _differing(one: Fields, other: Fields) -> list[Path]:
    return [path for path in {**one, **other} if one.get(path) != other.get(path)]


def _has_lost_its_place(path: Path, old: Fields, new: Fields) -> bool:
    """Say whether the manifests removed a named entry, such as a container, that holds `path`."""
    names = ((*path[:length], "name") for length in range(len(path)))
    return any(name in old and name not in new for name in names)


def _container_of(path: Path) -> Path:
    ends = (index + 2 for index, step in enumerate(path[:-2]) if step in _CONTAINERS)
    return path[: next(ends, 0)]


def _containers(fields: Fields) -> set[Path]:
    return set(filter(None, map(_container_of, fields)))


def _in_any_container(path: Path) -> Path:
    return path[len(_container_of(path)) :]


def _image(fields: Fields, container: Path) -> str:
    """The name of a container's image, without its registry, tag and digest."""
    reference = fields.get((*container, "image"), "").strip('"')
    return reference.partition("@")[0].rpartition("/")[2].partition(":")[0]


def _spelt(path: Path) -> str:
    return ".".join(path)
