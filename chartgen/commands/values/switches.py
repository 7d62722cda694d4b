"""Find a chart's own value for enabling GPUs, and use it for as many fields as it can set.

A switch is a group of values such as `gpu.enabled`, `gpu.vendor` and `gpu.count`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from chartgen.commands.values.fields import IMAGE
from chartgen.commands.values.post_renderers import PostRenderers
from chartgen.commands.values.renders import ObjectKey, Output
from chartgen.commands.values.scope import Scope
from chartgen.commands.values.wanted import GpuRequest, Wanted
from chartgen.commands.values.wants import Goal
from chartgen.diagnostics import ChartgenError, Diagnostic, abridged, diagnostic
from chartgen.gpu.run import Run
from chartgen.helm.package import Package
from chartgen.kube.held_devices import Held, held_devices
from chartgen.kube.kinds import pools_of
from chartgen.kube.workloads import MARKER, Workload
from chartgen.tree.matching import name_of_item
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, clone, dig, dotted, ensure, leaves, nest

_GPU_WORD = re.compile("gpu|nvidia|cuda|rocm|accelerator", re.IGNORECASE)
# The names of a switch's keys: its on/off flag, its vendor and its count.
_ENABLED_KEY = re.compile(
    "(?i)(use|enable)?(gpus?|nvidia|amd|intel|cuda|rocm|accelerator)?(enabled?)?"
)
_VENDOR_KEY = re.compile("(?i)(gpu|accelerator)?(type|vendor|provider|brand)")
_COUNT_KEY = re.compile(
    "(?i)(gpus?|accelerators?)?(count|number|num|amount|quantity|limit)|(num)?gpus?"
)
_MOST_TRIES = 6


class Switch(NamedTuple):
    values: Map
    output: Output  # What the chart renders with `values`.


class Switches:
    """The keys of a chart that may turn its GPU on or off, or name its vendor or its count."""

    def __init__(
        self,
        package: Package,
        user_values: Map,
        request: GpuRequest,
        wanted: Wanted,
        post_renderers: PostRenderers | None,
    ) -> None:
        self._wanted, self._post_renderers = wanted, post_renderers
        self._run = Run(request.settings, request.key)
        self._present: dict[KeyPath, Any] = {}
        for (template, _, _), _ in wanted.changed:
            scope = Scope(package, template, user_values)
            for path, value in leaves(scope.own_values):
                if _GPU_WORD.search(str(path)) and all(isinstance(step, str) for step in path):
                    self._present[*scope.prefix, *path] = value

    def find(self, base: Output, render: Callable[[Map], Output]) -> Switch | None:
        """Find values with which the chart asks for the wanted devices.

        Failing that, find values that turn the chart's present devices off, or else return None.
        """
        if not self._present:
            return None
        manifests = {key: workload.manifest for key, workload in self._wanted.workloads.items()}
        wanted, present = self._devices(manifests), self._devices(base.objects)
        if wanted == present:
            return None
        without_devices = dict(present)
        devices: list[Held] = []
        for object_key, _ in self._wanted.changed:
            without_devices[object_key] = set()
            devices += sorted(wanted[object_key])
        off = None
        if without_devices != present:
            off = self._first_switch_with(without_devices, self._ways_to_turn_off(), render)
        if not devices:
            return off
        ways = self._ways_to_ask(devices[0], off.values if off else {})
        return self._first_switch_with(wanted, ways, render) or off

    def remaining_changes(self, base: Output, switched: Output) -> Wanted:
        """Apply the wanted changes to the `switched` render. In a conflict, the switch wins."""
        wanted, kinds = self._wanted, self._run.kinds
        before, after = (Output("", self._as_installed(output)) for output in (base, switched))
        goal = Goal(before, wanted.changed, kinds, [])
        manifests = {key: clone(after.objects[key]) for key in wanted.workloads}
        for want in goal.wants:
            current = goal.read(want, after)
            want.before, want.after = current, _merged_changes(want.before, current, want.after)
            if not goal.is_met(want, after):
                goal.set_in(want, manifests[want.object_key])
        workloads = {}
        for key, old in wanted.workloads.items():
            if marker := dig(old.manifest, "metadata", "annotations", MARKER):
                ensure(manifests[key], "metadata", "annotations")[MARKER] = marker
            workloads[key] = Workload(manifests[key], pools_of(manifests[key], kinds), old.source)
        changed = [(key, workloads[key]) for key, _ in wanted.changed]
        diagnostics = list(wanted.diagnostics)
        maps_image = any(want.field is IMAGE and want.after != want.before for want in goal.wants)
        if not maps_image:
            diagnostics = [report for report in diagnostics if report.code != "image-mapped"]
        return Wanted(workloads, changed, wanted.new_objects, diagnostics)

    def _ways_to_turn_off(self) -> Iterator[dict[KeyPath, Any]]:
        for path, value in self._present.items():
            if value is True and _last_key_matches(_ENABLED_KEY, path):
                yield {path: False}

    def _ways_to_ask(self, device: Held, off: Map) -> Iterator[dict[KeyPath, Any]]:
        """List values that may ask for this device: one set for each map that has GPU keys."""
        turned_off = dict(leaves(off)) if off else {}
        for group in dict.fromkeys(path[:-1] for path in self._present):
            values: dict[KeyPath, Any] = {}
            for path, value in self._present.items():
                if path[:-1] != group:
                    continue
                if isinstance(value, bool):
                    if _last_key_matches(_ENABLED_KEY, path) and self._is_for(path, device):
                        values[path] = True
                elif isinstance(value, str | None) and _last_key_matches(_VENDOR_KEY, path):
                    values[path] = device.vendor
                elif _last_key_matches(_COUNT_KEY, path) and device.amount.isdecimal():
                    values[path] = int(device.amount)
            if values:
                yield turned_off | values

    def _is_for(self, path: KeyPath, device: Held) -> bool:
        """Say whether a flag may be for this device: it must not be named for another vendor."""
        return str(path[-1]).lower() not in self._run.profiles.keys() - {device.vendor}

    def _first_switch_with(
        self,
        devices: dict[ObjectKey, set[Held]],
        tries: Iterable[dict[KeyPath, Any]],
        render: Callable[[Map], Output],
    ) -> Switch | None:
        """Return the first of `tries` with which the workloads get exactly these devices."""
        for by_path in list(tries)[:_MOST_TRIES]:
            new = []
            for path, value in by_path.items():
                if self._present[path] != value:
                    new.append(nest(map(str, path), value))
            if not new:
                continue
            try:
                output = render(merge(new))
            except ChartgenError:
                continue
            if self._devices(output.objects) == devices:
                return Switch(merge(new), output)
        return None

    def _devices(self, objects: dict[ObjectKey, Map]) -> dict[ObjectKey, set[Held]]:
        """Return the device limits of each workload."""
        devices: dict[ObjectKey, set[Held]] = {}
        for object_key, manifest in objects.items():
            for pool in pools_of(manifest, self._run.kinds):
                held = held_devices(pool, self._run.profiles, {})
                devices.setdefault(object_key, set()).update(held)
        return devices

    def _as_installed(self, output: Output) -> dict[ObjectKey, Map]:
        return self._post_renderers.as_installed(output) if self._post_renderers else output.objects


def _merged_changes(before: Any, switched: Any, wanted: Any) -> Any:
    """Merge the switch's change to a field with the wanted change. None means an absent field."""
    if switched == before:
        return wanted
    sides = (before, switched, wanted)
    if all(isinstance(side, dict | None) for side in sides):
        merged = {}
        for key in {**(switched or {}), **(wanted or {})}:
            value = _merged_changes(dig(before, key), dig(switched, key), dig(wanted, key))
            if value is not None:
                merged[key] = value
        return merged or None
    if all(isinstance(side, list | None) for side in sides):
        before, switched, wanted = before or [], switched or [], wanted or []
        kept = [item for item in switched if item in wanted or item not in before]
        names = {name_of_item(item) for item in kept} - {None}
        new = [item for item in wanted if item not in before and item not in kept]
        added = [item for item in new if name_of_item(item) not in names]
        return [*kept, *added] or None
    if switched is None and wanted != before:  # The switch removed what needs a new value.
        return wanted
    return switched


def _last_key_matches(pattern: re.Pattern[str], path: KeyPath) -> bool:
    return bool(pattern.fullmatch(str(path[-1])))


def _up_to_gpu_word(path: KeyPath) -> KeyPath:
    """Cut a path after its first key that mentions a GPU. Return () if none does."""
    for length, step in enumerate(path, 1):
        if _GPU_WORD.search(str(step)):
            return path[:length]
    return ()


def switch_hints(scopes: Iterable[Scope]) -> Iterator[Diagnostic]:
    """Tell the user about the keys by which a chart seems to ask for a GPU itself."""
    for scope in scopes:
        gpu_keys: dict[str, None] = {}
        for path, _ in leaves(scope.own_values):
            key_path = _up_to_gpu_word(path)
            if not key_path:
                continue
            name = str(key_path[-1])
            if "/" not in name and name in scope.template_text:
                gpu_keys[dotted((*scope.prefix, *key_path))] = None
        if gpu_keys:
            yield diagnostic("own-gpu-switch", keys=abridged(list(gpu_keys), 4))
