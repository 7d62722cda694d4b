"""Find the resources, patches and `images` entries from which kustomize builds an object.

These own the object's fields, so they are where `render` writes its changes.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from chartgen.commands.render.overlays.carrying import SourceMap
from chartgen.commands.render.overlays.draft import OverlayDraft, YamlDraft
from chartgen.gitops.survey import Overlay
from chartgen.gpu.image_rules import split_image
from chartgen.kube.manifests import is_kustomization, name_of, namespace_of, objects_in
from chartgen.tree.paths import Map, dig, find_all


class Resource(NamedTuple):
    """An object as it is written in a file under `resources`."""

    data: Map
    file: Path
    number: int  # The index of its document in the file.


class Owners:
    """Finds the resource that a built object came from, and the editable patches that change it."""

    def __init__(self, overlay: Overlay, draft: OverlayDraft, editable: Collection[Path]) -> None:
        self._overlay, self._draft, self.editable = overlay, draft, editable
        self._kustomizations: list[Path] = []
        self._resources: list[Resource] = []
        for file in overlay.closure.files:
            if is_kustomization(file):
                if file in editable:
                    self._kustomizations.append(file)
            elif file not in overlay.closure.patches:
                for number, data in enumerate(draft.file(file).data):
                    self._resources += [
                        Resource(manifest, file, number) for manifest in objects_in(data)
                    ]

    def resource_of(self, built: Map) -> Resource | None:
        """Find the resource that an object was built from, allowing for a name prefix or suffix."""
        candidates = []
        for resource in self._resources:
            is_same_kind = resource.data.get("kind") == built["kind"]
            if is_same_kind and name_of(resource.data) in name_of(built):
                candidates.append(resource)

        def likeness(resource: Resource) -> tuple[int, bool]:
            return len(name_of(resource.data)), namespace_of(resource.data) == namespace_of(built)

        return max(candidates, key=likeness, default=None)

    def original_name(self, built: Map) -> str:
        """Return an object's name as its resource has it, without any prefix or suffix."""
        resource = self.resource_of(built)
        return name_of(resource.data if resource else built)

    def source_maps_of(self, built: Map) -> list[SourceMap]:
        """List the object's resource and its strategic merge patches, in the order of the build."""
        resource = self.resource_of(built)
        source_maps = []
        if resource and resource.file in self.editable:
            source_maps.append(SourceMap(resource.data))
        for target, data in self._patches_of(built):
            if isinstance(data, dict) and "$patch" not in data:
                is_only_target = target.get("name") in (self.original_name(built), name_of(built))
                source_maps.append(SourceMap(data, may_add_fields=is_only_target))
        return source_maps

    def operations_of(self, built: Map) -> list[list[Any]]:
        """List the object's JSON patches, each as its list of operations."""
        return [data for _, data in self._patches_of(built) if isinstance(data, list)]

    def image_entry(self, built_image: str) -> Map | None:
        """Find the last entry under `images` that produces this image."""
        name, tag, _ = split_image(built_image)
        settings = [self._draft.settings(file) for file in self._kustomizations]
        for entry in reversed(find_all(settings, "images")):
            has_same_name = (dig(entry, "newName") or dig(entry, "name")) == name
            if has_same_name and str(entry.get("newTag", tag)) == tag and not entry.get("digest"):
                matching_entry: Map = entry
                return matching_entry
        return None

    def _patches_of(self, built: Map) -> Iterator[tuple[Map, Any]]:
        """Yield the target and the data of each patch that selects an object."""
        names = (self.original_name(built), name_of(built))
        for stated_target, patch in self._patches():
            for data in patch.data:
                implied_target = {"kind": dig(data, "kind"), "name": dig(data, "metadata", "name")}
                target = stated_target or implied_target
                selects_kind = target.get("kind") in (None, built["kind"])
                if (
                    selects_kind
                    and _matches_name(target.get("name"), names)
                    and _meets_selectors(built, target)
                ):
                    yield target, data

    def _patches(self) -> Iterator[tuple[Map | None, YamlDraft]]:
        """Yield (target, patch) for each editable patch. The target is None if none is stated."""
        for file in self._kustomizations:
            settings = self._draft.settings(file)
            merges = settings.get("patchesStrategicMerge") or []
            for number, text in enumerate(merges):
                if "\n" in text:
                    yield None, self._draft.inline(merges, number)
                else:
                    yield from self._patch_file(None, file, text)
            for entry in (*find_all(settings, "patches"), *find_all(settings, "patchesJson6902")):
                if dig(entry, "patch"):
                    yield entry.get("target"), self._draft.inline(entry, "patch")
                elif dig(entry, "path"):
                    yield from self._patch_file(entry.get("target"), file, entry["path"])

    def _patch_file(
        self, target: Map | None, kustomization: Path, name: str
    ) -> Iterator[tuple[Map | None, YamlDraft]]:
        file = self._overlay.repository.within(kustomization.parent, name)
        if file and file in self.editable:
            yield target, self._draft.file(file)


def _matches_name(pattern: str | None, names: Collection[str]) -> bool:
    """Say whether a target's name pattern matches one of `names`. No pattern matches every name."""
    try:
        return not pattern or any(re.fullmatch(pattern, name) for name in names)
    except re.error:  # Go's regular expressions have syntax that Python's lack.
        return False


def _meets_selectors(built: Map, target: Map) -> bool:
    """Say whether an object surely meets a target's selectors. Only `key=value` is understood."""
    for key, field in (("labelSelector", "labels"), ("annotationSelector", "annotations")):
        present = dig(built, "metadata", field) or {}
        pairs = {f"{name}={value}" for name, value in present.items()}
        wanted = str(target.get(key) or "").replace(" ", "").split(",")
        if not pairs.issuperset(filter(None, wanted)):
            return False
    return True
