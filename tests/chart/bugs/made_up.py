"""Build symptoms, settings and tiny charts for the tests of the search for bugs."""

import json
from concurrent.futures import ThreadPoolExecutor

from chartgen.chart.bugs.finder import BugFinder
from chartgen.chart.bugs.settings import Setting
from chartgen.chart.bugs.symptoms import Symptom
from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.input_tree import usual_tree
from chartgen.chart.search.reading import Reader
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.solver import Solver
from chartgen.diagnostics import Diagnostic
from chartgen.files.yaml import dump
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.package import Package
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.validity.judge import Judge
from chartgen.kube.validity.problems import Problem
from chartgen.tree.paths import dotted
from tests.support.builders import CHART_YAML

FILE = "templates/a.yaml"
CONFIG = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n"
POOL = ThreadPoolExecutor(1)


def printed(*names):
    return "".join(f"k: {{{{ .Values.{name} }}}}\n" for name in names)


def as_yaml(*names):
    return "".join(f"k: {{{{ toYaml .Values.{name} | nindent 2 }}}}\n" for name in names)


def looped(name, body="k: {{ . }}"):
    return f"{{{{ range .Values.{name} }}}}\n{body}\n{{{{ end }}}}\n"


def when(name, body=""):
    return f"{{{{ if .Values.{name} }}}}\n{body}{{{{ end }}}}\n"


def compared(name):
    return f'{{{{ if eq .Values.{name} "word" }}}}\n{{{{ end }}}}\n'


def path_of(text):
    return tuple(int(step) if step.isdigit() else step for step in text.split(".") if step)


def settings(by_name):
    """Turn {"a.b": 1} into a list of settings."""
    return [Setting(path_of(name), value) for name, value in by_name.items()]


def by_name(found):
    return {dotted(path): value for path, value in found}


def symptom(code, path="", blamed=None, message="", **problem):
    """`problem` has fields of a Problem. Without any, the symptom has no problem."""
    finding = Diagnostic(code, "error", message, "")
    reason = Problem((), "", **problem) if problem else None
    return Symptom(finding, FILE, code, path_of(path), blamed, problem=reason)


def package_of(template="", values=None, schema=None, files=None):
    """`values` may be a text with comments. `schema` has the rules for the top-level keys."""
    texts = {"Chart.yaml": CHART_YAML, FILE: template, **(files or {})}
    texts["values.yaml"] = values if isinstance(values, str) else dump(values or {})
    if schema:
        texts["values.schema.json"] = json.dumps({"properties": schema})
    return Package("", {name: text.encode() for name, text in texts.items()}, {})


def samples_of(*chart, **more):
    """Read a chart, given as for `package_of`, without running Helm."""
    package = package_of(*chart, **more)
    samples = Samples(package, usual_tree(package.values, [], KUBE_VERSION))
    reader = Reader(ChartTemplates(package), samples)
    Solver(reader.whole, samples, "")  # This notes which values are compared.
    return samples


def scratch(package):
    return ScratchChart(Helm()).write(package.files)


def measured(*chart, **more):
    package = package_of(*chart, **more)
    return MeasuredChart(scratch(package), ChartTemplates(package))


def finder_of(*chart, given=(), **more):
    return BugFinder(measured(*chart, **more), [Trial(), *given], Judge(34), POOL)
