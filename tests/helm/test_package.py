"""A chart is read into memory, and copied so that Helm fetches nothing."""

import json
import tarfile

import pytest

from chartgen.helm.package import SCHEMA, Package, for_helm, read_package
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from tests.commands.attach.support import refusal
from tests.helm.support import archive, files_in
from tests.support.builders import write_files

CHART = {"Chart.yaml": b"name: a\n"}
URL = "https://example.invalid/a.json"
REMOTE = json.dumps({"$ref": URL}).encode()


def read_archive(folder, data):
    return read_package(write_files(folder, {"a.tgz": data}) / "a.tgz")


def test_a_folder_is_read_through_links_and_without_git(tmp_path):
    write_files(tmp_path, {"a/Chart.yaml": "", "a/.git/HEAD": "", "a/x/b.tgz": "b", "out/c": "c"})
    (tmp_path / "a/linked").symlink_to("../out")
    (tmp_path / "a/broken").symlink_to("../nowhere")
    assert read_package(tmp_path / "a").files == {
        "Chart.yaml": b"",
        "x/b.tgz": b"b",
        "linked/c": b"c",
    }
    assert refusal(read_package, tmp_path).code == "not-a-chart"


def test_subcharts_are_the_direct_archives_and_then_the_direct_folders(tmp_path):
    folders = ["", "charts/b/", "charts/b/charts/c/", "other/d/"]
    files = {f"{folder}Chart.yaml": "" for folder in folders} | {"charts/bb/values.yaml": ""}
    files["charts/README.md"] = "Not an archive."
    files |= {"charts/e.tgz": archive(CHART), "charts/b/charts/f.tgz": archive(CHART)}
    packed, folder = read_package(write_files(tmp_path, files)).subcharts
    assert (packed.label, packed.files) == (f"{tmp_path}/charts/e.tgz", CHART)
    assert folder.label == f"{tmp_path}/charts/b"
    assert sorted(folder.files) == ["Chart.yaml", "charts/c/Chart.yaml"]
    assert list(folder.archives) == ["charts/f.tgz"]


def test_chart_yaml_wins_over_requirements_and_bad_bytes_are_replaced():
    files = {**CHART, "requirements.yaml": b"name: b\nmore: 1\n", "t": b"\xff", SCHEMA: b"[" * 9999}
    package = Package("a", files, {})
    assert (package.metadata, package.values) == ({"name": "a", "more": 1}, {})
    assert (package.text("t"), package.text("absent"), package.schema) == ("\ufffd", "", None)


@pytest.mark.parametrize("name", ["Chart.yaml", "values.yaml"])
def test_the_limits_hold_for_a_subchart(name):
    inner = Package("b", {name: b"[" * 200 + b"]" * 200}, {})
    assert refusal(Package("a", {}, {"charts/b.tgz": inner}).check_limits).code == "limit-exceeded"


def test_an_archive_gives_its_plain_files(tmp_path):
    entries = [("top/d", tarfile.DIRTYPE), ("top/l", tarfile.SYMTYPE), ("top\\w", tarfile.REGTYPE)]
    assert read_archive(tmp_path, archive(CHART, *entries)).files == {**CHART, "w": b""}


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (archive({"values.yaml": ""}), "it has no Chart.yaml"),
        (archive(CHART, ("/a", tarfile.REGTYPE)), "the entry '/a' is not a file inside it"),
        (archive(CHART, ("top/../a", tarfile.REGTYPE)), "is not a file inside it"),
        (archive(CHART, ("top/a", tarfile.GNUTYPE_SPARSE)), "is not a file inside it"),
        (b"plain text", "Not a gzipped file"),
        (archive(CHART)[:40], "ended before"),
        (b"\x1f\x8b\x08" + bytes(7) + b"\xff" * 9, "while decompressing"),
    ],
    ids=["no-chart", "absolute", "parent", "sparse", "text", "cut", "damaged"],
)
def test_a_bad_archive_is_refused(tmp_path, data, reason):
    found = refusal(read_archive, tmp_path, data)
    assert found.code == "invalid-archive" and reason in found.message


def test_archives_nest_100_deep(tmp_path):
    data = archive(CHART)
    for _ in range(100):
        data = archive({**CHART, "charts/a.tgz": data})
    assert list(read_archive(tmp_path, data).archives) == ["charts/a.tgz"]
    deeper = archive({**CHART, "charts/a.tgz": data})
    assert "100 nested archives" in refusal(read_archive, tmp_path, deeper).message


def test_the_files_count_against_the_limit_together(tmp_path):
    for name in ("Chart.yaml", "b"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(2**25 + 1)
    assert refusal(read_package, tmp_path).code == "limit-exceeded"


@pytest.mark.parametrize(
    ("schema", "copied"),
    [
        (f'{{"a": {{"$ref": "{URL}", "b": 1}}}}', '{"a": {"b": 1}}'),
        (f'{{"$dynamicRef": "{URL}"}}', "{}"),
        (f'{{"$schema": "{URL}"}}', "{}"),
        (f'{{"$ref": "{URL}"', "{}"),
        ('{"$schema":"http://json-schema.org/draft-07/schema#"}', None),
        ('{"$ref":"#/a"}', None),
        ('{"$ref":{},"$schema":{}}', None),
        (f'{{"title":"{URL}"}}', None),
        ("{", None),
    ],
)
def test_a_schema_changes_only_if_it_refers_to_another_host(schema, copied):
    package = Package("a", {SCHEMA: schema.encode()}, {})
    assert dict(package.contents(with_schemas=True)) == {SCHEMA: (copied or schema).encode()}
    assert package.would_fetch() == bool(copied)


@pytest.mark.parametrize("is_packed", [False, True])
@pytest.mark.parametrize(("with_schemas", "schemas"), [(True, [b"{}"]), (False, [])])
def test_helm_gets_a_copy_of_the_same_sort(tmp_path, is_packed, with_schemas, schemas):
    files = {**CHART, "charts/b.tgz": archive({**CHART, SCHEMA: REMOTE})}
    write_files(tmp_path, {"a.tgz": archive(files)} if is_packed else files)
    chart = ScratchChart(Helm(), tmp_path / "a.tgz" if is_packed else tmp_path, ["mine.yaml"])
    copy = for_helm(read_package(chart.path), chart, with_schemas=with_schemas)
    assert (copy.path.name, copy.files) == ("chart.tgz" if is_packed else "chart", ["mine.yaml"])
    assert list(read_package(copy.path).schemas()) == schemas


def test_a_chart_is_copied_only_if_it_must_change(tmp_path):
    chart = ScratchChart(
        Helm(), write_files(tmp_path, {**CHART, SCHEMA: "{}", "values.yaml": "a: 1"})
    )
    package = read_package(tmp_path)
    assert for_helm(package, chart, with_schemas=True) is chart
    bare = for_helm(package, chart, with_schemas=False)
    assert files_in(bare.path) == ["Chart.yaml", "values.yaml"]
    emptied = for_helm(package.without_values(), chart, with_schemas=True)
    assert (emptied.path / "values.yaml").read_text() == ""
