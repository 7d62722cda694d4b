"""Every flag that a command accepts changes its result, or earns a diagnostic."""

import shlex
import socket

import pytest

from chartgen import render
from chartgen.cli.render import command as render_command
from chartgen.files.yaml import dump_all
from tests.support.builders import read_files, workload, write_files
from tests.support.cluster import node
from tests.support.sampling import share_of
from tests.support.tools import EXAMPLES, ROUNDS, HelmCli, chartgen

PLAIN = dump_all([workload()])
WITH_GPU = render(PLAIN).text
# What each flag is given. `--cluster` finds no cluster here, which is a diagnostic too.
FLAGS = {
    "--vendor": "amd",
    "--target": "Deployment/other",
    "--count": "3",
    "--access": "dra",
    "--platform": "gke",
    "--model": "l4",
    "--memory": "40Gi",
    "--shm": "2Gi",
    "--share": "1g.10gb",
    "--sharing": "mps",
    "--network": "infiniband",
    "--queue": "team",
    "--values": "values.yaml",
    "--set": "gpu.count=3",
    "--set-string": "gpu.vendor=amd",
    "--set-json": "gpu.count=3",
    "--set-file": "gpu.vendor=vendor.txt",
    "--set-literal": "gpu.vendor=amd",
    "--values-key": "worker.gpu",
    "--vendors-dir": "vendors",
    "--replace": "",
    "--remove": "",
    "--existing": "cluster.yaml",
    "--cluster": "",
    "--image": "example.com/other:1",
    "--command": "",
    "--pull": "",
    "--kind": "Pod",
    "--name": "other",
    "--output-file": "out.yaml",
    "--in-place": "",
    "--format": "patches",
    "--new-objects": "new.yaml",
    "--explain": "",
    "--config": "team.yaml",
    "--no-config": "",
    "--ignore": "no-such-code",
}
MODES = {
    "add": "plain.yaml",
    "replace": "gpu.yaml --replace",
    "remove": "gpu.yaml --remove",
    "image": "--image example.com/app:1",
    "in-place": "plain.yaml --in-place",
    "patches": "plain.yaml --format patches",
    "function": "list.yaml",
}
# The modes differ least in these flags, so in a usual run each mode takes a third of them.
SETTINGS = [*FLAGS][: [*FLAGS].index("--values-key")]
# These take long, so a usual run tries them in one mode.
COSTLY = ("--cluster", "--explain")


@pytest.fixture(autouse=True)
def cluster_that_refuses(tmp_path_factory, monkeypatch):
    """Point kubectl at a closed port of our own. With no cluster named, it tries localhost:8080."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server = f"http://127.0.0.1:{closed.getsockname()[1]}"
        config = {
            "current-context": "closed",
            "contexts": [{"name": "closed", "context": {"cluster": "closed"}}],
            "clusters": [{"name": "closed", "cluster": {"server": server}}],
        }
        folder = write_files(tmp_path_factory.mktemp("kube"), {"config": dump_all([config])})
        monkeypatch.setenv("KUBECONFIG", str(folder / "config"))
        yield


def outcome(folder, monkeypatch, arguments):
    listed = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"}
    files = {
        "plain.yaml": PLAIN,
        "gpu.yaml": WITH_GPU,
        "list.yaml": dump_all([{**listed, "items": [workload()]}]),
        "values.yaml": "gpu: {count: 3}\n",
        "chartgen.yaml": "apiVersion: chartgen/v2\nproject: {}\n",
        "team.yaml": "apiVersion: chartgen/v2\nproject: {gpu: {count: 5}}\n",
        "vendor.txt": "amd",
        "vendors/nvidia.yaml": "resourceName: example.com/gpu\n",
        "cluster.yaml": dump_all([node("a", {"cloud.google.com/gke-nodepool": "a"})]),
    }
    monkeypatch.chdir(write_files(folder, files))
    return chartgen("render", *shlex.split(arguments), expect=None), read_files(folder)


def test_the_table_has_every_flag():
    flags = {max(each.opts, key=len) for each in render_command.params}
    assert flags == {*FLAGS, "--strict", "arguments"}


def flags_to_try(mode):
    if mode == MODES["remove"] or ROUNDS > 1:
        return list(FLAGS)
    turn = [*MODES.values()].index(mode) % 3
    others = [flag for flag in FLAGS if flag not in (*SETTINGS, *COSTLY)]
    return [*share_of(SETTINGS, turn, 3), *others]


@pytest.mark.slow
@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_each_flag_of_render_shows(tmp_path, monkeypatch, mode):
    without = outcome(tmp_path / "without", monkeypatch, mode)
    assert without[0].code == 0, without[0].err
    silent = [
        flag
        for flag in flags_to_try(mode)
        if flag not in mode.split()
        if outcome(tmp_path / flag, monkeypatch, f"{mode} {flag} {FLAGS[flag]}") == without
    ]
    assert silent == []


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_strict_fails_on_an_unused_flag(tmp_path, monkeypatch, mode):
    done, _ = outcome(tmp_path, monkeypatch, f"{mode} --values-key other --strict")
    assert (done.code, "warning[flag-unused]: --values-key" in done.err) == (1, True)


def test_a_setting_for_a_vendor_that_no_workload_gets_earns_a_warning():
    flags = ("render", "--set", "gpu.amd.image=x:1")
    assert "no workload is given the vendor amd" in chartgen(*flags, stdin=PLAIN).err
    assert "flag-unused" not in chartgen(*flags, "--vendor", "amd", stdin=PLAIN).err


@pytest.mark.slow
def test_values_warns_of_a_gpu_block_that_the_chart_lacks(tmp_path):
    HelmCli("helm3")("create", tmp_path / "app")
    mine = write_files(tmp_path, {"mine.yaml": "gpu: {count: 2}\n"}) / "mine.yaml"
    arguments = ("values", tmp_path / "app", "-f", mine, "--platform", "eks")
    assert "warning[block-not-read]" in chartgen(*arguments).err
    write_files(tmp_path, {"app/templates/NOTES.txt": "{{ .Values.gpu }}"})
    assert "block-not-read" not in chartgen(*arguments).err


def test_fit_warns_of_values_that_it_does_not_read(tmp_path):
    mine = write_files(tmp_path, {"mine.yaml": "workloadKinds: []\n"}) / "mine.yaml"
    fleet = EXAMPLES / "fleets/nodes.yaml"
    assert "values-unused" in chartgen("fit", "--fleet", fleet, "-f", mine, stdin=PLAIN).err


def test_a_cluster_that_does_not_answer_earns_a_note():
    assert "note[cluster-unread]" in chartgen("render", "--cluster", stdin=PLAIN).err
