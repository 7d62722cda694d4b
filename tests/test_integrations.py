"""The GitHub Action's steps run, and the schemas for editors are current and right."""

import json
import re

import jsonschema
import pytest

from chartgen.files.yaml import dump, dump_all
from scripts.generate_docs import editor_schemas
from tests.commands.lint.small_charts import CONFIG, DEPLOYMENT, chart
from tests.gpu.lift.test_moving import holder
from tests.support.builders import write_chart, write_files
from tests.support.snapshots import FEW_AXES, commit
from tests.support.tools import EXAMPLES, ROOT, chartgen, read_yaml
from tests.test_docs import shell


@pytest.mark.slow
def test_the_actions_steps_annotate_and_summarise(tmp_path):
    write_files(
        tmp_path,
        {
            "my app/a.yaml": dump_all([holder(count="0.5")]),
            "chartgen.yaml": dump({"apiVersion": "chartgen/v3", "snapshot": {"axes": FEW_AXES}}),
            "b.yaml": (EXAMPLES / "deployment.yaml").read_text(),
        },
    )
    save = "git add . && git -c user.name=test -c user.email=test@example.com commit -m test"
    shell(f"git init && {save} && chartgen snapshot b.yaml --update && {save}", tmp_path)
    (action,) = read_yaml((ROOT / "action.yml").read_text())
    _, report, lint = action["runs"]["steps"]
    env = {"SNAPSHOTS": "b.yaml", "BASE": "HEAD^1", "GITHUB_STEP_SUMMARY": "summary"}
    shell("set -e\n" + report["run"], tmp_path, env=env)
    assert "New cases" in (tmp_path / "summary").read_text()
    env = {"LINT": "my app\nb.yaml\n", "PLATFORM": "eks", "PULL": "false"}
    assert shell("set -e\n" + lint["run"], tmp_path, env=env, expect=1).out.startswith(
        "::error file=my app/a.yaml"
    )


@pytest.mark.slow
def test_the_action_checks_each_chart_and_its_upgrade(tmp_path):
    old = chart(tmp_path / "charts/old")
    commit(tmp_path)
    (old / "templates/app.yaml").write_text(DEPLOYMENT.replace("app: {{", "name: {{"))
    chart(tmp_path / "charts/new", config=CONFIG + "dada: {}\n")
    (action,) = read_yaml((ROOT / "action.yml").read_text())
    env = {"LINT": ".", "AGAINST": "HEAD"}
    said = shell("set -e\n" + action["runs"]["steps"][-1]["run"], tmp_path, env=env, expect=1).out
    assert re.findall("::error file=(.*?),line=.*?title=(.*?)::", said) == [
        ("charts/new/templates/config.yaml", "unknown-field"),
        ("charts/old/templates/app.yaml", "immutable-field-changed"),
    ]


@pytest.mark.slow
def test_the_schemas_are_current_and_take_what_chartgen_takes(tmp_path):
    stored = {each.name: each.read_text() for each in ROOT.glob("schemas/*")}
    assert stored == editor_schemas(), "run `make docs`"
    config, profile = (
        json.loads(stored[f"{name}.schema.json"]) for name in ("chartgen", "profile")
    )
    chartgen("new", tmp_path / "app")
    project = re.search(
        r"(?s)```yaml\n(apiVersion.*?)```", (ROOT / "docs/guides/team.md").read_text()
    )[1]
    for text in (project, (tmp_path / "app/chartgen.yaml").read_text()):
        jsonschema.validate(read_yaml(text)[0], config)
    for file in ROOT.glob("vendors/*.yaml"):
        jsonschema.validate(read_yaml(file.read_text())[0], profile)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"resourceNames": "a"}, profile)


@pytest.mark.parametrize("name", ["app", "team_app"])
def test_the_recipe_for_argo_cd_gives_helm_the_name_and_the_cluster(tmp_path, name):
    template = (
        "apiVersion: v1\nkind: Pod\nmetadata: {name: {{ .Release.Name }}}\nspec:\n  containers:\n"
    )
    template += (
        '  - {name: a, image: "a:{{ .Capabilities.KubeVersion.Minor '
        '}}-{{ .Capabilities.APIVersions.Has `b/v1` }}"}\n'
    )
    write_chart(tmp_path, {"templates/app.yaml": template, "gpu.yaml": "gpu: {vendor: amd}\n"})
    text = re.search(
        (r"(?s)```yaml\n" r"(apiVersion: argoproj.*?)```"),
        (ROOT / "docs/guides/gitops.md").read_text(),
    )[1]
    env = {
        "ARGOCD_APP_NAME": name,
        "ARGOCD_APP_NAMESPACE": "a",
        "KUBE_VERSION": "1.31.0",
        "KUBE_API_VERSIONS": "a/v1,b/v1",
    }
    (pod,) = read_yaml(
        shell(read_yaml(text)[0]["spec"]["generate"]["args"][0], tmp_path, env=env).out
    )
    assert (pod["metadata"]["name"], pod["spec"]["containers"][0]["image"]) == ("app", "a:31-true")
