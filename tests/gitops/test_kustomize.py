"""What a kustomization reads, and how kustomize is run on it."""

from pathlib import Path

import pytest

from chartgen.diagnostics import ChartgenError, Place
from chartgen.gitops.kustomize import (
    Kustomizations,
    kustomization_in,
    post_rendered,
    repository_around,
    resources_in,
    settings_of,
)
from chartgen.gitops.repository import Repository
from chartgen.tree.paths import nest
from tests.commands.render.overlays.builders import relative, thing, write
from tests.support.gitops import address_never_to_ask
from tests.support.tools import tool

pytestmark = pytest.mark.usefixtures("repo")
PLACE = Place("here")


def kustomizations(may_pull=False):
    return Kustomizations(Repository(Path()), may_pull=may_pull)


def closure_of(settings, may_pull=False):
    """This only reads files. It builds nothing, so no address in `settings` is asked."""
    return kustomizations(may_pull).closure(Path.cwd(), settings, Path("own").absolute())


def problems(closure):
    return " ".join(problem.diagnostic.message for problem in closure.problems)


@pytest.mark.parametrize("name", ["kustomization.yaml", "kustomization.yml", "Kustomization"])
def test_a_kustomization_has_one_of_three_names(name):
    write({name: "- a\n---\n{a: 1}\n---\n{a: 2}"})
    assert kustomization_in(Path()) == Path(name)
    assert settings_of(Repository(Path()), Path(name)) == {"a": 1}


@pytest.mark.parametrize(
    ("keys", "is_read", "is_patch", "changes_pods"),
    [
        ("resources bases components", True, False, False),
        ("patches.path patchesJson6902.path replacements.path", True, True, True),
        ("patchesStrategicMerge generators transformers validators", True, True, True),
        ("crds configurations openapi.path", False, False, False),
        ("configMapGenerator.files configMapGenerator.envs", False, False, False),
        ("configMapGenerator.env secretGenerator.files", False, False, False),
        ("secretGenerator.envs secretGenerator.env", False, False, False),
    ],
)
def test_each_key_that_names_a_file_is_followed(keys, is_read, is_patch, changes_pods):
    write({"a": ""})
    for key in keys.split():
        closure = closure_of(nest(key.split("."), ["a", "gone", "a: 1\n", "{a: 1}", None]))
        assert relative(closure.files) == ["a"] * is_read + ["own"]
        assert relative(closure.patches) == ["a"] * is_patch
        assert relative(closure.changing) == ["own"] * changes_pods
        (problem,) = closure.problems
        assert "it names gone, which is not in the repository" in str(problem)


def test_only_a_generator_may_put_a_key_before_a_file():
    write({"a=b": ""})
    settings = {"resources": ["a=b"], "secretGenerator": [{"files": ["key=a=b", "a=b=c"]}]}
    (problem,) = closure_of(settings).problems
    assert "it names b=c," in str(problem)


def test_a_circle_of_bases_ends_and_a_broken_base_is_a_problem():
    write({"a/": {"resources": ["../b"]}, "b/": {"resources": ["../a"]}, "c/": "["})
    closure = closure_of({"resources": ["a", "c"]})
    assert relative(closure.files) == ["b/kustomization.yaml", "a/kustomization.yaml", "own"]
    assert sorted(relative(closure.folders)) == ["a", "b", "c"]
    assert [problem.code for problem in closure.problems] == ["invalid-yaml"]


@pytest.mark.parametrize(
    ("name", "is_remote"),
    [
        ("https://host.invalid", True),
        ("git@host.invalid:a", True),
        ("git::host.invalid", True),
        ("my-git.host.invalid/org/repo", True),
        ("host.invalid/file", False),
        ("a/b/c", False),
        ("../a.b/c/git@git::", False),
    ],
)
def test_only_a_remote_address_is_allowed_by_pull(name, is_remote):
    assert ("only --pull" in problems(closure_of({"resources": [name]}))) == is_remote
    assert (closure_of({"resources": [name]}, may_pull=True).problems == []) == is_remote


@pytest.mark.parametrize(
    ("text", "may_fetch"),
    [
        *((f"{key}: URL", True) for key in ("path", "Path", "targetFilePath")),
        *((f"{key}: [{'local.yaml, ' * 20}URL]", True) for key in ("paths", "files", "envs")),
        ("replacements: [{note: 'a #b', path: URL}]", True),
        ("kind: HelmChartInflationGenerator", True),
        ("unreadable: [", True),
        ("path: a  # URL", False),
        ("path: a\npathway: URL", False),
    ],
)
def test_a_plugin_that_may_fetch_keeps_a_kustomization_from_being_built(text, may_fetch):
    text = text.replace("URL", f"{address_never_to_ask()}/a.yaml")
    write({"a.yaml": text, "folder/b": "", "plugins/": {"resources": ["../a.yaml", "."]}})
    for entries in (["folder", "a.yaml"], ["plugins"], [f"{text}\n"]):
        found = closure_of({"transformers": entries}).problems
        assert [problem.code for problem in found] == ["not-built"] * may_fetch
    assert closure_of({"resources": ["a.yaml"], "generators": ["folder"]}).problems == []


def test_a_kustomization_whose_plugins_are_patched_is_not_built():
    patch = f"- {{op: add, path: /path, value: '{address_never_to_ask()}'}}"
    write({"plugins/": {"patches": [{"patch": patch}]}})
    assert "may use the network" in problems(closure_of({"generators": ["plugins"]}))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"Resources": ["a"]}, "Resources must be written resources"),
        ({"helmcharts": [{}]}, "helmcharts must be written helmCharts"),
        ({"patches": [{"Path": "a"}]}, "Path must be written path"),
    ],
)
def test_a_key_in_another_case_is_refused_since_kustomize_would_follow_it(settings, words):
    assert words in problems(closure_of(settings))


def test_the_users_own_keys_may_have_any_case():
    assert problems(closure_of({"commonLabels": {"Env": "a"}, "labels": [{"Path": "a"}]})) == ""


def test_a_kustomization_with_charts_is_not_built():
    assert "it needs Helm" in problems(closure_of({"helmCharts": [{"name": "a"}]}))


def test_flux_builds_each_yaml_file_and_each_outermost_kustomization():
    names = ["a.yaml", "b.yml", "c.json", "d/Kustomization", "e/", "e/f/", "e/f/g.yaml", "h/i.yaml"]
    write({"./": "", **{f"in/{name}": "" for name in names}})
    found = resources_in(Path("in").absolute(), Repository(Path()))
    assert sorted(found) == ["a.yaml", "b.yml", "d", "e", "h/i.yaml"]


@pytest.mark.parametrize(
    ("name", "root"),
    [
        ("../../file.yaml", "x"),
        ("../base", "x"),
        ("../circle", "x/y"),
        ("../gone", "x/y/o"),
        ("{tmp_path}", "x/y/o"),
    ],
)
def test_outside_git_the_root_is_above_all_that_is_read(tmp_path, monkeypatch, name, root):
    monkeypatch.chdir(tmp_path)
    write({"x/y/o/": {"resources": [name.format(tmp_path=tmp_path)]}, "x/file.yaml": ""})
    write({"x/y/base/": {"bases": ["../../file.yaml"]}, "x/y/circle/": {"bases": ["../o"]}})
    assert repository_around(Path("x/y/o")).root == tmp_path / root


def test_in_git_the_root_stays(repo):
    write({"./": {"resources": ["../outside.yaml"]}, "../outside.yaml": ""})
    assert repository_around(Path()).root == repo


def test_an_edit_is_built_without_being_written(repo):
    write({"o/": {"resources": ["../base"]}, "base/": {"resources": ["../x/a.yaml"]}})
    write({"x/a.yaml": thing("a")})
    closure, file = closure_of({"resources": ["o"]}), repo / "x/a.yaml"
    new = file.read_bytes() + b"z: 1\n"
    built = kustomizations().build_edited(repo / "o", closure, {file: new}, PLACE)
    assert built == [thing("a", z=1)]
    with pytest.raises(ChartgenError, match=r"kustomize says:\n    Error"):
        kustomizations().build_edited(repo / "o", closure, {file: None}, PLACE)
    assert kustomizations().build(repo / "o", None, PLACE) == [thing("a")]


@pytest.mark.parametrize("components", [[{"path": "a"}], [None], 1])
def test_components_of_the_wrong_type_fail_the_build(components):
    with pytest.raises(ChartgenError, match=r"^error\[not-built\]: here"):
        kustomizations().build(Path.cwd(), {"components": components}, PLACE)


@pytest.mark.parametrize("program", ["kustomize", "kubectl"])
def test_either_program_builds(repo, monkeypatch, program):
    write({"o/": {"resources": ["../a.yaml"]}, "a.yaml": thing("a")})
    (repo / program).symlink_to(tool("clients", program))
    monkeypatch.setenv("PATH", str(repo))
    assert kustomizations().build(Path("o"), None, PLACE) == [thing("a")]


def test_post_renderers_apply_in_turn_and_read_no_file():
    def running(image):
        return thing("a", spec={"containers": [{"image": image}]})

    operation = "- {op: add, path: /spec/containers/0/image, value: b}"
    patch = {"target": {"kind": "Pod"}, "patch": operation, "path": "a.yaml"}
    steps = [{"patches": [patch]}, {"patches": None, "images": [{"name": "b", "newTag": "2"}]}]
    renderers = [{"kustomize": step} for step in steps]
    assert post_rendered([running("a")], renderers, PLACE) == [running("b:2")]
    with pytest.raises(ChartgenError, match=r"^error\[post-renderer-fails\]: here"):
        post_rendered([running("a")], [{"kustomize": {"patches": [{"patch": "a"}]}}], PLACE)
