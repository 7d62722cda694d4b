"""Edit a kustomization so that it builds the objects that `chartgen render` has produced.

kustomize builds the edited files to prove that. The new contents are returned, and not written.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path

from chartgen.commands.render.overlays.carrying import carry, carry_into_operations
from chartgen.commands.render.overlays.draft import OverlayDraft
from chartgen.commands.render.overlays.inputs import Built
from chartgen.commands.render.overlays.new_objects import ObjectPlacer
from chartgen.commands.render.overlays.owners import Owners
from chartgen.diagnostics import ChartgenError, abridged
from chartgen.files.writing import Contents
from chartgen.files.yaml import DocumentEdit
from chartgen.gitops.kustomize import Kustomizations
from chartgen.gitops.survey import Overlay
from chartgen.gpu.image_rules import split_image
from chartgen.gpu.lift.rewriting import in_the_order_of
from chartgen.gpu.patches import patches_between
from chartgen.kube.manifests import group_of, name_of, namespace_of, object_id
from chartgen.tree.diff import diff
from chartgen.tree.matching import is_same
from chartgen.tree.paths import ABSENT, Map, clone, dig, dotted, leaves, part_at

_HEADER = "# GPU changes to fields that other files own. `chartgen render` rewrites this patch.\n"
_MOST_LISTED = 6


def edit_overlay(
    built: Built, edits: Sequence[DocumentEdit], editable: Collection[Path]
) -> Contents:
    """Return the file changes that make an overlay build as `edits` say, one edit for each object.

    Each change goes into the file that sets the field. If that fails, all the changes become
    patches in the overlay's kustomization.
    """
    try:
        return _Attempt(built, editable).run(edits)
    except ChartgenError:
        return _Attempt(built, ()).run(edits)


def build_edited(overlay: Overlay, contents: Contents) -> list[Map]:
    """Build an overlay as if `contents` had been written."""
    files = {file: new for file, (_, new) in contents.items()}
    kustomizations = Kustomizations(overlay.repository, may_pull=False)
    return kustomizations.build_edited(overlay.folder, overlay.closure, files, overlay.place)


class _Attempt:
    """One try at editing an overlay. It may change the kustomization and the `editable` files."""

    def __init__(self, built: Built, editable: Collection[Path]) -> None:
        self._overlay, self._old = built.overlay, built.objects
        self._draft = OverlayDraft(built.overlay.repository)
        self._settings = self._draft.settings(built.overlay.file)
        patches = self._settings.get("patches") or []
        self._had_patches = bool(patches)
        # Drop the patches that chartgen wrote earlier. `run` writes those still needed afresh.
        patches[:] = [
            entry for entry in patches if not str(dig(entry, "patch")).startswith(_HEADER)
        ]
        self._owners = Owners(built.overlay, self._draft, editable)
        self._wanted: list[Map] = []
        self._added: list[Map] = []

    def run(self, edits: Sequence[DocumentEdit]) -> Contents:
        """Edit the files, and patch what that misses. Raise if the build is still not as wanted."""
        self._edit_source_files(edits)
        objects = self._build()
        if self._differences(objects):
            self._patch_the_rest(objects)
            if differences := self._differences(self._build()):
                raise self._refusal(f"the build sets {abridged(differences, _MOST_LISTED)}.")
        return self._draft.contents()

    def _edit_source_files(self, edits: Sequence[DocumentEdit]) -> None:
        """Write each change into the resource, patch or `images` entry that sets its field."""
        placer = ObjectPlacer(self._overlay, self._draft, self._owners)
        results = [clone(edit.data) for edit in edits]
        added = [clone([*edit.before, *edit.after]) for edit in edits]
        self._added = list(chain.from_iterable(added))
        self._wanted = [*filter(None, results), *self._added]
        for old, companions in zip(self._old, added, strict=True):
            for companion in companions:
                placer.add(companion, old, self._wanted)
        for old, new in zip(self._old, results, strict=True):
            if new is None:
                placer.remove(old)
            elif not is_same(old, new):
                with_images = self._edit_images(old, new)
                carry(self._owners.source_maps_of(old), with_images, new)
                for operations in self._owners.operations_of(old):
                    carry_into_operations(operations, with_images, new)
        placer.drop_empty_file()
        if self._had_patches and not self._settings["patches"]:
            del self._settings["patches"]

    def _edit_images(self, old: Map, new: Map) -> Map:
        """Change the entries under `images`, and return `old` with the images that they now set."""
        with_images: Map = clone(old)
        for path, image in leaves(old):
            wanted = part_at(new, path)
            if path[-1] != "image" or not isinstance(image, str) or wanted in (ABSENT, image):
                continue
            if entry := self._owners.image_entry(image):
                old_name, old_tag, _ = split_image(image)
                name, tag, _ = split_image(wanted)
                if name != old_name:
                    entry["newName"] = name
                if tag != old_tag:
                    entry["newTag"] = tag
                part_at(with_images, path[:-1])["image"] = wanted
        return with_images

    def _patch_the_rest(self, objects: list[Map]) -> None:
        """Add patches to the kustomization for what still differs from the wanted objects."""
        originals, results = [], []
        for built, wanted in self._pairs(objects):
            if built:
                originals.append(built)
                if wanted:
                    results.append(wanted)
        patches = patches_between(originals, results)
        for entry in patches.entries:
            target = entry["target"]
            target["name"] = self._name_in_patches(target, objects)
            entry["patch"] = _HEADER + entry["patch"]
        self._settings["patches"] = [*(self._settings.get("patches") or ()), *patches.entries]

    def _name_in_patches(self, target: Map, objects: list[Map]) -> str:
        """Return the name by which a patch's target finds an object, as a regular expression.

        That is the name in the object's resource file. If other objects share that name, it is the
        built name without this overlay's prefix and suffix.
        """
        same_kind = [manifest for manifest in objects if manifest["kind"] == target["kind"]]
        built = next(
            manifest for manifest in same_kind if re.fullmatch(target["name"], name_of(manifest))
        )
        name = self._owners.original_name(built)
        original_names = [self._owners.original_name(manifest) for manifest in same_kind]
        if original_names.count(name) > 1:
            name = name_of(built).removeprefix(self._settings.get("namePrefix") or "")
            name = name.removesuffix(self._settings.get("nameSuffix") or "")
        return name.replace(".", "\\.")

    def _pairs(self, objects: list[Map]) -> Iterator[tuple[Map | None, Map | None]]:
        """Pair each built object with the wanted one. Either may be missing."""
        unpaired = {_identity(manifest): manifest for manifest in objects}
        for wanted in self._wanted:
            identity = _identity(wanted)
            if any(wanted is added for added in self._added):
                # A new object should get the kustomization's namespace, labels and annotations, so
                # accept whatever metadata it was built with.
                group_kind_name = identity[:3]
                in_any_namespace = [key for key in unpaired if key[:3] == group_kind_name]
                built = unpaired.pop(in_any_namespace[0]) if in_any_namespace else None
                wanted = {**wanted, "metadata": (built or wanted)["metadata"]}
            else:
                built = unpaired.pop(identity, None)
            # A strategic merge decides the order of variables and volumes, so accept that order.
            yield built, in_the_order_of(built, wanted)
        for manifest in unpaired.values():
            yield manifest, None

    def _differences(self, objects: list[Map]) -> list[str]:
        """Describe each field in which the built objects differ from the wanted ones."""
        differences = []
        for built, wanted in self._pairs(objects):
            if built and wanted:
                for change in diff(built, wanted):
                    differences.append(f"{dotted(change.path)} of {object_id(built)}")
            else:
                differences.append(f"the presence of {object_id(built or wanted or {})}")
        return differences

    def _build(self) -> list[Map]:
        try:
            return build_edited(self._overlay, self._draft.contents())
        except ChartgenError as error:
            if error.code != "not-built":
                raise
            raise self._refusal(f"with the edit, {error.diagnostic.message}") from None

    def _refusal(self, reason: str) -> ChartgenError:
        return ChartgenError("cannot-edit-overlay", self._overlay.place, reason=reason)


def _identity(manifest: Map) -> tuple[str, ...]:
    return group_of(manifest), manifest["kind"], name_of(manifest), namespace_of(manifest)
