"""`attach` names what it could not choose, and its proofs see every difference."""

import pytest

from chartgen.commands.attach.adoption import _unmarked
from chartgen.files.yaml import dump
from chartgen.helm.program import Sourced
from tests.support.builders import deployment_template, workload, write_chart
from tests.support.tools import chartgen


@pytest.mark.slow
def test_the_report_names_unreached_workloads_and_unknown_kinds(tmp_path):
    hidden = f"{{{{ if eq (sha1sum .Release.Name) `0` }}}}\n{deployment_template('b')}{{{{ end }}}}"
    unknown = dump({**workload(name="c"), "apiVersion": "example.com/v1", "kind": "Toy"})
    write_chart(tmp_path, {"templates/b.yaml": hidden, "templates/c.yaml": unknown})
    done = chartgen("attach", tmp_path, "--minimal", "--profile", "nvidia")
    said = " ".join((done.out + done.err).split())
    assert "The Deployment in templates/b.yaml is off by default." in said
    assert said.count("holds containers") == said.count("Toy/c in templates/c.yaml holds") == 1


def test_adoption_compares_every_annotation_but_chartgens():
    marked = workload(metadata={"annotations": {"chartgen/gpu": "a", "team": "b"}})
    assert _unmarked([Sourced("", marked)])[0]["metadata"]["annotations"] == {"team": "b"}
