"""Read the sets of values that a chart has in ci/ and in its helm-unittest suites.

They show how the chart is really used, so `lint`, `snapshot` and `attach --adopt` render with them.
Each set becomes a `Trial`: the input for one run of `helm template`, with a label for messages.
"""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from chartgen.diagnostics import ChartgenError
from chartgen.files.folders import files_below
from chartgen.files.reading import read_text
from chartgen.files.yaml import load_documents
from chartgen.helm.scratch import Trial
from chartgen.settings.set_flag import apply_set
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, canonical, dig

_SUITE_FOLDERS = ("tests", "unittests")


def ci_values(root: Path) -> Iterator[Trial]:
    """List a trial for each values file in ci/."""
    for file in _yaml_files(root / "ci"):
        yield Trial(file.relative_to(root).as_posix(), values_in_files([file]))


def suite_files(root: Path) -> list[Path]:
    """List the chart's suites for helm-unittest."""
    return [file for file in _files_in_suite_folders(root) if file.stem.endswith("_test")]


def suite_values(root: Path) -> Iterator[Trial]:
    """List a trial for each test in the chart's helm-unittest suites."""
    for file in _files_in_suite_folders(root):
        for suite in _maps(file):
            tests = suite.get("tests")
            if not isinstance(tests, list):
                continue
            for test in tests:
                values = _test_values(file.parent, suite, test)
                yield Trial(f"the test '{dig(test, 'it')}' in {file.relative_to(root)}", values)


def _test_values(folder: Path, suite: Map, test: Any) -> Map:
    """Merge one test's values. `set` wins over `values`. In both, the test wins over the suite."""
    files = []
    assignments: Map = {}
    for level in (suite, test):
        if isinstance(names := dig(level, "values"), list):
            files += [folder / str(name) for name in names]
        if isinstance(settings := dig(level, "set"), dict):
            assignments |= settings
    values = values_in_files(files)
    for key, value in assignments.items():
        with contextlib.suppress(ChartgenError):  # helm-unittest would refuse that test itself.
            apply_set(values, f"{key}={canonical(value)}", "--set-json")
    return values


def values_in_files(files: Iterable[Path]) -> Map:
    """Merge values files, in order."""
    layers = []
    for file in files:
        layers += _maps(file)
    return merge(layers)


def _files_in_suite_folders(root: Path) -> Iterator[Path]:
    for name in _SUITE_FOLDERS:
        yield from _yaml_files(root / name)


def _yaml_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return []
    return [file for file in files_below(folder) if file.suffix in (".yaml", ".yml")]


def _maps(file: Path) -> list[Map]:
    documents = load_documents(read_text(file), str(file))
    return [document.data for document in documents if isinstance(document.data, dict)]
