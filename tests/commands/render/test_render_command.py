"""`chartgen render` and `vendors` as commands, and the Python API."""

import multiprocessing
import os
import pty
import subprocess
from concurrent.futures import ProcessPoolExecutor

import pytest
from click.testing import CliRunner

import chartgen as library
from chartgen.cli import main
from chartgen.files.yaml import dump
from chartgen.kube.one_off import KINDS
from chartgen.settings.explain import first_problem
from chartgen.settings.profiles import load_profiles
from chartgen.settings.schema import EXTRA_KEYS, PROFILE
from chartgen.tree.paths import clone
from tests.support.builders import find, main_container, parse, workload, write_files
from tests.support.tools import CHARTGEN, EXAMPLES, SCRIPT, chartgen, refused, run

DEPLOYMENT = EXAMPLES / "deployment.yaml"


def limits(*flags):
    return main_container(parse(chartgen("render", DEPLOYMENT, *flags).out)[-1])["resources"][
        "limits"
    ]


def test_documents_that_are_not_changed_pass_through_byte_for_byte():
    before = "# Top.\r\nkind:   Service # odd\r\napiVersion: 'v1'\r\nx: &a [0644, on]\r\n"
    after = "--- # Last.\n{kind: ConfigMap, apiVersion: v1}\n---\n\n# Only a comment."
    text = f"{before}---\n# Source: here\n{dump(workload())}{after}"
    out = chartgen("render", "--vendor", "amd", stdin=text).out
    assert out.startswith(f"{before}---\n# Source: here\napiVersion: apps/v1\n") and out.endswith(
        after
    )
    assert chartgen("render", "--set", "gpu.enabled=false", stdin=text).out == text
    assert chartgen("render", "--vendor", "amd", stdin=out).out == out


def test_a_changed_document_keeps_its_key_order():
    backwards = dict(reversed(workload().items()))
    (changed,) = parse(chartgen("render", "--vendor", "amd", stdin=dump(backwards)).out)
    assert list(changed) == list(backwards) and list(changed["spec"]) == list(backwards["spec"])


def test_each_form_of_set():
    assert limits("--set-json", 'gpu={"vendor": ["amd"], "count": 2.0}') == {"amd.com/gpu": 2}
    assert limits("--set-literal", "gpu.vendor=amd") == {"amd.com/gpu": 1}
    assert "amd.com" in chartgen("render", DEPLOYMENT, "--set-file=gpu.vendor=-", stdin="amd").out
    assert "not JSON" in refused("invalid-set", "render", DEPLOYMENT, "--set-json=gpu.vendor=amd")
    refused("limit-exceeded", "render", DEPLOYMENT, "--set-json", "a=" + "[" * 101 + "]" * 101)
    refused("cannot-read", "render", DEPLOYMENT, "--set-file=gpu.vendor=missing")


def test_replace_and_remove_exclude_each_other():
    assert "exclude" in refused("invalid-option", "render", DEPLOYMENT, "--replace", "--remove")
    with pytest.raises(library.ChartgenError, match="exclude"):
        library.render(DEPLOYMENT, replace=True, remove=True)


def test_the_library_takes_a_path_and_a_whole_float():
    text = library.render(DEPLOYMENT, {"gpu": {"count": 2.0}}).text
    assert text == chartgen("render", DEPLOYMENT, "--count=2").out
    with pytest.raises(library.ChartgenError, match=r"gpu\.count: nan has no JSON form"):
        library.render(DEPLOYMENT, {"gpu": {"count": float("nan")}})


@pytest.mark.slow
def test_the_library_in_a_process_pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(library.render, DEPLOYMENT).result() == library.render(DEPLOYMENT)
        error = pool.submit(library.render, "a: [").exception()
    assert (type(error), error.code) == (library.ChartgenError, "invalid-yaml")
    assert str(error) == str(error.diagnostic)


def test_files_then_set_then_flags(tmp_path):
    write_files(tmp_path, {"a.yaml": "gpu: {vendor: amd, count: 2}", "b.yaml": "gpu: {count: 3}"})
    files = ("-f", tmp_path / "a.yaml", "-f", tmp_path / "b.yaml")
    assert limits(*files) == {"amd.com/gpu": 3}
    assert limits("--set", "gpu.count=4", *files) == {"amd.com/gpu": 4}
    assert limits("--count", "5", "--set", "gpu.count=4,gpu.enabled=false", *files) == {
        "amd.com/gpu": 5
    }
    assert limits("--set", "gpu.count=null", *files) == {"amd.com/gpu": 1}
    assert limits("--values-key", "a.b", "--set", "a.b.count=6") == {"nvidia.com/gpu": 6}


def test_a_folder_is_read_in_name_order(tmp_path):
    files = {
        "b/z.yml": dump(workload("Job")),
        "a.yaml": dump(workload()).rstrip(),
        "notes.txt": "x",
    }
    write_files(tmp_path, {**files, "dashboard.json": '{"panels": []}', ".git/x.yaml": "x"})
    out = chartgen("render", tmp_path, "--target", "*", "--vendor", "amd").out
    assert [each["kind"] for each in parse(out)] == ["Deployment", "Job"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_one_off_workload_is_valid(cluster, kind):
    command = ["sh", "-c", "echo '{{ x }}' --- on"]
    arguments = ("--image", "host:5000/ml/My_App:1", "--kind", kind.lower(), "--vendor", "amd")
    objects = parse(chartgen("render", *arguments, "--command", "--", *command).out)
    assert main_container(find(objects, kind, "my-app"))["command"] == command
    cluster.create(*objects, dry_run=True)


def test_the_words_of_a_one_off_are_arguments_as_with_kubectl_run():
    job = find(parse(chartgen("render", "--image", "a:1", "--", "--model", "m").out), "Job")
    assert main_container(job)["args"] == ["--model", "m"] and "command" not in main_container(job)


def test_the_default_one_off_is_a_job():
    assert find(parse(chartgen("render", "--image", "cuda", "--name", "smi").out), "Job", "smi")


def test_image_takes_no_manifest():
    assert "takes no manifest" in chartgen("render", DEPLOYMENT, "--image", "a", expect=2).err


def test_a_flag_that_every_target_overrides_warns():
    target = ("--set", "gpu.targets[0].match=*,gpu.targets[0].count=3")
    assert "flag-overridden" in chartgen("render", DEPLOYMENT, *target, "--count", "2").err
    assert "flag-overridden" not in chartgen("render", DEPLOYMENT, *target, "--vendor", "amd").err


def test_strict_fails_on_a_warning_and_not_on_a_note():
    assert "note[" in chartgen("render", DEPLOYMENT, "--strict").err
    assert (
        "warning[" in chartgen("render", DEPLOYMENT, "--strict", "--vendor", "custom", expect=1).err
    )


def test_an_output_file_is_replaced_whole_or_not_at_all(tmp_path):
    path = write_files(tmp_path, {"app.yaml": DEPLOYMENT.read_text()}) / "app.yaml"
    refused("host-with-count", "render", path, "-o", path, "--count", "1", "--access", "host")
    assert path.read_text() == DEPLOYMENT.read_text()
    assert chartgen("render", path, "-o", path).out == ""
    assert path.read_text() == chartgen("render", DEPLOYMENT).out
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("values", "code", "words"),
    [
        (
            "gpu:\n  count: 1\n  placment: any\n",
            "invalid-values",
            ["values.yaml:3: gpu.placment", "'placement'?"],
        ),
        (
            "a: 1\n---\ngpu:\n  vendor: nvida\n",
            "invalid-values",
            ["values.yaml:4: gpu.vendor", "'nvidia'?"],
        ),
        ("gpu:\n  nvdia: {}\n", "invalid-values", ["values.yaml:2", "'nvidia'?"]),
        ("gpu:\n  count: 0.5\n", "invalid-values", ["values.yaml:2: gpu.count", "whole number"]),
        ("gpu:\n  Vendor: amd\n", "invalid-values", ["Did you mean 'vendor'?"]),
        ("GPU:\n  vendor: amd\n", "invalid-values", ["'GPU' is not the values key"]),
        ("gpu: true\n", "invalid-values", ["expected a map"]),
        (
            "gpu:\n  amd:\n    env:\n    - {name: A, value: 1}\n",
            "invalid-values",
            ["values.yaml:4", "quotes"],
        ),
        ("vendor: amd\n", "missing-values-root", ["under 'gpu'"]),
        ("gpu:\n  count: 1\n  count: 2\n", "duplicate-key", ["values.yaml:3", "'count'"]),
        ("gpu:\n\tcount: 1\n", "invalid-yaml", ["values.yaml:2", "tabs"]),
        ("gpu:\n  vendor: [amd\nx: 1\n", "invalid-yaml", ["values.yaml:3"]),
        ("gpu:\n  targets:\n  - match: *-worker\n", "invalid-yaml", ["values.yaml:3", "quotes"]),
        ("```yaml\ngpu: {}\n```\n", "invalid-yaml", ["Markdown"]),
        ("gpu:\n  vendor:\xa0amd\n  count: 1\n", "invalid-yaml", ["no-break space"]),
        (b"gpu: {cdiDevice: \xe9}", "bad-encoding", ["UTF-8"]),
    ],
)
def test_bad_values_name_the_place_and_the_remedy(tmp_path, values, code, words):
    write_files(tmp_path, {"values.yaml": values})
    said = refused(code, "render", DEPLOYMENT, "-f", tmp_path / "values.yaml")
    assert [word for word in words if word not in said] == []


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        (["--vendor", "nvida"], "invalid-values", "Did you mean 'nvidia'?"),
        (["--vendor", "amd", "--vendor", "amd"], "invalid-values", "repeats"),
        (["--count", "1.5"], "invalid-values", "--count: gpu.count"),
        (["--count", "0"], "invalid-values", "Give 1 or more"),
        (["--count", "true"], "invalid-values", "whole number"),
        (["--target", "inference"], "invalid-values", "Kind/name"),
        (["--set", "gpu.count"], "invalid-set", "has no value"),
        (["--set", "gpu.amd.env[1].name=A"], "invalid-values", "replaces a whole list"),
        (["--set", "count=1"], "missing-values-root", "--set"),
        (["--set", "gpu.nvidia.image=\udcff"], "bad-encoding", "UTF-8"),
        (["-f", "missing.yaml"], "cannot-read", "missing.yaml"),
        (["--vendors-dir", "missing"], "cannot-read", "missing"),
        (
            [EXAMPLES / "daemonset.yaml"],
            "ambiguous-target",
            "Deployment/inference, DaemonSet/agent",
        ),
    ],
)
def test_bad_flags(flags, code, words):
    assert words in refused(code, "render", DEPLOYMENT, *flags)


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("kind:", "Kind:", "invalid-manifest", "'Kind' is in the wrong case"),
        ("kind: Deployment", "kind: deployment", "invalid-workload", "write Deployment"),
        ("  template:", "  Template:", "invalid-workload", "spec.Template is in the wrong case"),
        ("containers:", "Containers:", "invalid-workload", "write containers"),
        ("image:", "env: {A: b}\n        image:", "invalid-workload", "env must be a list"),
        ("image:", "image: other\n        image:", "duplicate-key", "<stdin>:19"),
        ("name: inference", "name: {{ .Release.Name }}", "unrendered-template", "helm template"),
        ("spec:", "{{- if .Values.a }}\nspec:", "unrendered-template", "helm template"),
        ("apiVersion: apps/v1\n", "", "invalid-manifest", "no apiVersion"),
    ],
)
def test_bad_manifests(old, new, code, words):
    assert words in refused(code, "render", stdin=DEPLOYMENT.read_text().replace(old, new, 1))


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("My Vendor.yaml", "", "invalid-profile"),
        ("count.yaml", "", "invalid-profile"),
        ("a.yaml", "envs: []", "invalid-values"),
    ],
)
def test_bad_profiles(tmp_path, name, text, code):
    assert name in refused(code, "vendors", "--vendors-dir", write_files(tmp_path, {name: text}))


def test_the_shipped_profiles_are_valid_and_printed_as_they_are():
    profiles = load_profiles()
    # The extra keys are for users, who add to a profile's lists with them.
    assert [*profiles["custom"].data, *EXTRA_KEYS] == list(PROFILE["properties"])
    for name, profile in profiles.items():
        assert first_problem(profile.data, PROFILE) is None
        assert chartgen("vendors", name).out == profile.text
        assert profile.summary in chartgen("vendors").out


def test_the_api_does_what_the_command_does_and_changes_no_argument(capsys):
    manifests, values = parse(DEPLOYMENT.read_text()), {"gpu": {"count": 2}}
    before = clone([manifests, values])
    rendered = library.render(manifests, values)
    assert [manifests, values] == before and capsys.readouterr() == ("", "")
    assert rendered.text == chartgen("render", DEPLOYMENT, "--count", "2").out
    codes = [each.code for each in rendered.diagnostics]
    assert codes == ["runtime-class-not-created", "no-shared-memory"]
    with pytest.raises(library.ChartgenError) as raised:
        library.render(manifests, {"gpu": {"cuont": 2}})
    assert (raised.value.code, raised.value.diagnostic.place.key) == ("invalid-values", "gpu.cuont")


@pytest.mark.slow
def test_a_closed_pipe_is_no_error(tmp_path):
    write_files(tmp_path, {"many.yaml": dump(workload()) + "---\n# " + "a" * 300_000})
    command = [*CHARTGEN, "render", tmp_path / "many.yaml", "--target", "*", "--vendor", "amd"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_failing_or_missing_kubectl_is_reported_in_its_own_words(tmp_path):
    arguments = ("render", EXAMPLES / "daemonset.yaml", "--cluster")
    refused("tool-missing", *arguments, env={"PATH": ""})
    broken = write_files(tmp_path, {"config": "clusters: 3"}) / "config"
    assert "error loading config" in refused(
        "tool-failed", *arguments, env={"KUBECONFIG": str(broken)}
    )


@pytest.mark.slow
@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_needs_a_terminal_and_no_no_color(env, coloured):
    command = [*CHARTGEN, "render", DEPLOYMENT]
    if coloured:
        assert "\x1b" not in run(*command).err
    screen, terminal = pty.openpty()
    subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=terminal, env=os.environ | env, check=True
    )
    assert (b"\x1b[" in os.read(screen, 4096)) == coloured
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("chartgen ge", "generate"),
        ("chartgen render --vendor n", "neuron nvidia"),
        ("chartgen vendors a", "amd"),
        ("chartgen lint --platform gk", "gke gke-autopilot"),
        ("chartgen render --model h2", "h20 h200"),
        ("chartgen render --vendor tpu --model h2", ""),
        ("chartgen values --network ", "auto efa gke-rdma infiniband none"),
        ("chartgen render --sharing m", "mig mig-single mps"),
    ],
)
def test_shell_completion(words, expected):
    env = {
        "_CHARTGEN_COMPLETE": "bash_complete",
        "COMP_WORDS": words,
        "COMP_CWORD": str(words.count(" ")),
    }
    if words == "chartgen ge":  # One case shows that the installed script completes too.
        out = run(SCRIPT, env=env).out
    else:
        out = CliRunner().invoke(main, env=env, prog_name="chartgen").stdout
    assert out.replace("plain,", "").split() == expected.split()


def test_values_that_miss_the_values_key_warn():
    assert "[values-unused]" in chartgen("render", DEPLOYMENT, "--set", "replicas=2").err
