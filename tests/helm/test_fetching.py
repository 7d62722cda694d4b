"""Published charts are named, and taken from the cache."""

import hashlib

import pytest

from chartgen.helm.fetching import Charts, Published, cache_folder
from chartgen.helm.program import Helm
from tests.commands.attach.support import refusal
from tests.helm.support import chart_yaml, files_in, needs
from tests.support.builders import write_files
from tests.support.gitops import address_never_to_ask


@pytest.fixture
def charts(repo):
    return Charts(Helm(), may_pull=False)


def cached(address):
    name = f"{hashlib.sha256(address.encode()).hexdigest()[:32]}.tgz"
    return write_files(cache_folder(), {name: address}) / name


@pytest.mark.parametrize(
    ("url", "name", "chart", "text"),
    [
        ("oci://r/c/", "a", Published("oci://r/c/a", "", "1", True), "oci://r/c/a 1"),
        ("oci://r/a", "", Published("oci://r/a", "", "1", True), "oci://r/a 1"),
        ("https://r/", "a", Published("a", "https://r/", "1", False), "https://r/a 1"),
    ],
)
def test_a_chart_is_named_by_its_address(url, name, chart, text):
    assert (Published.at(url, name, "1", is_plain_http=True), str(chart)) == (chart, text)


def test_a_name_has_no_login_and_no_trailing_space():
    assert "hunter2" not in str(Published("a", "https://me:hunter2@r"))
    assert str(Published("oci://r/a")) == "oci://r/a"


def test_only_an_exact_version_or_a_digest_is_pinned():
    exact = ["1.2.3", "v10.20.30", "1.2.3-rc.1+a-b", "1.2.3+a", "1.2.3_a"]
    ranges = ["", "1.2", "1.2.x", "^1.2.3", "1.2.3 - 2.0.0"]
    assert [each for each in exact + ranges if Published("a", "", each).is_pinned] == exact
    assert Published("oci://r/a@sha256:00").is_pinned


def test_the_cache_is_in_the_home_folder_unless_another_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", "")
    assert cache_folder() == tmp_path / ".cache/chartgen/charts"


def test_only_a_pinned_chart_comes_from_the_cache(charts):
    pinned, _ = cached("oci://r/a 1.0.0"), cached("oci://r/a 1.x")
    assert charts.get(Published("oci://r/a", "", "1.0.0")) == pinned
    assert refusal(charts.get, Published("oci://r/a", "", "1.x")).code == "chart-not-fetched"


def test_a_chart_is_tried_once_and_a_cache_that_cannot_be_written_is_reported(repo):
    write_files(repo.parent, {"cache": "a file"})
    announced, chart = [], Published("a", address_never_to_ask(), "1.0.0")
    charts = Charts(Helm(), may_pull=True, on_fetch=announced.append)
    assert [refusal(charts.get, chart).code for _ in range(2)] == ["cannot-write"] * 2
    assert announced == [str(chart)]


def test_a_folder_that_lacks_nothing_is_not_copied(charts, repo):
    write_files(repo, {"a/Chart.yaml": chart_yaml()})
    assert [charts.get(repo), charts.get(repo / "a")] == [repo, repo / "a"]


def test_a_copy_gets_the_local_and_the_remote_dependencies(charts, repo):
    unusable = [{}, needs("c", "@alias"), needs("d", "file://../none"), needs("e/f", "oci://r")]
    wanted = chart_yaml("app", needs("a", "oci://r"), needs("b", "file://../b"), *unusable)
    write_files(repo, {"app/Chart.yaml": wanted, "b/Chart.yaml": chart_yaml("b")})
    cached("oci://r/a 1.0.0")
    assert files_in(charts.get(repo / "app") / "charts") == ["a-0.tgz", "b/Chart.yaml"]
    assert files_in(repo / "app") == ["Chart.yaml"]
