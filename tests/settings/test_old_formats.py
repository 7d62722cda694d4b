"""A project's ignored codes outlive the codes themselves."""

from chartgen.settings.project_file import load_project
from tests.support.builders import write_files


def test_a_stored_code_becomes_the_one_that_it_was_merged_into(tmp_path):
    text = "apiVersion: chartgen/v2\nproject: {ignore: [old-image, checksum-changes, same-image]}\n"
    file = write_files(tmp_path, {"chartgen.yaml": text}) / "chartgen.yaml"
    assert list(load_project(file).ignore) == ["wrong-image", "same-image"]
