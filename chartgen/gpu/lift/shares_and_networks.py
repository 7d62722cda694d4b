"""Take a pod's GPU share and fast network out, and remember them as settings to apply again.

For example, a limit on nvidia.com/mig-1g.10gb becomes a limit on nvidia.com/gpu and the setting
`deviceShare: 1g.10gb`. The later steps of `chartgen render --replace` and `--remove` then see a pod
that asks only for whole devices.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from chartgen.gpu.lift.claims import common_count
from chartgen.gpu.lift.networks import Network, known_networks, network_fields
from chartgen.gpu.lift.reading import Lifted
from chartgen.gpu.lift.shares import (
    Share,
    has_unequal_shares,
    make_claim_whole,
    make_whole,
    read_share,
)
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.plan.networks import network_name
from chartgen.gpu.plan.shares import method_variant, share_amounts
from chartgen.gpu.run import Run, as_list
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import object_id
from chartgen.settings.types import Target
from chartgen.tree.paths import Map, clone, dig

# If the user sets any of these, a share is rewritten even if its sharing method stays the same.
_CHANGE_A_SHARE = ("count", "containers", "deviceModels", "deviceMemory")


@dataclass
class ShareAndNetworkLift:
    """Takes the share and the fast network out of one pod template, and keeps them as settings.

    `pods` has (manifest, pod template) for the workload, and then for each per-vendor copy of a
    DaemonSet. `lifted` has the old GPU settings. `sources` has the claims and claim templates by
    Kind/name.
    """

    run: Run
    known: KnownVendors
    pool_id: str
    pods: Sequence[tuple[Map, Pool]]
    lifted: Lifted
    target: Target
    sources: Mapping[str, Map]
    removes: bool
    carried: Map = field(default_factory=dict)  # Settings for the target.
    # Copies of the changed `sources`, without their shares and network adapters.
    rewritten_sources: dict[str, Map] = field(default_factory=dict)
    had_share: bool = False  # A share was removed from the pods.
    is_changed: bool = False

    def new_target(self) -> Target:
        """Remove the share and the network from the pods, if they must change.

        Returns the entry of `targets`, extended by the settings that ask for them again.
        """
        self._lift_network()
        self._lift_share()
        if self._needs_a_count():
            count = common_count(set(self.lifted.counts.values()) or {"1"})
            if count is not None:
                self.carried["count"] = count
        return cast(Target, {**self.target, **self.carried})

    def _setting(self, key: str) -> Any:
        return self.target.get(key, self.run.settings.get(key))

    @property
    def _vendor(self) -> str:
        return as_list(self.target.get("vendor") or self.lifted.vendors)[0]

    @property
    def _access(self) -> str:
        access = self._setting("access")
        return self.lifted.access if access == "auto" else str(access)

    def _needs_a_count(self) -> bool:
        """Say whether the target needs a count, which makes the move rewrite the device request.

        Without a count, the move would keep the old claim or limit.
        """
        gets_share = self._setting("deviceShare") or self._setting("sharingMethod")
        is_new = self.rewritten_sources or gets_share or self.had_share
        return bool(is_new and self.lifted.device_requests and not self._setting("count"))

    def _editable_devices(self, source: Map) -> Map:
        """Copy a claim or template into `rewritten_sources`, and return the copy's `devices`."""
        copy = self.rewritten_sources.setdefault(object_id(source), clone(source))
        self.is_changed = True
        devices: Map = dig(copy, "spec", "spec", "devices") or copy["spec"]["devices"]
        return devices

    def _report_lost(self, what: str, advice: str) -> None:
        self.run.report("not-carried-over", workload=self.pool_id, what=what, advice=advice)

    def _lift_network(self) -> None:
        """Take the fast network out, if the user names one or it is part of the device's claim."""
        has_mixed_claim = any(claim.is_mixed for claim in self.lifted.claims)
        if not (self._setting("fastNetwork") or has_mixed_claim):
            return
        for manifest, pool in self.pods:
            fields = network_fields(pool, self.sources)
            for network in known_networks(self.known.all):
                if network.is_used_by(fields) and self._replace_by_settings(network, pool):
                    network.strip(manifest, pool, self.sources)
                    self.is_changed = True

    def _replace_by_settings(self, network: Network, pool: Pool) -> bool:
        """Take a network out of the claims, and record the settings that ask for its successor.

        Return False if the network can stay as it is. Otherwise the caller removes its pod fields.
        """
        wanted = self._setting("fastNetwork") or network.name
        claimed = self._take_from_claims(network.layer.get("adapterClass"))
        if not (claimed or self._setting("fastNetwork")):
            return False
        is_same = network.name == network_name(self.run.profiles.get(self._vendor, {}), wanted)
        keeps_number = is_same and not (self._setting("count") or self._setting("networkAdapters"))
        if keeps_number and not claimed and self._access == self.lifted.access:
            return False
        if keeps_number:
            adapters = claimed or network.adapters_of(pool)
            if str(adapters).isdecimal():
                self.carried["networkAdapters"] = int(adapters)
        if self.removes and not self._setting("fastNetwork"):
            self._report_lost(
                f"its {network.name} adapters",
                "They were in the DRA claim for its GPU. If it needs them, give it a new claim.",
            )
        self.carried["fastNetwork"] = wanted
        return True

    def _take_from_claims(self, device_class: str | None) -> int:
        """Remove a network's requests from the device claims, and return the number of adapters."""
        if not device_class:
            return 0
        count = 0
        for claim in self.lifted.claims:
            adapters = {}  # The number that each of the network's requests asks for.
            for request in claim.devices["requests"]:
                exactly = request.get("exactly") or request
                if exactly.get("deviceClassName") == device_class:
                    adapters[request.get("name")] = exactly.get("count", 1)
            if adapters:
                devices = self._editable_devices(claim.source)
                devices["requests"] = [
                    request
                    for request in devices["requests"]
                    if request.get("name") not in adapters
                ]
                count = sum(adapters.values())
        return count

    def _lift_share(self) -> None:
        """Make the pods ask for a whole device, unless their share can stay as it is."""
        old_vendor = self.lifted.vendors[0]
        traits = self.known.by_vendor[old_vendor]
        shares = [(pool, read_share(pool, self.lifted.claims, traits)) for _, pool in self.pods]
        share = next((pool_share for _, pool_share in shares if pool_share), None)
        is_renamed = "resourceName" in self.run.set_by_user[old_vendor] and self._access != "dra"
        if share is None or (is_renamed and not self.removes):
            return
        name = self._method_for(share)
        if not self.removes and self._stays_as_written(share, name):
            return
        self.is_changed = self.had_share = True
        is_unequal = has_unequal_shares(self.pods[0][1], share, self.lifted.containers)
        for pool, pool_share in shares:
            if pool_share and not pool_share.method.get("claim"):
                make_whole(pool, pool_share, traits.default_resources[0])
        if share.method.get("claim"):
            for claim in self.lifted.claims:
                make_claim_whole(
                    self._editable_devices(claim.source), share, traits.default_classes[0]
                )
        if share.method.get("hasNoResource"):
            self.lifted.counts = {"": "1"}  # One device. No container's limit says whose it is.
        if not self.removes:
            self._carry_share(share, name)
        if is_unequal and self.carried.get("deviceShare") and not self._setting("deviceShare"):
            self._report_lost(
                f"the different shares of its containers, which now each get {share.text}",
                f"Choose a share that suits them all with {self.run.key}.deviceShare.",
            )

    def _method_for(self, share: Share) -> str:
        """Name the sharing method to use after the move, or return "" if the user must choose."""
        traits = self.known.by_vendor[self.lifted.vendors[0]]
        is_claim = bool(share.method.get("claim"))
        needs_claim = self._access == "dra"
        if is_claim and needs_claim:
            return share.name
        if not (is_claim or needs_claim or self.run.platform):
            return share.name  # A platform may have its own spelling, which is looked up below.
        if is_claim and share.method.get("defaultFor"):
            # Under DRA this method serves any amount of memory. Without DRA, several methods could.
            return ""
        for variant in traits.variants:
            for name, spelling in (variant.get("spellings") or {}).items():
                if spelling == share.name:
                    return str(name)
        for name, method in traits.entries("sharingMethods").items():
            if method.get("underDra") == share.name:
                return str(name)
        return share.name

    def _stays_as_written(self, share: Share, name: str) -> bool:
        """Say whether a share is hand-written, is not to change, and works on the new platform."""
        lifted = self.lifted
        is_asked = any(self._setting(key) is not None for key in ("deviceShare", "sharingMethod"))
        if lifted.is_marked or is_asked or any(map(self._setting, _CHANGE_A_SHARE)):
            return False
        if (self._vendor, self._access) != (lifted.vendors[0], lifted.access):
            return False
        return method_variant(self.run.profile(self._vendor), name, self._access) == share.name

    def _carry_share(self, share: Share, name: str) -> None:
        """Turn a share into settings. `name` is its method, unless the user gives one."""
        given_share, given_method = self._setting("deviceShare"), self._setting("sharingMethod")
        profile = self.run.profile(self._vendor)
        name = given_method or name
        method_limits = share.method.get("limits", ())
        for held in self.lifted.device_requests:
            if held.name in self.known.all.sizes and held.name not in method_limits:
                advice = "Add it under the profile's resources."
                self._report_lost(f"its limit on {held.name}", advice)
        if given_share == "" and not given_method:
            return
        method = dig(profile, "sharingMethods", method_variant(profile, name, self._access))
        if name and not (method or given_method):
            self.run.report("now-whole-devices", workload=self.pool_id, parts=share.text or name)
            return
        text = share.text if given_share is None else str(given_share)
        takes = dig(method, "takes") or ()  # The kinds of size that it accepts, or "nothing".
        if share_amounts(text).keys().isdisjoint(takes):
            if given_share is None and "nothing" in takes:
                advice = f"Give one with {self.run.key}.deviceShare."
                self._report_lost(f"the size of its share, {text}", advice)
                text = ""
            elif given_share and not given_method:
                name = ""  # Use the default method for the new share.
        self.carried |= {"deviceShare": text, "sharingMethod": name}
        if share.models and not (self._setting("deviceModels") or self._setting("deviceMemory")):
            models = profile.get("models", {})
            with_slice = sorted(key for key in models if text in models[key].get("slices", ()))
            if share.models != with_slice:
                self.carried["deviceModels"] = share.models
