"""Lift copies of the GPU workloads under some settings, and note what happens to each pool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from chartgen.commands.new.from_manifests.moves.edits import (
    edits_between,
    take_renamings,
)
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import Document
from chartgen.gpu.lift.foreign_parts import foreign_parts
from chartgen.gpu.lift.orphans import COMPANION_KINDS, unneeded
from chartgen.gpu.lift.splits import copies_by_original
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.lift.workload_lift import LiftedWorkload, Lifter
from chartgen.gpu.run import Run, as_list
from chartgen.gpu.targets import Choice
from chartgen.gpu.transform import find_workloads
from chartgen.kube.kinds import Pool, steps
from chartgen.kube.manifests import all_objects, is_hook, name_of
from chartgen.kube.workloads import Workload
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import UserValues, resolve
from chartgen.settings.types import ProfileData, Settings
from chartgen.tree.paths import KeyPath, Map, clone, path_to

KEY = "gpu"
_STILL_TRUE = ("claim-unread", "unknown-kind-has-device")  # Even of a workload that does not move.
PoolKey = tuple[int, str]  # The id of a workload of the input, and the name of one of its pools.


class Change(NamedTuple):
    """How the GPU values differ from the generated ones."""

    vendors: tuple[str, ...] = ()
    platform: str = ""
    settings: Mapping[str, Any] = {}
    is_off: bool = False


@dataclass
class Outcome:
    """What the lift does to one pool."""

    edits: list[Map] = field(default_factory=list)
    drops: list[int] = field(default_factory=list)  # The ids of objects that it no longer needs.
    carries: Map = field(default_factory=dict)  # The settings that it read from the pool.
    leaves_out: Map = field(default_factory=dict)  # What the pool does without, of its profile.
    says: Map = field(default_factory=dict)  # Each warning, with the image that it is about.
    error: str = ""


class Trials:
    """The input's workloads that have a GPU. Helm's hooks are not among them."""

    def __init__(self, documents: Sequence[Document], profiles: Mapping[str, Profile]) -> None:
        self._profiles = profiles
        self._settings: dict[str, Settings] = {}
        self._objects = all_objects(documents)
        self._known = KnownVendors(profiles, self._on("").profiles)
        self._documents = [each for each in documents if not is_hook(each.data)]
        self._classes = [name_of(e) for e in self._objects if e["kind"] == "StorageClass"]
        self.choices: dict[PoolKey, Choice] = {}  # What each pool has, as settings.
        self._places: dict[PoolKey, list[KeyPath]] = {}
        self._find_workloads()

    def _find_workloads(self) -> None:
        run = Run(self._on(""), KEY)
        lifter = Lifter(run, self._known, self._objects, [], goal="replace")
        taken = set()
        for workload, copies in copies_by_original(self._fresh_workloads(run)).items():
            lifted = lifter.lift(workload, copies)
            for choice in lifted.choices if lifted else ():
                key = id(self._documents[workload.document].data), choice.pool.name
                self.choices[key] = choice
                self._places[key] = _places_of(choice.pool, workload.manifest)
                taken |= {each.document for each in (workload, *copies)}
        self.diagnostics = [e for e in run.diagnostics if e.code in _STILL_TRUE]
        self._documents = [self._documents[number] for number in sorted(taken)]
        workloads = {id(each.data) for each in self._documents}
        self._others = [each for each in self._objects if id(each) not in workloads]

    def outcomes(self, change: Change) -> dict[PoolKey, Outcome]:
        settings = self._on(change.platform)
        block: Any = {**settings.block, **change.settings}
        run = Run(settings._replace(block=block), KEY)
        goal: Any = "remove" if change.is_off else "replace"
        lifter = Lifter(run, self._known, self._objects, list(change.vendors), goal=goal)
        outcomes: dict[PoolKey, Outcome] = {}
        stripped: dict[int, LiftedWorkload] = {}
        for workload, copies in copies_by_original(self._fresh_workloads(run)).items():
            original = self._documents[workload.document].data
            keys = [k for p in workload.pools if (k := (id(original), p.name)) in self.choices]
            run.diagnostics.clear()
            try:
                lifted = lifter.lift(workload, copies)
            except ChartgenError as error:
                outcomes |= {key: Outcome(error=error.diagnostic.message) for key in keys}
                continue
            assert lifted  # Whether a pool has a GPU does not depend on where it is to go.
            stripped[id(original)] = lifted
            outcomes |= self._of_workload(run, original, lifted, keys)
            for key in keys:
                outcomes[key].drops = [id(self._documents[c.document].data) for c in copies]
        self._drop_companions(stripped, outcomes)
        return outcomes

    def _on(self, platform: str) -> Settings:
        if platform not in self._settings:
            values = UserValues({KEY: {"clusterPlatform": platform}}, [])
            self._settings[platform] = resolve(values, self._profiles, KEY)
            for profile in self._settings[platform].profiles.values():
                # The chart's user may give it one, and the amounts must then carry over.
                profile["resourceName"] = profile.get("resourceName") or "example.com/device"
        return self._settings[platform]

    def _fresh_workloads(self, run: Run) -> list[Workload]:
        return find_workloads(run, [e._replace(data=clone(e.data)) for e in self._documents])

    def _of_workload(
        self, run: Run, before: Map, lifted: LiftedWorkload, keys: list[PoolKey]
    ) -> dict[PoolKey, Outcome]:
        after, traits = lifted.workload.manifest, self._known.all
        warnings = self._warnings(run, lifted.workload)
        outcomes = {key: Outcome(says=warnings) for key in keys}
        for choice in lifted.choices:
            key = id(before), choice.pool.name
            profile = run.profile(as_list(choice.target["vendor"])[0])
            outcomes[key].carries = _carried(choice)
            outcomes[key].leaves_out = _left_out(profile, choice.profile or profile)
            if not choice.keeps_devices:
                resource = profile.get("resourceName", "")
                renamed, count = take_renamings(
                    before, after, self._places[key][0], resource, traits
                )
                outcomes[key].edits = renamed
                outcomes[key].carries |= {"count": count} if count else {}
        for path, edit in edits_between(before, after, traits):
            owners = [k for k in keys if any(path[: len(p)] == p for p in self._places[k])]
            if not owners:  # It goes with any of these pools, as an edit of Ray's head does.
                edit.pop("reads", None)
            for key in owners or keys:
                outcomes[key].edits.append(edit)
        return outcomes

    def _warnings(self, run: Run, workload: Workload) -> Map:
        foreign = (said for said, _ in foreign_parts(workload.manifest, run, self._classes))
        containers = [each for pool in workload.pools for each in pool.containers().values()]
        images = [each["image"] for each in containers if each.get("image")]
        return {
            f"warning[{each.code}]: {each.message}": next(
                (image for image in images if f" {image}" in each.message), ""
            )
            for each in (*run.diagnostics, *foreign)
            if each.severity == "warning"
        }

    def _drop_companions(
        self, stripped: Mapping[int, LiftedWorkload], outcomes: Mapping[PoolKey, Outcome]
    ) -> None:
        """Note the ICD files, claims and classes that no workload names any more."""
        remaining = [*self._others, *(each.workload.manifest for each in stripped.values())]
        before = [manifest for each in stripped.values() for manifest in each.before]
        unused = unneeded(remaining, before, (*COMPANION_KINDS, "RuntimeClass"))
        for (workload, _), outcome in outcomes.items():
            if lifted := stripped.get(workload):
                # A pod that keeps its vendor may get its class back.
                kinds = (*COMPANION_KINDS, *(["RuntimeClass"] if lifted.left else []))
                outcome.drops += map(id, unneeded(unused, lifted.before, kinds))


def _places_of(pool: Pool, manifest: Map) -> list[KeyPath]:
    """List the parts of a workload that are one pool's own. The first holds its containers."""
    holder = path_to(pool.holder, manifest) or ()
    places = [path_to(pool.spec, manifest) or holder]
    paths = (steps(pool.rule.get("podMetadata")), pool.count_path)
    return places + [(*holder, *path) for path in paths if path]


def _carried(choice: Choice) -> Map:
    settings: Map = {k: v for k, v in choice.target.items() if k not in ("match", "vendor")}
    settings |= {"cdiDevice": choice.cdi_device} if choice.cdi_device else {}
    return settings | ({"ownModels": list(choice.models)} if choice.models else {})


def _left_out(whole: ProfileData, lean: Mapping[str, Any]) -> Map:
    """Give, for each key of a profile, the entries that the lean one lacks, or true for all."""
    left_out: Map = {}
    for key, value in whole.items():
        if key not in lean:
            left_out[key] = True
        elif isinstance(value, list) and (entries := [e for e in value if e not in lean[key]]):
            left_out[key] = entries
    return left_out
