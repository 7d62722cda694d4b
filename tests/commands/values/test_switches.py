"""Which of a chart's own GPU values are tried, and what is left to do after them."""

import pytest

from chartgen.commands.values.scope import Scope
from chartgen.commands.values.switches import Switches, switch_hints
from chartgen.commands.values.wanted import Wanted
from chartgen.diagnostics import ChartgenError, Diagnostic
from chartgen.tree.paths import dig
from tests.commands.values.builders import (
    AMD,
    JOB,
    NVIDIA,
    TEMPLATE,
    A,
    B,
    C,
    as_workload,
    job,
    limits,
    output,
    package,
    request,
    scope,
)
from tests.support.builders import main_container

PLAIN, WITH_AMD, WITH_NVIDIA = job(), job(resources=limits(AMD, 2)), job(resources=limits(NVIDIA))


def switches(values, after, diagnostics=()):
    workload = as_workload(after)
    wanted = Wanted({JOB: workload}, [(JOB, workload)], [], list(diagnostics))
    return Switches(package({"values.yaml": values}), {}, request(), wanted, None)


def tried(values, before=PLAIN, after=WITH_AMD, renders=()):
    """List the values that are tried, and the chosen ones. Once `renders` run out, each fails."""
    tries, waiting = [], list(renders)

    def render(values):
        tries.append(values)
        if not waiting:
            raise ChartgenError("gpu-off", key="gpu")
        return output(waiting.pop(0))

    switch = switches(values, after).find(output(before), render)
    return tries, switch and switch.values


@pytest.mark.parametrize(
    ("names", "present", "expected"),
    [
        ("enabled enable useGpu enableGpus amd cuda rocm acceleratorEnabled", False, True),
        ("type gpuVendor acceleratorProvider brand", "", "amd"),
        ("vendor", None, "amd"),
        ("count gpuNumber gpusNum acceleratorAmount acceleratorsQuantity limit gpu numGpus", 0, 2),
    ],
)
def test_a_switchs_keys_are_known_by_their_names(names, present, expected):
    others = {"debug": False, "nvidia": False, "name": "a", "port": 1, "gpuType": 1}
    values = {"gpu": dict.fromkeys(names.split(), present) | others}
    assert tried(values) == ([{"gpu": dict.fromkeys(names.split(), expected)}], None)


def test_each_map_that_mentions_a_gpu_is_tried_alone_up_to_six():
    names = ["myGPU", "nvidia", "cuda", "rocm", "accelerator", "gpu6", "gpu7"]
    values = {"cpu": {"enabled": False}, "gpus": [{"enabled": False}], "gpu0": {"name": "a"}}
    values |= {name: {"enabled": False} for name in names}
    assert tried(values)[0] == [{name: {"enabled": True}} for name in names[:6]]


def test_only_values_that_change_something_are_tried():
    values = {"gpu": {"enabled": True, "count": 2}, "rocm": {"enabled": True, "count": 1}}
    assert tried(values)[0] == [{"rocm": {"count": 2}}]


def test_an_amount_that_is_not_a_whole_number_is_left_to_the_search():
    values = {"gpu": {"enabled": False, "count": 1}}
    assert tried(values, after=job(resources=limits(AMD, "2k")))[0] == [{"gpu": {"enabled": True}}]


OFF, SWAPPED = {"gpu": {"nvidia": False}}, {"gpu": {"nvidia": False, "amd": True}}


@pytest.mark.parametrize(
    ("after", "renders", "expected"),
    [
        (WITH_NVIDIA, [], ([], None)),
        (PLAIN, [PLAIN], ([OFF], OFF)),
        (PLAIN, [WITH_NVIDIA], ([OFF], None)),
        (WITH_AMD, [PLAIN, WITH_AMD], ([OFF, SWAPPED], SWAPPED)),
        (WITH_AMD, [PLAIN, job(resources=limits(AMD))], ([OFF, SWAPPED], OFF)),
        (WITH_AMD, [WITH_NVIDIA], ([OFF, {"gpu": {"amd": True}}], None)),
    ],
)
def test_the_old_device_goes_off_before_the_new_one_goes_on(after, renders, expected):
    values = {"gpu": {"debug": True, "nvidia": True, "amd": False, "intel": False}}
    assert tried(values, WITH_NVIDIA, after, renders) == expected


def test_any_vendors_flag_may_turn_the_device_off():
    assert tried({"gpu": {"intel": True}}, WITH_NVIDIA, PLAIN)[0] == [{"gpu": {"intel": False}}]


OTHER_B = {"name": "B", "value": "2"}


@pytest.mark.parametrize(
    ("field", "before", "switched", "wanted", "expected"),
    [
        ("env", [A], [A], [A, B], [A, B]),
        ("env", None, [OTHER_B], [B, C], [OTHER_B, C]),
        ("env", [A, B], [A, B, C], [A], [A, C]),
        ("env", [A], None, [A, B], [B]),
        ("env", [A, B], [A], None, None),
        ("volumeMounts", None, [{"a": 1}], [{"a": 1}, {"b": 1}], [{"a": 1}, {"b": 1}]),
        ("resources", {"a": 1}, {"a": 1, "b": 1}, {"b": 2, "c": 2}, {"b": 1, "c": 2}),
        ("resources", {"a": 1, "b": 1}, None, {"a": 1, "b": 2}, {"b": 2}),
        ("resources", {"a": {"b": 1, "c": 1}}, {"a": {"b": 1}, "d": 1}, None, {"d": 1}),
    ],
)
def test_where_both_change_a_field_the_switch_wins(field, before, switched, wanted, expected):
    before, switched, wanted = (job(**{field: value}) for value in (before, switched, wanted))
    rest = switches({}, wanted).remaining_changes(output(before), output(switched))
    assert main_container(rest.workloads[JOB].manifest).get(field) == expected


@pytest.mark.parametrize(
    ("switched", "codes"), [(job(), ["image-mapped", "other"]), (job(image="own"), ["other"])]
)
def test_a_new_image_is_reported_unless_the_switch_chose_one(switched, codes):
    reports = [Diagnostic(code, "note", "", "") for code in ("image-mapped", "other")]
    after = job(image="new", env=[A], metadata={"annotations": {"chartgen/gpu": "mark"}})
    rest = switches({}, after, reports).remaining_changes(output(job()), output(switched))
    assert [report.code for report in rest.diagnostics] == codes
    assert dig(rest.changed[0][1].manifest, "metadata", "annotations") == {"chartgen/gpu": "mark"}


def test_a_hint_names_the_gpu_keys_that_a_template_reads():
    values = {"a": {"gpu": {"b": 1, "cuda": 2}}, "limits": {NVIDIA: 1}, "unreadGpu": 1}
    values |= {f"cuda{number}": 1 for number in range(4)}
    chart = package(
        {
            "charts/sub/Chart.yaml": {"name": "sub"},
            "charts/sub/values.yaml": values,
            f"charts/sub/{TEMPLATE}": f"{NVIDIA} cuda0 cuda1 cuda2 cuda3",
        }
    )
    (hint,) = switch_hints([scope({"gpu": 1}), Scope(chart, f"charts/sub/{TEMPLATE}", {})])
    assert hint.message.endswith(" at sub.a.gpu, sub.cuda0, sub.cuda1, sub.cuda2 and 1 more.")
