"""Vary a chart's options in the ways that users do, and that no branch of a template asks for.

Examples are another port, a NodePort in place of a ClusterIP, and a list with two entries. `lint`
renders each variation by itself, as one `Trial`, so that one bug cannot hide another. If a
variation is in a part that is off by default, `solver` finds the values that turn that part on.
"""

from collections.abc import Iterator
from typing import Any

from chartgen.chart.bugs.probes import (
    change_names_and_ports,
    override_names,
    use_existing_accounts,
    use_existing_objects,
    with_two_entries,
)
from chartgen.chart.bugs.settings import Setting, settings_in, with_only
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.input_tree import trial_of, value_at
from chartgen.chart.search.logic import Condition
from chartgen.chart.search.reading import Reader
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.solver import Solver
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import KeyPath

# What users commonly choose in place of these defaults of Kubernetes' own fields.
_OTHER_CHOICES = {
    "ClusterIP": ("NodePort", "LoadBalancer"),
    "NodePort": ("ClusterIP",),
    "LoadBalancer": ("ClusterIP",),
    "RollingUpdate": ("Recreate", "OnDelete"),
}


def variations(
    chart: MeasuredChart, reader: Reader, solver: Solver, singles: list[Trial]
) -> Iterator[Trial]:
    """Make the variations, the most telling first. `singles` each turn on one option."""
    samples = solver.samples
    for setting in (*change_names_and_ports(samples, []), *_other_choices(samples)):
        yield with_only(Trial(), [setting])
    for settings in use_existing_accounts(samples):
        yield with_only(Trial(), settings)
    yield from _two_entry_trials(reader, solver)
    yield from _with_second_entries(samples, singles)
    yield from _siblings_turned_off(samples)
    yield from _switches_in_optional_templates(chart, reader, solver)
    for probe in (use_existing_objects, override_names):
        yield from _in_each_optional_part(chart, samples, singles, list(probe(samples, [])))


def _other_choices(samples: Samples) -> Iterator[Setting]:
    for path in samples.paths():
        if samples.is_printed_after_a_key(path) and not samples.is_printed_as_yaml(path[:-1]):
            for choice in _OTHER_CHOICES.get(str(samples.default(path)), ()):
                if samples.schema.allows(path, choice):
                    yield Setting(path, choice)


def _siblings_turned_off(samples: Samples) -> Iterator[Trial]:
    """Turn off all the parts of one group, such as service.http and service.https, together."""
    groups: dict[KeyPath, list[Setting]] = {}
    for path in samples.paths():
        if len(path) > 2 and path[-1] == "enabled" and samples.default(path) is True:
            groups.setdefault(path[:-2], []).append(Setting(path, False))
    for switches in groups.values():
        yield with_only(Trial(), switches)


def _switches_in_optional_templates(
    chart: MeasuredChart, reader: Reader, solver: Solver
) -> Iterator[Trial]:
    """Turn on each template that is off by default, and flip each boolean that it reads."""
    samples = solver.samples
    switches = [path for path in samples.paths() if isinstance(samples.default(path), bool)]
    for name, reading in reader.files.items():
        branches = [branch for branch in chart.branches if branch.file == name]
        is_on_by_default = f"/{name}\n" in chart.usual.text  # In a `# Source:` comment.
        if not branches or is_on_by_default:
            continue
        first_branch = min(branches, key=lambda branch: branch.position)
        for route in reader.routes_to(first_branch)[:1]:
            state = solver.solve(route, solver.start)
            if not state:
                continue
            turned_on = trial_of(state.tree, solver.start.tree)
            settings = settings_in(turned_on, samples)
            for path in switches:
                default = samples.default(path)
                if path in reading.read and value_at(state.tree, path) is default:
                    yield with_only(turned_on, [*settings, Setting(path, not default)])


def _in_each_optional_part(
    chart: MeasuredChart, samples: Samples, trials: list[Trial], added: list[Setting]
) -> Iterator[Trial]:
    """Repeat each trial that turns a part on, with the settings `added`."""
    if not added or chart.render(with_only(Trial(), added)).error:
        return
    for trial in trials:
        settings = settings_in(trial, samples)
        if any(each.path[-1] == "enabled" and each.value is True for each in settings):
            yield with_only(trial, [*added, *settings])


def _with_second_entries(samples: Samples, trials: list[Trial]) -> Iterator[Trial]:
    """Repeat each trial that gives a loop one entry, with two."""
    for trial in trials:
        settings = settings_in(trial, samples)
        doubled = []
        for path, value in settings:
            if samples.is_looped_over(path):
                doubled.append(Setting(path, with_two_entries(value, takes_any_key=True)))
        if doubled and all(samples.schema.allows(*each) for each in doubled):
            yield with_only(trial, [*settings, *doubled])


def _two_entry_trials(reader: Reader, solver: Solver) -> Iterator[Trial]:
    """Make trials in which the lists and maps that a template prints have two entries each.

    Wrong indentation or trimming often shows only from the second entry on. Values that one
    template prints under the same condition share a trial.
    """
    samples = solver.samples
    for reading in reader.files.values():
        by_route: dict[Condition, list[KeyPath]] = {}
        for path, route in reading.printed.items():
            by_route.setdefault(route, []).append(_collection_around(path, samples))
        for route, paths in by_route.items():
            collections = [path for path in paths if _may_be_collection(path, samples)]
            state = solver.solve(route, solver.start) if collections else None
            if not state:
                continue
            start = trial_of(state.tree, solver.start.tree)
            settings = settings_in(start, samples)
            for path in dict.fromkeys(collections):
                value = value_at(state.tree, path) or samples.of(path)[0].value
                value = _with_two_entries_in_item(value, path, samples)
                doubled = with_two_entries(value, takes_any_key=samples.is_looped_over(path))
                if doubled != samples.default(path) and samples.schema.allows(path, doubled):
                    settings.append(Setting(path, doubled))
            if not start.kube_version:
                yield with_only(start, settings)


def _with_two_entries_in_item(value: Any, path: KeyPath, samples: Samples) -> Any:
    """In a list of one map, add a second entry to each value that a template prints as YAML."""
    if not (isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict)):
        return value
    item = dict(value[0])
    for key in item:
        if samples.is_printed_as_yaml((*path, 0, key)):
            item[key] = with_two_entries(item[key], takes_any_key=False)
    return [item]


def _collection_around(path: KeyPath, samples: Samples) -> KeyPath:
    """Return the outermost value above `path` that a template loops over, or else `path`."""
    for end in range(1, len(path)):
        if samples.is_looped_over(path[:end]) or isinstance(path[end], int):
            return path[:end]
    return path


def _may_be_collection(path: KeyPath, samples: Samples) -> bool:
    if not path or str(path[0]).startswith("@") or samples.is_read_by_key(path):
        return False
    return any(isinstance(sample.value, dict | list) for sample in samples.of(path)[:1])
