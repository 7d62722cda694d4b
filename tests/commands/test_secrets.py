"""A Secret's data, and its copies, reach no chart, lock, snapshot, printed value or message."""

import json
from base64 import b64encode

import pytest

from chartgen.files.yaml import dump, dump_all
from tests.support.builders import find, read_files, workload, write_files
from tests.support.snapshots import FEW_AXES
from tests.support.tools import HelmCli, chartgen, read_yaml, refused

PASSWORD, TOKEN = "hunter2-hunter2", "tok/3n.value"
SMALL = ("--minimal", "--profile", "nvidia")  # Helm renders such a chart faster.


def encoded(text):
    return b64encode(text.encode()).decode()


def manifests():
    annotations = {
        "kapp.k14s.io/original": json.dumps({"stringData": {"password": PASSWORD}}),
        "example.com/backup": json.dumps({"data": {"password": encoded("an-older-one")}}),
        "openshift.io/token-secret.value": TOKEN,
        "example.com/url": f"postgres://app:{PASSWORD}@db",
        "example.com/encoded": encoded(PASSWORD),
        "example.com/owner": "platform",
    }
    secret = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "login", "annotations": annotations},
        "data": {"token": encoded(TOKEN)},
        "stringData": {"password": PASSWORD, "user": "postgres", "port": "543210"},
    }
    app = workload(name="postgres", container={"image": "postgres"})
    app["spec"]["template"]["metadata"]["annotations"] = {"token": TOKEN, "scrape-port": "543210"}
    return dump_all([app, secret])


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [f"new out --from in.yaml {' '.join(SMALL)}", "snapshot in.yaml --update --dir out"]
)
def test_no_written_file_or_message_holds_a_secret(tmp_path, monkeypatch, command):
    config = {"apiVersion": "chartgen/v3", "profiles": ["nvidia"], "snapshot": {"axes": FEW_AXES}}
    monkeypatch.chdir(
        write_files(tmp_path, {"in.yaml": manifests(), "chartgen.yaml": dump(config)})
    )
    done = chartgen(*command.split())
    written = str(read_files(tmp_path / "out"))
    for text in (PASSWORD, TOKEN, "an-older-one"):
        assert text not in written + done.out + done.err
        assert encoded(text) not in written
    assert "platform" in written


def test_what_merely_equals_a_value_stays(tmp_path):
    said = chartgen("new", tmp_path / "app", "--from", "-", *SMALL, stdin=manifests()).err
    assert "warning[secret-copy-left-out]" in said
    placeholders = tmp_path / "app/ci/placeholder-values.yaml"
    app = find(HelmCli("helm3").objects(tmp_path / "app", None, "-f", placeholders), "Deployment")
    assert app["metadata"]["name"] == "postgres"
    assert app["spec"]["template"]["metadata"]["annotations"] == {"scrape-port": "543210"}
    assert app["spec"]["template"]["spec"]["containers"][0]["image"] == "postgres"


def test_render_passes_a_secret_through():
    rendered = read_yaml(chartgen("render", stdin=manifests()).out)
    assert find(rendered, "Secret") == find(read_yaml(manifests()), "Secret")


@pytest.mark.parametrize("start", ["*", "@", "`", "%", "|", ">", "[", '"\\', "!a!"])
def test_an_error_does_not_repeat_a_password_that_is_no_yaml(tmp_path, start):
    text = f"apiVersion: v1\nkind: Secret\nstringData:\n  a: {start}hunter2\n"
    assert "hunter2" not in refused(
        "invalid-yaml", "new", tmp_path / "app", "--from", "-", stdin=text
    )


@pytest.mark.parametrize(
    "source",
    [
        {"flexVolume": {"driver": "a/cifs", "options": {"anything": PASSWORD}}},
        {"csi": {"driver": "a.example", "volumeAttributes": {"anything": PASSWORD}}},
        {"nfs": {"server": "files", "path": f"/share?sig={PASSWORD}"}},
    ],
)
@pytest.mark.slow
def test_values_does_not_repeat_what_a_volume_hides(tmp_path, source):
    HelmCli("helm3")("create", tmp_path / "app")
    write_files(tmp_path, {"mine.yaml": dump({"volumes": [{"name": "files", **source}]})})
    flags = ("-f", tmp_path / "mine.yaml", "--vendor", "amd", "--shm", "1Gi")
    done = chartgen("values", tmp_path / "app", *flags, expect=None)
    assert PASSWORD not in done.out + done.err
    assert "Add this to volumes" in done.out
