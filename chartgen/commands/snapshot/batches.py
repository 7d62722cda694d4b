"""Render a chart's cases in batches, for as long as those agree with plain runs of Helm."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

from chartgen.commands.snapshot.cases.case_ids import PLATFORM
from chartgen.commands.snapshot.cases.extras import EXTRAS
from chartgen.commands.snapshot.renderers import ChartSource, Result, in_steady_order
from chartgen.diagnostics import ChartgenError
from chartgen.helm.driver import BatchCase
from chartgen.helm.program import chart_metadata
from chartgen.helm.volatile import find_volatile, mask_volatile
from chartgen.settings.config import Config
from chartgen.tree.paths import Map, canonical, clone, dig, ensure

_DEEPEST_REFERENCE = 8
_SMALLEST, _LARGEST = 6, 250  # Cases in a batch.
# With these, whether one value is valid depends on the others, and only Helm can tell.
_RULES_ACROSS_KEYS = {
    "if",
    "not",
    "allOf",
    "anyOf",
    "oneOf",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "enum",
    "const",
}


class _Batch(NamedTuple):
    shared: Map  # Values that Helm itself must apply.
    cases: dict[int, Map]  # The rest of each case's values, by the case's position.


class BatchRenderer:
    def __init__(self, source: ChartSource, config: Config, pool: Executor, jobs: int) -> None:
        self._source, self._config, self._pool, self._jobs = source, config, pool, jobs
        self._tried: set[tuple[str, str]] = set()  # Each value and error that a plain run has had.
        self.is_trusted = not self._reaches_beyond_the_templates()

    def render(self, cases: Sequence[Map], progress: Callable[[], object]) -> list[Result]:
        """Give what a plain run would for each of these values."""
        results = self._in_batches(cases) if self.is_trusted else {}
        for _ in results:
            progress()
        left = [index for index in range(len(cases)) if index not in results]
        for index, result in zip(
            left, self._pool.map(self._source.render, [cases[i] for i in left]), strict=True
        ):
            results[index] = result
            progress()
        return [results[index] for index in range(len(cases))]

    def _in_batches(self, cases: Sequence[Map]) -> dict[int, Result]:
        """Give the results that can be trusted: if any batch disagrees, only the plain ones."""
        batches = list(self._batches(cases))
        if not batches:
            return {}
        driven = self._pool.map(self._drive, batches)
        sample = self._sample(batches, cases)
        plain = self._plainly(sample, cases)
        batched = {index: result for part in driven for index, result in part.items()}
        self._tried.update(("", each.code) for each in plain.values() if each.code)
        first_of = {each.code: index for index, each in reversed(batched.items()) if each.code}
        untried = [index for code, index in first_of.items() if ("", code) not in self._tried]
        plain |= self._plainly(untried, cases)
        self._tried.update(("", code) for code in first_of)
        compared = (index for index in plain if index in batched)
        self.is_trusted = all(self._agree(plain[i], batched[i], cases[i]) for i in compared)
        return batched | plain if self.is_trusted else plain

    def _plainly(self, indexes: list[int], cases: Sequence[Map]) -> dict[int, Result]:
        results = self._pool.map(self._source.render, [cases[index] for index in indexes])
        return dict(zip(indexes, results, strict=True))

    def _batches(self, cases: Sequence[Map]) -> Iterator[_Batch]:
        groups: dict[str, _Batch] = {}
        for index, values in enumerate(cases):
            shared, own = self._split(values)
            if dig(own, *self._config.path_of("enabled")) is not None:
                groups.setdefault(canonical(shared), _Batch(shared, {})).cases[index] = own
        for shared, own_values in groups.values():
            indexes = list(own_values)
            wanted = max(math.ceil(self._jobs / len(groups)), math.ceil(len(indexes) / _LARGEST))
            count = min(wanted, len(indexes) // _SMALLEST)
            for start in range(count):
                yield _Batch(shared, {index: own_values[index] for index in indexes[start::count]})

    def _split(self, values: Map) -> tuple[Map, Map]:
        """Part a case's values into those for Helm, and the plain settings for the driver."""
        shared: Map = clone(values)
        own: Map = {}
        for path, value in self._settings(values):
            ensure(own, *path[:-1])[path[-1]] = value
            del dig(shared, *path[:-1])[path[-1]]
        *parents, switch = self._config.path_of("enabled")
        ensure(shared, *parents)[switch] = False  # Helm renders the chart once more, as it stands.
        return shared, own

    def _settings(self, values: Map) -> Iterator[tuple[tuple[str, ...], Any]]:
        config = self._config
        paths = [(*config.key_path, key) for key in dig(values, *config.key_path) or ()]
        for path in dict.fromkeys([*paths, *(tuple(alias.split(".")) for alias in config.aliases)]):
            if not isinstance(value := dig(values, *path), dict | None):
                yield path, value

    def _sample(self, batches: Sequence[_Batch], cases: Sequence[Map]) -> list[int]:
        """Pick each batch's last case, which any before it may affect, and one for each value."""
        # Only the GPU templates read these, unless the maintainer has made an axis of one.
        axes = " ".join(self._config.snapshot.get("axes", ()))
        names = {PLATFORM, *(key for settings in EXTRAS.values() for key in settings)} - {"count"}
        unsampled = {self._config.path_of(name) for name in names if name not in axes}
        values = {
            index: {
                (".".join(p), canonical(v))
                for p, v in self._settings(cases[index])
                if p not in unsampled
            }
            for batch in batches
            for index in batch.cases
        }
        sample = [max(batch.cases) for batch in batches]
        self._tried.update(*(values[index] for index in sample))
        while values[best := max(values, key=lambda i: len(values[i] - self._tried))] - self._tried:
            sample.append(best)
            self._tried |= values[best]
        return sample

    def _drive(self, batch: _Batch) -> dict[int, Result]:
        """Render a batch. If the chart stops it, halve it, and leave the smallest to plain runs."""
        indexes = list(batch.cases)
        try:
            outputs = self._source.driver.render(
                batch.shared, [*map(BatchCase, batch.cases.values())]
            )
        except ChartgenError:
            middle = len(indexes) // 2
            halves = (indexes[:middle], indexes[middle:]) if middle >= _SMALLEST else ()
            parts = (_Batch(batch.shared, {i: batch.cases[i] for i in half}) for half in halves)
            return {index: result for part in parts for index, result in self._drive(part).items()}
        return {
            index: Result(code=each) if isinstance(each, str) else Result(in_steady_order(each))
            for index, each in zip(indexes, outputs, strict=False)
        }

    def _agree(self, plain: Result, batched: Result, values: Map) -> bool:
        if plain.failed or batched.failed:
            return plain.code == batched.code and plain.failed == batched.failed
        if canonical(plain.objects) == canonical(batched.objects):
            return True
        volatile = find_volatile(plain.objects, self._source.render(values).objects)
        one, other = (mask_volatile(each.objects, volatile) for each in (plain, batched))
        return canonical(one) == canonical(other)

    def _reaches_beyond_the_templates(self) -> bool:
        """Say whether a setting could reach a subchart, or take part in a rule of the schema."""
        chart, config = self._source.chart, self._config
        paths = [(*config.key_path, ""), *(tuple(alias.split(".")) for alias in config.aliases)]
        dependencies = chart_metadata(chart).get("dependencies") or ()
        subcharts = [dig(each, "alias") or dig(each, "name") for each in dependencies]
        subcharts += (each.name for each in chart.glob("charts/*"))
        conditions = " ".join(str(dig(each, "condition")) for each in dependencies)
        if any(p[0] in ("global", "tags", *subcharts) or ".".join(p) in conditions for p in paths):
            return True
        file = chart / "values.schema.json"
        try:
            schema = json.loads(file.read_bytes()) if file.is_file() else {}
        except ValueError:
            return True
        return any(_has_rules_across_keys(schema, schema, path) for path in paths)


def _has_rules_across_keys(root: Map, schema: Any, path: Sequence[str], depth: int = 0) -> bool:
    """Look at the schemas of the maps that hold the value at `path`."""
    if not path or not isinstance(schema, Mapping):
        return False
    if reference := schema.get("$ref"):
        target = dig(root, *str(reference).split("/")[1:])
        if (
            target is None
            or depth > _DEEPEST_REFERENCE
            or _has_rules_across_keys(root, target, path, depth + 1)
        ):
            return True
    inner = dig(schema, "properties", path[0])
    return bool(_RULES_ACROSS_KEYS & schema.keys()) or _has_rules_across_keys(root, inner, path[1:])
