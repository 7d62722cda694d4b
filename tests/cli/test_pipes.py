"""A values file may be a pipe, which can be read only once."""

import os
from pathlib import Path

import pytest

from tests.support.builders import deployment_template, write_chart
from tests.support.tools import chartgen, read_yaml


@pytest.fixture
def piped():
    """Give a function that puts a text into a pipe, and returns the pipe's path."""
    read_end, write_end = os.pipe()

    def fill(text):
        os.write(write_end, text.encode())
        os.close(write_end)
        return f"/dev/fd/{read_end}"

    yield fill
    os.close(read_end)


def test_lint_finds_an_unread_key_and_leaves_no_copy(tmp_path, piped):
    chart = write_chart(tmp_path, {"values.yaml": "{}\n"})
    done = chartgen("lint", chart, "--no-search", "-f", piped("colour: red\n"), expect=1)
    assert "no template reads the value colour" in done.out
    copy = done.out.split()[1].partition(":")[0]
    assert Path(copy).name == "piped-values.yaml"
    assert not Path(copy).exists()


@pytest.mark.slow
def test_values_renders_the_chart_with_them(tmp_path, piped):
    resources = "        resources: {{ toJson .Values.resources }}\n"
    template = deployment_template().replace("        image:", f"{resources}        image:")
    files = {
        "values.yaml": "enabled: false\nresources: {}\n",
        "templates/app.yaml": f"{{{{- if .Values.enabled }}}}\n{template}{{{{- end }}}}\n",
    }
    flags = ("--vendor", "nvidia", "--platform", "eks", "-f", piped("enabled: true\n"))
    done = chartgen("values", write_chart(tmp_path, files), *flags)
    assert read_yaml(done.out) == [{"resources": {"limits": {"nvidia.com/gpu": 1}}}]


def test_values_does_not_write_into_one(tmp_path, piped):
    files = ("-f", write_chart(tmp_path) / "values.yaml", "-f", piped("{}"))
    done = chartgen("values", tmp_path, "--in-place", *files, expect=2)
    assert "--in-place cannot write into a pipe" in done.err
