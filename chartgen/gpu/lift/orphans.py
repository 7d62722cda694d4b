"""Find the objects that only the lifted settings needed: ICD files, claims and classes."""

from collections.abc import Iterable, Iterator, Sequence

from chartgen.gpu.apply.opencl_icd import ICD_VOLUME
from chartgen.gpu.runtime_class import MANAGED
from chartgen.kube.manifests import name_of, namespace_of
from chartgen.tree.paths import Map, dig, leaves

COMPANION_KINDS = ("ConfigMap", "ResourceClaimTemplate", "ResourceClaim")
# The kind of object that a pod names under these last keys of a path.
_KINDS = {
    ("configMap", "name"): "ConfigMap",
    ("resourceClaimTemplateName",): "ResourceClaimTemplate",
    ("resourceClaimName",): "ResourceClaim",
    ("runtimeClassName",): "RuntimeClass",
}
_LAST_KEYS = {keys[-1] for keys in _KINDS}

Reference = tuple[str, str]  # A kind and a name.


def unneeded(
    objects: Sequence[Map], users_before: Iterable[Map], kinds: Sequence[str]
) -> list[Map]:
    """List the objects of these kinds that `users_before` named, and that none now names."""
    candidates = [each for each in objects if each["kind"] in kinds and _is_for_gpus(each)]
    if not candidates:
        return []
    before, now = _namespaces_by_reference(users_before), _namespaces_by_reference(objects)
    return [each for each in candidates if _is_named(each, before) and not _is_named(each, now)]


def is_managed_class(manifest: Map) -> bool:
    annotations = dig(manifest, "metadata", "annotations") or {}
    return manifest["kind"] == "RuntimeClass" and MANAGED in annotations


def _is_for_gpus(manifest: Map) -> bool:
    if manifest["kind"] == "ConfigMap":
        return name_of(manifest).endswith(f"-{ICD_VOLUME}")
    return manifest["kind"] != "RuntimeClass" or is_managed_class(manifest)


def _is_named(manifest: Map, references: dict[Reference, set[str]]) -> bool:
    """An object without a namespace may land in any."""
    namespaces = references.get((manifest["kind"], name_of(manifest)), set())
    own = namespace_of(manifest)
    return bool(namespaces & {own, ""} if own else namespaces)


def _namespaces_by_reference(objects: Iterable[Map]) -> dict[Reference, set[str]]:
    found: dict[Reference, set[str]] = {}
    for each in objects:
        for reference in _references(each):
            found.setdefault(reference, set()).add(namespace_of(each))
    return found


def _references(manifest: Map) -> Iterator[Reference]:
    for path, value in leaves(manifest):
        if path[-1] in _LAST_KEYS:
            yield from ((kind, str(value)) for k, kind in _KINDS.items() if path[-len(k) :] == k)
