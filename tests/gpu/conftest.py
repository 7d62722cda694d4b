"""Give each module's cases to Helm together, since most of a run of Helm is its start."""

import json
import os
from collections import defaultdict
from typing import NamedTuple

import pytest

from chartgen.files.yaml import dump_all
from chartgen.helm.driver import BatchCase
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.tree.paths import clone
from tests.support.engines import Agreed, Engines
from tests.support.tools import read_yaml

_OF_ANY_VALUE = {"match", "count", "containers", "deviceModels", "image", "imageTagSuffix"}


class Waiting(NamedTuple):
    test: str
    text: str
    gpu: dict
    expected: Agreed


class BatchingEngines(Engines):
    """Engines whose `render` gives Python's result at once, and leaves Helm's for `check_waiting`.

    A batch skips the chart's schema, so the first case with each value still gets a plain run. So
    do errors, and the cases that go to every Helm, which with FUZZ above 1 is all of them.
    """

    def __init__(self, folder):
        super().__init__(folder)
        self._plainly_run = set()
        self._waiting = defaultdict(list)

    def render(self, *manifests, **gpu):
        text, gpu = dump_all(manifests), self._with_defaults(gpu)
        helms, values = self._helms_for(text, gpu), set(_leaves(gpu))
        if len(helms) > 1 or "null" in json.dumps(gpu) or not values <= self._plainly_run:
            result = super().render(*manifests, **gpu)
            self._plainly_run |= values
            return result
        expected = self.python(*manifests, **gpu)
        assert not isinstance(expected, str), expected
        test = os.environ["PYTEST_CURRENT_TEST"]
        kept = expected._replace(objects=clone(expected.objects))  # The test may change its own.
        self._waiting[helms[0]].append(Waiting(test, text, clone(gpu), kept))
        return expected

    def check_waiting(self):
        """Compare the waiting cases with Helm's results. A failure names the test of its case."""
        waiting, self._waiting = self._waiting, defaultdict(list)
        for helm, cases in waiting.items():
            all_values = [self._for_helm(case.gpu, case.expected) for case in cases]
            batch = [
                BatchCase({**values, "manifests": case.text}, "demo")
                for case, values in zip(cases, all_values, strict=True)
                if not isinstance(values, str)
            ]
            results = iter(ScratchChart(Helm(helm.path), self.chart).driver().texts(batch))
            for case, values in zip(cases, all_values, strict=True):
                try:
                    self._check(case, {} if isinstance(values, str) else next(results), helm)
                except AssertionError as error:
                    error.add_note(f"The case is from {case.test}")
                    raise

    def _check(self, case, printed, helm):
        if not printed:  # The chart stopped, and a plain run tells why.
            self.outcome(case.text, case.gpu, [helm])
            return
        texts = (text for name, text in printed.items() if not name.endswith("NOTES.txt"))
        objects = [each for text in texts for each in read_yaml(text)]
        self._compare(case.expected, objects, helm.version)


def _leaves(value, path=()):
    """Give each scalar, empty list and empty map, with the keys that lead to it.

    Names and numbers that the schema treats alike are given by their type.
    """
    if value and isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
    elif value and isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, (*path, "[]"))
    elif value and not _OF_ANY_VALUE.isdisjoint(path[-2:]):
        yield path, type(value)
    else:
        yield path, repr(value)


@pytest.fixture(scope="session")
def batching_engines(tmp_path_factory):
    return BatchingEngines(tmp_path_factory.mktemp("echo"))


@pytest.fixture(scope="module")
def engines(batching_engines):
    yield batching_engines
    batching_engines.check_waiting()
