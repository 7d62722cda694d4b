"""One release of a chart, as a Flux HelmRelease or an Argo CD Application declares it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml import load_map
from chartgen.gitops.repository import ObjectInFile
from chartgen.helm.fetching import Published
from chartgen.helm.package import Package
from chartgen.helm.scratch import Trial
from chartgen.kube.manifests import name_of, object_id
from chartgen.kube.names import SUBDOMAIN
from chartgen.settings.set_flag import apply_set
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, clone, dig

_UNFILLED_VARIABLE = re.compile(r"\$\{[^}]*\}|\{\{.*?\}\}")


class Values(NamedTuple):
    """One layer of a release's values, and where a person would edit it."""

    data: Map
    file: Path | None = None
    path: KeyPath | None = None  # The path in the release's manifest. None for a separate file.
    is_text: bool = False  # True if the values are YAML inside a string.


class Parameter(NamedTuple):
    """One value that is given as with Helm's --set."""

    path: KeyPath | None  # Where the release's manifest has it. None if it cannot be edited.
    flag: str
    argument: str


@dataclass
class Release:
    """A release: its chart, its layers of values, and how Flux or Argo CD renders it.

    From lowest to highest, the layers are `chart_files`, `below`, `editable` and `parameters`.
    """

    source: ObjectInFile
    name: str
    namespace: str
    chart: Published | Path | None = None
    no_chart: str = ""  # The reason, if `chart` is None.
    chart_files: Sequence[str] = ()  # The names of values files inside the chart.
    has_own_defaults: bool = False  # True if the values files replace the chart's values.yaml.
    below: list[Values] = field(default_factory=list)  # The layers that `editable` overrides.
    editable: Values = field(default_factory=lambda: Values({}))  # Where new values go.
    parameters: list[Parameter] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # The sources of values that cannot be read.
    post_renderers: list[Map] | None = None  # None for Argo CD, which has no such feature.
    variables: dict[str, str] | None = None  # For ${NAME}; None if nothing fills those in.
    kube_version: str = ""
    api_versions: tuple[str, ...] = ()
    checks_schema: bool = True
    drops_nulls: bool = False  # True if `kubectl apply` would drop a null from `editable`.
    not_editable: str = ""  # The reason, if an edit of `editable` would have no effect.

    def __post_init__(self) -> None:
        """Refuse a name that Helm would refuse. An unfilled variable counts as a valid word."""
        self.name = _UNFILLED_VARIABLE.sub("any", self.name)
        self.namespace = _UNFILLED_VARIABLE.sub("any", self.namespace)
        if not re.fullmatch(SUBDOMAIN, self.name):
            if name_of(self.source.manifest):
                problem = "the release's name must be lower-case letters, digits, hyphens and dots"
            else:
                problem = "metadata.name is missing"
            raise ChartgenError(
                "invalid-release", self.place, problem=problem, remedy="Correct the name."
            )

    @property
    def id(self) -> str:
        return object_id(self.source.manifest)

    @property
    def place(self) -> Place:
        return self.source.document.place

    @property
    def trial(self) -> Trial:
        """The options with which Helm renders the release, apart from its values."""
        return Trial(
            release=self.name,
            namespace=self.namespace,
            kube_version=self.kube_version,
            api_versions=self.api_versions,
        )

    @property
    def all_own_values(self) -> Map:
        """All the values that do not come from the chart."""
        return self.with_parameters(merge(layer.data for layer in (*self.below, self.editable)))

    def values_below(self, package: Package) -> Map:
        """Merge the layers between the chart's defaults and `editable`."""
        layers = [
            load_map(package.text(name), name, allow_repeats=True) for name in self.chart_files
        ]
        layers += [layer.data for layer in self.below]
        return merge(layers)

    def with_parameters(self, values: Map) -> Map:
        """Apply the parameters to a copy of some values, as Helm's --set would."""
        result: Map = clone(values)
        for _, flag, text in self.parameters:
            apply_set(result, text, flag)
        return result


def as_values(value: Any, what: str, place: Place) -> Map:
    """Read values that are a map, or YAML in a string. They may be secret, so no error has them."""
    try:
        parsed = load_map(value, what, allow_repeats=True) if isinstance(value, str) else value
    except ChartgenError:
        parsed = False
    if parsed is not None and not isinstance(parsed, dict):
        raise ChartgenError("invalid-release", place, problem=f"{what} must be a map in valid YAML")
    return parsed or {}


def maps_under(holder: Any, key: str, place: Place) -> list[Map]:
    """Return the list of maps under a key. Raise if anything else is there."""
    entries = dig(holder, key) or []
    if not (isinstance(entries, list) and all(isinstance(each, dict) for each in entries)):
        raise ChartgenError("invalid-release", place, problem=f"{key} must be a list of maps")
    return entries
