"""Check whole renders: each document, and the references between the objects.

A trial is the input of one render, and a symptom is something wrong in its output.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from chartgen.chart.bugs.documents import DocumentJudge, RenderedDocument, documents_in
from chartgen.chart.bugs.failures import failure_symptom
from chartgen.chart.bugs.history import History
from chartgen.chart.bugs.label_selectors import overlapping_workloads, selector_symptoms
from chartgen.chart.bugs.later_surprises import later_surprises
from chartgen.chart.bugs.loose_ends import loose_ends
from chartgen.chart.bugs.object_facts import Facts, facts_of
from chartgen.chart.bugs.references import dangling_references, repeated_objects
from chartgen.chart.bugs.release import Release
from chartgen.chart.bugs.symptoms import Symptom
from chartgen.chart.bugs.unused import unused_objects
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import Trial
from chartgen.kube.validity.judge import Judge
from chartgen.kube.validity.table import minor_of
from chartgen.tree.paths import Map


class Render(NamedTuple):
    trial: Trial
    documents: Sequence[RenderedDocument]


class RenderJudge:
    """Lists the symptoms in the renders of one chart."""

    def __init__(self, chart: MeasuredChart, judge: Judge) -> None:
        self._chart, self._judge = chart, judge
        self._documents = DocumentJudge(judge)
        self._facts: dict[int, Facts] = {}
        self._history = History()
        self._texts = "\n".join(each.text for each in chart.templates.with_subcharts)

    def fits_cluster(self, trial: Trial) -> bool:
        """Say whether a trial's Kubernetes version and APIs are those of the checked cluster."""
        has_version = not trial.kube_version or minor_of(trial.kube_version) == self._judge.minor
        return has_version and all(self.serves(api) is not False for api in trial.api_versions)

    def serves(self, api: str) -> bool | None:
        """Say whether the cluster serves an API, such as apps/v1 or apps/v1/Deployment."""
        api_version, _, kind = api.rpartition("/")
        if kind[:1].isupper():
            return self._judge.serves(api_version, kind)
        return self._judge.serves(api)

    def note_objects(self, renders: Sequence[Render]) -> None:
        """Record the objects in these renders as everything that the chart can make."""
        documents: set[RenderedDocument] = set()
        for render in renders:
            documents.update(render.documents)
        self._history = History()
        for place in self.objects(list(documents)):
            self._history.add(place, self._facts_of(place.data))
        for file, manifest in self.objects(documents_in(self._chart.usual.text)):
            if self._facts_of(manifest).unmounted_volumes:
                self._history.files_with_spare_volumes.add(file)

    def _facts_of(self, manifest: Map) -> Facts:
        if id(manifest) not in self._facts:
            self._facts[id(manifest)] = facts_of(manifest)
        return self._facts[id(manifest)]

    def objects(self, documents: Sequence[RenderedDocument]) -> list[Sourced]:
        """List the objects in these documents whose fields have the right types."""
        objects = []
        for document in documents:
            for manifest in self._documents.check(document).objects:
                objects.append(Sourced(document.file, manifest))
        return objects

    def check_trial(self, trial: Trial) -> list[Symptom]:
        """Render a trial and list its symptoms. A failure is one, unless the chart meant it."""
        run = self._chart.render(trial)
        if run.error:
            symptom = failure_symptom(run.error)
            return [symptom] if symptom else []
        return self.check_render(Render(trial, documents_in(run.text)))

    def check_render(self, render: Render) -> list[Symptom]:
        """List the symptoms in each document, and then those between the objects."""
        verdicts = [self._documents.check(document) for document in render.documents]
        symptoms = []
        for verdict in verdicts:
            symptoms += verdict.symptoms
        objects = self.objects(render.documents)
        with_facts = [(each, self._facts_of(each.data)) for each in objects]
        release = Release(render.trial, with_facts, self._history)
        symptoms += repeated_objects(release)
        # Skip the references if an object could not be read, since one may point to that object.
        if not any(verdict.is_incomplete for verdict in verdicts):
            symptoms += dangling_references(release)
            symptoms += selector_symptoms(release)
            symptoms += overlapping_workloads(release)
            symptoms += later_surprises(release)
            symptoms += filter(self._is_the_templates_fault, loose_ends(release))
            symptoms += filter(self._is_the_templates_fault, unused_objects(release))
        return [symptom for symptom in symptoms if not self._is_api_only_helm_offers(symptom)]

    def _is_the_templates_fault(self, symptom: Symptom) -> bool:
        """Say whether the template spells out the object, and does not just print a user's own."""
        text = self._chart.templates.texts.get(symptom.file.removeprefix(self._chart.folder), "")
        return bool(re.search("(?m)^kind:", text))

    def _is_api_only_helm_offers(self, symptom: Symptom) -> bool:
        """Say whether the symptom is an unserved API that the chart tests with `APIVersions.Has`.

        That is no bug: the test passed only because Helm, without a cluster, claims every old API.
        """
        return symptom.code == "api-not-served" and f'Has "{symptom.blamed}"' in self._texts
