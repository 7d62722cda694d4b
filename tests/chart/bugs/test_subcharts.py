"""Each subchart is turned on through its parent."""

import pytest

from chartgen.chart.bugs.subcharts import measured_subcharts
from chartgen.chart.coverage.measuring import Subchart
from chartgen.files.yaml import dump
from chartgen.helm.package import read_package
from tests.chart.bugs.made_up import package_of, scratch


def subcharts(child, dependencies=None):
    files = {"Chart.yaml": dump({"dependencies": dependencies}), "charts/x/Chart.yaml": dump(child)}
    package = package_of(files=files | {"charts/x/values.schema.json": "{}"})
    return list(measured_subcharts(scratch(package), package))


@pytest.mark.parametrize(
    ("dependency", "key", "switches"),
    [
        ({"name": "other", "alias": "store"}, "db", {}),
        ({"name": "db", "alias": "store"}, "store", {}),
        ({"name": "db", "alias": None, "condition": None, "tags": None}, "db", {}),
        (
            {"name": "db", "condition": "db.on , global.on", "tags": ["a", "b"]},
            "db",
            {"db": {"on": True}, "tags": {"a": True, "b": True}},
        ),
    ],
)
def test_a_subchart_has_its_alias_its_first_condition_and_its_tags(dependency, key, switches):
    (found,) = subcharts({"name": "db"}, [{"name": "first", "alias": "a"}, dependency])
    assert found.subchart == Subchart("charts/db/", key, switches)


def test_a_subchart_moves_to_a_folder_of_its_name():
    (found,) = subcharts({"name": "db"})
    copied = [name for name in read_package(found.plain.path).files if name.startswith("charts/")]
    assert sorted(copied) == ["charts/db/Chart.yaml", "charts/db/values.schema.json"]


@pytest.mark.parametrize(
    "child", [{"name": "a", "type": "library"}, {"name": "a/b"}, {"name": "."}]
)
def test_a_library_or_a_name_that_is_a_path_is_skipped(child):
    assert subcharts(child) == []
