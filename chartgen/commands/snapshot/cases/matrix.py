"""The cases: every combination of the axes' values, and GPU access off."""

import hashlib
import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from chartgen.commands.snapshot.cases.case_ids import (
    AS_SHIPPED,
    CRDS,
    DEFAULT_INSTALL,
    OFF,
    PLATFORM,
    Known,
    case_id,
    off_case_of,
)
from chartgen.commands.snapshot.cases.extras import EXTRA, EXTRAS, EXTRAS_VENDOR
from chartgen.diagnostics import ChartgenError, Place, suggest
from chartgen.files.limits import MAX_SNAPSHOT_CASES
from chartgen.helm.scratch import Trial
from chartgen.settings.chart_schema import MINIMAL_CHOICES
from chartgen.settings.config import API_VERSION, Config
from chartgen.settings.old_formats import FIRST_API_VERSION
from chartgen.settings.schema import ACCESS_MODES, DEFAULTS, PLACEMENTS, SETTING_NAMES
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, canonical, dig, nest

Point = dict[tuple[str, ...], Any]  # Values, by their paths.

# The axes that every matrix has, beside the vendor.
AXES: dict[str, Sequence[Any]] = {
    "access": ACCESS_MODES,
    "placement": PLACEMENTS,
    "createRuntimeClass": (False, True),
    "cdiDevice": ("", "nvidia.com/gpu=all"),
    "projectOpenclIcd": (True, False),
}
_LONGEST_LABEL = 40


class Axis(NamedTuple):
    name: str
    path: tuple[str, ...]
    values: dict[str, Any]  # By label, which is safe in a file name.
    default: str | None  # The label that a case's id leaves out.


class Case(NamedTuple):
    id: str
    values: Map
    baseline: str  # The id of the same case with GPU access off, or "" if there is none.
    cluster: Trial = Trial()  # All that Helm is told but the values.

    @property
    def trial(self) -> Trial:
        return replace(self.cluster, label=self.id, values=self.values)

    @property
    def is_off(self) -> bool:
        return self.id == self.baseline


class Matrix(NamedTuple):
    cases: list[Case]  # The off cases come first.
    defaults: dict[str, str | None]  # With these, a case's id gives its label on every axis.
    own_axes: list[str]  # Those that are no GPU setting.


def build_matrix(
    config: Config, vendors: Sequence[Any], chart_values: Map | None, place: Place, known: Known
) -> Matrix:
    """List the cases of a chart or a manifest, but none that is later than `known`.

    `chart_values` is None for a manifest, which has no values but the GPU ones.
    """
    axes = _axes(config, vendors, chart_values, place, known)
    size = math.prod(len(axis.values) for axis in axes)
    if size > MAX_SNAPSHOT_CASES:
        raise ChartgenError(
            "limit-exceeded",
            place._replace(key="snapshot.axes"),
            limit=f"{MAX_SNAPSHOT_CASES:,} snapshot cases, with {size:,}",
            remedy="Use fewer axes, or fewer values on some. A chart's own options need none: "
            "chartgen finds cases for them, and snapshot.cases adds more.",
        )
    enabled, platform = config.path_of("enabled"), config.path_of(PLATFORM)
    workloads = ((*config.key_path, "perWorkload", each, "enabled") for each in config.per_workload)
    switches = dict.fromkeys([enabled, *workloads], False)
    rules = [
        _rule(each, config, axes, chart_values, place)
        for each in config.snapshot.get("exclude", ())
    ]

    def is_wanted(point: Point) -> bool:
        return not any(all(_among(point.get(p), v) for p, v in rule.items()) for rule in rules)

    own_axes = [axis.name for axis in axes if not is_setting(axis.path, config)]
    off: dict[str, Case] = {}
    cases: list[Case] = []
    plainest: dict[str, tuple[list[tuple[str, str]], Point]] = {}  # For each vendor.
    for labels in itertools.product(*(axis.values for axis in axes)):
        chosen = list(zip(axes, labels, strict=True))
        point = {enabled: True, **{axis.path: axis.values[label] for axis, label in chosen}}
        if is_wanted(point):
            options = [(axis.name, label) for axis, label in chosen[1:] if label != axis.default]
            name = case_id(labels[0], options)
            if (baseline := off_case_of(name, own_axes)) not in off:
                own = {axis.path: point[axis.path] for axis in axes if axis.name in own_axes}
                off[baseline] = Case(baseline, _values(switches | own), baseline)
            cases.append(Case(name, _values(point), baseline))
            if labels[0] not in plainest or len(options) < len(plainest[labels[0]][0]):
                plainest[labels[0]] = options, point
    defaults = {axis.name: axis.default for axis in axes[1:]}
    if known.platforms and all(axis.path != platform and axis.name != PLATFORM for axis in axes):
        defaults[PLATFORM] = "unset"
        for (vendor, (options, point)), each in itertools.product(
            plainest.items(), known.platforms
        ):
            if is_wanted(on_platform := {**point, platform: each}):
                name = case_id(vendor, [*options, (PLATFORM, each)])
                cases.append(Case(name, _values(on_platform), off_case_of(name, own_axes)))
    if extras := usable_extras(known, config) if EXTRAS_VENDOR in plainest else ():
        defaults[EXTRA] = "unset"
        options, point = plainest[EXTRAS_VENDOR]
        for each in extras:
            settings = {config.path_of(key): value for key, value in EXTRAS[each].items()}
            name = case_id(EXTRAS_VENDOR, [*options, (EXTRA, each)])
            cases.append(Case(name, _values(point | settings), off_case_of(name, own_axes)))
    if cases and AS_SHIPPED in known.groups:
        baseline = f"{OFF}/default" if f"{OFF}/default" in off else ""
        cases.append(Case(DEFAULT_INSTALL, {}, baseline))
        cases.append(Case(f"{AS_SHIPPED}/enabled=true", nest(enabled, True), baseline))
    if cases and CRDS in known.groups:
        cases.append(Case(f"{CRDS}/default", next(iter(off.values())).values, ""))
    return Matrix([*off.values(), *cases], defaults, own_axes)


def usable_extras(known: Known, config: Config) -> tuple[str, ...]:
    """Name the extra cases whose settings a chart has. Its own axes and exclusions replace them."""
    if config.version == FIRST_API_VERSION or config.snapshot.keys() & {"axes", "exclude"}:
        return ()
    if config.templates and config.version == API_VERSION:
        return tuple(name for name in known.extras if EXTRAS[name] in config.offers)
    return known.extras


def _axes(
    config: Config, vendors: Sequence[Any], chart_values: Map | None, place: Place, known: Known
) -> list[Axis]:
    key = config.key_path
    values: dict[tuple[str, ...], Sequence[Any]] = {config.path_of("vendor"): vendors}
    choices = MINIMAL_CHOICES if config.is_minimal else {}
    for setting in known.axes:
        values[config.path_of(setting)] = choices.get(setting, AXES[setting])
    for text, given in config.snapshot.get("axes", {}).items():
        path = _path(text, config, chart_values)
        if path == config.path_of("enabled") or path == key[: len(path)]:
            raise _invalid(
                place, f"'{text}' cannot be an axis", "Vary single values; off is built in."
            )
        if chart_values is None and path[: len(key)] != key:
            remedy = f"For a manifest, an axis starts with '{config.values_key}.'."
            raise _invalid(place, f"the axis '{text}' has no effect", remedy)
        values[path] = given or ()
    defaults = (nest(config.path_of(name), value) for name, value in DEFAULTS.items())
    usual = merge([chart_values or {}, *defaults])
    axes: list[Axis] = []
    for path, options in values.items():
        spelt = ".".join(path[len(key) :] if path[: len(key)] == key else path)
        name = _safe(config.aliases.get(".".join(path), spelt))
        while name in (axis.name for axis in axes):
            name = f"values.{name}"
        labelled = _labelled(options)
        default = canonical(dig(usual, *path))
        label = next(
            (each for each, value in labelled.items() if canonical(value) == default), None
        )
        axes.append(Axis(name, path, labelled, label))
    return axes


def is_setting(path: tuple[str, ...], config: Config) -> bool:
    return path[: len(config.key_path)] == config.key_path or ".".join(path) in config.aliases


def _path(text: str, config: Config, chart_values: Map | None) -> tuple[str, ...]:
    """Split an axis's name into its path in the values.

    A setting's bare name stands for its path, unless the chart has a value of that name.
    """
    path = tuple(step.replace("\\.", ".") for step in re.split(r"(?<!\\)\.", text))
    is_bare = text in SETTING_NAMES and text not in (chart_values or {})
    return config.path_of(text) if is_bare else path


def _rule(
    entry: Map, config: Config, axes: Sequence[Axis], chart_values: Map | None, place: Place
) -> dict[tuple[str, ...], Any]:
    paths = {axis.path for axis in axes} | {config.path_of("enabled"), config.path_of(PLATFORM)}

    def flatten(path: tuple[str, ...], value: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
        if path in paths:
            yield path, value
        elif isinstance(value, dict) and value:
            for step, inner in value.items():
                yield from flatten((*path, step), inner)
        else:
            remedy = suggest(".".join(path), (".".join(axis.path) for axis in axes))
            raise _invalid(place, f"exclude names '{'.'.join(path)}', which is no axis", remedy)

    return dict(p for k, v in entry.items() for p in flatten(_path(k, config, chart_values), v))


def _among(value: Any, wanted: Any) -> bool:
    options = [wanted, *wanted] if isinstance(wanted, list) else [wanted]
    return canonical(value) in map(canonical, options)


def _labelled(values: Sequence[Any]) -> dict[str, Any]:
    labelled: dict[str, Any] = {}
    for text, value in {canonical(value): value for value in values}.items():
        parts = value if isinstance(value, list) else [value]
        label = _safe(
            "+".join(each if isinstance(each, str) else canonical(each) for each in parts)
        )
        # Some file systems ignore case.
        if len(label) > _LONGEST_LABEL or label.lower() in map(str.lower, labelled):
            label = f"{label[: _LONGEST_LABEL - 9]}-{short_hash(text)}"
        labelled[label] = value
    return labelled


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _safe(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.+-]+", "_", text).strip("_.") or "none"


def _values(point: Mapping[tuple[str, ...], Any]) -> Map:
    values: Map = {}
    for path, value in point.items():
        if isinstance(value, dict) or not isinstance(dig(values, *path[:-1]), dict):
            values = merge([values, nest(path, value)])
        else:
            dig(values, *path[:-1])[path[-1]] = value  # Much quicker, and the usual case.
    return values


def _invalid(place: Place, problem: str, remedy: str) -> ChartgenError:
    place = place._replace(key="snapshot")
    return ChartgenError("invalid-config", place, problem=problem, remedy=remedy)
