"""The cases: every combination of the axes' values, and GPU access off."""

import hashlib
import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from chartgen.diagnostics import ChartgenError, Place, suggest
from chartgen.files.limits import MAX_SNAPSHOT_CASES
from chartgen.files.trees import Map, canonical, dig, nest
from chartgen.values.config import Config
from chartgen.values.features import left_out
from chartgen.values.merging import merge
from chartgen.values.schema import ACCESS_MODES, DEFAULTS, PLACEMENTS, SETTING_NAMES

OFF = "off"
_PLAIN = "default"
_LONGEST_LABEL = 40


class Axis(NamedTuple):
    name: str
    path: tuple[str, ...]
    values: dict[str, Any]  # By label, which is safe in a file name.
    default: str | None  # The label that a case's id leaves out.


class Case(NamedTuple):
    id: str
    values: Map
    baseline: str  # The id of the same case with GPU access off.

    @property
    def is_off(self) -> bool:
        return self.id == self.baseline


class Matrix(NamedTuple):
    cases: list[Case]  # The off cases come first.
    defaults: dict[str, str | None]  # With these, a case's id gives its label on every axis.


def build_matrix(
    config: Config, vendors: Sequence[Any], chart_values: Map | None, place: Place
) -> Matrix:
    """List the cases of a chart or a manifest.

    `chart_values` is None for a manifest, which has no values but the GPU ones.
    """
    key = config.key_path
    axes = _axes(config, vendors, chart_values, place)
    size = math.prod(len(axis.values) for axis in axes)
    if size > MAX_SNAPSHOT_CASES:
        raise ChartgenError(
            "limit-exceeded",
            place._replace(key="snapshot.axes"),
            limit=f"{MAX_SNAPSHOT_CASES:,} snapshot cases, with {size:,}",
            remedy="Use fewer axes, or fewer values on some.",
        )
    enabled = config.path_of("enabled")
    switches = [enabled, *((*key, "perWorkload", each, "enabled") for each in config.per_workload)]
    rules = [
        _rule(each, config, axes, chart_values, place)
        for each in config.snapshot.get("exclude", ())
    ]
    off: dict[str, Case] = {}
    cases = []
    for labels in itertools.product(*(axis.values for axis in axes)):
        chosen = list(zip(axes, labels, strict=True))
        point = {enabled: True, **{axis.path: axis.values[label] for axis, label in chosen}}
        if any(all(_among(point[path], wanted) for path, wanted in rule.items()) for rule in rules):
            continue
        own = [(axis, label) for axis, label in chosen if not _is_setting(axis.path, config)]
        baseline = _id(OFF, own)
        off_point = dict.fromkeys(switches, False) | {a.path: a.values[label] for a, label in own}
        off.setdefault(baseline, Case(baseline, _values(off_point), baseline))
        cases.append(Case(_id(labels[0], chosen[1:]), _values(point), baseline))
    return Matrix([*off.values(), *cases], {axis.name: axis.default for axis in axes[1:]})


def labels_of(case_id: str, defaults: Mapping[str, str | None]) -> dict[str, str]:
    vendor, _, options = case_id.partition("/")
    given = dict(option.partition("=")[::2] for option in options.split(",") if "=" in option)
    implied = {} if vendor == OFF else {name: label or "" for name, label in defaults.items()}
    return {"vendor": vendor, **implied, **given}


def _axes(
    config: Config, vendors: Sequence[Any], chart_values: Map | None, place: Place
) -> list[Axis]:
    key = config.key_path
    values: dict[tuple[str, ...], Sequence[Any]] = {
        config.path_of("vendor"): vendors,
        config.path_of("access"): [
            mode for mode in ACCESS_MODES if mode not in left_out(config.features)
        ],
        config.path_of("placement"): PLACEMENTS,
        config.path_of("createRuntimeClass"): (False, True),
        config.path_of("cdiDevice"): ("", "nvidia.com/gpu=all"),
        config.path_of("projectOpenclIcd"): (True, False),
    }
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
    known = merge([chart_values or {}, *defaults])
    axes: list[Axis] = []
    for path, options in values.items():
        spelt = ".".join(path[len(key) :] if path[: len(key)] == key else path)
        name = _safe(config.aliases.get(".".join(path), spelt))
        while name in (axis.name for axis in axes):
            name = f"values.{name}"
        labelled = _labelled(options)
        default = canonical(dig(known, *path))
        label = next(
            (each for each, value in labelled.items() if canonical(value) == default), None
        )
        axes.append(Axis(name, path, labelled, label))
    return axes


def _is_setting(path: tuple[str, ...], config: Config) -> bool:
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
    paths = {axis.path for axis in axes} | {config.path_of("enabled")}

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


def _id(folder: str, chosen: Sequence[tuple[Axis, str]]) -> str:
    options = [f"{axis.name}={label}" for axis, label in chosen if label != axis.default]
    return f"{folder}/{','.join(options) or _PLAIN}"


def _values(point: Mapping[tuple[str, ...], Any]) -> Map:
    return merge(nest(path, value) for path, value in point.items())


def _invalid(place: Place, problem: str, remedy: str) -> ChartgenError:
    place = place._replace(key="snapshot")
    return ChartgenError("invalid-config", place, problem=problem, remedy=remedy)
