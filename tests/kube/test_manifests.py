import io

import pytest

from chartgen.diagnostics import ChartgenError
from chartgen.kube import manifests
from chartgen.kube.manifests import all_objects, object_id, parse_manifests, read_manifests
from tests.support.builders import write_files

POD = "apiVersion: v1\nkind: Pod\n"
NOT_MAPS = "metadata, and its labels and annotations, must be maps."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- a", "this document is not a map."),
        ("kind: Pod", "this object has no apiVersion."),
        ("apiVersion: v1\nkind: 1", "this object has no kind."),
        ("apiversion: v1", "the key 'apiversion' is in the wrong case."),
        ("Kind: Pod", "the key 'Kind' is in the wrong case."),
        (POD + "Metadata: {}", "the key 'Metadata' is in the wrong case."),
        (POD + "metadata: a", NOT_MAPS),
        (POD + "metadata: {labels: a}", NOT_MAPS),
        (POD + "metadata: {annotations: [a]}", NOT_MAPS),
        ("{apiVersion: v1, kind: List, items: [{}]}", "this object has no apiVersion."),
        ("{apiVersion: v1, kind: PodList, items: [a]}", "this document is not a map."),
    ],
)
def test_what_is_no_object_is_refused(text, message):
    with pytest.raises(ChartgenError) as caught:
        parse_manifests(text, "a")
    assert (caught.value.code, caught.value.diagnostic.message) == ("invalid-manifest", message)


def test_a_repeated_key_is_refused_only_at_the_top_and_with_another_value():
    text = POD + "kind: Pod\nKind: a\nmetadata: {name: a, name: b, labels: []}\n"
    assert list(map(object_id, all_objects(parse_manifests(text, "a")))) == ["Pod/b"]
    with pytest.raises(ChartgenError, match=r"duplicate-key.*a:3"):
        parse_manifests(POD + "kind: Job", "a")


@pytest.mark.parametrize(
    ("text", "count"),
    [("kind: a", 0), ("[kind, metadata]", 0), ("# Only this.\n", 1), (POD + "---\n# a\n", 2)],
)
def test_other_yaml_in_a_folder_is_passed_over(text, count):
    assert len(parse_manifests(text, "a", may_be_other=True)) == count


@pytest.mark.parametrize("text", ["Kind: a\nmetadata: {}", POD + "---\na: b"])
def test_a_file_in_a_folder_that_is_meant_to_hold_objects_is_checked(text):
    with pytest.raises(ChartgenError, match="invalid-manifest"):
        parse_manifests(text, "a", may_be_other=True)


def test_lists_are_opened_at_any_depth():
    text = """{apiVersion: v1, kind: List, items: [
        null, {apiVersion: a/v1, kind: JobList, items: [{}, {apiVersion: v1, kind: Pod}]},
        {apiVersion: v1, kind: AllowList, items: a}, {apiVersion: v1, kind: Menu, items: []}]}"""
    (document,) = parse_manifests(text, "a")
    found = manifests.objects_by_path(document.data)
    assert [(path, manifests.group_and_kind(each)) for path, each in found] == [
        (("items", 1, "items", 0), "a/Job"),
        (("items", 1, "items", 1), "/Pod"),
        (("items", 2), "/AllowList"),
        (("items", 3), "/Menu"),
    ]


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        (None, ("Pod/", "")),
        ({"name": "a-", "generateName": "b-", "namespace": "c"}, ("Pod/a-", "c")),
        ({"name": "", "generateName": "b--", "namespace": None}, ("Pod/b-", "")),
    ],
)
def test_an_object_is_known_by_kind_name_and_namespace(metadata, expected):
    assert manifests.identity({"kind": "Pod", "metadata": metadata}) == expected


def test_hooks_releases_and_the_input_of_a_function_are_recognised():
    hooks = [{"metadata": {"annotations": {"helm.sh/hook": value}}} for value in ("", None)]
    assert list(map(manifests.is_hook, hooks)) == [True, False]
    releases = [
        {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease"},
        {"apiVersion": "argoproj.io/v1", "kind": "Application"},
        {"apiVersion": "argoproj.io/v1", "kind": "ApplicationSet"},
    ]
    others = [{}, {"apiVersion": "app.k8s.io/v1", "kind": "Application"}]
    assert list(filter(manifests.declares_releases, releases + others)) == releases
    krm = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n---\n"
    texts = (krm + "# a\n", krm + POD, krm.replace("config.", ""))
    answers = [manifests.is_resource_list(parse_manifests(text, "a")) for text in texts]
    assert answers == [True, False, False]


def test_a_folder_gives_its_visible_manifests_in_order(tmp_path):
    wanted = ["a.yml", "b/c.JSON", "d.yaml"]
    others = [
        ".e.yaml",
        ".f/a.yaml",
        "g.txt",
        "README",
        "Kustomization.yaml",
        "chartgen.yaml",
        "old/a.yaml",
    ]
    write_files(tmp_path, dict.fromkeys(wanted + others, ""))
    sources = [tmp_path, "-", tmp_path / "g.txt"]
    files = manifests.manifest_files(sources, lambda path: path == tmp_path / "old")
    assert list(files) == [*(tmp_path / name for name in wanted), None, tmp_path / "g.txt"]
    assert manifests.may_hold_manifests(tmp_path / "broken-link")
    (tmp_path / "Chart.yaml").touch()
    with pytest.raises(ChartgenError, match="unrendered-template"):
        read_manifests([tmp_path])


def test_other_yaml_is_refused_if_it_is_named_or_piped(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.yaml": "a: b", "b.yaml": POD})
    assert all_objects(read_manifests([tmp_path])) == [{"apiVersion": "v1", "kind": "Pod"}]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a: b")))
    for source, name in ((tmp_path / "a.yaml", "a.yaml"), ("-", "<stdin>")):
        with pytest.raises(ChartgenError, match=f"{name}:1: this object has no"):
            read_manifests([source])


def test_the_limit_on_size_is_for_all_files_together(tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(manifests, "check_size", lambda size, _: sizes.append(size))
    read_manifests([write_files(tmp_path, {"a.yaml": "#\n", "b.yaml": "##\n"})])
    assert sizes == [2, 5]


@pytest.mark.parametrize("name", ["kustomization.yaml", "kustomization.yml", "Kustomization"])
def test_a_kustomization_is_found_at_any_depth_unless_it_is_excluded(tmp_path, name):
    write_files(tmp_path, {f"a/{name}": "", "b.yaml": ""})
    sources = (tmp_path, tmp_path / "a" / name, tmp_path / "b.yaml")
    answers = [manifests.holds_kustomization(each, lambda _: False) for each in sources]
    assert answers == [True, True, False]
    assert not manifests.holds_kustomization(tmp_path, lambda path: path.name == "a")
