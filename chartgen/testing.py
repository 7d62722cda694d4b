"""Run `chartgen snapshot` in your own pytest suite. Needs the `testing` extra.

A case is one set of values to render, and the matrix is all the cases of a chart or a manifest.

    matrix = Matrix("charts/agent")

    @pytest.mark.parametrize("case", matrix.cases)
    def test_gpu(case, snapshot):
        assert matrix.render(case) == snapshot(extension_class=matrix.extension)

The files are those of `chartgen snapshot`, and `pytest --snapshot-update` records them.
"""

import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pytest
from filelock import FileLock
from syrupy.extensions.base import AbstractSyrupyExtension

from chartgen.commands.snapshot.cases.matrix import short_hash
from chartgen.commands.snapshot.record import Recorder, Recording
from chartgen.commands.snapshot.report.changes import compare_sets
from chartgen.commands.snapshot.report.old_secrets import NOT_SHOWN, stored_secrets
from chartgen.commands.snapshot.report.report_data import new_branches
from chartgen.commands.snapshot.results import Found, SnapshotSet
from chartgen.commands.snapshot.store.folder import write_set
from chartgen.commands.snapshot.suite import Suite
from chartgen.commands.snapshot.syrupy_extension import extension_for
from chartgen.files.writing import recover_killed_write
from chartgen.files.yaml import dump_all
from chartgen.helm.program import Helm
from chartgen.kube.secrets import SecretTexts
from chartgen.settings.old_formats import OLD_VERSIONS

__all__ = ["CaseResult", "Matrix"]


@dataclass(frozen=True)
class CaseResult:
    """One case's normalised objects, or the code of the error that it gives instead."""

    case: str
    values: dict[str, Any] = field(repr=False)
    objects: list[dict[str, Any]] = field(repr=False)
    error: str | None
    text: str = field(repr=False)


class Matrix:
    """The cases of a chart or a manifest. The arguments are the flags of `chartgen snapshot`."""

    def __init__(
        self,
        source: str | Path,
        *,
        dir: str | Path | None = None,
        values: Sequence[str | Path] = (),
        vendors_dirs: Sequence[str | Path] = (),
        helm: str | Path | None = None,
    ) -> None:
        self._new_suite = partial(
            Suite,
            Path(source).absolute(),
            None if dir is None else Path(dir).absolute(),
            [Path(each).absolute() for each in values],
            [Path(each).absolute() for each in vendors_dirs],
            Helm(helm),
        )
        self._suite = self._new_suite()
        self._suite.found = self._stored.found or Found()
        self._cases = {case.id: case for case in self._suite.matrix.cases}
        if not self._cases:  # pytest would skip the test, and pass.
            raise ValueError(f"the snapshot matrix of {source} is empty")
        self._updated = False

    @property
    def cases(self) -> list[Any]:
        """pytest parameters; each one's value and id is the case's id."""
        return [pytest.param(case, id=case) for case in self._cases]

    @cached_property
    def extension(self) -> type[AbstractSyrupyExtension]:
        """The syrupy extension that compares a CaseResult with this matrix's files."""
        return extension_for(
            self._suite,
            self._recorded_text,
            self._update,
            is_old_format=self._stored.version in OLD_VERSIONS,
        )

    def render(self, case: str) -> CaseResult:
        """Render one case. Raises AssertionError if it fails a structural check.

        The first call renders all the cases, in batches, as the command does.
        """
        values = self._cases[case].values
        problems = self._recording.problems
        outcome = self._recording.snapshots.cases.get(case)
        if not outcome:
            raise AssertionError("\n".join(problems))
        faults = [text for text, cases in problems.items() if case in cases]
        if faults:
            raise AssertionError("\n".join(faults))
        return CaseResult(case, values, outcome.manifests(), outcome.error, outcome.text())

    @cached_property
    def _recording(self) -> Recording:
        return Recorder(self._suite, os.cpu_count() or 1).record(self._stored, update=False)

    @cached_property
    def _stored(self) -> SnapshotSet:
        with self._lock():
            return self._suite.recorded()

    def _recorded_text(self, case: str) -> str | None:
        """Return the stored text that syrupy compares a case with.

        Problems of the whole snapshot set are added to the first case, so that one test fails.
        """
        outcome = self._stored.cases.get(case)
        if outcome is None:
            return None
        text = outcome.text()
        may_differ = not (self._updated or outcome.error)
        if may_differ and outcome != self._recording.snapshots.cases.get(case):
            # pytest prints the text of a failing case, so hide its secrets.
            text = dump_all(self._secrets.hide(outcome.manifests(), NOT_SHOWN))
        if case == next(iter(self._cases)):
            text += "".join(f"# {line}\n" for line in self._problems_of_the_set())
        return text

    def _problems_of_the_set(self) -> Iterator[str]:
        """List obsolete cases and files, new branches that no case covers, and unreadable files."""
        stored = self._stored
        if not self._updated:
            for case in stored.cases:
                if case not in self._cases:
                    yield f"obsolete: {case}"
        for name in (*stored.obsolete, *stored.strays):
            yield f"obsolete: {name}"
        if self._updated:
            return
        for branch in new_branches({"coverage": self._recording.coverage}):
            yield f"new, and in no case: {branch['file']}:{branch['line']}"
        for name, data in stored.data.items():
            if data is None:
                yield f"damaged: {name}"

    @cached_property
    def _secrets(self) -> SecretTexts:
        changes = compare_sets(self._stored, self._recording.snapshots)
        return self._recording.secrets | stored_secrets(changes, self._stored)

    def _update(self) -> None:
        """Record all the snapshots again.

        Cases share files, so the whole set is recorded at once, by one process at a time.
        """
        if self._updated:
            return
        with self._lock():
            recover_killed_write(self._suite.folder)
            stored = self._suite.recorded()
            recorder = Recorder(self._new_suite(), os.cpu_count() or 1)
            recording = recorder.record(stored, update=True)
            if recording.problems:
                raise AssertionError("\n".join(recording.problems))
            write_set(self._suite.folder, stored, recording.snapshots)
            self._stored, self._updated = self._suite.recorded(), True

    def _lock(self) -> FileLock:
        name = f"chartgen-{short_hash(str(self._suite.folder.resolve()))}.lock"
        return FileLock(Path(tempfile.gettempdir(), name))
