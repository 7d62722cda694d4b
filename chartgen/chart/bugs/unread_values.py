"""Find the keys of values.yaml, or of a user's values file, that no template reads."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any

from chartgen.chart.bugs.lines import pattern_for_end
from chartgen.chart.bugs.settings import Setting, fewest
from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.samples import Samples
from chartgen.diagnostics import nearest
from chartgen.helm.package import Package
from chartgen.helm.program import is_generated
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import KeyPath, Map, dig, dotted, leaves, nest

_MARKER = "chartgen-unread"
_FULL_PATH = re.compile(r"\.Values((?:\.\w+)+)")


class UnreadValues:
    """Finds unread values.

    A value counts as unread only if three checks agree: `samples` has recorded no read of it, the
    templates' text does not name it, and a marker put in its place does not show in a render.
    """

    def __init__(self, chart: MeasuredChart, samples: Samples, ignored: Sequence[KeyPath]) -> None:
        self._chart, self._samples = chart, samples
        package = chart.templates.package
        self._ignored = {("global",), ("tags",), ("exports",), ("enabled",), *ignored}
        self._ignored |= {(name,) for name in _subchart_names(package)}
        self._text = _text_that_may_read_values(chart.templates)
        self._actions = " ".join(re.findall(r"(?s)\{\{.*?\}\}", self._text))
        self._full_paths = set(_FULL_PATH.findall(self._text))
        self._other_text = _FULL_PATH.sub("", self._actions)
        # The keys with a YAML anchor, which an alias may use.
        self._anchored = set(re.findall(r"([-\w]+): +&\S", package.text("values.yaml")))

    def among(self, values: Map, trials: Sequence[Trial]) -> list[KeyPath]:
        """List the keys of `values` that no template reads, checked by rendering each trial."""
        suspects = [
            Setting(path, _marker_like(value)) for path, value in self._suspects(values, ())
        ]
        for trial in trials:
            while suspects and self._changes_output(trial, suspects):
                read = fewest(suspects, partial(self._changes_output, trial))
                if not read:
                    return []  # The trial fails even without a marker, so nothing is proved.
                # The map around such a key is printed whole, so its other keys are read too.
                printed_maps = {setting.path[:-1] for setting in read}
                suspects = [each for each in suspects if each.path[:-1] not in printed_maps]
        return [suspect.path for suspect in suspects]

    def in_list_items(self, values: Map) -> Iterator[KeyPath]:
        """List the keys of the first item of each default list that its loop never reads."""
        for path, _ in leaves(values):
            if 0 not in path or path[:1] in self._ignored:
                continue
            item_path = path[: path.index(0) + 1]
            for end in range(len(item_path) + 1, len(path) + 1):
                key_path = path[:end]
                is_in_later_item = isinstance(key_path[-1], int) and key_path[-1] > 0
                if is_in_later_item or self._may_be_printed_whole(key_path[:-1]):
                    break
                if not self._samples.is_read(key_path):
                    if not re.search(rf"\b{re.escape(str(key_path[-1]))}\b", self._actions):
                        yield key_path
                    break

    def _may_be_printed_whole(self, path: KeyPath) -> bool:
        """Say whether a template may use all of a list's item, by way of it or of a parent."""
        for end in range(1, len(path) + 1):
            if not self._samples.is_read(path[:end]) or self._samples.is_passed_on(path[:end]):
                return True
        return False

    def only_tested(self) -> Iterator[KeyPath]:
        """List the empty maps and lists that an `if` tests, but whose entries are never used."""
        samples = self._samples
        for path in samples.paths():
            if samples.default(path) not in ({}, []) or path[:1] in self._ignored:
                continue
            if samples.is_used_whole(path) or samples.is_read_by_key(path):
                continue
            # Check the text too: a helper may get the value in a dict and print it by another name.
            name = pattern_for_end(path, 2)
            # Take the first word of each action that names the value itself.
            keywords = re.findall(rf"\{{\{{-? *(\S+)[^}}]*{name}\b(?!\.)", self._text)
            if keywords and set(keywords) <= {"if", "else"}:
                yield path

    def similar_missing_key(self, path: KeyPath, values: Map) -> str:
        """Name a key like `path` that the templates read and `values` lack, or return ""."""
        missing = [read for read in self._samples.paths() if not _is_in(values, read)]
        alike = [dotted(read) for read in missing if read[:-1] == path[:-1] or read[-1] == path[-1]]
        matches = get_close_matches(dotted(path), alike, n=1, cutoff=0.85)
        return matches[0] if matches else ""

    def likely_meant(self, path: KeyPath) -> str:
        """Name the key that a user may have meant."""
        known = {dotted(each): each for each in self._samples.paths()}
        same_name = [name for name, each in known.items() if each[-1] == path[-1]]
        siblings = [name for name, each in known.items() if each[:-1] == path[:-1]]
        guess = nearest(str(path[-1]), (str(known[name][-1]) for name in siblings))
        if guess:
            return dotted((*path[:-1], guess))
        return nearest(dotted(path), same_name) or nearest(dotted(path), known) or ""

    def _suspects(self, values: Map, above: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
        """Yield the path and value of each key that no template seems to read."""
        for key, value in values.items():
            path = (*above, key)
            if path in self._ignored or key in self._anchored:
                continue
            if not self._samples.is_read(path):
                if not self._may_be_named(path):
                    yield path, value
            elif isinstance(value, dict) and not self._samples.is_used_whole(path):
                yield from self._suspects(value, path)

    def _may_be_named(self, path: KeyPath) -> bool:
        """Say whether the templates' text names a key in a way that `samples` may have missed."""
        if any(f"{each}.".startswith(f".{dotted(path)}.") for each in self._full_paths):
            return True
        key, parent = re.escape(str(path[-1])), re.escape(str(("Values", *path)[-2]))
        # As in parent.key, (parent).key or "key".
        spellings = rf"\b{parent}\)?\.{key}\b|[\"`]{key}[\"`]"
        if len(path) > 1 and self._may_be_in_variable(path[:-1]):
            # As in .key, $variable.key, (...).key or other.key.
            spellings += rf"|(?:[\s(]|\$\w+|\))\.{key}\b|[\s($]\.?\w+(?<!Values)\.{key}\b"
        return bool(re.search(spellings, self._other_text))

    def _may_be_in_variable(self, path: KeyPath) -> bool:
        """Say whether a helper, a variable or a `with` may hold this map.

        A template can then read the map's keys without their full path.
        """
        starts = {f".{dotted(path[:end])}" for end in range(1, len(path) + 1)}
        return bool(starts & self._full_paths) or ".Values" in self._other_text

    def _changes_output(self, trial: Trial, markers: list[Setting]) -> bool:
        """Say whether a trial with these markers added fails, or prints one of them."""
        for path, marker in markers:
            trial = trial.with_values(nest(map(str, path), marker))
        run = self._chart.render(trial)
        return bool(run.error) or _MARKER in run.text


def _dependencies(package: Package) -> list[Map]:
    entries = package.metadata.get("dependencies") or ()
    return [entry for entry in entries if isinstance(entry, dict)]


def _subchart_names(package: Package) -> list[str]:
    names = [subchart.metadata.get("name") for subchart in package.subcharts]
    for dependency in _dependencies(package):
        names += [dependency.get("name"), dependency.get("alias")]
    return [str(name) for name in names]


def _text_that_may_read_values(templates: ChartTemplates) -> str:
    """Join the templates, the actions in other files, and the dependencies' conditions."""
    package = templates.package
    texts = [template.text for template in templates.with_subcharts]
    for name in package.files:  # `tpl` may render any other file or value.
        if re.search(r"\.md|^(charts|ci|tests|snapshots)/", name):
            continue
        if not name.startswith("templates/") or is_generated(name):
            texts += re.findall(r"\{\{.*?\}\}", package.text(name))
    for dependency in _dependencies(package):
        for condition in str(dependency.get("condition")).split(","):
            texts.append(f".Values.{condition.strip()}")
    return "\n".join(texts)


def _marker_like(value: Any) -> Any:
    """Make a value of the same shape that can be recognised in Helm's output."""
    if isinstance(value, dict):
        return {_MARKER: _MARKER}
    if isinstance(value, list):
        return [_MARKER]
    return _MARKER


def _is_in(values: Map, path: KeyPath) -> bool:
    holder = dig(values, *map(str, path[:-1]))
    return isinstance(holder, dict) and path[-1] in holder
