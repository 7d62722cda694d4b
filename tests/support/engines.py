"""Run one input through Python, Helm 3 and Helm 4, and insist that they agree."""

import re
from typing import NamedTuple

import chartgen
from chartgen.files.yaml import dump_all
from tests.support.builders import comparable, echo_chart, find, python_outcome
from tests.support.tools import HELMS, HelmCli

# `helm template` does not show NOTES.txt, so this prints the same text as an object.
_NOTES = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}-notes}
data:
  text: {{ include (print .Template.BasePath "/chartgen/_notes.tpl") . | toJson }}
"""


class Agreed(NamedTuple):
    objects: list
    codes: set

    def one(self, kind, name=None):
        return find(self.objects, kind, name)

    def names(self, kind):
        return [each["metadata"]["name"] for each in self.objects if each["kind"] == kind]


class Engines:
    def __init__(self, folder):
        self.chart = echo_chart(folder)
        (self.chart / "templates/notes.yaml").write_text(_NOTES)
        self.helms = [HelmCli(version) for version in HELMS]

    def render(self, *manifests, **gpu):
        result = self.outcome(manifests, gpu)
        assert not isinstance(result, str), result
        return result

    def error(self, *manifests, **gpu):
        result = self.outcome(manifests, gpu)
        assert isinstance(result, str), "no error"
        return result

    def outcome(self, manifests, gpu, helms=None):
        text = manifests if isinstance(manifests, str) else dump_all(manifests)
        values = {"gpu": {"enabled": True, **gpu}}
        expected = python_outcome(text, values)
        failed = isinstance(expected, str)
        codes = set() if failed else {d.code for d in chartgen.render(text, values).diagnostics}
        for helm in helms or self.helms:
            got = helm.outcome(self.chart, {**values, "manifests": text})
            if not isinstance(got, str):
                notes = find(got, "ConfigMap", "demo-notes")
                got.remove(notes)
                said = set(re.findall(r"chartgen \w+\[([a-z-]+)\]", notes["data"]["text"]))
                assert failed or said == codes - {"gpu-off"}, helm.version
            assert comparable(got) == comparable(expected), helm.version
        return expected if failed else Agreed(expected, codes)
