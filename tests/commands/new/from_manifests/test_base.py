"""The record of a chart as it was built from manifests."""

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.chart.lock import BASE_FILE, digest
from chartgen.commands.new.from_manifests.base import base_text, new_base, read_base
from chartgen.diagnostics import ChartgenError
from chartgen.settings.config import Config
from tests.support.builders import write_files

LAYOUT = {"B/b": {"file": "b.yaml"}, "A/a": {"file": "a.yaml"}}
FILES = {"values.yaml": "a: 1\n", "crds/a.yaml": "a", "README.md": "helm --namespace old --wait\n"}


def base_of(files=FILES):
    return new_base("c", "shop", LAYOUT, {"count": 1}, Config(), {"a.yaml": {"a": 1}}, files)


def read(root, text):
    return read_base(Draft(write_files(root, {BASE_FILE: text})))


def test_a_base_is_written_in_order_and_read_back(tmp_path):
    base = base_of()
    text = base_text(base)
    assert read(tmp_path, text) == base
    assert text.index("A/a") < text.index("B/b")
    assert text.index("README.md") < text.index("values.yaml")
    assert base.as_earlier() == ("shop", LAYOUT, {"a": 1})
    assert (base.hashes, list(base.files)) == (
        {"crds/a.yaml": digest("a")},
        ["values.yaml", "README.md"],
    )
    digests = [base.digest_of(name) for name in ("values.yaml", "crds/a.yaml", "other")]
    assert digests == [digest("a: 1\n"), digest("a"), None]


def test_a_base_without_a_namespace_takes_that_of_its_readme(tmp_path):
    text = base_text(base_of()).replace("\nnamespace: shop\n", "\n")
    assert read(tmp_path, text).namespace == "old"


@pytest.mark.parametrize("name", ["../a.yaml", "crds/../../a.yaml"])
def test_a_base_names_no_file_outside_the_chart(tmp_path, name):
    with pytest.raises(ChartgenError, match=r"\.\./a\.yaml"):
        read(tmp_path, base_text(base_of({name: "a\n"})))


def test_a_files_record_is_taken_from_another_base():
    base, other = base_of(), base_of({"values.yaml": "b: 2\n", "crds/a.yaml": "b"})
    for name in FILES:
        base.take_file(name, other)
    assert base == other
