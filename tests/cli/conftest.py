import pytest

from chartgen import render
from chartgen.files.yaml import dump_all
from tests.support.builders import workload, write_files

PLAIN = dump_all([workload()])
WITH_GPU = render(PLAIN).text


@pytest.fixture(autouse=True)
def manifests(repo):
    """The current folder has a workload without GPU access, and the same one with it."""
    write_files(repo, {"app.yaml": PLAIN, "gpu.yaml": WITH_GPU})
