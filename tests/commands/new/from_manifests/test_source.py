"""What the API server assigned to a running object stays out of a chart."""

import pytest

from chartgen.commands.new.from_manifests.source import read_source
from chartgen.files.yaml import dump
from tests.support.builders import workload


@pytest.mark.parametrize("is_manual", [False, True])
def test_a_jobs_selector_stays_only_if_its_author_wrote_it(tmp_path, is_manual):
    job = workload("Job", metadata={"uid": "1"})
    job["spec"] |= {
        "selector": {"matchLabels": {"controller-uid": "1"}},
        "manualSelector": is_manual,
    }
    (tmp_path / "job.yaml").write_text(dump(job))
    (document,) = read_source([str(tmp_path)]).documents
    assert ("selector" in document.data["spec"]) == is_manual
