"""Find the branches that a set of values runs, by rendering a chart copy that records them.

`marking.py` adds the recording actions to that copy. A trial is the input of one render.
"""

import base64
import json
import re
from dataclasses import replace
from typing import NamedTuple

from chartgen.chart.coverage.branches import Branch, ChartTemplates
from chartgen.chart.coverage.marking import SEEN_IN_ERROR, SEEN_KEY, marked
from chartgen.chart.go_tree import defines
from chartgen.files.programs import ProgramError
from chartgen.files.reading import KEEP_BYTES
from chartgen.helm.program import is_partial
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map

_REPORT = "\n# chartgen coverage "
# Helm renders the deepest path first, and then goes backwards through the alphabet. So the
# first of these templates runs before all others, and the second runs last.
_REPORTING_TEMPLATES = {
    "templates/z/z/z/z/z/z/z/z/coverage.yaml": (
        f'{{{{ $_ := set . "{SEEN_KEY}" (dict "values" (toJson .Values)) }}}}'
    ),
    "templates/!coverage.yaml": (
        f'{_REPORT}{{{{ dict "seen" .{SEEN_KEY} "apis" .Capabilities.APIVersions '
        '"kube" .Capabilities.KubeVersion.Version '
        '"helm" .Capabilities.HelmVersion.Version | toJson | b64enc }}'
    ),
}


class Measured(NamedTuple):
    """One render of the marked copy. After an error, `reached` has only the failing branches."""

    text: str = ""
    error: ProgramError | None = None
    reached: frozenset[Branch] = frozenset()
    # What the last of the _REPORTING_TEMPLATES printed.
    report: Map = {}  # noqa: RUF012

    @property
    def values(self) -> Map:
        """The values that the templates were given, with those of the subcharts."""
        values: Map = json.loads(self.report["seen"]["values"])
        return values

    @property
    def api_versions(self) -> list[str]:
        return list(self.report["apis"])

    @property
    def kube_version(self) -> str:
        return str(self.report["kube"]).lstrip("v")

    @property
    def helm(self) -> str:
        """The major version of Helm."""
        return str(self.report["helm"]).lstrip("v").partition(".")[0]

    def has_run(self, template: str) -> bool:
        return template in self.report["seen"]


class Subchart(NamedTuple):
    """How the parent's values reach a subchart."""

    folder: str
    key: str  # Its alias, or its name.
    switches: Map  # The parent's values that turn it on.

    def of_parent(self, trial: Trial) -> Trial:
        """Turn a trial of the subchart into the same trial of its parent."""
        non_global = {key: value for key, value in trial.values.items() if key != "global"}
        nested = {self.key: non_global} if non_global else {}
        shared = {"global": trial.values["global"]} if "global" in trial.values else {}
        return replace(trial, values=merge([nested, shared, self.switches]))


class MeasuredChart:
    """Renders trials with coverage, and caches each result.

    With a `subchart`, the templates and the trials' values are that subchart's.
    """

    def __init__(
        self, chart: ScratchChart, templates: ChartTemplates, subchart: Subchart | None = None
    ) -> None:
        self.templates, self.subchart = templates, subchart
        self.folder = f"charts/{subchart.key}/" if subchart else ""  # As Helm's output has it.
        self.trials: dict[str, Trial] = {}  # The trials rendered so far, by their keys.
        self._branches = list(templates.branches.values())
        texts = _marked_texts(templates) | _REPORTING_TEMPLATES
        folder = subchart.folder if subchart else ""
        files = {folder + name: text.encode(errors=KEEP_BYTES) for name, text in texts.items()}
        self.plain = chart  # Without the marks.
        self._copy = chart.copy().write(files)
        self._done: dict[str, Measured] = {}

    @property
    def usual(self) -> Measured:
        """The render with the default values."""
        return self.render(Trial())

    @property
    def branches(self) -> list[Branch]:
        return [branch for branch in self._branches if not self.is_ignored(branch.file)]

    def is_ignored(self, template: str) -> bool:
        """Say whether .helmignore hides a template from Helm."""
        return not (is_partial(template) or self.usual.error or self.usual.has_run(template))

    @property
    def runs(self) -> int:
        """The number of different trials rendered so far."""
        return len(self._done)

    def render(self, trial: Trial) -> Measured:
        if trial.key not in self._done:
            top_level_trial = self.subchart.of_parent(trial) if self.subchart else trial
            self._done[trial.key] = self._render(top_level_trial)
            self.trials[trial.key] = trial
        return self._done[trial.key]

    def _render(self, trial: Trial) -> Measured:
        try:
            before, _, rest = self._copy.text(trial).partition(_REPORT)
        except ProgramError as error:
            seen = re.search(rf"{SEEN_IN_ERROR}\[(.*?)\] ", error.output)
            reached = self._reached(seen[1].split(",") if seen else [])
            return Measured(
                "", error, frozenset(branch for branch in reached if branch.only_refuses)
            )
        encoded, _, after = rest.partition("\n")
        if not encoded:  # The parent's values have switched the subchart off.
            return Measured(error=ProgramError([], "execution error at: it is not rendered"))
        report = json.loads(base64.b64decode(encoded))
        return Measured(
            f"{before}\n{after}", None, frozenset(self._reached(report["seen"])), report
        )

    def _reached(self, keys: list[str]) -> list[Branch]:
        return [self._branches[int(key)] for key in keys if key.isdigit()]


def _marked_texts(templates: ChartTemplates) -> dict[str, str]:
    numbers = {key: number for number, key in enumerate(templates.branches)}
    twins: set[str] = set()
    for template in templates.own.values():
        twins.update(name for name, arm in defines(template.nodes) if arm.body)
    return {name: marked(template, numbers, twins) for name, template in templates.own.items()}
