"""`chartgen generate`: regenerating loses no edit."""

import pytest

from chartgen.chart.lock import digest
from chartgen.files.yaml import load_map
from tests.support.builders import deployment_template, edit, find, pod, read_files, write_files
from tests.support.tools import HelmCli, chartgen, refused

PROFILE = """\
# -- The class.
runtimeClassName: acme
# -- The variables.
env:
  - {name: A, value: "1"}
resourceName: example.com/npu
openclIcd:
  filename: acme.icd
  library: libacme.so
"""


class Attached:
    def __init__(self, folder, profile=PROFILE, style="wrap"):
        self.profile = write_files(folder, {"vendors/acme.yaml": profile}) / "vendors/acme.yaml"
        self.root = folder / "app"
        profiles = ("--profile", "acme", "--profile", "amd")
        chartgen(
            "new", self.root, "--style", style, *profiles, "--vendors-dir", self.profile.parent
        )
        self.values = self.root / "values.yaml"
        self.config = self.root / "chartgen.yaml"

    def generate(self, *flags):
        """Also checks that a second run has nothing to do."""
        done = chartgen("generate", self.root, *flags)
        after = read_files(self.root)
        assert set(chartgen("generate", self.root).out.split()[::2]) == {"identical"}
        assert read_files(self.root) == after
        return done

    def data(self):
        return load_map(self.values.read_text(), "values.yaml")


@pytest.fixture
def chart(tmp_path):
    return Attached(tmp_path)


def test_a_changed_profile_reaches_the_pod_and_the_maintainers_values_win(chart):
    own = "gpu:\n  # GKE has none.\n  acme: {runtimeClassName: ''}  # ours\n"
    edit(chart.values, "gpu:\n", own)
    edit(chart.values, "replicaCount: 1", "replicaCount:   3 # odd spacing")
    before = chart.values.read_text()
    edit(chart.profile, 'value: "1"', 'value: "2"')
    assert chart.generate().err == "" and chart.values.read_text() == before
    spec = pod(find(HelmCli("helm3").objects(chart.root, {"gpu": {"enabled": True}}), "Deployment"))
    assert spec["containers"][0]["env"] == [{"name": "A", "value": "2"}]
    assert "runtimeClassName" not in spec


def test_the_default_vendor_follows_the_first_profile_and_keeps_its_comment(chart):
    edit(chart.values, "vendor: acme\n", "vendor: acme  # see the runbook\n")
    edit(chart.config, "[acme, amd]", "[amd, acme]")
    chart.generate()
    assert "vendor: amd  # see the runbook\n" in chart.values.read_text()


def test_when_both_changed_a_key_the_maintainers_stays_and_they_are_told(chart):
    edit(chart.values, "vendor: acme\n", "vendor: amd\n")
    edit(chart.config, "[acme, amd]", "[intel, acme, amd]")
    said = chart.generate().err
    assert "value-kept" in said and "gpu.vendor" in said and "intel" in said
    assert chart.data()["gpu"]["vendor"] == "amd"


def test_a_changed_profile_reaches_the_values_and_the_pod_of_an_inline_chart(tmp_path):
    chart = Attached(tmp_path, style="inline")
    edit(chart.values, "runtimeClassName: acme", "runtimeClassName: ours")
    edit(chart.profile, 'value: "1"', 'value: "2"')
    chart.generate()
    spec = pod(find(HelmCli("helm3").objects(chart.root, {"gpu": {"enabled": True}}), "Deployment"))
    assert spec["containers"][0]["env"] == [{"name": "A", "value": "2"}]
    assert spec["runtimeClassName"] == "ours"


def test_a_hand_edited_file_is_refused_with_its_diff(chart):
    helper = chart.root / "templates/chartgen/_merge.tpl"
    edit(helper, '"maxSurge" 0', '"maxSurge" 9000')
    before = read_files(chart.root)
    said = refused("edited-by-hand", "generate", chart.root)
    assert '"maxSurge" 9000' in said and "--force" in said
    assert f"edited  {helper}" in chartgen("generate", "--check", chart.root, expect=1).out
    assert '"maxSurge" 0' in chartgen("generate", "--diff", chart.root, expect=1).out
    assert read_files(chart.root) == before
    chart.generate("--force")
    assert "9000" not in helper.read_text()


def test_obsolete_files_go_and_strangers_stay(chart):
    write_files(
        chart.root, {"templates/chartgen/_old.tpl": "old", "templates/chartgen/_mine.tpl": ""}
    )
    entries = f"templates/chartgen/_old.tpl: {digest('old')}, README.md: a, "
    edit(chart.root / "chartgen.lock", "files: {", f"files: {{{entries}")
    assert "remove  " in chart.generate().out
    left = read_files(chart.root)
    assert "templates/chartgen/_old.tpl" not in left
    assert {"templates/chartgen/_mine.tpl", "README.md"} <= left.keys()


def test_changes_to_the_config_are_picked_up(chart):
    write_files(chart.root, {"templates/job.yaml": deployment_template("job", "Job")})
    edit(chart.values, "placement: auto", "placement: any  # mine")
    edit(chart.config, "templates/deployment.yaml", "templates/job.yaml")
    assert "not among templates" in refused("invalid-config", "generate", chart.root)
    edit(chart.config, "templates/deployment.yaml", "templates/job.yaml")
    edit(chart.config, "[acme, amd]", "[intel, acme]")
    edit(chart.config, "valuesKey: gpu", "valuesKey: image2.gpu")
    edit(chart.config, "valuesKey:", "snapshot: {dir: tests/gpu}\nvaluesKey:")
    chart.generate()
    data = chart.data()
    assert "gpu" not in data and "amd" not in data["image2"]["gpu"]
    assert "    placement: any  # mine\n" in chart.values.read_text()
    assert "chartgen" not in (chart.root / "templates/deployment.yaml").read_text()
    ignored = (chart.root / ".helmignore").read_text()
    assert "/tests/gpu/" in ignored and "/snapshots/" not in ignored
    job = find(HelmCli("helm3").objects(chart.root, {"image2": {"gpu": {"enabled": True}}}), "Job")
    assert job["metadata"]["annotations"]["chartgen/gpu"].startswith("vendor=intel")


def test_text_added_below_the_wrap_is_taken_into_it(chart):
    template = chart.root / "templates/deployment.yaml"
    template.write_text(template.read_text() + "# later\n")
    chartgen("generate", "--check", chart.root, expect=1)
    chart.generate()
    assert template.read_text().splitlines()[-2] == "# later"


def test_a_crlf_checkout_is_up_to_date_and_stays_crlf(chart):
    for path in (path for path in chart.root.rglob("*") if path.is_file()):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    chartgen("generate", "--check", chart.root)
    edit(chart.profile, '"1"', '"2"')
    chart.generate()
    assert b"\n" not in chart.values.read_bytes().replace(b"\r\n", b"")


def test_a_lost_lock_is_rebuilt_without_losing_an_edit(chart):
    edit(chart.values, "placement: auto", "placement: any")
    before = chart.values.read_text()
    (chart.root / "chartgen.lock").unlink()
    chart.generate()
    assert chart.values.read_text() == before


@pytest.mark.parametrize(
    ("file", "old", "new", "code", "words"),
    [
        (
            "chartgen.yaml",
            "chartgen/v3",
            "chartgen/v4\nfuture: 1",
            "unknown-api-version",
            "'chartgen/v4'",
        ),
        ("chartgen.lock", "chartgen/v3", "chartgen/v4", "unknown-api-version", "'chartgen/v4'"),
        ("chartgen.yaml", "profiles:", "profile:", "invalid-config", "chartgen.yaml:7: profile"),
        (
            "chartgen.yaml",
            "templates/deployment",
            "templates/../x",
            "invalid-config",
            "templates[0]",
        ),
        (
            "chartgen.yaml",
            "templates/deployment",
            "templates/gone",
            "invalid-config",
            "does not exist",
        ),
        (
            "chartgen.yaml",
            "valuesKey:",
            "snapshot: {dir: templates}\nvaluesKey:",
            "invalid-config",
            "Helm reads",
        ),
        ("values.yaml", "access: auto", "acess: auto", "invalid-values", "Did you mean 'access'"),
        ("values.yaml", "access: auto", "access: auto\n  access: dra", "duplicate-key", "access"),
        ("templates/deployment.yaml", "{{- end }}", "", "invalid-template", "deployment.yaml:"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(chart, file, old, new, code, words):
    edit(chart.root / file, old, new)
    before = read_files(chart.root)
    assert words in refused(code, "generate", chart.root)
    assert read_files(chart.root) == before


def test_several_charts_are_written_together_or_not_at_all(chart, tmp_path):
    other = Attached(tmp_path / "other")
    edit(chart.profile, '"1"', '"2"')
    edit(other.root / "templates/chartgen/_merge.tpl", '"maxSurge" 0', '"maxSurge" 1')
    before = read_files(tmp_path)
    refused("edited-by-hand", "generate", chart.root, other.root)
    assert read_files(tmp_path) == before
    chartgen("generate", chart.root, other.root, "--force")
    chartgen("generate", chart.root, other.root, "--check")


def test_a_copy_of_a_wrapped_template_is_drift_and_then_renders_itself(chart):
    text = (chart.root / "templates/deployment.yaml").read_text()
    write_files(chart.root, {"templates/copy.yaml": text.replace("kind: Deployment", "kind: Copy")})
    chartgen("generate", "--check", chart.root, expect=1)
    chart.generate()
    assert "Copy" in [each["kind"] for each in HelmCli("helm3").objects(chart.root)]


def test_values_for_a_profile_that_has_gone_are_not_dropped_silently(chart):
    edit(chart.values, "gpu:\n", "gpu:\n  amd: {tolerations: []}\n")
    edit(chart.config, ", amd]", "]")
    assert "gpu.amd" in refused("invalid-values", "generate", chart.root)


def test_an_anchor_that_a_merge_would_lose_is_named(chart):
    edit(chart.values, "vendor: acme", "vendor: &vendor acme")
    chart.values.write_text(chart.values.read_text() + "other: *vendor\n")
    edit(chart.config, "[acme, amd]", "[amd, acme]")
    assert "anchor" in refused("cannot-edit", "generate", chart.root)
