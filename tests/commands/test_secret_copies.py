"""A secret text that recurs outside its Secret reaches no file and no report."""

import json
import random
import string
from base64 import b64encode
from urllib.parse import quote

import pytest

from chartgen.files.yaml import dump, dump_all
from chartgen.kube.secrets import SecretTexts
from chartgen.testing import Matrix
from chartgen.tree.paths import leaves
from tests.support.builders import find, read_files, workload, write_files
from tests.support.sampling import share_of
from tests.support.snapshots import FEW_AXES
from tests.support.tools import ROUNDS, HelmCli, chartgen, read_yaml, refused, run

OLD, NEW = "made-up-old-111", "made-up-new-222"
STYLES = ("text", "markdown", "json")
HARMLESS = ("TOKENIZERS_PARALLELISM", "--max-tokens", "$(OTHER)", "/run/x", "appuser", "54321")
SMALL_MATRIX = {"apiVersion": "chartgen/v3", "profiles": ["nvidia"], "snapshot": {"axes": FEW_AXES}}
SMALL = ("--minimal", "--profile", "nvidia")  # Helm renders such a chart faster.
TEMPLATE = """\
{{- if not .Values.existingSecret }}
apiVersion: v1
kind: Secret
metadata: {name: app}
stringData: {login: {{ .Values.login | quote }}}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: app
  annotations: {example.com/copy: {{ .Values.login | quote }}}
data:
  dsn: app/{{ .Values.login }}@db
  {{- if .Values.second }}
  second: {{ .Values.second }} {{ .Values.login }}
  {{- end }}
"""


def plain(kind, **fields):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": "api"}, **fields}


def manifests(texts, password=OLD):
    """Put each text in a variable, an argument, a ConfigMap and a custom resource."""
    variables = {"DB_PASSWORD": "made-up-db-333", "HF_TOKEN": "hf_madeup444"}
    variables |= {"TOKENIZERS_PARALLELISM": "false", "API_TOKEN": "$(OTHER)"}
    variables |= {"PASSWORD_FILE": "/run/x", "LOGIN": "appuser", "LISTEN": "54321"}
    copies = {f"COPY_{index}": text for index, text in enumerate(texts)}
    container = {
        "args": ["--api-key=made-up-key-555", "--max-tokens", "100", *texts],
        "env": [{"name": name, "value": text} for name, text in (variables | copies).items()],
    }
    file = "".join(f'line {{{{ 100% "{text}"\n' for text in texts)
    return [
        workload(name="api", container=container),
        plain("ConfigMap", data={"level": "info", "file": file, **copies}),
        {**plain("Database", spec={"hosts": texts}), "apiVersion": "example.com/v1"},
        plain("Secret", stringData={"anything": password, "user": "appuser", "port": "54321"}),
    ]


def base64_cores(text):
    """Give what the base64 of any text that holds this one has, at each alignment."""
    return [b64encode(b"." * n + text.encode()).decode()[4:-4] for n in range(3)]


def everything_in(folder):
    return "\n".join(each.decode() for each in read_files(folder).values() if each is not True)


def files_and_words(folder, done):
    return everything_in(folder) + done.out + done.err


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize(
    "command", ["new out --from in.yaml", "snapshot in.yaml --update --dir out --format json"]
)
def test_a_planted_secret_is_in_no_file_or_report(tmp_path, monkeypatch, command, seed):
    draw = random.Random(seed)
    start, end = ("".join(draw.choices(string.ascii_letters, k=9)) for _ in range(2))
    password = start + "".join(draw.choices("@/:+ &%'\"\\é<", k=3)) + end
    texts = [password, f"a{password}z", f"x://h/?q={quote(password)}", json.dumps([password])]
    texts += (b64encode(f"{'u' * n}:{password}!".encode()).decode() for n in range(3))
    draw.shuffle(texts)
    monkeypatch.chdir(write_files(tmp_path, {"in.yaml": dump_all(manifests(texts, password))}))
    write_files(tmp_path, {"chartgen.yaml": dump(SMALL_MATRIX)})
    done = chartgen(*command.split())
    written = files_and_words(tmp_path / "out", done)
    secret = (start, end, *base64_cores(password), "made-up", "madeup")
    assert [each for each in secret if each in written] == []
    assert [each for each in HARMLESS if each not in written] == []


@pytest.mark.slow
def test_a_chart_requires_each_credential_and_is_exact_with_them(tmp_path, newest_helm):
    objects = manifests([f"postgres://app:{OLD}@db/app"])
    objects[2]["spec"]["pin"], objects[3]["stringData"]["pin"] = 73829104, "73829104"
    root = tmp_path / "app"
    said = chartgen("new", root, "--from", "-", *SMALL, stdin=dump_all(objects)).err
    assert "note[credential-left-out]" in said and "credentials.api.dbPassword" in said
    stopped = newest_helm("template", root, "--set", "secret.existingSecret=mine", expect=1).err
    assert "Set credentials.api." in stopped
    real = {"apiKey": "made-up-key-555", "dbPassword": "made-up-db-333", "hfToken": "hf_madeup444"}
    real |= dict.fromkeys(("argsSecret", "copy0Secret", "fileSecret", "hostsSecret"), OLD)
    real["pin"] = "73829104"
    [dummies] = read_yaml((root / "ci/placeholder-values.yaml").read_text())
    assert dummies["credentials"]["api"].keys() == real.keys()
    values = {"credentials": {"api": real}, "secret": {"data": objects[3]["stringData"]}}
    got = newest_helm.objects(root, values)
    for each in objects:
        assert {**find(got, each["kind"]), "metadata": {}} == {**each, "metadata": {}}
    changed = newest_helm.objects(root, {**values, "config": {"level": "debug"}})
    assert find(changed, "ConfigMap")["data"]["level"] == "debug"


def test_a_secret_that_no_value_can_give_is_refused(tmp_path):
    objects = [plain("ConfigMap", data={OLD: "a"}), plain("Secret", stringData={"a": OLD})]
    said = refused(
        "invalid-manifest", "new", tmp_path / "a", "--from", "-", stdin=dump_all(objects)
    )
    assert OLD not in said


@pytest.fixture
def careless(monkeypatch):
    """Run a command that stores every copy, as releases up to 0.2 did."""

    def run_command(*arguments, **options):
        with monkeypatch.context() as patch:
            patch.setattr(SecretTexts, "spans", lambda *_: [])
            chartgen(*arguments, **options)

    return run_command


@pytest.fixture
def chart(tmp_path, monkeypatch):
    files = {
        "app/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
        "app/values.yaml": dump({"login": "", "existingSecret": "", "second": ""}),
        "app/templates/all.yaml": TEMPLATE,
        "app/ci/existing.yaml": "existingSecret: mine\n",
        "old.yaml": dump({"login": OLD}),
        "new.yaml": dump({"login": NEW}),
    }
    monkeypatch.chdir(write_files(tmp_path, files))
    return tmp_path / "app"


@pytest.mark.slow
def test_what_is_secret_in_one_case_is_masked_in_all(chart):
    done = chartgen("snapshot", "app", "-f", "old.yaml", "--update")
    assert OLD not in files_and_words(chart / "snapshots", done)
    [config] = read_yaml(chartgen("snapshot", "app", "--show", "files/existing").out)
    assert config["data"] == {"dsn": "app/(masked)@db"}
    assert "No change" in chartgen("snapshot", "app", "-f", "new.yaml").out


@pytest.mark.slow
def test_no_report_prints_a_password_that_older_snapshots_hold(chart, careless):
    careless("snapshot", "app", "-f", "old.yaml", "--update")
    assert OLD in everything_in(chart / "snapshots")
    git = ("git", "-c", "user.name=a", "-c", "user.email=a@example.com")
    for words in (["init"], ["add", "app"], ["commit", "-m", "Record"]):
        run(*git, *words)
    write_files(chart, {"templates/all.yaml": TEMPLATE.replace("  second:", "  renamed:")})
    steps = [(["-f", "new.yaml", "--format", style], 1) for style in share_of(STYLES, 2, 3)]
    steps.append((["-f", "new.yaml", "--update"], 0))
    steps += ((["--base", "HEAD", "--format", style], 1) for style in STYLES)
    for flags, status in steps:
        done = chartgen("snapshot", "app", *flags, expect=status)
        assert "data.dsn" in done.out and "data.second" in done.out
        assert "made-up" not in done.out + done.err
    assert "made-up" not in everything_in(chart / "snapshots")


@pytest.mark.slow
def test_pytest_is_given_no_password_that_older_snapshots_hold(chart, careless):
    careless("snapshot", "app", "-f", "old.yaml", "--update")
    extension = Matrix("app", values=["new.yaml"]).extension()
    stored = extension.read_snapshot_data_from_location(snapshot_name="files/existing")
    assert "app/(stored text, not shown)@db" in stored and OLD not in stored


@pytest.mark.slow
def test_the_values_of_a_found_case_hold_no_secret(chart):
    chartgen("snapshot", "app", "-f", "old.yaml", "--update")
    file = chart / "snapshots/options.yaml"
    [options] = read_yaml(file.read_text())
    options["cases"] = {f"options/second=at-{OLD}": {"values": {"second": f"at-{OLD}"}}}
    file.write_text(dump(options))
    done = chartgen("snapshot", "app", "-f", "old.yaml", "--update")
    assert OLD not in files_and_words(chart / "snapshots", done)
    assert "at-(masked)" in [leaf for _, leaf in leaves(read_yaml(file.read_text()))]
    chartgen("snapshot", "app", "-f", "old.yaml")


@pytest.mark.slow
def test_a_password_that_repeats_its_key_leaves_the_key_alone(chart):
    key = "accesskeysecretvalue"
    write_files(chart, {"values.yaml": dump({key: key})})
    write_files(chart, {"templates/all.yaml": TEMPLATE.replace("Values.login", f"Values.{key}")})
    chartgen("snapshot", "app", "--update")
    assert f"{key}:" in (chart / "snapshots/options.yaml").read_text()


@pytest.mark.slow
def test_helms_errors_are_reported_without_the_secret(chart):
    call = 'tpl (print "{{ " (quote .Values.login) " 1 }}") .'
    broken = "{{ if .Values.existingSecret }}{{ " + call + " }}{{ end }}"
    write_files(chart, {"templates/broken.yaml": broken})
    done = chartgen("snapshot", "app", "-f", "old.yaml", "--update", expect=None)
    assert "(masked)" in done.out and OLD not in done.out + done.err
    files = {"app/templates/broken.yaml": "{{ fail .Values.password }}"}
    write_files(chart.parent, files | {"old.yaml": dump({"password": OLD})})
    said = refused("chart-does-not-render", "snapshot", "app", "-f", "old.yaml", "--update")
    assert "(masked)" in said and OLD not in said


@pytest.mark.slow
def test_generate_removes_or_names_an_old_copy(tmp_path, careless):
    root, source = tmp_path / "app", dump_all(manifests([f"app/{OLD}@db"]))
    careless("new", root, "--from", "-", *SMALL, stdin=source)
    assert OLD in (root / "values.yaml").read_text()
    own = dump({**plain("ConfigMap", data={"a": OLD}), "metadata": {"name": "own"}})
    write_files(root, {"templates/own.yaml": own})
    shown = chartgen("generate", root, "--from", "-", "--diff", stdin=source, expect=1)
    done = chartgen("generate", root, "--from", "-", stdin=source)
    assert "made-up" not in shown.out + shown.err + done.out + done.err
    holding = [name for name, data in read_files(root).items() if "made-up" in str(data)]
    assert holding == ["templates/own.yaml"]
    assert done.err.count("warning[secret-copy-remains]") == 1
    assert "own.yaml:6" in done.err
    assert HelmCli("helm3").objects(root, None, "-f", root / "ci/placeholder-values.yaml")
