"""Find the ConfigMaps, claims and RuntimeClasses left unused by `--replace` or `--remove`."""

from collections.abc import Iterable, Iterator, Sequence

from chartgen.gpu.apply.opencl_icd import ICD_VOLUME
from chartgen.gpu.runtime_class import MANAGED
from chartgen.kube.manifests import name_of, namespace_of
from chartgen.tree.paths import Map, dig, leaves

COMPANION_KINDS = ("ConfigMap", "ResourceClaimTemplate", "ResourceClaim")
# Maps the last keys of a field's path to the kind of object that the field refers to.
_KIND_BY_KEYS = {
    ("configMap", "name"): "ConfigMap",
    ("resourceClaimTemplateName",): "ResourceClaimTemplate",
    ("resourceClaimName",): "ResourceClaim",
    ("runtimeClassName",): "RuntimeClass",
}
_LAST_KEYS = {keys[-1] for keys in _KIND_BY_KEYS}

Reference = tuple[str, str]  # A kind and a name.


def unneeded(
    objects: Sequence[Map], users_before: Iterable[Map], kinds: Sequence[str]
) -> list[Map]:
    """List the objects of these kinds that `users_before` referred to, and no object still does."""
    candidates = [
        manifest for manifest in objects if manifest["kind"] in kinds and _is_removable(manifest)
    ]
    if not candidates:
        return []
    before, now = _namespaces_by_reference(users_before), _namespaces_by_reference(objects)
    return [
        manifest
        for manifest in candidates
        if _is_referenced(manifest, before) and not _is_referenced(manifest, now)
    ]


def is_managed_class(manifest: Map) -> bool:
    """Say whether an object is a RuntimeClass that chartgen created."""
    annotations = dig(manifest, "metadata", "annotations") or {}
    return manifest["kind"] == "RuntimeClass" and MANAGED in annotations


def _is_removable(manifest: Map) -> bool:
    """Say whether an object is removable: any claim, or chartgen's ConfigMap or RuntimeClass."""
    if manifest["kind"] == "ConfigMap":
        return name_of(manifest).endswith(f"-{ICD_VOLUME}")
    return manifest["kind"] != "RuntimeClass" or is_managed_class(manifest)


def _is_referenced(manifest: Map, references: dict[Reference, set[str]]) -> bool:
    """Say whether one of the references points to this object.

    An object or a reference without a namespace matches every namespace.
    """
    namespaces = references.get((manifest["kind"], name_of(manifest)), set())
    namespace = namespace_of(manifest)
    if not namespace:
        return bool(namespaces)
    return namespace in namespaces or "" in namespaces


def _namespaces_by_reference(objects: Iterable[Map]) -> dict[Reference, set[str]]:
    namespaces: dict[Reference, set[str]] = {}
    for manifest in objects:
        for reference in _references(manifest):
            namespaces.setdefault(reference, set()).add(namespace_of(manifest))
    return namespaces


def _references(manifest: Map) -> Iterator[Reference]:
    for path, value in leaves(manifest):
        if path[-1] not in _LAST_KEYS:
            continue
        for keys, kind in _KIND_BY_KEYS.items():
            if path[-len(keys) :] == keys:
                yield kind, str(value)
