"""Render a chart as its users might: under other names, later, and with other values."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from chartgen.files.programs import ProgramError
from chartgen.helm.program import RELEASE, Helm, Sourced, copy_chart, parse_output
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map

# `helm template` always gives revision 1. Helm renders the deepest path first.
_REVISION_FILE = "templates/z/z/z/z/z/z/z/z/revision.yaml"
_REVISION_TEXT = '{{ if .Release.IsUpgrade }}{{ $_ := set .Release "Revision" 12 }}{{ end }}'
_LONGEST_RELEASE = 53


@dataclass(frozen=True)
class Trial:
    """One way to install a chart. `label` tells the maintainer which, after "with"."""

    label: str = "its usual values"
    values: Map = field(default_factory=dict)
    release: str = RELEASE
    is_upgrade: bool = False

    def with_values(self, values: Map, label: str = "") -> "Trial":
        return replace(self, values=merge([self.values, values]), label=label or self.label)


@dataclass(frozen=True)
class Renderer:
    helm: Helm
    chart: Path

    def render(self, trial: Trial) -> list[Sourced]:
        text = self.helm.template(
            self.chart, (), trial.values, trial.release, is_upgrade=trial.is_upgrade
        )
        return parse_output(text)

    def attempt(self, trial: Trial) -> list[Sourced] | ProgramError:
        try:
            return self.render(trial)
        except ProgramError as error:
            return error

    def attempt_all(self, trials: Sequence[Trial]) -> list[list[Sourced] | ProgramError]:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(self.attempt, trials))

    def copy_to(self, folder: Path) -> "Renderer":
        """Make a copy that can be changed, and on which an upgrade has a later revision."""
        copy_chart(self.chart, folder)
        (folder / _REVISION_FILE).parent.mkdir(parents=True, exist_ok=True)
        (folder / _REVISION_FILE).write_text(_REVISION_TEXT, "utf-8")
        return Renderer(self.helm, folder)


def renamings(usual: Trial, chart_name: str, *, has_overrides: bool) -> list[Trial]:
    """List the trials that change the workloads' names and nothing else."""
    # Most charts leave their own name out of a resource's when the release's already holds it.
    holding = f"{re.sub('[^a-z0-9-]', '-', chart_name.lower())[:45]}-z1"
    releases = ("z0", holding, "z" * _LONGEST_RELEASE)
    trials = [replace(usual, label=f"the release name {each}", release=each) for each in releases]
    trials.append(replace(usual, label="a later revision", is_upgrade=True))
    for key in ("nameOverride", "fullnameOverride") if has_overrides else ():
        trials.append(usual.with_values({key: "z2"}, f"{key} set"))
    return trials
