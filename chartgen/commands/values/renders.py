"""Render a chart with the values that `chartgen values` is trying, and index the objects."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from chartgen.commands.values.own_values import ValueLayers, up_to_first_list
from chartgen.commands.values.scope import Scope
from chartgen.helm.program import Sourced, parse_output
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.manifests import objects_in
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, clone, dig, ensure, part_at, without_nulls

# Identifies an object across renders: its template, its kind, and its index among that template's
# objects of the kind, sorted by name. The name itself may have a random suffix.
ObjectKey = tuple[str, str, int]


class Assignment(NamedTuple):
    """One value to set."""

    scope: Scope
    path: KeyPath
    value: Any

    @property
    def path_in_file(self) -> KeyPath:
        """The path that a values file must set: that of the list, if the value is inside one."""
        return up_to_first_list(self.path)


class Output(NamedTuple):
    """One render of a chart."""

    text: str
    objects: dict[ObjectKey, Map]  # Renders share the objects that are equal, so never change one.


class ReleaseRenderer:
    """Renders one release of a chart with further values, and reads each object only once."""

    def __init__(self, release: Trial, layers: ValueLayers) -> None:
        self._release, self._layers = release, layers
        # The values of the chart's own GPU switch. `render` always adds them.
        self.preset: Map = {}
        self._parsed: dict[str, list[Sourced]] = {}

    def render(self, chart: ScratchChart, assignments: Iterable[Assignment] = ()) -> Output:
        return self.render_with(chart, merge([self.preset, as_values(assignments)]))

    def render_with(self, chart: ScratchChart, values: Map) -> Output:
        """Render with `values` added to the user's, and without `preset`."""
        text = chart.text(self._release.with_values(self._layers.for_helm(values)))
        by_template_and_kind: dict[tuple[str, str], list[Map]] = {}
        for document in f"\n{text}".split("\n---\n# Source: ")[1:]:
            if document not in self._parsed:
                self._parsed[document] = parse_output(f"# Source: {document}\n")
            for source, data in self._parsed[document]:
                for manifest in objects_in(data):
                    kind = str(manifest.get("kind"))
                    by_template_and_kind.setdefault((source, kind), []).append(manifest)
        objects = {}
        for (source, kind), manifests in by_template_and_kind.items():
            # Sort, since a loop over a map's `keys` prints its objects in any order.
            manifests.sort(key=lambda manifest: str(dig(manifest, "metadata", "name")))
            for number, manifest in enumerate(manifests):
                objects[source, kind, number] = manifest
        return Output(text, objects)


def as_values(assignments: Iterable[Assignment]) -> Map:
    """Join assignments into one values file. Maps are merged, even those inside a list."""
    values: Map = {}
    for assignment in assignments:
        _assign(values, assignment)
    return values


def _assign(values: Map, assignment: Assignment) -> None:
    """Set one value in `values`. For a path into a list, first copy the present list there."""
    path_in_file = assignment.path_in_file
    is_in_list = path_in_file != assignment.path
    *above, last = map(str, path_in_file)
    holder: Any = ensure(values, *above)
    step: str | int = last
    if is_in_list:
        holder.setdefault(last, clone(assignment.scope.value_at(path_in_file)))
    for inner in assignment.path[len(path_in_file) :]:
        if isinstance(step, str) and holder.get(step) is None:
            holder[step] = {}
        holder, step = holder[step], inner
    present = part_at(holder, (step,))
    if isinstance(present, dict) and isinstance(assignment.value, dict):
        holder[step] = merge([present, assignment.value])
    else:
        holder[step] = clone(assignment.value)
    # A list replaces its whole default, so a null inside the list has nothing to remove.
    if is_in_list:
        holder[step] = without_nulls(holder[step])
