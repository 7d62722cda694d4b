"""Find the values that no template reads."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any

from chartgen.chart.bugs.settings import Setting, fewest
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.samples import Samples
from chartgen.diagnostics import nearest
from chartgen.helm.program import is_generated
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import KeyPath, Map, dig, dotted, nest

_MARK = "chartgen-unread"
_IN_FULL = re.compile(r"\.Values((?:\.\w+)+)")


class UnreadValues:
    """A value counts as unread only if the reading of the templates, their text and Helm agree."""

    def __init__(self, chart: MeasuredChart, samples: Samples, ignored: Sequence[KeyPath]) -> None:
        self._chart, self._samples = chart, samples
        package = chart.templates.package
        dependencies = [
            e for e in package.metadata.get("dependencies") or () if isinstance(e, dict)
        ]
        names = [e.get(key) for e in dependencies for key in ("name", "alias")]
        names += (each.metadata.get("name") for each in package.subcharts)
        self._ignored = {("global",), ("tags",), ("exports",), ("enabled",), *ignored}
        self._ignored |= {(str(name),) for name in names}
        texts = [each.text for each in chart.templates.with_subcharts]
        # `tpl` may render any other file or value, and a dependency's condition reads one too.
        others = (
            name
            for name in package.files
            if not re.search(r"\.md|^(charts|ci|tests|snapshots)/", name)
        )
        for name in (
            each for each in others if not each.startswith("templates/") or is_generated(each)
        ):
            texts += re.findall(r"\{\{.*?\}\}", package.text(name))
        texts += (
            f".Values.{each.strip()}"
            for e in dependencies
            for each in str(e.get("condition")).split(",")
        )
        self._text = "\n".join(texts)
        self._spelt_in_full = set(_IN_FULL.findall(self._text))
        self._other_text = _IN_FULL.sub("", self._text)
        self._anchored = set(re.findall(r"([-\w]+): +&\S", package.text("values.yaml")))

    def among(self, values: Map, trials: Sequence[Trial]) -> list[KeyPath]:
        """List the unread keys of some values. In none of the `trials` does one of them show."""
        suspects = [Setting(path, _marked(value)) for path, value in self._suspects(values, ())]
        for trial in trials:
            while suspects and self._shows(trial, suspects):
                read = fewest(suspects, partial(self._shows, trial))
                groups = {each.path[:-1] for each in read}  # The whole map is printed.
                suspects = (
                    [each for each in suspects if each.path[:-1] not in groups] if read else []
                )
        return [each.path for each in suspects]

    def only_tested(self) -> Iterator[KeyPath]:
        """List the empty maps and lists that open a branch, and whose entries go nowhere."""
        samples = self._samples
        for path in samples.paths():
            is_empty = samples.default(path) in ({}, []) and path[:1] not in self._ignored
            if is_empty and not (samples.is_used_whole(path) or samples.is_looked_into(path)):
                # A helper that gets it in a dict may print it under another name.
                spelt = re.escape("".join(f".{step}" for step in ("Values", *path)[-2:]))
                actions = re.findall(rf"\{{\{{-? *(\S+)[^}}]*{spelt}\b(?!\.)", self._text)
                if actions and set(actions) <= {"if", "else"}:
                    yield path

    def read_in_its_place(self, path: KeyPath, values: Map) -> str:
        """Name a like key that the templates read, and that the values lack."""
        lacking = [each for each in self._samples.paths() if not _is_in(values, each)]
        alike = [dotted(e) for e in lacking if e[:-1] == path[:-1] or e[-1] == path[-1]]
        return next(iter(get_close_matches(dotted(path), alike, n=1, cutoff=0.85)), "")

    def nearest_to(self, path: KeyPath) -> str:
        """Name the key that a user may have meant."""
        known = {dotted(each): each for each in self._samples.paths()}
        same_name = [name for name, each in known.items() if each[-1] == path[-1]]
        siblings = [name for name, each in known.items() if each[:-1] == path[:-1]]
        guess = nearest(str(path[-1]), (str(known[name][-1]) for name in siblings))
        if guess:
            return dotted((*path[:-1], guess))
        return nearest(dotted(path), same_name) or nearest(dotted(path), known) or ""

    def _suspects(self, values: Map, above: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
        for key, value in values.items():
            path = (*above, key)
            if path in self._ignored or key in self._anchored:
                continue
            if not self._samples.is_read(path):
                yield from [] if self._may_be_named(path) else [(path, value)]
            elif isinstance(value, dict) and not self._samples.is_used_whole(path):
                yield from self._suspects(value, path)

    def _may_be_named(self, path: KeyPath) -> bool:
        """Say whether a template spells a key in a way that the reading may have missed."""
        if any(f"{each}.".startswith(f".{dotted(path)}.") for each in self._spelt_in_full):
            return True
        key, parent = re.escape(str(path[-1])), re.escape(str(("Values", *path)[-2]))
        spellings = rf"\b{parent}\)?\.{key}\b|[\"`]{key}[\"`]"
        if len(path) > 1 and self._may_be_held(path[:-1]):
            spellings += rf"|(?:[\s(]|\$\w+|\))\.{key}\b|[\s($]\.?\w+(?<!Values)\.{key}\b"
        return bool(re.search(spellings, self._other_text))

    def _may_be_held(self, path: KeyPath) -> bool:
        """Say whether a helper, a variable or a `with` may hold a map, and name its keys alone."""
        starts = {f".{dotted(path[:end])}" for end in range(1, len(path) + 1)}
        return bool(starts & self._spelt_in_full) or ".Values" in self._other_text

    def _shows(self, trial: Trial, marked: list[Setting]) -> bool:
        for each in marked:
            trial = trial.with_values(nest(map(str, each.path), each.value))
        run = self._chart.render(trial)
        return bool(run.error) or _MARK in run.text


def _marked(value: Any) -> Any:
    return (
        {_MARK: _MARK} if isinstance(value, dict) else [_MARK] if isinstance(value, list) else _MARK
    )


def _is_in(values: Map, path: KeyPath) -> bool:
    holder = dig(values, *map(str, path[:-1]))
    return isinstance(holder, dict) and path[-1] in holder
