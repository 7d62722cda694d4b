"""The values that are tried for a field, their order, and how the chosen ones are written."""

import pytest

from chartgen.commands.values.options import options_for
from chartgen.commands.values.probing import ReachingKey
from chartgen.commands.values.values_text import values_text
from chartgen.helm.defaults import NAMESPACE, RELEASE
from chartgen.helm.secret_values import Secrets
from tests.commands.values.builders import AMD, NVIDIA, A, B, C, goal, job, key, limits, scope, want


def reaching(path, field, shape="plain", *, is_shared=False, displaces=False):
    return ReachingKey(key(path, field, shape), "", None, is_shared, displaces)


def options(change, values, *reaches, shared_too=False):
    return list(options_for(change, scope(values), list(reaches), shared_too=shared_too))


def values_of(found):
    return [option.assignments[0].value for option in found]


@pytest.mark.parametrize(
    ("change", "present", "shape", "expected"),
    [
        (want("env", [A], [A, B]), [A], "plain", [[A, B]]),
        (want("env", [A], [A, B]), None, "plain", [[B], [A, B]]),
        (want("env", [A, B], [A, C]), [B, 1, A], "plain", [[1, A, C], [B, 1, A, C], [A, C]]),
        (want("env", [A], None), [A], "plain", [[]]),
        (want("env", [A], None), [], "plain", []),
        (want("env", [A, B], [B]), {"A": "1"}, "map", [{"A": None}, {}, {"B": "1"}]),
        (want("env", [A], None), {"A": "1"}, "map", [{"A": None}]),
        (want("tolerations", ["a"], None), "- a\n", "text", [""]),
        (want("tolerations", ["a"], ["b"]), "- a\n", "text", ["- b\n", "- a\n- b\n", "- b\n"]),
        (want("runtimeClassName", "a", None), "a", "plain", [None]),
        (want("resources", limits(AMD), None), limits(AMD), "plain", [limits(AMD, None)]),
        (want("affinity", {"a": {"b": 1}}, None), {"a": {"b": 1}}, "plain", [{"a": None}]),
        (want("affinity", {"a": [1]}, None), {"b": 1}, "plain", [{"a": None}]),
        (
            want("resources", limits(NVIDIA), limits(AMD)),
            limits(NVIDIA),
            "plain",
            [{"limits": {NVIDIA: None, AMD: 1}}, limits(AMD)],
        ),
    ],
)
def test_a_removal_is_tried_first_then_the_addition_then_the_whole_field(
    change, present, shape, expected
):
    found = options(change, {"a": present}, reaching("a", change.field.name, shape))
    assert values_of(found) == expected


def test_a_key_that_displaces_repeats_the_old_content_first_as_a_template():
    old = {"a": [f"{RELEASE}.{NAMESPACE}", 1]}
    change = want("affinity", old, {**old, "b": 1})
    found = options(change, {}, reaching("a", "affinity", displaces=True))
    template = {"a": ["{{ .Release.Name }}.{{ .Release.Namespace }}", 1], "b": 1}
    assert values_of(found) == [template, {**old, "b": 1}, {"b": 1}]
    assert [option.repeats_old_content for option in found] == [True, True, False]


@pytest.mark.parametrize("shared_too", [False, True])
def test_the_key_that_disturbs_least_comes_first(shared_too):
    best_first = [
        reaching("myExtra", "env", "map"),
        reaching("plain", "env"),
        reaching("list.0.extra", "env"),
        reaching("extraFull", "env"),
        reaching("extraDisplacing", "env", displaces=True),
        reaching("extraShared", "env", is_shared=True),
    ]
    values = {"myExtra": {"B": "1"}, "list": [{}], "extraFull": [B]}
    found = options(want("env", None, [A]), values, *reversed(best_first), shared_too=shared_too)
    expected = [each.key.path for each in best_first if shared_too or not each.is_shared]
    assert list(dict.fromkeys(option.key_path for option in found)) == expected


def image_options(values, seen, image, prefix=""):
    """Each key's marker is its name in capitals. The last key sets another image."""
    reaches = [
        ReachingKey(key(prefix + name, "image"), name.upper(), seen, False, False)
        for name in ("registry", "repository", "tag", "imageTag")
        if f"{name.upper()}" in str(seen).replace(":", " ").replace("/", " ").split()
    ]
    reaches.append(ReachingKey(key("image", "image"), "IMAGE", "IMAGE", False, False))
    return options(want("image", "old", image), values, *reaches)


WHOLE = "REGISTRY/REPOSITORY:TAG"


@pytest.mark.parametrize(
    ("seen", "image", "expected"),
    [
        (WHOLE, "b.io/c/d:2", [{"registry": "b.io", "repository": "c/d", "tag": "2"}]),
        (WHOLE, "a.io/app:2", [{"tag": "2"}]),
        (WHOLE, "app:1", [{"registry": ""}]),
        (WHOLE, "a.io/app:1", []),
        ("REPOSITORY:TAG", "b.io:5000/app", []),
        ("REPOSITORY:IMAGETAG", "b.io:5000/app", []),
        ("a.io/REPOSITORY", "a-io/other", []),
        ("", "b.io/c:2", [{"image": "b.io/c:2"}]),
        ([" TAG "], "app:2", []),
        ("REGISTRY/REGISTRY/TAG:TAG", "a.io/a.io/2:2", []),
    ],
)
def test_an_image_is_split_among_the_keys_that_change(seen, image, expected):
    found = image_options({"registry": "a.io", "repository": "app", "tag": "1"}, seen, image)
    assert [{each.path[0]: each.value for each in o.assignments} for o in found] == expected


def test_an_image_without_a_key_has_no_option():
    assert options(want("image", "a", "b"), {}) == []


def written(values, *chosen, switch=None, secrets=None):
    """Write the first option of each (change, path)."""
    found = [options(each, values, reaching(path, each.field.name))[0] for each, path in chosen]
    return values_text(goal(job(), job()), found, switch or {}, Secrets(secrets or {}), ["A\n b."])


def test_each_key_has_a_comment_that_says_what_it_sets():
    result = written(
        {"a": {"volumes": ["old"]}, "pods": [{"name": "b"}], "mounts": ["old"]},
        (want("volumes", ["old"], ["old", "new"]), "a.volumes"),
        (want("tolerations", None, ["new"]), "a.tolerations"),
        (want("schedulerName", None, "s"), "pods.0.scheduler"),
        (want("priorityClassName", None, "p"), "pods.0.priority"),
        (want("volumeMounts", ["old"], None), "mounts"),
        switch={"gpu": {"enabled": True}},
    )
    assert (
        result.text
        == """\
# A b.
gpu:
  # The chart's own GPU setting.
  enabled: true
a:
  # volumes of Job/app.
  # A list replaces the one before it, so its present entries are repeated here.
  volumes:
  - old
  - new
  # tolerations of Job/app.
  tolerations:
  - new
# pods[0].scheduler: schedulerName of Job/app.
# A list replaces the one before it, so its present entries are repeated here.
# pods[0].priority: priorityClassName of Job/app.
pods:
- name: b
  scheduler: s
  priority: p
# volumeMounts of Job/app.
mounts: []
"""
    )


SECRET, OLD, NEW = ({"name": name, "value": f"{name}-value"} for name in ("own", "old", "new"))
TAKE = "# Take this out of env in your own values file:\n#   - name: old\n"
ADD = "# Add this to env in your own values file:\n#   - name: new\n#     value: new-value\n"


@pytest.mark.parametrize(
    ("after", "expected"),
    [([SECRET, OLD, NEW], ADD), ([SECRET], TAKE), ([SECRET, NEW], TAKE + ADD)],
)
def test_a_list_with_a_secret_is_left_to_the_user_and_never_shown(after, expected):
    values = {"env": [SECRET, OLD]}
    result = written(values, (want("env", values["env"], after), "env"), secrets=values)
    assert (result.text, result.values) == ("# A b.\n{}\n" + expected, {})


def test_what_chartgen_adds_is_no_secret():
    result = written({}, (want("env", None, [NEW]), "env"), secrets={"other": {"env": [NEW]}})
    assert (result.values, result.withheld) == ({"env": [NEW]}, [])


def test_a_mount_is_withheld_along_with_its_volume():
    values = {"volumes": [{"name": "a", "csi": {"token": "hunter2"}}]}
    result = written(
        values,
        (want("volumes", values["volumes"], [*values["volumes"], B]), "volumes"),
        (want("volumeMounts", None, [B]), "mounts"),
        (want("env", None, [A]), "env"),
        secrets=values,
    )
    assert [option.key_path for option in result.withheld] == [("volumes",), ("mounts",)]
    assert result.values == {"env": [A]}


def test_the_new_image_is_no_secret():
    secrets = Secrets({"env": {"IMAGE": "b.io/c:2"}})
    result = values_text(goal(job(), job()), image_options({}, "", "b.io/c:2"), {}, secrets, [])
    assert result.values == {"image": "b.io/c:2"}


def test_every_part_of_a_withheld_image_is_named():
    values = {"pods": [{"token": "hunter2"}]}
    found = image_options(values, "REPOSITORY:TAG", "app:v2", "pods.0.")
    text = values_text(goal(job(), job()), found, {}, Secrets(values), []).text
    assert [line for line in text.splitlines() if line != "#   ..."] == [
        "{}",
        "# Add this to pods[0].repository in your own values file:",
        "#   app",
        "# Add this to pods[0].tag in your own values file:",
        "#   v2",
    ]
