"""Render a chart, or a temporary copy of it that may be edited, with `helm template`.

Every command renders charts through `ScratchChart`. A `Trial` holds the arguments of one render.
"""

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
_MIN_BATCH_SIZE = 3

Attempt = list[Sourced] | ProgramError


@dataclass(frozen=True)
class Trial:
    """The values and flags of one render. `label` names it in messages, after the word "with"."""

    label: str = "its usual values"
    values: Map = field(default_factory=dict)
    release: str = RELEASE
    namespace: str = NAMESPACE
    is_upgrade: bool = False
    with_crds: bool = False
    kube_version: str = ""  # If set, it replaces the Kubernetes version of the chart's Helm.
    api_versions: tuple[str, ...] = ()  # Added to the APIs of the chart's Helm.

    @cached_property
    def key(self) -> str:
        """A text that is equal for trials that render alike."""
        names = [attribute.name for attribute in fields(self) if attribute.name != "label"]
        return canonical([getattr(self, name) for name in names])

    def with_values(self, values: Map, label: str = "") -> "Trial":
        """Return a copy with `values` merged over this trial's."""
        return replace(self, values=merge([self.values, values]), label=label or self.label)


class ScratchChart:
    """A chart for Helm to render. Each trial's values are merged over the values `files`.

    Without a `path`, the chart is an empty temporary folder that lasts as long as this object.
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
        """Make a copy that may be changed, and add any `file://` dependencies that are missing."""
        copy = ScratchChart(self.helm, None, self.files)
        copy_chart(self.path, copy.path, leave_out)
        add_local_dependencies(self.path, copy.path)
        return copy

    def write(self, files: Files) -> "ScratchChart":
        """Write these files into this scratch copy. A content of None deletes the file."""
        for name, content in files.items():
            if content is None:
                (self.path / name).unlink(missing_ok=True)
            else:
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                (self.path / name).write_bytes(content)
        return self

    def add_values(self, content: bytes) -> None:
        """Add a values file to this scratch copy. It overrides the earlier files."""
        file = self.path.with_name(f"values-{len(self.files)}.yaml")
        file.write_bytes(content)
        self.files.append(file)

    def text(self, trial: Trial) -> str:
        """Render a trial, and return Helm's output unparsed."""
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
        """Render a trial, and return Helm's error instead of raising it."""
        try:
            return self.render(trial)
        except ProgramError as error:
            return error

    def attempt_all(self, trials: Sequence[Trial]) -> list[Attempt]:
        """Attempt each trial, in parallel.

        Trials with the first trial's values, apart from name overrides, may share one run of Helm.
        """
        batched = [i for i, trial in enumerate(trials) if self._can_batch(trials[0], trial)]
        results: dict[int, Attempt] = {}
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            if len(batched) >= _MIN_BATCH_SIZE:
                first = pool.submit(self.attempt, trials[0])
                batch = self._batch([trials[index] for index in batched])
                results = _verified_batch(dict(zip(batched, batch, strict=False)), first.result())
                results[0] = first.result()
            remaining = [index for index in range(len(trials)) if index not in results]
            attempts = pool.map(self.attempt, [trials[index] for index in remaining])
            results.update(zip(remaining, attempts, strict=True))
        return [results[index] for index in range(len(trials))]

    def driver(self) -> Driver:
        """Make a copy that renders many cases in one run of Helm."""
        copy = self.copy()
        return Driver(copy.path, lambda values: copy.text(Trial(values=values)))

    def _batch(self, trials: Sequence[Trial]) -> list[list[Sourced] | str]:
        """Render the trials in one run of Helm. Return [] if that fails."""
        cases = [
            BatchCase(_name_overrides(trial), trial.release, trial.is_upgrade) for trial in trials
        ]
        try:
            return self.driver().render(trials[0].values, cases)
        except ChartgenError:
            return []

    def _can_batch(self, first: Trial, trial: Trial) -> bool:
        """Say whether a trial can be rendered in one run of Helm together with `first`.

        Their values may differ only in name overrides. A batch passes no values to subcharts and
        checks no schema, so the chart must have no subcharts, and no schema that may refuse the
        overrides.
        """
        if any(self.path.glob("charts/*")) or trial.namespace != NAMESPACE or trial.with_crds:
            return False
        if trial.kube_version or trial.api_versions:
            return False
        if is_same(trial.values, first.values):
            return True
        only_overrides_names = is_same(trial.values, first.values | _name_overrides(trial))
        return only_overrides_names and not self._may_refuse_overrides()

    def _may_refuse_overrides(self) -> bool:
        """Say whether the chart's schema might reject `nameOverride` or `fullnameOverride`."""
        file = self.path / "values.schema.json"
        try:
            schema = json.loads(file.read_bytes()) if file.exists() else {}
        except ValueError:
            return True
        is_open = isinstance(schema, dict) and schema.keys() <= {"$schema", "type", "properties"}
        if not is_open:
            return True
        return any(key in (schema.get("properties") or ()) for key in NAME_OVERRIDES)


def _name_overrides(trial: Trial) -> Map:
    return {key: trial.values[key] for key in NAME_OVERRIDES if key in trial.values}


def _verified_batch(
    batch: dict[int, list[Sourced] | str], first_alone: Attempt
) -> dict[int, Attempt]:
    """Put a batch's objects in Helm's order, and check the batch against an ordinary render.

    `first_alone` is the first case, rendered by itself. Return {} if the batch disagrees with it.
    """
    if isinstance(first_alone, ProgramError):
        return {}

    def group(rendered: Sourced) -> tuple[str, str, bool]:
        return rendered.source, str(rendered.data.get("kind")), is_hook(rendered.data)

    groups = dict.fromkeys(map(group, first_alone))
    ranks = {key: rank for rank, key in enumerate(groups)}
    ordered: dict[int, Attempt] = {}
    for index, objects in batch.items():
        if isinstance(objects, list) and all(group(rendered) in ranks for rendered in objects):
            ordered[index] = sorted(objects, key=lambda rendered: ranks[group(rendered)])
    return ordered if is_same(ordered.get(0), first_alone) else {}
