"""Speed up snapshots by rendering many sets of values in one `helm template`: a batch.

An added template, the driver, loops over the sets of values (cases). That may not always match a
plain run of Helm with one case, so a sample is checked. Any difference ends the use of batches.
"""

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
_SMALLEST_BATCH, _LARGEST_BATCH = 6, 250  # In cases.
# With these schema keywords, one value's validity can depend on other values. A batch skips the
# schema, so such a chart needs plain runs.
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
    shared: Map  # The values that are passed to Helm, for all the cases.
    cases: dict[int, Map]  # The rest of each case's values, by the case's position.


class BatchRenderer:
    """Renders many cases in one run of Helm, and checks a sample of them against plain runs."""

    def __init__(self, source: ChartSource, config: Config, pool: Executor, jobs: int) -> None:
        self._source, self._config, self._pool, self._jobs = source, config, pool, jobs
        # What plain runs have checked: (setting, value) pairs, and ("", code) for each error.
        self._tried: set[tuple[str, str]] = set()
        self.is_trusted = not self._settings_need_plain_runs()

    def render(self, cases: Sequence[Map], progress: Callable[[], object]) -> list[Result]:
        """Render each set of values, with the result that a plain run of Helm would give."""
        results = self._render_in_batches(cases) if self.is_trusted else {}
        for _ in results:
            progress()
        remaining = [index for index in range(len(cases)) if index not in results]
        plain = self._pool.map(self._source.render, [cases[index] for index in remaining])
        for index, result in zip(remaining, plain, strict=True):
            results[index] = result
            progress()
        return [results[index] for index in range(len(cases))]

    def _render_in_batches(self, cases: Sequence[Map]) -> dict[int, Result]:
        """Render the cases that can be batched, and check a sample with plain runs.

        If any batch disagrees with a plain run, only the plain results are returned.
        """
        batches = list(self._batches(cases))
        if not batches:
            return {}
        running = self._pool.map(self._render_batch, batches)
        plain = self._render_plainly(self._sample(batches, cases), cases)
        batched: dict[int, Result] = {}
        for results in running:
            batched |= results

        # Also check the first case that gives each error.
        self._tried.update(("", result.code) for result in plain.values() if result.code)
        first_with_code: dict[str, int] = {}
        for index, result in reversed(batched.items()):
            if result.code:
                first_with_code[result.code] = index
        untried = [i for code, i in first_with_code.items() if ("", code) not in self._tried]
        plain |= self._render_plainly(untried, cases)
        self._tried.update(("", code) for code in first_with_code)

        compared = [index for index in plain if index in batched]
        self.is_trusted = all(self._agree(plain[i], batched[i], cases[i]) for i in compared)
        return batched | plain if self.is_trusted else plain

    def _render_plainly(self, indexes: list[int], cases: Sequence[Map]) -> dict[int, Result]:
        results = self._pool.map(self._source.render, [cases[index] for index in indexes])
        return dict(zip(indexes, results, strict=True))

    def _batches(self, cases: Sequence[Map]) -> Iterator[_Batch]:
        """Group the cases by their shared values, and divide each group among the jobs."""
        groups: dict[str, _Batch] = {}
        for index, values in enumerate(cases):
            shared, for_driver = self._split(values)
            if dig(for_driver, *self._config.path_of("enabled")) is not None:
                groups.setdefault(canonical(shared), _Batch(shared, {})).cases[index] = for_driver
        for shared, driver_values in groups.values():
            indexes = list(driver_values)
            for_jobs = math.ceil(self._jobs / len(groups))
            for_size = math.ceil(len(indexes) / _LARGEST_BATCH)
            count = min(max(for_jobs, for_size), len(indexes) // _SMALLEST_BATCH)
            for start in range(count):
                yield _Batch(
                    shared, {index: driver_values[index] for index in indexes[start::count]}
                )

    def _split(self, values: Map) -> tuple[Map, Map]:
        """Split a case's values into the shared ones for Helm, and the settings for the driver."""
        shared: Map = clone(values)
        for_driver: Map = {}
        for path, value in self._settings(values):
            ensure(for_driver, *path[:-1])[path[-1]] = value
            del dig(shared, *path[:-1])[path[-1]]
        *parents, switch = self._config.path_of("enabled")
        # Helm also renders the chart outside the driver's loop. Keep the GPU off for that render.
        ensure(shared, *parents)[switch] = False
        return shared, for_driver

    def _settings(self, values: Map) -> Iterator[tuple[tuple[str, ...], Any]]:
        """Yield the path and value of each GPU setting or alias that is neither a map nor null."""
        config = self._config
        paths = [(*config.key_path, key) for key in dig(values, *config.key_path) or ()]
        paths += _alias_paths(config)
        for path in dict.fromkeys(paths):
            value = dig(values, *path)
            if not isinstance(value, dict | None):
                yield path, value

    def _sample(self, batches: Sequence[_Batch], cases: Sequence[Map]) -> list[int]:
        """Pick the cases to check with plain runs.

        Take each batch's last case, since any earlier case may have affected it. Then add cases
        until each value of each setting is covered.
        """
        unsampled = self._unsampled_paths()
        settings: dict[int, set[tuple[str, str]]] = {}
        for batch in batches:
            for index in batch.cases:
                settings[index] = set()
                for path, value in self._settings(cases[index]):
                    if path not in unsampled:
                        settings[index].add((".".join(path), canonical(value)))
        sample = [max(batch.cases) for batch in batches]
        for index in sample:
            self._tried |= settings[index]
        while True:
            best = max(settings, key=lambda index: len(settings[index] - self._tried))
            if settings[best] <= self._tried:
                return sample
            sample.append(best)
            self._tried |= settings[best]

    def _unsampled_paths(self) -> set[tuple[str, ...]]:
        """Return the settings that only the GPU templates read, unless the user made them axes."""
        axes = " ".join(self._config.snapshot.get("axes", ()))
        names = {PLATFORM}
        for settings in EXTRAS.values():
            names.update(settings)
        names.discard("count")
        return {self._config.path_of(name) for name in names if name not in axes}

    def _render_batch(self, batch: _Batch) -> dict[int, Result]:
        """Render a batch. If it fails, retry each half, or omit its cases once it is too small."""
        indexes = list(batch.cases)
        cases = [BatchCase(values) for values in batch.cases.values()]
        results: dict[int, Result] = {}
        try:
            outputs = self._source.driver.render(batch.shared, cases)
        except ChartgenError:
            middle = len(indexes) // 2
            if middle >= _SMALLEST_BATCH:
                for half in (indexes[:middle], indexes[middle:]):
                    smaller = _Batch(batch.shared, {index: batch.cases[index] for index in half})
                    results |= self._render_batch(smaller)
            return results
        for index, output in zip(indexes, outputs, strict=False):
            if isinstance(output, str):
                results[index] = Result(code=output)
            else:
                results[index] = Result(in_steady_order(output))
        return results

    def _agree(self, plain: Result, batched: Result, values: Map) -> bool:
        """Say whether two results are the same, apart from fields that differ in every render."""
        if plain.failed or batched.failed:
            return plain.code == batched.code and plain.failed == batched.failed
        if canonical(plain.objects) == canonical(batched.objects):
            return True
        volatile = find_volatile(plain.objects, self._source.render(values).objects)
        masked_plain = mask_volatile(plain.objects, volatile)
        masked_batched = mask_volatile(batched.objects, volatile)
        return canonical(masked_plain) == canonical(masked_batched)

    def _settings_need_plain_runs(self) -> bool:
        """Say whether a setting could affect a subchart or a schema rule, as a batch would miss."""
        chart, config = self._source.chart, self._config
        paths = [(*config.key_path, ""), *_alias_paths(config)]
        dependencies = chart_metadata(chart).get("dependencies") or ()
        subcharts = [dig(subchart, "alias") or dig(subchart, "name") for subchart in dependencies]
        subcharts += (subchart.name for subchart in chart.glob("charts/*"))
        conditions = " ".join(str(dig(subchart, "condition")) for subchart in dependencies)
        for path in paths:
            if path[0] in ("global", "tags", *subcharts) or ".".join(path) in conditions:
                return True
        file = chart / "values.schema.json"
        try:
            schema = json.loads(file.read_bytes()) if file.is_file() else {}
        except ValueError:
            return True
        return any(_has_rules_across_keys(schema, schema, path) for path in paths)


def _alias_paths(config: Config) -> list[tuple[str, ...]]:
    return [tuple(alias.split(".")) for alias in config.aliases]


def _has_rules_across_keys(root: Map, schema: Any, path: Sequence[str], depth: int = 0) -> bool:
    """Say whether the schema of any map above the value at `path` has a rule across its keys."""
    if not path or not isinstance(schema, Mapping):
        return False
    if reference := schema.get("$ref"):
        target = dig(root, *str(reference).split("/")[1:])
        if target is None or depth > _DEEPEST_REFERENCE:
            return True
        if _has_rules_across_keys(root, target, path, depth + 1):
            return True
    inner = dig(schema, "properties", path[0])
    return bool(_RULES_ACROSS_KEYS & schema.keys()) or _has_rules_across_keys(root, inner, path[1:])
