"""Find the sets of values that a chart holds, in ci/ and in its helm-unittest suites."""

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
    for file in _yaml_files(root / "ci"):
        yield Trial(file.relative_to(root).as_posix(), values_in_files([file]))


def suite_files(root: Path) -> list[Path]:
    """List the chart's suites for helm-unittest."""
    files = (each for name in _SUITE_FOLDERS for each in _yaml_files(root / name))
    return [file for file in files if file.stem.endswith("_test")]


def suite_values(root: Path) -> Iterator[Trial]:
    """List each test's values. Within the suite and then the test, `set` wins over `values`."""
    for file in (each for name in _SUITE_FOLDERS for each in _yaml_files(root / name)):
        for suite in _maps(file):
            tests = suite.get("tests")
            for test in tests if isinstance(tests, list) else ():
                files = [
                    file.parent / str(n)
                    for part in (suite, test)
                    for n in dig(part, "values") or ()
                ]
                values = values_in_files(files)
                for key, value in {**(suite.get("set") or {}), **(dig(test, "set") or {})}.items():
                    _set(values, key, value)
                yield Trial(f"the test '{dig(test, 'it')}' in {file.relative_to(root)}", values)


def values_in_files(files: Iterable[Path]) -> Map:
    return merge(each for path in files for each in _maps(path))


def _set(values: Map, key: str, value: Any) -> None:
    with contextlib.suppress(ChartgenError):  # helm-unittest would refuse that test itself.
        apply_set(values, f"{key}={canonical(value)}", "--set-json")


def _yaml_files(folder: Path) -> list[Path]:
    files = files_below(folder) if folder.is_dir() else ()
    return [each for each in files if each.suffix in (".yaml", ".yml")]


def _maps(file: Path) -> list[Map]:
    documents = load_documents(read_text(file), str(file))
    return [each.data for each in documents if isinstance(each.data, dict)]
