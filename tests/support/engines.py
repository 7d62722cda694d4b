"""Run one input through Python and real Helms, and insist on equal objects and equal errors."""

import json
import zlib
from typing import NamedTuple

import chartgen
from chartgen.chart.compile.compiled_row import compiled_row
from chartgen.chart.compile.table import read_table
from chartgen.files.yaml import dump_all
from chartgen.helm.driver import BatchCase
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.kube.manifests import object_id, objects_in
from chartgen.settings.profiles import load_profiles
from chartgen.settings.project import NO_PROJECT
from chartgen.tree.json_patch import operations
from chartgen.tree.overlay import merge
from tests.support.builders import comparable, echo_chart, find
from tests.support.tools import EVERY_HELM, ROUNDS, HelmCli, read_yaml

# The settings of a chart with no optional part, and with every profile that it can then have.
MINIMAL = {
    "is_minimal": True,
    "kinds": (),
    "profiles": ("nvidia", "amd", "custom", "intel", "neuron", "tpu"),
    "workloads": {"app": {"templates": ["templates/app.yaml"]}},
}
# Where `render` gives one of these warnings, a chart stops, since nobody would read a warning.
STOPS_A_CHART = {
    "second-device": {"chart-asks-for-another-vendor", "own-device-request"},
    "own-device-request": {"chart-asks-for-another-vendor", "own-device-request"},
    "kind-has-no-queue": {"kind-has-no-queue", "not-offered", "refused-by-the-compiler"},
    "field-left-out": {"no-place-for-claim"},
}
UNCOMPILED = "refused-by-the-compiler"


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


class Engines:
    """`settings` are those of the chart's chartgen.yaml.

    The chart offers nothing, so it gets each setting that needs an offer as `compiledRow`.
    """

    def __init__(self, folder, **settings):
        self.chart = echo_chart(folder, **settings)
        self.helms = [HelmCli(version) for version in EVERY_HELM]
        self._table = read_table((folder / "templates/chartgen/_table.tpl").read_text(), "table")
        self._block = read_yaml((folder / "values.yaml").read_text())[0]["gpu"]
        self._profiles = load_profiles()

    def render(self, *manifests, **gpu):
        result = self.outcome(manifests, gpu)
        assert not isinstance(result, str), result
        return result

    def error(self, *manifests, **gpu):
        result = self.outcome(manifests, gpu)
        assert isinstance(result, str), "no error"
        return result

    def python(self, *manifests, **gpu):
        """What `render` alone gives, for what a chart does not check or cannot know."""
        return _rendered(dump_all(manifests), gpu)

    def outcome(self, manifests, gpu, helms=None):
        """What `render` gave, or the code of its error, once Helm has agreed."""
        text = manifests if isinstance(manifests, str) else dump_all(manifests)
        gpu = self._with_defaults(gpu)
        expected = _rendered(text, gpu)
        values = self._for_helm(gpu, expected)
        for helm in helms or self._helms_for(text, gpu):
            got = values
            if not isinstance(values, str):
                got = helm.outcome(self.chart, {**values, "manifests": text})
            self._compare(expected, got, helm.version)
        return expected

    def check_batch(self, text, cases, helm):
        """Compare many settings in one run of Helm, and give the outcomes that there were.

        The first case with each outcome also goes through a plain run.
        """
        cases = [self._with_defaults(gpu) for gpu in cases]
        expected = [_rendered(text, gpu) for gpu in cases]
        all_values = [self._for_helm(*pair) for pair in zip(cases, expected, strict=True)]
        batch = [BatchCase(values, "demo") for values in all_values if not isinstance(values, str)]
        driver = ScratchChart(Helm(helm.path), self.chart).driver()
        results = iter(driver.render({"manifests": text}, batch))
        outcomes = {}
        for gpu, wanted, values in zip(cases, expected, all_values, strict=True):
            got = values if isinstance(values, str) else next(results)
            self._compare(wanted, got if isinstance(got, str) else [each.data for each in got], gpu)
            outcomes.setdefault(wanted if isinstance(wanted, str) else "objects", gpu)
        for gpu in outcomes.values():
            self.outcome(text, gpu, [helm])
        return set(outcomes)

    def _helms_for(self, text, gpu):
        """Choose one Helm by the input, so that cases spread over the versions and a run repeats.

        The versions merge a null in different ways, so settings with one go through every Helm.
        With FUZZ above 1, all settings do.
        """
        if ROUNDS > 1 or "null" in json.dumps(gpu):
            return self.helms
        return [self.helms[zlib.crc32(repr((text, gpu)).encode()) % len(self.helms)]]

    def _with_defaults(self, gpu):
        return {"projectOpenclIcd": self._table["defaults"]["projectOpenclIcd"], **gpu}

    def _compare(self, expected, got, label):
        """Each is objects, or the code of an error.

        A chart has words for only some of the errors, and for the rest it may stop in any way.
        """
        if isinstance(expected, str):
            assert isinstance(got, str) and " " not in got, (expected, got, label)
            is_known = expected in self._table["messages"]
            assert got in (expected, "not-offered", UNCOMPILED) or not is_known, label
        elif isinstance(got, str):
            assert any(got in STOPS_A_CHART.get(code, ()) for code in expected.codes), (got, label)
        else:
            assert list(operations(_by_name(expected.objects), _by_name(got))) == [], label
            assert comparable(got) == comparable(expected.objects), label

    def _for_helm(self, gpu, expected):
        """Give the values with their compiled row."""
        values = {"enabled": True, **gpu}
        if expected == "invalid-values":
            return {"gpu": values}
        try:
            row = compiled_row(
                merge([self._block, values]), self._table, self._block, self._profiles, NO_PROJECT
            )
        except chartgen.ChartgenError:
            return UNCOMPILED
        return {"gpu": {**values, "compiledRow": row}}


def _rendered(text, gpu):
    try:
        rendered = chartgen.render(text, {"gpu": {"enabled": True, **gpu}})
    except chartgen.ChartgenError as error:
        return error.code
    objects = [each for data in read_yaml(rendered.text) for each in objects_in(data)]
    return Agreed(objects, rendered.diagnostics)


def _by_name(objects):
    return {object_id(each): each for each in comparable(objects)}
