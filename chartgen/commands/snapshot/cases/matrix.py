"""List the combinations of values with which `snapshot` renders a chart or a manifest.

Every vendor is combined with every value of `access`, of `placement` and so on. Each combination is
a case, with an id such as `nvidia/access=host`. The code calls a setting that varies an axis, and
the text for its value in an id (`host`) a label.
"""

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
    Applicable,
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
Options = list[tuple[str, str]]  # The axes and labels that a case's id spells out.

# The axes that every matrix has, beside the vendor.
AXES: dict[str, Sequence[Any]] = {
    "access": ACCESS_MODES,
    "placement": PLACEMENTS,
    "createRuntimeClass": (False, True),
    "cdiDevice": ("", "nvidia.com/gpu=all"),
    "projectOpenclIcd": (True, False),
}
_UNESCAPED_DOT = re.compile(r"(?<!\\)\.")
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
    cluster: Trial = Trial()  # Helm's other inputs, such as the cluster's APIs.

    @property
    def trial(self) -> Trial:
        return replace(self.cluster, label=self.id, values=self.values)

    @property
    def is_off(self) -> bool:
        return self.id == self.baseline


class Matrix(NamedTuple):
    cases: list[Case]  # The cases with GPU access off come first.
    defaults: dict[str, str | None]  # For each axis, the label that a case's id leaves out.
    chart_axes: list[str]  # The axes that vary the chart's own values, rather than GPU settings.


def build_matrix(
    config: Config,
    vendors: Sequence[Any],
    chart_values: Map | None,
    place: Place,
    applicable: Applicable,
) -> Matrix:
    """List the cases of a chart or a manifest.

    `chart_values` is None for a manifest, which has no values but the GPU ones.
    """
    axes = _axes(config, vendors, chart_values, place)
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
    switched_off: Point = {enabled: False}
    for workload in config.per_workload:
        switched_off[*config.key_path, "perWorkload", workload, "enabled"] = False
    entries = config.snapshot.get("exclude", ())
    exclusions = [_exclusion(entry, config, axes, chart_values, place) for entry in entries]
    chart_axes = [axis.name for axis in axes if not is_setting(axis.path, config)]
    off: dict[str, Case] = {}
    cases: list[Case] = []

    def add_case(vendor: str, options: Options, point: Point) -> None:
        name = case_id(vendor, options)
        baseline = off_case_of(name, chart_axes)
        if baseline not in off:
            baseline_values = {
                axis.path: point[axis.path] for axis in axes if axis.name in chart_axes
            }
            off[baseline] = Case(baseline, _values(switched_off | baseline_values), baseline)
        cases.append(Case(name, _values(point), baseline))

    # Each vendor's case with the fewest options. The platform and extra cases are variants of it.
    simplest: dict[str, tuple[Options, Point]] = {}
    for labels in itertools.product(*(axis.values for axis in axes)):
        chosen = list(zip(axes, labels, strict=True))
        point: Point = {enabled: True}
        point |= {axis.path: axis.values[label] for axis, label in chosen}
        if _is_excluded(point, exclusions):
            continue
        vendor = labels[0]
        options = [(axis.name, label) for axis, label in chosen[1:] if label != axis.default]
        add_case(vendor, options, point)
        if vendor not in simplest or len(options) < len(simplest[vendor][0]):
            simplest[vendor] = options, point

    defaults = {axis.name: axis.default for axis in axes[1:]}
    has_platform_axis = any(axis.path == platform or axis.name == PLATFORM for axis in axes)
    if applicable.platforms and not has_platform_axis:
        defaults[PLATFORM] = "unset"
        for vendor, (options, point) in simplest.items():
            for name in applicable.platforms:
                on_platform = point | {platform: name}
                if not _is_excluded(on_platform, exclusions):
                    add_case(vendor, [*options, (PLATFORM, name)], on_platform)

    extras = _usable_extras(config)
    if extras and EXTRAS_VENDOR in simplest:
        defaults[EXTRA] = "unset"
        options, point = simplest[EXTRAS_VENDOR]
        for name in extras:
            settings = {config.path_of(key): value for key, value in EXTRAS[name].items()}
            add_case(EXTRAS_VENDOR, [*options, (EXTRA, name)], point | settings)

    if cases and AS_SHIPPED in applicable.groups:
        baseline = f"{OFF}/default" if f"{OFF}/default" in off else ""
        cases.append(Case(DEFAULT_INSTALL, {}, baseline))
        cases.append(Case(f"{AS_SHIPPED}/enabled=true", nest(enabled, True), baseline))
    if cases and CRDS in applicable.groups:
        first_off = next(iter(off.values()))
        cases.append(Case(f"{CRDS}/default", first_off.values, ""))
    return Matrix([*off.values(), *cases], defaults, chart_axes)


def _usable_extras(config: Config) -> tuple[str, ...]:
    """Name the extra cases to run, which each try one network, sharing method or queue.

    A chart gets only those that its chartgen.yaml lists under `offers`. There are none if
    `snapshot.axes` or `snapshot.exclude` is set.
    """
    if config.version == FIRST_API_VERSION or config.snapshot.keys() & {"axes", "exclude"}:
        return ()
    if config.templates and config.version == API_VERSION:
        return tuple(name for name in EXTRAS if EXTRAS[name] in config.offers)
    return tuple(EXTRAS)


def _axes(
    config: Config, vendors: Sequence[Any], chart_values: Map | None, place: Place
) -> list[Axis]:
    """List the axes: the vendor first, then the built-in ones, then those of `snapshot.axes`."""
    key = config.key_path
    values: dict[tuple[str, ...], Sequence[Any]] = {config.path_of("vendor"): vendors}
    minimal_choices = MINIMAL_CHOICES if config.is_minimal else {}
    for setting in AXES:
        values[config.path_of(setting)] = minimal_choices.get(setting, AXES[setting])
    for text, given in config.snapshot.get("axes", {}).items():
        path = _path(text, config, chart_values)
        contains_all_settings = path == key[: len(path)]
        if path == config.path_of("enabled") or contains_all_settings:
            remedy = "Vary single values. Every matrix already has a case with GPU access off."
            raise _invalid(place, f"'{text}' cannot be an axis", remedy)
        if chart_values is None and path[: len(key)] != key:
            remedy = f"For a manifest, an axis starts with '{config.values_key}.'."
            raise _invalid(place, f"the axis '{text}' has no effect", remedy)
        values[path] = given or ()
    defaults = [nest(config.path_of(name), value) for name, value in DEFAULTS.items()]
    default_values = merge([chart_values or {}, *defaults])
    axes: list[Axis] = []
    for path, options in values.items():
        short_path = path[len(key) :] if path[: len(key)] == key else path
        name = _file_name_safe(config.aliases.get(".".join(path), ".".join(short_path)))
        while any(axis.name == name for axis in axes):
            name = f"values.{name}"
        labelled = _labelled(options)
        label_of = {canonical(value): label for label, value in labelled.items()}
        default = label_of.get(canonical(dig(default_values, *path)))
        axes.append(Axis(name, path, labelled, default))
    return axes


def is_setting(path: tuple[str, ...], config: Config) -> bool:
    """Say whether a values path is one of chartgen's GPU settings, or an alias for one."""
    return path[: len(config.key_path)] == config.key_path or ".".join(path) in config.aliases


def _path(text: str, config: Config, chart_values: Map | None) -> tuple[str, ...]:
    """Split an axis's name into its path in the values.

    A setting's bare name stands for its path, unless the chart has a value of that name.
    """
    path = tuple(step.replace("\\.", ".") for step in _UNESCAPED_DOT.split(text))
    is_bare = text in SETTING_NAMES and text not in (chart_values or {})
    return config.path_of(text) if is_bare else path


def _exclusion(
    entry: Map, config: Config, axes: Sequence[Axis], chart_values: Map | None, place: Place
) -> Point:
    """Read an entry of `snapshot.exclude` as the values that it excludes, by their paths."""
    paths = {axis.path for axis in axes} | {config.path_of("enabled"), config.path_of(PLATFORM)}

    def flatten(path: tuple[str, ...], value: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
        if path in paths:
            yield path, value
        elif isinstance(value, dict) and value:
            for step, inner in value.items():
                yield from flatten((*path, step), inner)
        else:
            remedy = suggest(".".join(path), (".".join(axis.path) for axis in axes))
            raise _invalid(place, f"exclude names '{'.'.join(path)}', which is not an axis", remedy)

    exclusion: Point = {}
    for name, value in entry.items():
        exclusion.update(flatten(_path(name, config, chart_values), value))
    return exclusion


def _is_excluded(point: Point, exclusions: Sequence[Point]) -> bool:
    for exclusion in exclusions:
        if all(_equals_or_is_in(point.get(path), excluded) for path, excluded in exclusion.items()):
            return True
    return False


def _equals_or_is_in(value: Any, wanted: Any) -> bool:
    """Say whether a value equals `wanted`, or one of its items if that is a list."""
    options = [wanted, *wanted] if isinstance(wanted, list) else [wanted]
    return canonical(value) in map(canonical, options)


def _labelled(values: Sequence[Any]) -> dict[str, Any]:
    """Give each distinct value a label that is safe in a file name."""
    labelled: dict[str, Any] = {}
    distinct = {canonical(value): value for value in values}
    for text, value in distinct.items():
        items = value if isinstance(value, list) else [value]
        item_texts = [item if isinstance(item, str) else canonical(item) for item in items]
        label = _file_name_safe("+".join(item_texts))
        # Add a hash if the label is long or taken. Ignore case, as some file systems do.
        if len(label) > _LONGEST_LABEL or label.lower() in map(str.lower, labelled):
            # The hyphen and the hash take 9 characters.
            label = f"{label[: _LONGEST_LABEL - 9]}-{short_hash(text)}"
        labelled[label] = value
    return labelled


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _file_name_safe(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.+-]+", "_", text).strip("_.") or "none"


def _values(point: Mapping[tuple[str, ...], Any]) -> Map:
    values: Map = {}
    for path, value in point.items():
        if isinstance(value, dict) or not isinstance(dig(values, *path[:-1]), dict):
            values = merge([values, nest(path, value)])
        else:
            dig(values, *path[:-1])[path[-1]] = value  # The common case, and quicker than a merge.
    return values


def _invalid(place: Place, problem: str, remedy: str) -> ChartgenError:
    place = place._replace(key="snapshot")
    return ChartgenError("invalid-config", place, problem=problem, remedy=remedy)
