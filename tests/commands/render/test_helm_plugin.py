"""What the Helm 4 plugin tells its user, and where it can be installed."""

import os
import pty
import sys
from pathlib import Path

import pytest

from tests.support.builders import write_chart, write_files
from tests.support.tools import HelmCli, chartgen, read_yaml, refused, run


@pytest.fixture
def template(tmp_path, monkeypatch):
    """The command that renders a chart with the plugin in the folder `plugins`."""
    monkeypatch.setenv("HELM_PLUGINS", str(tmp_path / "plugins"))
    chart = write_chart(tmp_path / "app")
    return HelmCli("helm4").path, "template", chart, "--post-renderer=chartgen"


def test_messages_reach_the_log_and_the_terminal(tmp_path, template):
    chartgen("helm-plugin", tmp_path / "plugins/chartgen")
    screen, terminal = pty.openpty()
    # The first terminal that the leader of a session opens becomes its own.
    shell = ("sh", "-c", 'exec 3<>"$0" && "$@"', os.ttyname(terminal))
    wrong = "--post-renderer-args=--vendor=nvidai"
    done = run(*shell, *template, wrong, expect=1, start_new_session=True)
    log = (tmp_path / "plugins/chartgen/last-run.log").read_text()
    os.set_blocking(screen, False)
    assert os.read(screen, 4096).decode().splitlines() == log.splitlines()
    assert log.startswith("error[") and "nvidai" in log and done.out == ""
    os.close(screen)
    os.close(terminal)


@pytest.mark.slow
def test_a_python_whose_path_has_a_space(tmp_path, template, monkeypatch):
    (tmp_path / "my python").symlink_to(sys.prefix)
    python = tmp_path / "my python" / Path(sys.executable).relative_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(python))
    chartgen("helm-plugin", tmp_path / "plugins/chartgen")
    assert "nvidia.com/gpu: 1" in run(*template, start_new_session=True).out
    assert "note[" in (tmp_path / "plugins/chartgen/last-run.log").read_text()


@pytest.mark.slow
def test_a_separate_folder_spares_the_plugins_of_helm_3(tmp_path, template, monkeypatch):
    monkeypatch.setenv("HELM_DATA_HOME", str(tmp_path / "data"))
    old = "{name: old, version: 1.0.0, command: echo}"
    write_files(tmp_path, {"data/plugins/old/plugin.yaml": old})
    assert "HELM_PLUGINS" in chartgen("helm-plugin", tmp_path / "plugins/chartgen").out
    assert "nvidia.com/gpu: 1" in run(*template, start_new_session=True).out
    monkeypatch.delenv("HELM_PLUGINS")
    assert HelmCli("helm3")("old", "works").out == "works\n"


def test_its_own_plugin_is_rewritten_and_another_is_refused(tmp_path):
    file = write_files(tmp_path, {"plugin.yaml": "name: chartgen-other\n"}) / "plugin.yaml"
    assert "another plugin" in refused("folder-not-empty", "helm-plugin", tmp_path)
    file.write_text("name: chartgen\n")
    chartgen("helm-plugin", tmp_path)
    (command,) = read_yaml(file.read_text())[0]["runtimeConfig"]["platformCommand"]
    words = [sys.executable, "-P", "-m", "chartgen.cli.post_renderer"]
    assert [command["command"], *command["args"]] == ["env"] * (" " in sys.executable) + words
