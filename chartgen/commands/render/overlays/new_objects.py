"""Add the objects that GPU pods need to a kustomization, and remove those no longer needed.

`chartgen render` may create a ResourceClaimTemplate, for example. kustomize adds its namePrefix and
nameSuffix to that object's name, so the pods' references must use the longer name.
"""

from collections.abc import Sequence
from pathlib import Path

from chartgen.commands.render.overlays.draft import OverlayDraft
from chartgen.commands.render.overlays.owners import Owners
from chartgen.diagnostics import ChartgenError
from chartgen.gitops.survey import Overlay
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import Map, clone, leaves, part_at

OBJECTS_FILE = "gpu-objects.yaml"
# Where a pod names an object of each kind, as the last keys of the path.
_REFERENCE_KEYS = {
    "ConfigMap": ("configMap", "name"),
    "ResourceClaimTemplate": ("resourceClaimTemplateName",),
    "RuntimeClass": ("runtimeClassName",),
}


class ObjectPlacer:
    """Writes new objects into an overlay's draft, and removes those that are no longer needed."""

    def __init__(self, overlay: Overlay, draft: OverlayDraft, owners: Owners) -> None:
        self._overlay, self._draft, self._owners = overlay, draft, owners
        self._file = overlay.folder / OBJECTS_FILE
        self._settings = draft.settings(overlay.file)

    def add(self, new: Map, beside: Map, wanted: Sequence[Map]) -> None:
        """Store `new` in the file of the built object `beside`, or else in gpu-objects.yaml.

        The build may add a prefix and a suffix to the name. So this method gives that built name to
        `new`, and to the references to `new` in `wanted`.
        """
        resource = self._owners.resource_of(beside)
        if resource and resource.file in self._owners.editable and resource.file.suffix != ".json":
            prefix, _, suffix = name_of(beside).partition(name_of(resource.data))
            documents = self._draft.file(resource.file).before[resource.number]
        else:
            prefix = self._settings.get("namePrefix") or ""
            suffix = self._settings.get("nameSuffix") or ""
            documents = self._draft.file(self._objects_file()).before[0]
        stored = clone(new)
        stored["metadata"]["name"] = name_of(new).removeprefix(prefix)
        documents.append(stored)
        _rename(new, f"{prefix}{name_of(stored)}{suffix}", wanted)

    def remove(self, built: Map) -> None:
        """Remove an object from its file, if the file may be edited."""
        resource = self._owners.resource_of(built)
        if resource and (resource.file in self._owners.editable or resource.file == self._file):
            data = self._draft.file(resource.file).data
            if data[resource.number] is resource.data:
                data[resource.number] = None

    def drop_empty_file(self) -> None:
        """Delete gpu-objects.yaml and its entry under `resources`, if no object is left in it."""
        if OBJECTS_FILE in (self._settings.get("resources") or ()):
            objects_file = self._draft.file(self._file)
            if not any(objects_file.data) and not any(objects_file.before):
                self._settings["resources"].remove(OBJECTS_FILE)
                self._draft.deleted.add(self._file)

    def _objects_file(self) -> Path:
        """Return gpu-objects.yaml, after listing it under `resources`."""
        resources = self._settings.get("resources") or []
        if OBJECTS_FILE not in resources:
            if self._file.exists():
                reason = f"it needs a new {OBJECTS_FILE}, but an unrelated file has that name."
                raise ChartgenError("cannot-edit-overlay", self._overlay.place, reason=reason)
            self._settings["resources"] = [*resources, OBJECTS_FILE]
        return self._file


def _rename(manifest: Map, name: str, referrers: Sequence[Map]) -> None:
    """Rename an object, and the references to it in `referrers`."""
    old_name, keys = name_of(manifest), _REFERENCE_KEYS.get(manifest["kind"])
    manifest["metadata"]["name"] = name
    for referrer in referrers:
        for path, value in list(leaves(referrer)):
            if keys and value == old_name and path[-len(keys) :] == keys:
                part_at(referrer, path[:-1])[path[-1]] = name
