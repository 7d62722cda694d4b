"""Decide which of a pod's old GPU settings `chartgen render --replace` keeps.

For example, a pod that had two NVIDIA devices gets two from AMD. A setting that the user gives,
such as `count`, wins over the old one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from chartgen.gpu.apply.dra import CLAIM
from chartgen.gpu.lift.claims import ALL, common_count
from chartgen.gpu.lift.lean_profile import lean_profile
from chartgen.gpu.lift.node_rules import has_foreign_label
from chartgen.gpu.lift.platform_warnings import report_taints, report_unsold_models
from chartgen.gpu.lift.reading import Lifted
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.plan.shares import method_variant
from chartgen.gpu.run import Run, as_list
from chartgen.gpu.targets import Choice
from chartgen.kube.kinds import Pool
from chartgen.kube.quantities import is_placeholder, parse_quantity
from chartgen.kube.workloads import Workload
from chartgen.settings.platform_parts import is_a_clouds_label
from chartgen.settings.types import ProfileData, Target
from chartgen.tree.paths import dig


@dataclass
class Move:
    """The plan for one pod template. The defaults describe a pod that gets no new GPU access."""

    target: Target = field(default_factory=Target)  # The user's target, with what carries over.
    stays: bool = False  # The pod keeps its vendor, so it loses only what chartgen can add again.
    is_lifted: bool = False  # The pod had GPU access. False for a pod that a target newly selects.
    # The pod keeps its slices or claims, since no setting could recreate them.
    keeps_devices: bool = False
    cdi_device: str = ""  # The CDI device that the pod had, and keeps.
    keeps_models: bool = False
    keeps_memory: bool = False
    resource: str = ""  # The new resource name for the pod's limits. Their amounts stay.
    profile: ProfileData | None = None  # A reduced profile, for a pod that keeps its vendor.
    had_device: bool = False
    models: Sequence[str] = ()  # The models that its node rules name, if it keeps its vendor.

    def as_choice(self, pool: Pool) -> Choice:
        """Convert the plan to the form that the code for adding GPU access takes."""
        return Choice(
            pool,
            self.target,
            self.is_lifted,
            self.keeps_devices,
            self.cdi_device,
            self.profile,
            self.had_device,
            self.models,
        )


class MovePlanner:
    """Plans one pod template's new GPU settings from its old ones, which are in `lifted`.

    `lifted.is_marked` says that chartgen, and not a person, wrote the old GPU fields. `target` is
    the pod's entry in the setting `targets`. If it names no vendor, the old vendor stays.
    """

    def __init__(
        self,
        run: Run,
        workload: Workload,
        pool: Pool,
        lifted: Lifted,
        target: Target,
    ) -> None:
        self._run = run
        self._workload = workload
        self._id = workload.pool_id(pool)
        self._lifted = lifted
        self._pool = pool
        self._lacks = pool.rule.get("lacks", {})
        self._user_target = target
        self._vendors = as_list(target.get("vendor") or lifted.vendors)
        self._profiles = [run.profile(vendor) for vendor in self._vendors]
        has_one_vendor_per_pod = len(lifted.vendors) == 1 or lifted.is_split
        stays = has_one_vendor_per_pod and set(self._vendors) == set(lifted.vendors)
        self._move = Move({**target, "vendor": self._vendors}, stays, is_lifted=True)

    def move(self, known: KnownVendors) -> Move:
        """Return the plan, and report each old setting that it cannot keep."""
        lifted, target = self._lifted, self._move.target
        access = self._access()
        self._check_amounts()
        self._move.had_device = bool(lifted.device_requests)
        self._choose_lean_profile(access, known)
        self._move.keeps_devices = self._keeps_devices(access, known)
        if lifted.containers and not self._setting("containers"):
            target["containers"] = lifted.containers
        if not self._move.keeps_devices:
            target["access"] = access
            self._carry_devices(access)
        self._carry_placement(access)
        self._carry_models()
        if lifted.shared_memory and not self._setting("sharedMemory"):
            target["sharedMemory"] = lifted.shared_memory
        self._carry_host_access(access)
        return self._move

    def _setting(self, key: str) -> Any:
        """Return what the user set, in the target or for all targets. `auto` counts as unset."""
        value = self._user_target.get(key, self._run.settings.get(key))
        return None if value == "auto" else value

    def _report_lost(self, what: str, advice: str) -> None:
        self._run.report("not-carried-over", workload=self._id, what=what, advice=advice)

    def _access(self) -> str:
        """Choose the new access: the user's, or else the old one if it still works."""
        if chosen := self._setting("access"):
            return str(chosen)
        access = self._lifted.access
        lacks_dra = not all(profile.get("deviceClassName") for profile in self._profiles)
        loses_dra = access == "dra" and lacks_dra
        must_reserve = access == "host" and self._setting("count")
        if loses_dra or must_reserve:
            return "devicePlugin"
        return access

    def _check_amounts(self) -> None:
        """Raise if a device limit is not a number. This runs before the resource is renamed."""
        if self._setting("count"):
            return
        for held in self._lifted.device_requests:
            is_word = held.amount and parse_quantity(held.amount) is None
            if held.container and is_word and not is_placeholder(held.amount):
                remedy = f"Write the number there, or set {self._run.key}.count."
                details = {"workload": self._id, "container": held.container, "resource": held.name}
                raise self._run.error("count-not-whole", **details, remedy=remedy)

    def _choose_lean_profile(self, access: str, known: KnownVendors) -> None:
        """Reduce the profile for a pod that keeps its vendor.

        A pod that changes to `access: host` needs the full profile.
        """
        lifted = self._lifted
        needs_all = access == "host" and lifted.access != "host"
        if self._move.stays and len(lifted.vendors) == 1 and not needs_all:
            origin = known.origins[lifted.vendors[0]]
            leaves = has_foreign_label(self._pool.spec, self._run.destination)
            self._move.profile = lean_profile(
                self._run, lifted, origin, access, leaves_a_cloud=leaves
            )
            report_taints(self._run, self._id, self._pool, lifted.vendors[0], self._move.profile)

    def _keeps_devices(self, access: str, known: KnownVendors) -> bool:
        """Say whether the pod keeps its limits and claims, since no setting could recreate them."""
        lifted = self._lifted
        if not self._move.stays or lifted.is_split or access != lifted.access:
            return False
        renamed = "resourceName" in self._run.set_by_user[self._vendors[0]]
        if self._setting("count") or self._setting("containers") or renamed:
            return False
        whole_device_resources = known.by_vendor[self._vendors[0]].default_resources
        has_generated_names = all(claim.name.startswith(CLAIM) for claim in lifted.claims)
        claims_are_generated = lifted.is_marked and lifted.claims and has_generated_names
        for held in lifted.device_requests:
            can_be_recreated = (
                held.name in whole_device_resources if held.amount else claims_are_generated
            )
            if not can_be_recreated:
                return True
        return False

    def _carry_devices(self, access: str) -> None:
        """Carry over the number of devices and the DRA switches, and report what is lost."""
        lifted, target = self._lifted, self._move.target
        for claim in lifted.claims:
            for extra in claim.extras():
                self._report_lost(
                    extra,
                    f"Check the new request, and choose a model with {self._run.key}.deviceModels.",
                )
        if access == "host":
            return
        if access == "dra" and "resourceClaims" in self._lacks and not lifted.has_claim_field:
            raise self._run.error("no-place-for-claim", workload=self._id)
        if lifted.parts:
            self._run.report("now-whole-devices", workload=self._id, parts=", ".join(lifted.parts))
        if lifted.shares_claim:
            self._carry_dra_switch("shareClaim", "one claim that its containers share", access)
        if lifted.has_admin_access:
            self._carry_dra_switch("adminAccess", "adminAccess, which consumes no device", access)
        counts = set(lifted.counts.values())
        if lifted.has_overlapping_claims and not lifted.shares_claim:
            self._report_lost(
                "devices that some of its containers share",
                "Each container now gets its own devices. Check that the nodes have enough.",
            )
        same_containers = set(target.get("containers", ())) == set(lifted.counts)
        # The DaemonSet that a split keeps for nodes without a GPU has no limit to rename, and must
        # not get one.
        can_rename_limit = (
            access == "devicePlugin" and len(self._vendors) == 1 and not lifted.serves_other_nodes
        )
        wants_whole_devices = not (self._setting("deviceShare") or self._setting("sharingMethod"))
        if can_rename_limit and wants_whole_devices and same_containers and ALL not in counts:
            self._move.resource = self._profiles[0].get("resourceName", "")
        elif counts and not self._setting("count"):
            self._carry_count(counts, access)

    def _carry_dra_switch(
        self, key: Literal["shareClaim", "adminAccess"], what: str, access: str
    ) -> None:
        if access != "dra":
            self._report_lost(what, "To keep that, give the setting access: dra.")
        elif self._setting(key) is None:
            self._move.target[key] = True

    def _carry_count(self, counts: set[str], access: str) -> None:
        """Set the target's count to the containers' device count. Raise if no one number fits."""
        target = self._move.target
        takes_all = access == "dra" and (target.get("adminAccess") or self._setting("adminAccess"))
        count = common_count(counts)
        if count is not None:
            target["count"] = count
        elif not (counts == {ALL} and takes_all):
            listed = " and ".join(sorted(counts))
            raise self._run.error("count-not-carried", workload=self._id, counts=listed)

    def _carry_placement(self, access: str) -> None:
        """Set `placement` so that the pods run where they did: on the vendor's nodes, or on any."""
        lifted, is_daemonset = self._lifted, self._workload.is_daemonset
        if self._setting("placement") or lifted.serves_other_nodes:
            return
        if self._move.profile and not lifted.is_marked and not self._loses_its_nodes():
            # The pod keeps its hand-written node rules, so chartgen adds none.
            self._move.target["placement"] = "any"
            return
        device_chose_nodes = is_daemonset and lifted.device_requests and not lifted.is_marked
        # Other workloads need no explicit placement: a device request selects the node, and
        # `access: host` defaults to gpuNodes.
        needs_placement = is_daemonset or (lifted.is_marked and lifted.access != "host")
        if lifted.is_on_vendor_nodes or device_chose_nodes or len(self._vendors) > 1:
            if needs_placement and all(profile.get("nodeLabels") for profile in self._profiles):
                self._move.target["placement"] = "gpuNodes"
        elif is_daemonset or lifted.access == "host":
            self._move.target["placement"] = "any"

    def _loses_its_nodes(self) -> bool:
        """Say whether the pod selects the vendor's nodes by a label that the new platform lacks."""
        return not all(map(self._label_works, self._lifted.vendor_labels))

    def _label_works(self, label: str) -> bool:
        """Say whether the new platform's nodes have a label.

        If the platform may run on any cloud, every cloud-specific label counts as missing.
        """
        destination = self._run.destination
        if self._run.platform and not destination.has_foreign_parts:
            return not is_a_clouds_label(label)
        return not destination.is_foreign_label(label)

    def _carry_models(self) -> None:
        """Carry over the GPU models and the device memory, unless the user has set either."""
        lifted, move = self._lifted, self._move
        if self._setting("deviceModels") or self._setting("deviceMemory"):
            return
        move.keeps_memory = self._can_keep_rules_on(lifted.memory_labels)
        is_unclear = lifted.unknown_models or not lifted.models
        if self._can_keep_model_rule() or is_unclear:
            move.keeps_models = self._can_keep_rules_on(lifted.model_labels)
        self._carry_memory()
        move.models = lifted.models if move.stays else ()
        if move.keeps_models or (move.keeps_devices and not lifted.model_labels):
            return
        if size := self._memory_of_split():
            move.target["deviceMemory"] = size
        else:
            self._carry_model_names()

    def _memory_of_split(self) -> str:
        """Give the one size that selects the same devices on each DaemonSet of a split, or "".

        Where a vendor's nodes have no label for memory, `deviceMemory` became a list of models.
        """
        lifted = self._lifted
        is_by_memory = lifted.is_split and self._move.stays and lifted.memory
        if not is_by_memory or lifted.unknown_models or lifted.is_finer_than_models:
            return ""
        have_lists = [
            not set(lifted.models).isdisjoint(profile.get("models", ()))
            for profile in self._profiles
        ]
        if all(have_lists) or not any(have_lists):
            return ""
        floor = float(lifted.memory.removesuffix("Gi"))
        selected, others = [], []  # The models' sizes.
        for profile, has_list in zip(self._profiles, have_lists, strict=True):
            for name, model in profile.get("models", {}).items():
                size = model.get("memory", 0)
                is_selected = name in lifted.models if has_list else size >= floor
                if is_selected:
                    selected.append(size)
                else:
                    others.append(size)
        if not selected or min(selected) <= max(others, default=0):
            return ""
        return f"{min(selected)}Gi"

    def _can_keep_rules_on(self, labels: list[str]) -> bool:
        return self._move.stays and not any(map(self._run.destination.is_foreign_label, labels))

    def _can_keep_model_rule(self) -> bool:
        """Say whether the pod's hand-written rule for the model can stay as it is."""
        lifted, profile = self._lifted, self._profiles[0]
        if not (self._move.profile and lifted.has_handwritten_model_rule):
            return False
        if not all(map(self._label_works, lifted.model_labels)):
            return False
        wanted_label = self._setting("deviceModelLabel")
        if wanted_label not in (None, "", *lifted.model_labels):
            return False
        needs_selector = wanted_label or profile.get("needsModel")
        selector = self._pool.spec.get("nodeSelector") or ()
        if needs_selector and not set(lifted.model_labels) <= set(selector):
            return False
        method = method_variant(profile, self._setting("sharingMethod") or "", lifted.access)
        share_names_model = dig(profile, "sharingMethods", method, "productLabel")
        return not share_names_model

    def _carry_memory(self) -> None:
        lifted, move = self._lifted, self._move
        if lifted.memory and move.stays:
            move.target["deviceMemory"] = lifted.memory
        elif lifted.memory or (lifted.memory_labels and not move.keeps_memory):
            size = f"at least {lifted.memory}" if lifted.memory else "a certain amount"
            advice = f"Ask for it with {self._run.key}.deviceMemory."
            self._report_lost(f"its rule for {size} of device memory", advice)

    def _carry_model_names(self) -> None:
        """Set `deviceModels` to the old models, if each new vendor has one of them."""
        lifted, target, key = self._lifted, self._move.target, self._run.key
        models = set(lifted.models)
        by_profile = [models & set(profile.get("models", ())) for profile in self._profiles]
        lost = lifted.unknown_models
        if all(by_profile):
            target["deviceModels"] = sorted(set.union(*by_profile))
            for profile, kept in zip(self._profiles, by_profile, strict=True):
                report_unsold_models(self._run, self._id, profile, sorted(kept))
            if lifted.is_finer_than_models:
                listed = " or ".join(target["deviceModels"])
                what = f"part of its node rule for the GPU model, and may now run on any {listed}"
                advice = "If that matters, add your own rule again as a target's nodeSelector."
                self._report_lost(what, advice)
        else:
            lost = [*lifted.models, *lost]
        if lost or (lifted.model_labels and not lifted.models):
            what = f"its choice of the model {', '.join(lost)}" if lost else "its choice of model"
            advice = f"Choose one with {key}.deviceModels, or a size with {key}.deviceMemory."
            self._report_lost(what, advice)

    def _carry_host_access(self, access: str) -> None:
        """Carry over the CDI device, and report where the pod now sees other devices."""
        lifted, stays = self._lifted, self._move.stays
        if lifted.cdi_device and not self._setting("cdiDevice"):
            if stays and access == "host":
                self._move.cdi_device = lifted.cdi_device
            else:
                self._report_lost(
                    f"the CDI device {lifted.cdi_device}", "Check which devices it now sees."
                )
        if stays:
            return
        if lifted.chosen_devices and access == "host":
            self._report_lost(
                f"its choice of devices, {lifted.chosen_devices}", "It now sees them all."
            )
        for name in lifted.watchers:
            what = f"container {name}'s view of the node's devices"
            self._report_lost(
                what, "If that container needs one, name it under a target's containers."
            )
