"""The files of earlier releases are converted, and their ignored codes outlive the codes."""

import pytest

from chartgen.settings.config import parse_config
from chartgen.settings.old_formats import without_old_keys
from chartgen.settings.project_file import load_project
from tests.files.errors import code_and_place
from tests.support.builders import write_files

NO_DRA = {"access": "dra"}
GONE = [
    "amount-placeholder",
    "checksum-changes",
    "chosen-by-name",
    "claim-keeps-gpu",
    "device-in-template",
    "feature-left-out",
    "image-icds-hidden",
    "kind-passed-over",
    "newer-cases",
    "per-workload-ignored",
    "workload-absent",
]
RENAMED = {
    "count-field-zero": "count-field-differs",
    "daemonset-everywhere": "daemonset-on-every-node",
    "does-not-build": "not-built",
    "foreign-label": "foreign-part",
    "host-path-on-every-node": "daemonset-on-every-node",
    "image-not-mapped": "wrong-image",
    "no-key-for-class": "no-key",
    "no-key-for-device": "no-key",
    "old-image": "wrong-image",
    "old-nodes": "own-nodes",
    "runtime-class-absent": "runtime-class-missing",
    "share-unused": "own-device-request",
    "unknown-claim": "claim-unread",
}


def test_a_stored_code_becomes_the_one_that_it_was_merged_into(tmp_path):
    codes = [*GONE, *RENAMED, "same-image"]
    text = f"apiVersion: chartgen/v2\nproject: {{ignore: {codes}, exclude: [a]}}\n"
    project = load_project(write_files(tmp_path, {"chartgen.yaml": text}) / "chartgen.yaml")
    assert (project.ignore, project.exclude) == ((*RENAMED.values(), "same-image"), ("a",))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (dict.fromkeys(["exactByDefault", "globalValues", "noteWhenOff", "revision"]), {}),
        ({"features": ["dra"]}, {}),
        ({"features": [], "snapshot": None}, {"snapshot": {"exclude": [NO_DRA]}}),
        (
            {"features": [], "snapshot": {"dir": "d", "exclude": [{"a": 1}]}},
            {"snapshot": {"dir": "d", "exclude": [{"a": 1}, NO_DRA]}},
        ),
    ],
)
def test_old_keys_go_and_a_chart_without_dra_gets_no_cases_of_it(old, new):
    assert without_old_keys(old) == new


@pytest.mark.parametrize(
    ("value", "key"), [("5", "snapshot"), ("{exclude: 5}", "snapshot.exclude")]
)
def test_a_wrong_type_in_an_old_file_is_refused_at_its_line(value, key):
    text = f"apiVersion: chartgen/v2\nfeatures: []\nsnapshot: {value}\n"
    assert code_and_place(parse_config, text, "f") == ("invalid-config", f"f:3: {key}")
