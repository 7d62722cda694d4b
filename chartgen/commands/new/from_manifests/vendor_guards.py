"""Keep in the template, for one vendor alone, the fields that no GPU setting can put back."""

from typing import Any, NamedTuple

from chartgen.commands.new.from_manifests.nodes import Guarded, Lines
from chartgen.commands.new.from_manifests.values import MIXED_FIELDS
from chartgen.gpu.lift.traits import VendorTraits
from chartgen.tree.paths import leaves


class VendorGuard(NamedTuple):
    """Words the condition for a part that serves only while the workload has a GPU."""

    vendor_call: str  # Gives the workload's vendor, or nothing while GPU access is off.
    vendor: str
    traits: VendorTraits
    is_about_nodes: bool = False

    def inside(self, key: str) -> "VendorGuard":
        return self._replace(is_about_nodes=True) if key in ("nodeSelector", "affinity") else self

    def around(self, node: Any, data: Any) -> Guarded:
        """A part that names no vendor, such as Ray's num-gpus, serves them all."""
        is_about_nodes = self.is_about_nodes or (isinstance(data, dict) and "affinity" in data)
        holds_a_device = any(
            step in self.traits.devices for path, _ in leaves(data) for step in path
        )
        if is_about_nodes or holds_a_device or self.traits.is_named_in(str(data)):
            return Guarded(f'if eq ({self.vendor_call}) "{self.vendor}"', node)
        return Guarded(f"if {self.vendor_call}", node)


def guard_vendors_parts(tree: Any, manifest: Any, bare: Any, guard: VendorGuard) -> None:
    """Put a guard on each part of `tree` that `manifest` has and `bare` lacks.

    Those are the vendor's fields that no setting can put back, such as a driver's version.
    """
    if isinstance(tree, dict) and isinstance(bare, dict):
        for key, value in manifest.items():
            if key in bare:
                guard_vendors_parts(tree[key], value, bare[key], guard.inside(key))
                if bare[key] == {} and len(value) == 1:
                    _keep_a_map(tree[key])
            elif key in MIXED_FIELDS:
                guard_vendors_parts(tree[key], value, MIXED_FIELDS[key](), guard.inside(key))
            else:
                tree[key] = guard.around(tree[key], {key: value})
    elif isinstance(tree, list) and isinstance(bare, list):
        if len(manifest) == len(bare):
            for parts in zip(tree, manifest, bare, strict=True):
                guard_vendors_parts(*parts, guard)
        elif all(each in manifest for each in bare):
            for position, each in enumerate(manifest):
                if each not in bare:
                    tree[position] = guard.around(tree[position], each)


def _keep_a_map(tree: dict[str, Any]) -> None:
    """Without its one guarded entry a map would be null, which Ray refuses as rayStartParams."""
    (only,) = tree.values()
    if isinstance(only, Guarded):
        opposite = f"if not ({only.guard.removeprefix('if ')})"
        tree[""] = Lines((f"{{{{- {opposite} }}}}", "{}", "{{- end }}"))
