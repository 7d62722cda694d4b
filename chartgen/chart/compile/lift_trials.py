"""Work out which fields of a workload must go when a chart's user asks for another GPU, or none.

`chartgen new --from` copies manifests into a chart, with GPU fields such as `nvidia.com/gpu: 2`. If
a user sets `gpu.vendor=amd`, that limit must become `amd.com/gpu: 2`, and NVIDIA's node selector
must go. Helm cannot work that out, so chartgen tries such values in advance, on copies of the
manifests. lifts.py turns the results into data for the chart.

Each try reads a pod's GPU fields as settings, such as `count: 2`, and then removes those fields.
The code calls that a "lift". `chartgen render --replace` begins with the same step.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from chartgen.chart.compile.lift_edits import edits_between, extract_device_renames
from chartgen.chart.compile.offers import EXISTING_MODELS
from chartgen.diagnostics import ChartgenError, diagnostic
from chartgen.files.yaml import Document
from chartgen.gpu.checks.parallelism import parallel_size, unsuited_size
from chartgen.gpu.lift.foreign_parts import foreign_parts
from chartgen.gpu.lift.orphans import COMPANION_KINDS, unneeded
from chartgen.gpu.lift.splits import copies_by_original
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.lift.workload_lift import Goal, LiftedWorkload, Lifter
from chartgen.gpu.run import Run, as_list
from chartgen.gpu.targets import Choice
from chartgen.gpu.transform import find_workloads
from chartgen.kube.kinds import Pool, steps
from chartgen.kube.manifests import is_hook, name_of
from chartgen.kube.workloads import Workload
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import UserValues, resolve
from chartgen.settings.types import ProfileData, Settings
from chartgen.tree.paths import KeyPath, Map, clone, distinct, path_to

_KEY = "gpu"
# These warnings apply even to a workload that keeps its vendor.
_ALWAYS_REPORTED_CODES = ("claim-unread", "unknown-kind-has-device")
_GPU_KINDS = (*COMPANION_KINDS, "RuntimeClass")


class PoolKey(NamedTuple):
    """Identifies one pod template, which the code calls a pool. A RayCluster has several."""

    file: str  # The workload's file under the chart's templates/.
    pool: str  # The pod template's name, such as "head". For a Deployment it is "".


class Change(NamedTuple):
    """The GPU values to try, such as another vendor. With no `vendors`, a pod keeps its own."""

    vendors: tuple[str, ...] = ()
    platform: str = ""
    settings: Mapping[str, Any] = {}
    is_off: bool = False


@dataclass
class Outcome:
    """What one `Change` does to one pod template."""

    vendors: list[str] = field(default_factory=list)  # The pod's vendors after the change.
    edits: list[Map] = field(default_factory=list)  # The fields to remove or change.
    drops: list[str] = field(default_factory=list)  # The files whose objects it no longer needs.
    carries: Map = field(default_factory=dict)  # The settings read from it, such as `count`.
    # The vendor's usual fields that the pod did without, and so must not gain.
    leaves_out: Map = field(default_factory=dict)
    warnings: list[Map] = field(default_factory=list)  # For the chart to print in NOTES.txt.
    had_device: bool = False
    keeps_devices: bool = False  # It keeps GPU slices or DRA claims that no setting can express.
    error: str = ""  # Why the change is impossible for this workload, if it is.


class Trials:
    """Tries GPU values on a chart's workloads, except Helm hooks. Call `outcomes` for each try.

    `documents` are all the chart's objects, by their files under templates/. `profiles` hold each
    vendor's usual fields, by the vendor's name.
    """

    def __init__(self, documents: Mapping[str, Document], profiles: Mapping[str, Profile]) -> None:
        objects = {file: document.data for file, document in documents.items()}
        self._profiles, self._documents, self._objects = profiles, documents, objects
        self._settings: dict[str, Settings] = {}
        self._known = KnownVendors(profiles, self._settings_on("").profiles)
        self._files = [file for file, manifest in objects.items() if not is_hook(manifest)]
        self._storage_classes = [
            name_of(manifest) for manifest in objects.values() if manifest["kind"] == "StorageClass"
        ]
        self.choices: dict[PoolKey, Choice] = {}  # Each GPU pool's fields, read as settings.
        self.counts: dict[PoolKey, int] = {}  # The number of devices in each pool's limits.
        self._pool_paths: dict[PoolKey, list[KeyPath]] = {}
        self._keys_by_file: dict[str, list[PoolKey]] = {}
        self._find_workloads()

    def _find_workloads(self) -> None:
        """Record each pool that has a GPU, and narrow `_files` to the workloads of those pools."""
        run = Run(self._settings_on(""), _KEY)
        lifter = Lifter(run, self._known, list(self._objects.values()), [], goal="replace")
        gpu_documents = set()
        for workload, copies in copies_by_original(self._fresh_workloads(run)).items():
            lifted = lifter.lift(workload, copies)
            if not lifted:
                continue
            for gpu_pool in lifted.choices:
                key = PoolKey(self._files[workload.document], gpu_pool.pool.name)
                self.choices[key] = gpu_pool
                self._keys_by_file.setdefault(key.file, []).append(key)
                self.counts[key] = _count_of(gpu_pool, run)
                self._pool_paths[key] = _paths_of_pool(gpu_pool.pool, workload.manifest)
                gpu_documents.add(workload.document)
                gpu_documents.update(copy.document for copy in copies)
        self.diagnostics = [
            finding for finding in run.diagnostics if finding.code in _ALWAYS_REPORTED_CODES
        ]
        self._files = [self._files[number] for number in sorted(gpu_documents)]

    def vendor_of(self, key: PoolKey) -> str:
        """Return a pool's vendors, sorted and joined by commas."""
        return ",".join(sorted(as_list(self.choices[key].target["vendor"])))

    def needed_objects(self) -> dict[str, Map]:
        """Pick the objects that the chart must store, so that `generate` can repeat these tries.

        They are the GPU workloads, the objects that could go with their GPU fields (such as a
        ResourceClaimTemplate), any other object that refers to those, and the StorageClasses.
        """
        needed = {file: self._objects[file] for file in self._files}
        if not needed:
            return {}
        workloads = list(needed.values())
        others = self._other_objects()
        companions = []
        # Here `unneeded(a, b, kinds)` serves to find the objects in `a` that `b` refers to.
        for manifest in others.values():
            if manifest["kind"] in _GPU_KINDS and unneeded([manifest], workloads, _GPU_KINDS):
                companions.append(manifest)
        for file, manifest in others.items():
            uses_a_companion = unneeded(companions, [manifest], _GPU_KINDS)
            if manifest in companions or uses_a_companion or manifest["kind"] == "StorageClass":
                needed[file] = manifest
        return needed

    def _other_objects(self) -> dict[str, Map]:
        """Return every object but the GPU workloads, by its file."""
        workload_files = set(self._files)
        return {file: data for file, data in self._objects.items() if file not in workload_files}

    def outcomes(self, change: Change) -> dict[PoolKey, Outcome]:
        """Try these GPU values, and return what they do to each pod template that has a GPU."""
        settings = self._settings_on(change.platform)
        block: Any = {**settings.block, **change.settings}
        run = Run(settings._replace(block=block), _KEY)
        goal: Goal = "remove" if change.is_off else "replace"
        objects = list(self._objects.values())
        lifter = Lifter(run, self._known, objects, list(change.vendors), goal=goal)
        outcomes: dict[PoolKey, Outcome] = {}
        stripped: dict[str, LiftedWorkload] = {}
        for workload, copies in copies_by_original(self._fresh_workloads(run)).items():
            file = self._files[workload.document]
            keys = self._keys_by_file.get(file, [])
            run.diagnostics.clear()
            try:
                lifted = lifter.lift(workload, copies)
            except ChartgenError as error:
                outcomes |= {key: Outcome(error=error.diagnostic.message) for key in keys}
                continue
            assert lifted  # Whether a pool has a GPU does not depend on the change to the values.
            stripped[file] = lifted
            outcomes |= self._workload_outcomes(run, lifted, keys)
            for key in keys:
                outcomes[key].drops = [self._files[copy.document] for copy in copies]
        self._drop_companions(stripped, outcomes)
        return outcomes

    def _settings_on(self, platform: str) -> Settings:
        if platform not in self._settings:
            values = UserValues({_KEY: {"clusterPlatform": platform}}, [])
            self._settings[platform] = resolve(values, self._profiles, _KEY)
            for profile in self._settings[platform].profiles.values():
                # The chart's user may set a resource name, and the amounts must then carry over.
                profile["resourceName"] = profile.get("resourceName") or "example.com/device"
        return self._settings[platform]

    def _fresh_workloads(self, run: Run) -> list[Workload]:
        """Find the workloads in new copies of the objects, since the lift changes them."""
        documents = []
        for file in self._files:
            documents.append(self._documents[file]._replace(data=clone(self._objects[file])))
        return find_workloads(run, documents)

    def _workload_outcomes(
        self, run: Run, lifted: LiftedWorkload, keys: list[PoolKey]
    ) -> dict[PoolKey, Outcome]:
        """Compare one workload before and after the lift, and file each edit under its pool."""
        file = keys[0].file
        before, after, traits = self._objects[file], lifted.workload.manifest, self._known.all
        warnings = self._warnings(run, lifted.workload)
        outcomes = {key: Outcome(warnings=warnings) for key in keys}
        for gpu_pool in lifted.choices:
            key = PoolKey(file, gpu_pool.pool.name)
            outcome = outcomes[key]
            outcome.vendors = as_list(gpu_pool.target["vendor"])
            if run.settings.get("count"):
                outcome.warnings = [*warnings, *_count_warnings(lifted.workload, gpu_pool)]
            outcome.had_device = gpu_pool.had_device
            outcome.keeps_devices = gpu_pool.keeps_devices
            profile = run.profile(outcome.vendors[0])
            outcome.carries = _settings_from_pod(gpu_pool)
            outcome.leaves_out = _missing_profile_entries(profile, gpu_pool.profile or profile)
            if not gpu_pool.keeps_devices:
                resource, pod_path = profile.get("resourceName", ""), self._pool_paths[key][0]
                outcome.edits, count = extract_device_renames(
                    before, after, pod_path, resource, traits
                )
                if count:
                    outcome.carries["count"] = count
        for path, edit in edits_between(before, after, traits):
            pools = [key for key in keys if self._is_in_pool(key, path)]
            if not pools:  # An edit outside the GPU pools, as in Ray's head, goes to all of them.
                edit.pop("reads", None)
            for key in pools or keys:
                outcomes[key].edits.append(edit)
        return outcomes

    def _is_in_pool(self, key: PoolKey, path: KeyPath) -> bool:
        return any(path[: len(prefix)] == prefix for prefix in self._pool_paths[key])

    def _warnings(self, run: Run, workload: Workload) -> list[Map]:
        """List the warnings about a lifted workload, for the chart to print.

        If one names an image, its key `about` holds that image. The chart prints that warning only
        while the workload still has the image.
        """
        images = []
        for pool in workload.pools:
            for container in pool.containers().values():
                if container.get("image"):
                    images.append(container["image"])
        diagnostics = list(run.diagnostics)
        for finding, _ in foreign_parts(workload.manifest, run, self._storage_classes):
            diagnostics.append(finding)
        warnings = []
        for finding in diagnostics:
            if finding.severity != "warning":
                continue
            warning = {"text": f"warning[{finding.code}]: {finding.message}"}
            named_images = [image for image in images if f" {image}" in finding.message]
            if named_images:
                warning["about"] = named_images[0]
            warnings.append(warning)
        return distinct(warnings)

    def _drop_companions(
        self, stripped: Mapping[str, LiftedWorkload], outcomes: Mapping[PoolKey, Outcome]
    ) -> None:
        """Add to `drops` the ConfigMaps, claims and RuntimeClasses that the lift left unused."""
        files = {id(manifest): file for file, manifest in self._objects.items()}
        remaining = list(self._other_objects().values())
        before: list[Map] = []
        for workload in stripped.values():
            remaining.append(workload.workload.manifest)
            before += workload.before
        unused = unneeded(remaining, before, _GPU_KINDS)
        for key, outcome in outcomes.items():
            if lifted := stripped.get(key.file):
                # A pod that keeps its vendor may need its RuntimeClass again, so that stays.
                kinds = _GPU_KINDS if lifted.left else COMPANION_KINDS
                for manifest in unneeded(unused, lifted.before, kinds):
                    outcome.drops.append(files[id(manifest)])


def _count_warnings(workload: Workload, gpu_pool: Choice) -> Iterator[Map]:
    """Warn of an argument that fits only one GPU count, such as `--tensor-parallel-size=2`.

    The chart fills in `{count}`, and prints nothing if the user's count equals `unlessCount`.
    """
    for name in gpu_pool.target.get("containers", ()):
        container = gpu_pool.pool.containers()[name]
        if size := unsuited_size(workload.manifest, container, "0", cores=()):
            warning = diagnostic(
                "parallel-size-differs",
                workload=workload.pool_id(gpu_pool.pool),
                container=name,
                count="{count}",
                size=size,
            )
            is_in_args = parallel_size({"args": container.get("args")})
            yield {
                "text": f"warning[{warning.code}]: {warning.message} {warning.remedy}",
                "about": container["args" if is_in_args else "command"],
                "unlessCount": size,
            }


def _count_of(gpu_pool: Choice, run: Run) -> int:
    """Return the number of devices in a lifted pool's limits, or 0 if they have none."""
    resource = run.profile(as_list(gpu_pool.target["vendor"])[0]).get("resourceName")
    for container in gpu_pool.pool.containers().values():
        amount = ((container.get("resources") or {}).get("limits") or {}).get(resource)
        if str(amount).isdecimal():
            return int(str(amount))
    return 0


def _paths_of_pool(pool: Pool, manifest: Map) -> list[KeyPath]:
    """List the paths in a workload that belong to one pool. The first is the pod spec's."""
    holder = path_to(pool.holder, manifest) or ()
    paths = [path_to(pool.spec, manifest) or holder]
    for path in (steps(pool.rule.get("podMetadata")), pool.count_path):
        if path:
            paths.append((*holder, *path))
    return paths


def _settings_from_pod(gpu_pool: Choice) -> Map:
    """Return the settings that the lift read from a pool."""
    settings: Map = {k: v for k, v in gpu_pool.target.items() if k not in ("match", "vendor")}
    if gpu_pool.cdi_device:
        settings["cdiDevice"] = gpu_pool.cdi_device
    if gpu_pool.models:
        settings[EXISTING_MODELS] = list(gpu_pool.models)
    return settings


def _missing_profile_entries(full: ProfileData, reduced: Mapping[str, Any]) -> Map:
    """Map each key of a profile to the entries that `reduced` lacks, or to True for all of them."""
    left_out: Map = {}
    for key, value in full.items():
        if key not in reduced:
            left_out[key] = True
        elif isinstance(value, list):
            missing = [entry for entry in value if entry not in reduced[key]]
            if missing:
                left_out[key] = missing
    return left_out
