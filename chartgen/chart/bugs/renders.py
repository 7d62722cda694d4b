"""List the symptoms of whole renders."""

from collections.abc import Sequence
from typing import NamedTuple

from chartgen.chart.bugs.documents import DocumentJudge, Printed, printed_in
from chartgen.chart.bugs.failures import failure_symptom
from chartgen.chart.bugs.references import Facts, Name, Release
from chartgen.chart.bugs.symptoms import Symptom
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import Trial
from chartgen.kube.manifests import name_of
from chartgen.kube.validity.judge import Judge
from chartgen.kube.validity.table import minor_of


class Render(NamedTuple):
    trial: Trial
    documents: Sequence[Printed]


class RenderJudge:
    def __init__(self, chart: MeasuredChart, judge: Judge) -> None:
        self._chart, self._judge = chart, judge
        self._documents = DocumentJudge(judge)
        self._facts: dict[int, Facts] = {}
        self._ever_made: set[Name] = set()
        self._texts = "\n".join(each.text for each in chart.templates.with_subcharts)

    def is_real(self, trial: Trial) -> bool:
        """Say whether a trial is for the cluster that the objects are judged by."""
        has_version = not trial.kube_version or minor_of(trial.kube_version) == self._judge.minor
        return has_version and all(self.serves(api) is not False for api in trial.api_versions)

    def serves(self, api: str) -> bool | None:
        """`api` is spelt as for Helm: apps/v1, or apps/v1/Deployment."""
        start, _, last = api.rpartition("/")
        return self._judge.serves(start, last) if last[:1].isupper() else self._judge.serves(api)

    def learn(self, renders: Sequence[Render]) -> None:
        """Note what the chart can make."""
        documents = list({each for render in renders for each in render.documents})
        self._ever_made = {(m["kind"], name_of(m)) for _, m in self.objects(documents)}

    def objects(self, documents: Sequence[Printed]) -> list[Sourced]:
        return [Sourced(e.file, m) for e in documents for m in self._documents.judged(e).objects]

    def of_trial(self, trial: Trial) -> list[Symptom]:
        run = self._chart.render(trial)
        if run.error:
            return list(filter(None, [failure_symptom(run.error)]))
        return self.of_render(Render(trial, printed_in(run.text)))

    def of_render(self, render: Render) -> list[Symptom]:
        judged = [self._documents.judged(each) for each in render.documents]
        found = [each for document in judged for each in document.symptoms]
        release = Release(self.objects(render.documents), self._facts)
        found += release.repeated_objects()
        if not any(each.has_others for each in judged):  # One of those may be what is named.
            found += release.dangling(self._ever_made, render.trial.release)
        return [each for each in found if not self._is_helms_guess(each)]

    def _is_helms_guess(self, symptom: Symptom) -> bool:
        """Without a cluster, Helm says that it has each old API. A chart may have asked for one."""
        return symptom.code == "api-not-served" and f'Has "{symptom.blamed}"' in self._texts
