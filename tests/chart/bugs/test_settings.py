"""A trial is split into settings, put together again, and reduced to the fewest."""

import pytest

from chartgen.chart.bugs.settings import Setting, fewest, read_among, settings_in, with_only
from chartgen.helm.scratch import Trial
from tests.chart.bugs.made_up import as_yaml, path_of, printed, samples_of, settings

SAMPLES = samples_of(
    printed("byKey.a", "both.a") + as_yaml("both"), {"group": {"a": 1, "b": 1}, "list": [1]}
)


@pytest.mark.parametrize(
    ("quality", "with_it", "without_it"),
    [
        (
            "is_name_override",
            "nameOverride a.fullnameOverride namespaceOverride namespace",
            "a.namespace hostnameOverride nameOverride.a",
        ),
        ("is_under_existing", "existing.a a.existingSecret.b", "existing existing.a.b a.existing"),
        (
            "overrides_cluster_version",
            "kubeVersion a.kubernetesVersion kubeTargetVersionOverride apiVersion apiVersions "
            "apiVersionOverrides.a",
            "version apiVersionLabel",
        ),
    ],
)
def test_what_a_settings_path_says(quality, with_it, without_it):
    names = f"{with_it} {without_it}".split()
    assert [n for n in names if getattr(Setting(path_of(n), 1), quality)] == with_it.split()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"group": {"a": 1, "b": 2}}, {"group.b": 2}),
        ({"group": {"a": True}}, {"group.a": True}),
        ({"group": {}}, {"group": {}}),
        ({"group": "a"}, {"group": "a"}),
        ({"list": {"a": 1}}, {"list": {"a": 1}}),
        ({"byKey": {"a": 1}}, {"byKey.a": 1}),
        ({"both": {"a": 1}}, {"both": {"a": 1}}),
        ({"unread": {"a": 1}}, {"unread": {"a": 1}}),
    ],
)
def test_only_groups_of_options_are_split(values, expected):
    assert settings_in(Trial(values=values), SAMPLES) == settings(expected)


def test_apis_and_an_upgrade_are_settings_too_but_the_version_of_kubernetes_is_not():
    common = {"values": {"a": 1}, "api_versions": ("x/v1",), "is_upgrade": True}
    trial = Trial(release="r", kube_version="1.30.0", **common)
    found = settings_in(trial, SAMPLES)
    assert found == settings({"a": 1, "@apis.x/v1": True, "@upgrade": True})
    assert with_only(trial, found) == Trial(release="r", **common)
    assert with_only(trial, []) == Trial(release="r")


def test_a_template_depends_on_what_it_reads_and_on_its_parents_and_children():
    given = settings({"a": 1, "a.b": 1, "a.b.c": 1, "a.b.c.d": 1, "a.x": 1})
    assert read_among(given, {("a", "b")}) == given[:3]


@pytest.mark.parametrize(
    ("enough", "expected", "tries"),
    [
        (
            [""],
            "",
            [
                "",
            ],
        ),
        (["a"], "a", ["", "ab", "a"]),
        (["d"], "d", ["", "ab", "abc", "abd", "d"]),
        (["bc"], "bc", ["", "ab", "abc", "c", "ca", "cb"]),
        (["d", "b"], "b", ["", "ab", "a", "b"]),
    ],
)
def test_the_fewest_settings_are_found_by_halving_and_earlier_ones_win(enough, expected, tries):
    tried = []

    def shows(letters):
        tried.append("".join(letters))
        return any(set(each) <= set(letters) for each in enough)

    assert (fewest(list("abcd"), shows), tried) == (list(expected), tries)
