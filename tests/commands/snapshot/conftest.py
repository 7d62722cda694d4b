import shutil

import pytest

from chartgen.files.yaml import dump
from tests.support.builders import write_files
from tests.support.tools import EXAMPLES


@pytest.fixture
def manifest(tmp_path):
    """A Deployment, with the matrix narrowed to two vendors."""
    config = {"apiVersion": "chartgen/v1", "profiles": ["nvidia", "amd"]}
    write_files(tmp_path, {"chartgen.yaml": dump(config)})
    return shutil.copy(EXAMPLES / "deployment.yaml", tmp_path)
