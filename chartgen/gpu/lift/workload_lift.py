"""Take the GPU fields out of one workload, for `chartgen render --replace` and `--remove`.

The code calls this "lifting" the workload. For each of its pod templates (`pools`), it reads the
old GPU settings, plans any new ones, and removes the old fields. The caller adds the new fields.
"""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from chartgen.diagnostics import abridged
from chartgen.gpu.apply.dra import CLAIM
from chartgen.gpu.apply.rollout import take_strategy_back
from chartgen.gpu.lift import splits
from chartgen.gpu.lift.carrying import Move, MovePlanner
from chartgen.gpu.lift.claims import ClaimSources, device_claims
from chartgen.gpu.lift.images import report_images, undo_image_rules, undo_in_copy
from chartgen.gpu.lift.leftovers import report_mentions, report_pool_leftovers
from chartgen.gpu.lift.marker import Mark, read_marks, unmark
from chartgen.gpu.lift.queues import leave_queue
from chartgen.gpu.lift.reading import Lifted, read_pool
from chartgen.gpu.lift.shares_and_networks import ShareAndNetworkLift
from chartgen.gpu.lift.stripping import Stripper, strip_profile_fields, strip_target
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.run import Run, as_list
from chartgen.gpu.targets import Choice, listing, matches, names_a_pool
from chartgen.kube.held_devices import claim_source
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import is_hook, object_id
from chartgen.kube.shapes import check_pool, pool_problems
from chartgen.kube.workloads import Workload
from chartgen.settings.types import Target
from chartgen.tree.paths import Map, clone, dig

# What becomes of the lifted settings: they are applied again, or dropped.
Goal = Literal["replace", "remove"]
_MOST_LISTED = 10


class LiftedWorkload(NamedTuple):
    """A workload that is now without GPU access."""

    workload: Workload
    before: list[Map]  # The manifests before the lift: the workload's, then its copies'.
    copies: list[Map]
    choices: list[Choice]  # The pools to give access, each with its settings as a target.
    marks: dict[str, Mark]  # The chartgen/gpu entries of the pools that were left unchanged.
    left: list[str]  # The old vendors that the workload no longer uses.


class Lifter:
    """Reads the GPU settings of one input's workloads, and removes their fields."""

    def __init__(
        self,
        run: Run,
        known: KnownVendors,
        objects: Sequence[Map],
        vendors: list[str],
        *,
        goal: Goal,
    ) -> None:
        self._run = run
        self._known = known
        self._sources = ClaimSources(objects)
        # The current workload's claims and claim templates, rewritten to ask only for whole
        # devices.
        self._rewritten_sources: dict[str, Map] = {}
        self._vendors = vendors  # Empty if the user named none.
        self._removes = goal == "remove"

    def lift(self, workload: Workload, copies: list[Workload]) -> LiftedWorkload | None:
        """Lift a workload in place, or return None if it is not chosen or has nothing to lift.

        `copies` are the per-vendor DaemonSets that an earlier `render` split from it, if any.
        """
        self._run.place, self._rewritten_sources = workload.place, {}
        targets = self._targets_of(workload)
        if not targets or not self._is_readable(workload, copies):
            return None
        marks = read_marks(workload.marker)
        pools = [pool for pool in workload.pools if pool.name in targets]
        lifted_pools = self._read(workload, copies, pools, marks)
        chosen = self._choose_pools(workload, pools, targets, lifted_pools)
        if not chosen and not marks.keys() & targets.keys():
            return None
        before = [clone(workload_or_copy.manifest) for workload_or_copy in (workload, *copies)]
        if self._lift_shares_and_networks(workload, copies, chosen, targets, lifted_pools):
            lifted_pools = self._read(workload, copies, pools, marks)
        moves = {
            pool.name: self._plan_move(
                workload, pool, lifted_pools.get(pool.name), targets[pool.name]
            )
            for pool in chosen
        }
        dropped_vendors = _dropped_vendors(moves, lifted_pools)
        for pool in pools:
            move, pool_id = moves.get(pool.name, Move()), workload.pool_id(pool)
            if pool.name in moves or pool.name in marks or dropped_vendors:
                lifted = lifted_pools.get(pool.name) or self._no_device(
                    workload, pool, pool.name in marks
                )
                self._strip(workload, pool, lifted, move)
                if pool.name in moves and (lifted.is_marked or not self._removes):
                    undo_image_rules(
                        self._run, pool_id, pool, self._known, dropped_vendors, move.target
                    )
                if self._removes and lifted.is_marked:
                    strip_target(workload.manifest, pool, targets[pool.name])
            report_pool_leftovers(self._run, pool_id, pool, self._known, dropped_vendors)
            if dropped_vendors:
                report_images(self._run, pool_id, pool, self._known, dropped_vendors, move.target)
        for copy in copies:
            self._report_fields_only_in_copy(workload, copy, moves.get("", Move()), targets[""])
        unmark(workload)
        if dropped_vendors:
            report_mentions(
                self._run, workload.manifest, self._known, dropped_vendors, self._vendors, pools
            )
        choices = []
        if not self._removes:
            choices = [moves[pool.name].as_choice(pool) for pool in pools if pool.name in moves]
        other_marks = {name: mark for name, mark in marks.items() if name not in targets}
        copy_manifests = [copy.manifest for copy in copies]
        return LiftedWorkload(
            workload, before, copy_manifests, choices, other_marks, dropped_vendors
        )

    def _targets_of(self, workload: Workload) -> dict[str, Target]:
        """Return the first target that matches each pool, by the pool's name."""
        targets: dict[str, Target] = {}
        for pool in workload.pools:
            for target in self._run.settings["targets"] or [Target(match="*")]:
                if matches(target["match"], workload.original_id, pool.name):
                    vendors = as_list(target.get("vendor") or self._vendors)
                    targets[pool.name] = {**target, "vendor": vendors}
                    break
        return targets

    def _is_readable(self, workload: Workload, copies: list[Workload]) -> bool:
        """Say whether a workload's fields have the right types.

        Raises for a wrong type, if the workload mentions a vendor, is marked, or has a target.
        """
        for workload_or_copy in (workload, *copies):
            for pool in workload_or_copy.pools:
                if next(pool_problems(workload_or_copy, pool), None):
                    is_named = self._known.all.is_named_in(str(workload_or_copy.manifest))
                    if not (is_named or workload_or_copy.marker or self._run.settings["targets"]):
                        return False
                    check_pool(workload_or_copy, pool)
        return True

    def _read(
        self, workload: Workload, copies: list[Workload], pools: list[Pool], marks: dict[str, Mark]
    ) -> dict[str, Lifted]:
        """Read the GPU settings of each pool that reaches a device, keyed by the pool's name.

        A split DaemonSet and its copies are read together, as one pool named "".
        """
        original_has_no_gpu = splits.serves_other_nodes(workload, copies, self._known)
        splits.check_split_is_complete(
            self._run, workload, copies, original_has_no_gpu=original_has_no_gpu
        )
        if not copies:
            read = {
                pool.name: self._read_pool(workload, pool, marks.get(pool.name)) for pool in pools
            }
            return {name: lifted for name, lifted in read.items() if lifted}
        with_access = copies if original_has_no_gpu else [workload, *copies]
        by_daemonset = []
        for daemonset in with_access:
            if lifted := self._read_pool(daemonset, daemonset.pools[0], marks.get("")):
                by_daemonset.append(lifted)
        if not by_daemonset:
            return {}
        joined = splits.joined_settings(
            by_daemonset, marks[""], original_has_no_gpu=original_has_no_gpu
        )
        return {"": joined}

    def _read_pool(self, workload: Workload, pool: Pool, mark: Mark | None) -> Lifted | None:
        """Read one pool's GPU settings, or return None. Report each claim that cannot be found."""
        sources = ChainMap(self._rewritten_sources, self._sources.seen_from(workload.manifest))
        for claim in pool.spec.get("resourceClaims") or ():
            if claim_source(claim, sources)[0]:
                continue
            if mark and str(claim.get("name")).startswith(CLAIM):
                missing = f"ResourceClaimTemplate/{claim.get('resourceClaimTemplateName')}"
                raise self._run.error("part-missing", workload=workload.id, object=missing)
            self._run.report(
                "claim-unread", workload=workload.pool_id(pool), claim=claim.get("name")
            )
        lifted = read_pool(pool, splits.single_vendor_mark(workload, mark), self._known, sources)
        # `render` keeps a user's limit of 0, so even a marked pod may have no device to lift.
        if lifted and mark and mark.access != "host" and not lifted.device_requests:
            return None
        return lifted

    def _choose_pools(
        self,
        workload: Workload,
        pools: list[Pool],
        targets: dict[str, Target],
        lifted_pools: dict[str, Lifted],
    ) -> list[Pool]:
        """Choose the pools that have a device, and those without one that a target selects."""
        holding = [
            name
            for name, lifted in lifted_pools.items()
            if lifted.device_requests or lifted.is_marked
        ]
        with_device = holding or list(lifted_pools)
        may_add_devices = self._run.settings["targets"] and not self._removes
        if not may_add_devices or is_hook(workload.manifest):
            return [pool for pool in pools if pool.name in with_device]
        chosen = []
        for pool in pools:
            if pool.name in with_device or names_a_pool(targets[pool.name]["match"]):
                chosen.append(pool)
        if not chosen and len(workload.pools) > 1:
            raise self._run.error("ambiguous-target", found=listing([workload]))
        return chosen or pools

    def _lift_shares_and_networks(
        self,
        workload: Workload,
        copies: list[Workload],
        chosen: list[Pool],
        targets: dict[str, Target],
        lifted_pools: dict[str, Lifted],
    ) -> bool:
        """Turn device shares and fast networks into settings in `targets`. Say if a pod changed.

        This also removes the workload's queue label, if the user set another queue or an empty one.
        """
        is_changed = False
        sources = self._sources.seen_from(workload.manifest)
        for pool in chosen:
            target = targets[pool.name]
            queue = target.get("queueName", self._run.settings.get("queueName"))
            if queue is not None and not (queue and self._removes):
                leave_queue(workload.manifest, queue)
            if lifted := lifted_pools.get(pool.name):
                pods = [(workload.manifest, pool)]
                pods += [(copy.manifest, copy.pools[0]) for copy in copies]
                pool_id = workload.pool_id(pool)
                lift = ShareAndNetworkLift(
                    self._run, self._known, pool_id, pods, lifted, target, sources, self._removes
                )
                targets[pool.name] = lift.new_target()
                self._rewritten_sources |= lift.rewritten_sources
                is_changed |= lift.is_changed
        return is_changed

    def _plan_move(
        self, workload: Workload, pool: Pool, lifted: Lifted | None, target: Target
    ) -> Move:
        """Plan a pool's new GPU access. `lifted` is None if the pool has no device yet."""
        if self._removes:
            return Move()
        if lifted is None:
            vendors = target["vendor"] or as_list(self._run.settings["vendor"])
            return Move(
                {**target, "vendor": vendors}, stays=True, keeps_models=True, keeps_memory=True
            )
        return MovePlanner(self._run, workload, pool, lifted, target).move(self._known)

    def _no_device(self, workload: Workload, pool: Pool, is_marked: bool) -> Lifted:
        """Return empty settings for a pool that reaches no device, such as Ray's head."""
        claims = device_claims(pool, self._sources.seen_from(workload.manifest), self._known.all)
        return Lifted(vendors=[], access="", is_marked=is_marked, device_requests=[], claims=claims)

    def _strip(self, workload: Workload, pool: Pool, lifted: Lifted, move: Move) -> None:
        for claim in lifted.claims:
            if claim.is_mixed and not move.keeps_devices:
                source = object_id(claim.source)
                raise self._run.error("mixed-claim", workload=workload.pool_id(pool), source=source)
        if lifted.has_claim_field and not move.keeps_devices:
            fields = " and ".join(dig(pool.rule, "view", "claims") or ())
            raise self._run.error("own-claim-field", workload=workload.pool_id(pool), field=fields)
        traits = self._known.of(lifted.vendors) if move.stays else self._known.all
        Stripper(pool, traits, lifted, move, self._run, is_split=workload.is_daemonset).strip()
        if lifted.is_marked:
            strip_profile_fields(workload.manifest, pool, traits)
            # A pod whose limit or claim stays in place would not get the strategy again.
            loses_request = lifted.device_requests and not (move.resource or move.keeps_devices)
            if loses_request and take_strategy_back(workload.manifest):
                # The device now counts as new, so the rollout strategy is set again if needed.
                move.had_device = False

    def _report_fields_only_in_copy(
        self, original: Workload, copy: Workload, move: Move, target: Target
    ) -> None:
        """Warn about the fields that only a copy has. They are lost, since the copy is dropped."""
        pool = copy.pools[0]
        mark = read_marks(copy.marker).get("")
        lifted = self._read_pool(copy, pool, mark)
        # A copy's node affinity also excludes the earlier vendors, so strip their rules too.
        if lifted and mark:
            known = [vendor for vendor in mark.vendors if vendor in self._known.by_vendor]
            lifted = replace(lifted, vendors=list(dict.fromkeys([*lifted.vendors, *known])))
        self._strip(copy, pool, lifted or self._no_device(copy, pool, is_marked=True), move)
        strip_target(copy.manifest, pool, target)
        undo_in_copy(self._run, pool, original.pools[0])
        if paths := splits.differences(original, copy):
            what = f"what only {copy.id} had, at {abridged(paths, _MOST_LISTED)}"
            advice = "Write it into the workload itself, or into its entry under `targets`."
            self._run.report("not-carried-over", workload=original.id, what=what, advice=advice)


def _dropped_vendors(moves: dict[str, Move], lifted_pools: dict[str, Lifted]) -> list[str]:
    """List the vendors that the moved pools had, and that none of them gets again."""
    old: set[str] = set()
    new: set[str] = set()
    for name, move in moves.items():
        if name in lifted_pools:
            old.update(lifted_pools[name].vendors)
        new.update(move.target.get("vendor", ()))
    return sorted(old - new)
