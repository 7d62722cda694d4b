"""The one way in which a command tries a chart: on a scratch copy, with the real Helm."""

import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path

from chartgen.diagnostics import ChartgenError
from chartgen.files.programs import ProgramError
from chartgen.files.writing import Files
from chartgen.helm.defaults import NAMESPACE, RELEASE
from chartgen.helm.driver import BatchCase, Driver
from chartgen.helm.program import Helm, Sourced, copy_chart, parse_output
from chartgen.helm.subcharts import add_local_dependencies
from chartgen.kube.manifests import is_hook
from chartgen.tree.matching import is_same
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, canonical

NAME_OVERRIDES = ("nameOverride", "fullnameOverride")
_FEWEST_IN_A_BATCH = 3

Attempt = list[Sourced] | ProgramError


@dataclass(frozen=True)
class Trial:
    """One way to install a chart. `label` tells the maintainer which, after "with"."""

    label: str = "its usual values"
    values: Map = field(default_factory=dict)
    release: str = RELEASE
    namespace: str = NAMESPACE
    is_upgrade: bool = False
    with_crds: bool = False
    kube_version: str = ""  # In place of the usual one.
    api_versions: tuple[str, ...] = ()  # Beside the usual ones.

    @cached_property
    def key(self) -> str:
        """A text that is equal for trials that render alike."""
        return canonical(
            [getattr(self, each.name) for each in fields(self) if each.name != "label"]
        )

    def with_values(self, values: Map, label: str = "") -> "Trial":
        return replace(self, values=merge([self.values, values]), label=label or self.label)


class ScratchChart:
    """A chart for Helm to render with the values `files`, below those of each trial.

    Without a `path`, it is an empty folder that lasts as long as this object.
    """

    def __init__(
        self, helm: Helm, path: Path | None = None, files: Sequence[str | Path] = ()
    ) -> None:
        self.helm, self.files = helm, list(files)
        if path is None:
            folder = tempfile.mkdtemp(prefix="chartgen-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            path = Path(folder, "chart")
        self.path = path

    def copy(self, leave_out: Iterable[Path] = ()) -> "ScratchChart":
        """Make a copy that may be changed. It has the local dependencies, built or not."""
        copy = ScratchChart(self.helm, None, self.files)
        copy_chart(self.path, copy.path, leave_out)
        add_local_dependencies(self.path, copy.path)
        return copy

    def write(self, files: Files) -> "ScratchChart":
        """Write these files into a copy, or delete those whose content is None."""
        for name, content in files.items():
            if content is None:
                (self.path / name).unlink(missing_ok=True)
            else:
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                (self.path / name).write_bytes(content)
        return self

    def add_values(self, content: bytes) -> None:
        """Lay a values file over those that a copy has."""
        file = self.path.with_name(f"values-{len(self.files)}.yaml")
        file.write_bytes(content)
        self.files.append(file)

    def text(self, trial: Trial) -> str:
        return self.helm.for_cluster(trial.kube_version, trial.api_versions).template(
            self.path,
            self.files,
            trial.values,
            trial.release,
            namespace=trial.namespace,
            is_upgrade=trial.is_upgrade,
            with_crds=trial.with_crds,
        )

    def render(self, trial: Trial) -> list[Sourced]:
        return parse_output(self.text(trial))

    def attempt(self, trial: Trial) -> Attempt:
        try:
            return self.render(trial)
        except ProgramError as error:
            return error

    def attempt_all(self, trials: Sequence[Trial]) -> list[Attempt]:
        """Give what `attempt` would for each. Those that only rename the first share one run."""
        alike = [n for n, trial in enumerate(trials) if self._only_renames(trials[0], trial)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results: dict[int, Attempt] = {}
            if len(alike) >= _FEWEST_IN_A_BATCH:
                first = pool.submit(self.attempt, trials[0])
                batch = self._batch([trials[n] for n in alike])
                results = {
                    **_trusted(dict(zip(alike, batch, strict=False)), first.result()),
                    0: first.result(),
                }
            left = [n for n in range(len(trials)) if n not in results]
            results.update(
                zip(left, pool.map(self.attempt, [trials[n] for n in left]), strict=True)
            )
        return [results[n] for n in range(len(trials))]

    def driver(self) -> Driver:
        """Make a copy that renders many cases in one run of Helm."""
        copy = self.copy()
        return Driver(copy.path, lambda values: copy.text(Trial(values=values)))

    def _batch(self, trials: Sequence[Trial]) -> list[list[Sourced] | str]:
        cases = [
            BatchCase(
                {k: t.values[k] for k in NAME_OVERRIDES if k in t.values}, t.release, t.is_upgrade
            )
            for t in trials
        ]
        try:
            return self.driver().render(trials[0].values, cases)
        except ChartgenError:
            return []

    def _only_renames(self, first: Trial, trial: Trial) -> bool:
        """Say whether a batch can render a trial: it reaches no subchart, and checks no schema."""
        if any(self.path.glob("charts/*")) or (trial.namespace, trial.with_crds) != (
            NAMESPACE,
            False,
        ):
            return False
        overrides = {key: trial.values[key] for key in NAME_OVERRIDES if key in trial.values}
        if is_same(trial.values, first.values):
            return True
        return is_same(trial.values, first.values | overrides) and not self._may_refuse_overrides()

    def _may_refuse_overrides(self) -> bool:
        file = self.path / "values.schema.json"
        try:
            schema = json.loads(file.read_bytes()) if file.exists() else {}
        except ValueError:
            return True
        is_open = isinstance(schema, dict) and schema.keys() <= {"$schema", "type", "properties"}
        return not is_open or any(key in schema.get("properties", ()) for key in NAME_OVERRIDES)


def _trusted(batch: dict[int, list[Sourced] | str], plain: Attempt) -> dict[int, Attempt]:
    """Put a batch's objects in Helm's order. Give none unless its first case equals a plain run."""
    if isinstance(plain, ProgramError):
        return {}

    def group(each: Sourced) -> tuple[str, str, bool]:
        return each.source, str(each.data.get("kind")), is_hook(each.data)

    ranks = {each: rank for rank, each in enumerate(dict.fromkeys(map(group, plain)))}
    ordered: dict[int, Attempt] = {
        number: sorted(objects, key=lambda each: ranks[group(each)])
        for number, objects in batch.items()
        if isinstance(objects, list) and all(group(each) in ranks for each in objects)
    }
    return ordered if is_same(ordered.get(0), plain) else {}
