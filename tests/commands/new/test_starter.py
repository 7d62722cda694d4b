"""The built-in starter's files, and the folder that a new chart may take."""

import pytest

from chartgen.commands.new.starter import chart_name, plan_new, plan_new_library, with_team_profiles
from chartgen.commands.new.styles import in_best_style
from chartgen.diagnostics import ChartgenError
from chartgen.settings.config import Config
from tests.support.builders import parse, write_files


def test_a_folder_may_hold_a_repository_and_empty_folders_but_no_file(tmp_path):
    root = write_files(tmp_path / "app", {".git/HEAD": ""})
    (root / "empty").mkdir()
    assert chart_name(root) == "app"
    write_files(root, {"full/file": ""})
    for taken in (root, root / "full/file"):
        with pytest.raises(ChartgenError, match="folder-not-empty"):
            chart_name(taken)


def test_a_teams_own_profiles_follow_the_chosen_ones(tmp_path):
    write_files(tmp_path, {"own/acme.yaml": "resourceName: example.com/chip\n"})
    config = Config(profiles=("amd",), vendors_dirs=("../own",))
    assert with_team_profiles(config, tmp_path / "app").profiles == ("amd", "acme")


@pytest.mark.parametrize(
    ("kind", "image", "wanted"),
    [
        ("Job", None, ("busybox", "1.37", False)),
        ("CronJob", None, ("busybox", "1.37", False)),
        ("StatefulSet", None, ("nginx", "1.27", True)),
        ("Deployment", "a:_b", ("a", "latest", False)),
    ],
)
def test_the_image_its_version_and_its_probes_suit_the_kind(tmp_path, kind, image, wanted):
    draft = plan_new(tmp_path / "app", Config(profiles=("amd",)), kind, image)
    (values,), (chart,) = parse(draft.read("values.yaml")), parse(draft.read("Chart.yaml"))
    has_probe = bool(values.get("readinessProbe"))
    assert (values["image"]["repository"], chart["appVersion"], has_probe) == wanted


def test_the_style_is_the_given_one_and_the_readme_is_about_the_chart(tmp_path):
    draft = plan_new(tmp_path / "app", Config(profiles=("amd",)), style="inline")
    assert parse(draft.read("chartgen.yaml"))[0]["style"] == "inline"
    assert draft.read("README.md").startswith("# app\n")


def test_a_library_may_not_be_named_like_the_values_key(tmp_path):
    with pytest.raises(ChartgenError, match="a library cannot be named gpu"):
        plan_new_library(tmp_path / "gpu", Config(profiles=("amd",)))


@pytest.mark.parametrize(("kind", "is_wrapped"), [("Job", False), ("DaemonSet", True)])
def test_an_unasked_wrap_is_noted_and_only_then_does_the_readme_link_the_guide(
    tmp_path, kind, is_wrapped
):
    draft = plan_new(tmp_path / "app", Config(profiles=("amd",)), kind)
    assert [each.code for each in draft.diagnostics] == ["style-is-wrap"] * is_wrapped
    assert ("(GPU.md)" in draft.read("README.md")) == is_wrapped


@pytest.mark.parametrize(("given", "style"), [("", "wrap"), ("inline", "inline")])
def test_a_chart_on_a_library_is_wrapped_unless_a_style_is_given(given, style):
    assert in_best_style(lambda config: config.style, Config(library="../a"), given) == (style, [])
