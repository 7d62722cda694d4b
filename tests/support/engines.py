"""Run one input through Python and real Helms, and insist on equal objects and equal messages."""

from typing import NamedTuple

import chartgen
from chartgen.files.yaml import dump_all
from chartgen.helm.driver import BatchCase
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.kube.manifests import objects_in
from chartgen.settings.features import FEATURES
from tests.support.builders import comparable, echo_chart, find
from tests.support.tools import EVERY_HELM, ROOT, HelmCli, read_yaml

# `helm template` does not show NOTES.txt, so this prints the same text as an object.
NOTES_AS_OBJECT = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}-notes}
data:
  text: {{ include (print .Template.BasePath "/chartgen/_engine.tpl") (dict "root" .) | toJson }}
"""
# The settings of a chart with no optional part, and with every profile that it can then have.
MINIMAL = {
    "features": (),
    "kinds": (),
    "profiles": ("nvidia", "amd", "custom", "intel", "neuron", "tpu"),
    "workloads": {"app": {"templates": ["templates/app.yaml"]}},
}


class Agreed(NamedTuple):
    objects: list
    said: list

    @property
    def codes(self):
        return {each.code for each in self.said}

    def one(self, kind, name=None):
        return find(self.objects, kind, name)

    def names(self, kind):
        return [each["metadata"]["name"] for each in self.objects if each["kind"] == kind]


def as_helm_says(said):
    if said.code == "gpu-off":
        return f"{said.message} {said.remedy}"
    return f"chartgen {said.severity}[{said.code}]: {said.message} {said.remedy}"


class Engines:
    """`settings` are those of the chart's chartgen.yaml."""

    def __init__(self, folder, **settings):
        self.chart = echo_chart(folder, **settings)
        self.features = settings.get("features", FEATURES)
        (self.chart / "templates/notes.yaml").write_text(NOTES_AS_OBJECT)
        self.helms = [HelmCli(version) for version in EVERY_HELM]

    def _can_say(self, code):
        """A chart that leaves a feature out does not give its warnings and notes."""
        parts = (each.part for name, each in FEATURES.items() if name not in self.features)
        parts = [*parts, *(() if "deviceModels" in self.features else ["node_choice"])]
        modules = (ROOT / f"chartgen/gpu/{part}.py" for part in parts if part)
        return not any(
            f'tell("{code}"' in module.read_text() for module in modules if module.exists()
        )

    def render(self, *manifests, **gpu):
        result = self.outcome(manifests, gpu)
        assert not isinstance(result, str), result
        return result

    def error(self, *manifests, **gpu):
        result = self.outcome(manifests, gpu)
        assert isinstance(result, str), "no error"
        return result

    def outcome(self, manifests, gpu, helms=None):
        """What all engines gave, or the code of the error that all raised."""
        text = manifests if isinstance(manifests, str) else dump_all(manifests)
        values = {"gpu": {"enabled": True, **gpu}}
        arguments = ("template", "demo", self.chart)
        try:
            rendered = chartgen.render(text, values)
        except chartgen.ChartgenError as error:
            # Helm words a breach of the schema itself, and the templates what is left to them.
            breaches = ("specifications of the schema", "chartgen error[invalid-values]")
            by_schema = error.code == "invalid-values"
            wordings = breaches if by_schema else (f"{as_helm_says(error.diagnostic)}\n",)
            for helm in helms or self.helms:
                said = helm(*arguments, values={**values, "manifests": text}, expect=1).err
                assert any(words in said for words in wordings), helm.version
            return error.code
        for helm in helms or self.helms:
            got = read_yaml(helm(*arguments, values={**values, "manifests": text}).out)
            objects = self._compare(rendered, got, helm.version)
        return Agreed(objects, rendered.diagnostics)

    def check_batch(self, text, cases, helm):
        """Compare many settings in one run of Helm, which gives an error's code and no words.

        So the first case with each outcome also goes through a plain run. Gives the outcomes.
        """
        chart = ScratchChart(Helm(helm.path), self.chart)
        batch = [BatchCase({"gpu": {"enabled": True, **gpu}}, "demo") for gpu in cases]
        results = chart.driver().render({"manifests": text}, batch)
        outcomes = {}
        for gpu, case, got in zip(cases, batch, results, strict=True):
            try:
                rendered = chartgen.render(text, case.values)
            except chartgen.ChartgenError as error:
                assert got == error.code, gpu
                outcomes.setdefault(error.code, gpu)
            else:
                assert not isinstance(got, str), gpu
                self._compare(rendered, [each.data for each in got], gpu)
                outcomes.setdefault("objects", gpu)
        for gpu in outcomes.values():
            self.outcome(text, gpu, [helm])
        return set(outcomes)

    def _compare(self, rendered, got, label):
        objects = [each for data in read_yaml(rendered.text) for each in objects_in(data)]
        said = [each for each in rendered.diagnostics if self._can_say(each.code)]
        notes = find(got, "ConfigMap", "demo-notes")
        got.remove(notes)
        assert notes["data"]["text"].splitlines()[1:] == sorted(set(map(as_helm_says, said))), label
        assert comparable(got) == comparable(objects), label
        return objects
