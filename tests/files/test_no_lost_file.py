"""No command loses a user's text: not when it is killed, raced, or run after git or an editor."""

import ctypes
import os
import shutil
import subprocess
import sys
import tarfile

import pytest

from chartgen.commands.attach.proof import Proof
from chartgen.files.writing import recover_killed_write
from chartgen.files.yaml import dump
from chartgen.settings.config import API_VERSION
from tests.chart.shapes import APP, SHAPES
from tests.files.kills import restore, states_during
from tests.release.test_v1 import V1
from tests.support.builders import edit, read_files, write_chart, write_files
from tests.support.snapshots import FEW_AXES
from tests.support.tools import (
    CHARTGEN,
    EXAMPLES,
    HELMS,
    ROOT,
    ROUNDS,
    HelmCli,
    chartgen,
    refused,
    run,
)


def killed_copies(source, folder, command):
    """The charts that were killed, in order, and the one on which the command finished."""
    script = ROOT / "tests/support/kill_at_each_write.py"
    step = 3 if ROUNDS == 1 else 1  # It is killed at one in so many of its writes.
    run(sys.executable, script, source, folder / "killed", command, step)
    numbered = sorted((folder / "killed").iterdir(), key=lambda each: int(each.name))
    *killed, finished = (each / "app" for each in numbered)
    assert int(numbered[-1].name) > 20 and len(killed) > 5
    return killed, finished


def copies_as_if_killed(source, folder, command):
    """Do as `killed_copies` does, but from one run of the command, and with no real kill."""
    finished = folder / "finished/app"
    if source.exists():
        shutil.copytree(source, finished)
    states = states_during(finished, lambda: chartgen(command, finished))
    begun = [state for state in states if "templates/.chartgen-write/_journal" in state]
    chosen = [begun[len(begun) // 2], states[len(states) // 4], begun[0], begun[-1], states[-1]]
    killed = [restore(folder / f"{number}/app", state) for number, state in enumerate(chosen)]
    return killed, finished


@pytest.fixture(scope="module")
def attached_once(tmp_path_factory):
    chart = write_chart(tmp_path_factory.mktemp("once") / "attached")
    chartgen("attach", "--style=wrap", chart)
    return chart


@pytest.fixture
def attached(attached_once, tmp_path):
    return shutil.copytree(attached_once, tmp_path / "attached")


@pytest.fixture(scope="module")
def detaches_killed_once(attached_once, tmp_path_factory):
    return killed_copies(attached_once, tmp_path_factory.mktemp("detaches"), "detach")


@pytest.fixture
def killed_detaches(detaches_killed_once, tmp_path):
    """A test's own copies of what `killed_copies` gives for `detach`."""
    killed, finished = detaches_killed_once
    *killed, finished = (
        shutil.copytree(each, tmp_path / each.parent.name / "app") for each in (*killed, finished)
    )
    return killed, finished


@pytest.mark.slow
@pytest.mark.parametrize("command", ["attach", "new", "generate", "detach"])
def test_after_a_kill_at_any_write_the_chart_recovers_whole(request, tmp_path, attached, command):
    sources = {"attach": write_chart(tmp_path / "plain"), "new": tmp_path / "nothing"}
    source = sources.get(command, attached)
    if command == "generate":
        edit(attached / "chartgen.yaml", "valuesKey: gpu", "valuesKey: a\nhideValuesWhenOff: true")
    if command == "detach":
        killed, finished = request.getfixturevalue("killed_detaches")
    elif ROUNDS == 1:
        killed, finished = copies_as_if_killed(source, tmp_path, command)
    else:
        killed, finished = killed_copies(source, tmp_path, command)
    for number, chart in enumerate(killed):
        if number % 4:
            recover_killed_write(chart)
            assert read_files(chart) in (read_files(source), read_files(finished)), chart
        else:
            # A run that was killed after its last file is done, and a second one may say so.
            chartgen(command, chart, expect=None)
            assert read_files(chart) == read_files(finished), chart


@pytest.mark.slow
def test_a_killed_write_is_not_packaged_and_stops_a_check(tmp_path, attached, killed_detaches):
    killed, _ = killed_detaches
    chart = next(each for each in killed if (each / "templates/.chartgen-write/_journal").exists())
    for helm in map(HelmCli, HELMS):
        helm("package", chart, "--destination", tmp_path)
        with tarfile.open(tmp_path / "app-0.1.0.tgz") as package:
            assert not [name for name in package.getnames() if "chartgen-write" in name]
    before = read_files(chart)
    refused("unfinished-write", "generate", "--check", chart)
    assert read_files(chart) == before
    chartgen("generate", chart)
    assert read_files(chart) == read_files(attached)


@pytest.mark.slow
def test_an_edit_after_a_kill_is_kept_by_the_recovery(killed_detaches):
    killed, finished = killed_detaches
    edit(finished / "templates/app.yaml", "app:1.2", "app:2")
    for chart in killed:
        edit(chart / "templates/app.yaml", "app:1.2", "app:2")
        chartgen("detach", chart, expect=None)
        assert read_files(chart) == read_files(finished), chart


@pytest.mark.slow
def test_a_file_that_is_saved_during_the_proof_is_not_overwritten(tmp_path, monkeypatch):
    prove = Proof.check_chosen

    def save_and_prove(*arguments):
        write_files(tmp_path, {"values.yaml": "replicas: 1\nsaved: true\n"})
        return prove(*arguments)

    monkeypatch.setattr(Proof, "check_chosen", save_and_prove)
    expected = read_files(write_chart(tmp_path)) | {"values.yaml": b"replicas: 1\nsaved: true\n"}
    assert "values.yaml" in refused("file-changed", "attach", "--style=wrap", tmp_path)
    assert read_files(tmp_path) == expected


@pytest.mark.slow
def test_of_two_attaches_at_once_one_wins_whole(tmp_path):
    original = read_files(write_chart(tmp_path))
    commands = ([*CHARTGEN, "attach", tmp_path, "--values-key", key] for key in ("one", "two"))
    processes = [subprocess.Popen(each, stdout=subprocess.DEVNULL) for each in commands]
    assert sorted(process.wait() for process in processes) == [0, 2]
    chartgen("generate", "--check", tmp_path)
    chartgen("detach", tmp_path)
    assert read_files(tmp_path) == original


@pytest.mark.slow
@pytest.mark.parametrize("generate_first", [False, True])
def test_text_appended_to_a_file_without_a_final_newline_stays(tmp_path, generate_first):
    names = ("templates/app.yaml", "templates/NOTES.txt", ".helmignore")
    chartgen("attach", write_chart(tmp_path, SHAPES["no-final-newlines"]))
    for name in names:
        with (tmp_path / name).open("a") as file:
            file.write("# appended\n")
    if generate_first:
        chartgen("generate", tmp_path)
    chartgen("detach", tmp_path)
    for name in names:
        kept = (tmp_path / name).read_text().replace("\n# appended", "# appended")
        assert kept == SHAPES["no-final-newlines"][name] + "# appended\n", name


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("templates/chartgen/_merge.tpl", "maxSurge", "maxSurges"),
        ("GPU.md", "# GPU access", "# Our GPUs"),
        ("values.schema.json", '"minimum": 1', '"minimum": 2'),
        ("templates/app.yaml", "kind:", "# {{ .Values.gpu.enabled }}\nkind:"),
        ("templates/app.yaml", "kind:", '# {{ index .Values "gpu" "enabled" }}\nkind:'),
        ("templates/NOTES.txt", "{{-", '{{ dig "gpu" "vendor" "" .Values.AsMap }}\n{{-'),
    ],
)
def test_detach_refuses_to_lose_an_edit_or_break_a_template(attached, name, old, new):
    edit(attached / name, old, new)
    before = read_files(attached)
    assert name in refused("detach-unsafe", "detach", attached)
    assert read_files(attached) == before
    chartgen("detach", "--force", attached)
    assert not (attached / "chartgen.yaml").exists()


def git(root, *words, **options):
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    return run("git", "-C", root, *author, *words, **options)


@pytest.mark.parametrize("source", ["v1", "new"])
def test_detach_in_a_crlf_clone_gives_the_original_in_crlf(tmp_path, attached, source):
    original = write_chart(tmp_path / "original")
    if source == "v1":
        original = V1 / "original"
        attached = shutil.copytree(V1 / "chart", tmp_path / "v1")
        shutil.rmtree(attached / "snapshots")
    for words in (["init"], ["add", "."], ["commit", "-m", "attach"]):
        git(attached, *words)
    git(tmp_path, "clone", "-c", "core.autocrlf=true", attached, "clone")
    shutil.rmtree(tmp_path / "clone/.git")
    chartgen("detach", tmp_path / "clone")
    in_crlf = {k: v is True or v.replace(b"\n", b"\r\n") for k, v in read_files(original).items()}
    assert read_files(tmp_path / "clone") == in_crlf


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_conflict_in_the_lock_is_named_and_force_rebuilds_it(tmp_path, attached, style):
    for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "attach"]):
        git(attached, *words)
    for branch, old, new in (
        ("one", "valuesKey:", "minimal: true\nvaluesKey:"),
        ("two", "amd, intel, custom", "amd"),
    ):
        git(attached, "checkout", "-b", branch, "main")
        edit(attached / "chartgen.yaml", old, new)
        chartgen("generate", attached)
        git(attached, "commit", "-am", branch)
    git(attached, "-c", f"merge.conflictStyle={style}", "merge", "one", expect=1)
    git(attached, "checkout", "--ours", "values.schema.json", "chartgen.yaml")
    assert "chartgen.lock:" in refused("merge-conflict", "generate", attached)
    chartgen("generate", "--force", attached)
    chartgen("generate", "--check", attached)
    chartgen("detach", attached)
    shutil.rmtree(attached / ".git")
    assert read_files(attached) == read_files(write_chart(tmp_path / "original"))


def test_detach_is_complete_after_a_lost_lock_was_rebuilt(tmp_path, attached):
    (attached / "chartgen.lock").unlink()
    chartgen("generate", attached)
    chartgen("detach", attached)
    assert read_files(attached) == read_files(write_chart(tmp_path / "original"))


def test_a_conflict_in_any_other_file_is_named(attached):
    edit(attached / "values.yaml", "replicas: 1", "<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b")
    assert "values.yaml:1" in refused("merge-conflict", "generate", attached)


@pytest.mark.mostly_slow
@pytest.mark.parametrize("command", ["generate", "attach", "detach", "snapshot"])
def test_an_unreadable_folder_is_bad_input(tmp_path, attached, command):
    def obey_permissions():
        """Root reads anything, unless it gives up these two capabilities."""
        if os.geteuid() == 0:
            drop_from_bounding_set, overrides = 24, (1, 2)
            for capability in overrides:
                ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0)

    chart = write_chart(tmp_path / "plain") if command == "attach" else attached
    (chart / "templates/private").mkdir(0)
    said = run(*CHARTGEN, command, chart, expect=2, preexec_fn=obey_permissions).err
    (chart / "templates/private").rmdir()
    assert "cannot-read" in said and "private" in said and "Traceback" not in said


@pytest.mark.parametrize(
    ("command", "both_streams"),
    [("fit", True), ("fit", False), ("snapshot", True)],
)
@pytest.mark.mostly_slow
def test_findings_exit_1_when_nobody_reads_them(tmp_path, command, both_streams):
    manifest = write_files(tmp_path, {"a.yaml": APP.replace("{{ .Release.Name }}", "a")}) / "a.yaml"
    edit(manifest, "image:", "resources: {limits: {cpu: 9000}}\n        image:")
    few_cases = {"apiVersion": API_VERSION, "profiles": ["amd"], "snapshot": {"axes": FEW_AXES}}
    write_files(tmp_path, {"chartgen.yaml": dump(few_cases)} if command == "snapshot" else {})
    fleet = ["--fleet", EXAMPLES / "fleets/nodes.yaml"] if command == "fit" else []
    reader, writer = os.pipe()
    os.close(reader)
    errors = writer if both_streams else subprocess.DEVNULL
    done = subprocess.run([*CHARTGEN, command, manifest, *fleet], stdout=writer, stderr=errors)
    os.close(writer)
    assert done.returncode == 1


def test_a_folder_of_profiles_inside_the_chart_is_not_packaged(tmp_path):
    chart = write_chart(tmp_path / "app", {"gpu/vendors/acme.yaml": "resourceName: a.com/b\n"})
    chartgen("attach", chart, "--vendors-dir", chart / "gpu/vendors", "--profile", "acme")
    HelmCli("helm3")("package", chart, "--destination", tmp_path)
    with tarfile.open(tmp_path / "app-0.1.0.tgz") as package:
        assert not [name for name in package.getnames() if "vendors" in name]


def test_detach_says_that_snapshots_stay(attached):
    write_files(attached, {"snapshots/index.yaml": ""})
    assert "[snapshots-left]" in chartgen("detach", attached).err
