"""Remove a pod template's old GPU fields, for `chartgen render --replace` and `--remove`.

These are fields such as the limit nvidia.com/gpu, its toleration and its RuntimeClass. A field that
chartgen does not know stays.
"""

from chartgen.gpu.apply.opencl_icd import ICD_VOLUME
from chartgen.gpu.apply.pod_edit import named
from chartgen.gpu.apply.pod_fields import remove_pod_fields
from chartgen.gpu.apply.shared_memory import SHM_VOLUME
from chartgen.gpu.lift.carrying import Move
from chartgen.gpu.lift.claims import Claim
from chartgen.gpu.lift.node_rules import NodeRules, remove_node_rules
from chartgen.gpu.lift.reading import Lifted
from chartgen.gpu.lift.traits import VendorTraits
from chartgen.gpu.run import Run
from chartgen.kube.held_devices import own_amount
from chartgen.kube.kinds import Pool, steps
from chartgen.kube.pod_views import remove_twin
from chartgen.settings.types import Target
from chartgen.tree.paths import Map, dig, ensure, remove_at, remove_entries


class Stripper:
    """Removes the old GPU fields from one pod template, `pool`.

    `lifted` has the pod's old GPU settings, and `lifted.is_marked` says that chartgen wrote them.
    `move` is the plan for the new ones.

    A pod that keeps its vendor (`move.stays`) loses only the fields that chartgen will add again,
    or that cannot work on the new platform. Any other pod loses every field that `traits` lists.
    """

    def __init__(
        self,
        pool: Pool,
        traits: VendorTraits,
        lifted: Lifted,
        move: Move,
        run: Run,
        *,
        is_split: bool,
    ) -> None:
        self._pool = pool
        self._spec = pool.spec
        self._containers = pool.containers()
        self._traits = traits
        self._lifted = lifted
        self._move = move
        self._platform, self._destination = run.platform, run.destination
        self._is_split = is_split
        # `move.profile` is a reduced profile, which would not restore a hand-written pod's
        # variables, mounts and tolerations. So such a pod keeps them.
        self._keeps_handwritten_fields = move.profile is not None and not lifted.is_marked
        self._loses_access = not move.target  # The pod gets no new GPU access.

    def strip(self) -> None:
        if self._lifted.is_marked and dig(self._pool.rule, "view", "twin"):
            remove_twin(self._pool.rule["view"], self._pool.holder)
        self._strip_class()
        self._strip_node_rules()
        self._strip_tolerations()
        self._strip_annotations()
        unmounted = set()
        for name, container in self._containers.items():
            if not self._move.stays or name in self._lifted.containers:
                remove_entries(container, ["env"], self._is_unwanted_variable)
                mounts = remove_entries(container, ["volumeMounts"], self._is_unwanted_mount)
                unmounted |= {mount.get("name") for mount in mounts}
            if not self._move.keeps_devices:
                self._rename_limits(name, container)
        self._strip_volumes(unmounted)
        if not self._move.keeps_devices:
            self._strip_claims(self._lifted.claims)
        for name in self._lifted.containers or list(self._containers)[:1]:
            self._strip_profile_resources(self._containers[name])
            strip_tag_suffix(self._containers[name], self._traits.tag_suffixes)
        self._strip_count_field()

    def _strip_class(self) -> None:
        known = self._traits.profile_classes if self._move.stays else self._traits.classes
        if self._spec.get("runtimeClassName") in known:
            del self._spec["runtimeClassName"]

    def _strip_node_rules(self) -> None:
        traits, move = self._traits, self._move
        rules = NodeRules(
            self._spec, traits, is_marked=self._lifted.is_marked, is_split=self._is_split
        )

        def is_unwanted(expression: Map) -> bool:
            key = str(expression.get("key"))
            if rules.is_generated(expression):
                return True
            if not rules.asks_for_vendor(expression):
                return False
            if not move.stays or self._destination.is_foreign_label(key):
                return True
            if key in traits.memory_labels:
                return not move.keeps_memory
            return rules.names_a_model(expression) and not move.keeps_models

        remove_node_rules(self._spec, is_unwanted, preferences_too=not move.stays)

    def _strip_tolerations(self) -> None:
        """Remove the vendor's tolerations.

        A platform's toleration, such as AKS's sku=gpu, may have been written by the user. So it is
        removed only if the pod loses its device, or if a marked pod moves to another platform.
        """
        traits = self._traits
        loses_device = self._loses_access and self._lifted.vendors
        useless = []
        for platform, toleration in traits.platform_tolerations:
            leaves_platform = self._lifted.is_marked and self._platform not in ("", platform)
            if loses_device or leaves_platform:
                useless.append(toleration)

        def is_unwanted(toleration: Map) -> bool:
            if self._keeps_handwritten_fields:
                return False
            if toleration in traits.tolerations or toleration in useless:
                return True
            return not self._move.stays and toleration.get("key") in traits.taints

        remove_entries(self._spec, ["tolerations"], is_unwanted)

    def _strip_annotations(self) -> None:
        def is_unwanted(key: str) -> bool:
            if key in self._traits.cdi_annotations:
                return True
            return key in self._traits.devices and not self._move.keeps_devices

        if path := self._pool.rule.get("podMetadata"):
            remove_entries(self._pool.holder, [*steps(path), "annotations"], is_unwanted)

    def _is_put_back(self, entry: Map, profile_entries: list[Map]) -> bool:
        """Say whether the profile will add this variable or mount again."""
        is_withheld = (
            entry.get("name") in self._traits.host_access_only and self._lifted.device_requests
        )
        return entry in profile_entries and not is_withheld and not self._keeps_handwritten_fields

    @property
    def _loses_host_access(self) -> bool:
        """Whether the pod had `access: host`, and now gets another access mode or no GPU."""
        return self._lifted.access == "host" and self._move.target.get("access") != "host"

    def _is_unwanted_variable(self, variable: Map) -> bool:
        traits, name = self._traits, variable.get("name")
        if not self._move.stays:
            return name in traits.variables
        is_exposing = self._loses_host_access and name in traits.exposing_variables
        return is_exposing or self._is_put_back(variable, traits.env)

    def _is_unwanted_mount(self, mount: Map) -> bool:
        traits, name = self._traits, mount.get("name", "")
        volume = named(self._spec, "volumes", name)
        is_icd = mount.get("mountPath") in traits.icd_paths
        has_generated_name = name == SHM_VOLUME or (name == ICD_VOLUME and is_icd)
        if self._lifted.is_marked and has_generated_name:
            return True
        if self._move.stays and not self._loses_host_access:
            return volume in traits.volumes and self._is_put_back(mount, traits.mounts)
        if is_icd:
            return not self._move.stays
        return bool(traits.device_file_of(volume)) or (
            mount in traits.mounts and volume in traits.volumes
        )

    def _strip_volumes(self, unmounted: set[str]) -> None:
        """Remove those of the `unmounted` volumes that no container still mounts."""
        unused = set(unmounted)
        for container in self._containers.values():
            unused -= {mount.get("name") for mount in container.get("volumeMounts") or ()}
        remove_entries(self._spec, ["volumes"], lambda volume: volume.get("name") in unused)

    def _rename_limits(self, name: str, container: Map) -> None:
        """Rename a container's device limits and requests to the new resource, or remove them.

        A renamed key keeps its position in the map.
        """
        traits, resource = self._traits, self._move.resource
        count = self._lifted.counts.get(name) if resource else None
        for side in ("limits", "requests"):
            amounts = dig(container, "resources", side) or {}
            device_keys = [key for key in amounts if key in traits.devices]
            count_keys = [key for key in device_keys if key not in traits.sizes]
            if not (count and count_keys):
                remove_entries(container, ["resources", side], device_keys.__contains__)
                continue
            renamed = {}
            for key, amount in amounts.items():
                if key == count_keys[0]:
                    renamed[resource] = amount if len(count_keys) == 1 else _as_number(count)
                elif key not in device_keys:
                    renamed[key] = amount
            container["resources"][side] = renamed
        if count and own_amount(container, resource) is None:
            ensure(container, "resources", "limits")[resource] = _as_number(count)

    def _strip_claims(self, claims: list[Claim]) -> None:
        names = {claim.name for claim in claims}
        remove_entries(self._spec, ["resourceClaims"], lambda claim: claim.get("name") in names)
        for container in self._containers.values():
            remove_entries(container, ["resources", "claims"], lambda use: use.get("name") in names)

    def _strip_profile_resources(self, container: Map) -> None:
        """Remove the resources that the profile added, such as hugepages.

        chartgen appended them after the resources that the container already had. So an entry that
        comes before the profile's first resource is the user's, even if its amount matches.
        """
        for resources in self._lifted.profile_resources:
            for side, added in resources.items():
                amounts = dig(container, "resources", side) or {}
                names = list(amounts)
                first_added = next(iter(added), None)
                start = names.index(first_added) if first_added in names else len(names)
                from_profile = [name for name in names[start:] if amounts[name] == added.get(name)]
                remove_entries(container, ["resources", side], from_profile.__contains__)

    def _strip_count_field(self) -> None:
        """Remove a field such as Ray's num-gpus. The parent map stays, since Ray requires it."""
        path = self._pool.count_path
        holder = self._pool.holder
        if path and self._loses_access and self._lifted.vendors and str(dig(holder, *path)) != "0":
            remove_at(dig(holder, *path[:-1]), path[-1])


def strip_profile_fields(manifest: Map, pool: Pool, traits: VendorTraits) -> None:
    """Remove the plain fields, such as pod labels, that the profiles add on any platform."""
    selector = dig(manifest, "spec", "selector", "matchLabels") or {}
    for variant in traits.variants:
        # Keep any label that the workload's selector needs.
        added = variant.get("podLabels") or {}
        labels = {key: value for key, value in added.items() if key not in selector}
        remove_pod_fields(manifest, pool, "profile", {**variant, "podLabels": labels})


def strip_target(manifest: Map, pool: Pool, target: Target) -> None:
    """Remove the fields that this entry of `targets` would have added. No profile lists them."""
    remove_pod_fields(manifest, pool, "target", target)
    for container in pool.containers().values():
        strip_tag_suffix(container, [target.get("imageTagSuffix", "")])


def strip_tag_suffix(container: Map, suffixes: list[str]) -> None:
    """Remove these suffixes from the image's tag, unless that would leave no tag."""
    for suffix in filter(None, suffixes):
        image = (container.get("image") or "").removesuffix(suffix)
        tag = image.rpartition("/")[2].partition(":")[2]
        if tag:
            container["image"] = image


def _as_number(count: str) -> int | str:
    return int(count) if count.isdecimal() else count
