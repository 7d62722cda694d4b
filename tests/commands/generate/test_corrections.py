"""A migration's intended changes are told from all others."""

import pytest

from chartgen.commands.generate.corrections import Corrections, describe_changes
from chartgen.commands.snapshot.renderers import Result
from chartgen.diagnostics import ChartgenError
from chartgen.helm.program import Sourced

NONE, ALL = Corrections(False, set()), Corrections(True, {"model"})
STOP_FIRST = {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}


def result(source="a", namespace="shop", **spec):
    data = {"kind": "Job", "metadata": {"name": "web", "namespace": namespace}, "spec": spec}
    return Result([Sourced(source, data)])


@pytest.mark.parametrize(
    ("spec", "possible", "correction"),
    [
        ({"image": "a"}, ALL, "pods restart with the vendor's counterpart of their image"),
        ({"nodeSelector": {"model": "a"}}, ALL, "pods restart with new node rules for their model"),
        ({"kueue.x-k8s.io/queue-name": "a"}, NONE, "only workloads keep the label of their queue"),
        (
            {"vpc.amazonaws.com/efa": 4},
            NONE,
            "pods restart with the number of EFA adapters that their machine has",
        ),
        (
            {"annotations": {"values/Checksum": "a"}},
            NONE,
            "pods restart with a new checksum of the values",
        ),
        (
            {"strategy": STOP_FIRST},
            NONE,
            "a Deployment stops its old pod before it starts a new one",
        ),
    ],
)
def test_a_correction_is_described(spec, possible, correction):
    changes = describe_changes(result(z=0), result(z=0, **spec), possible)
    assert set(changes) == {(correction, True)}


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"image": "a"}, "image"),
        ({"nodeSelector": {"model": "a"}}, "nodeSelector.model"),
        ({"annotations": {"team": "a"}}, "annotations.team"),
        ({"labels": {"checksum": "a"}}, "labels.checksum"),
        ({"strategy": {"type": "Recreate"}}, "strategy.type"),
        ({"required": {"nodeSelectorTerms": [{"key": "a"}]}}, "required"),
    ],
)
def test_any_other_change_is_named_by_its_field(spec, field):
    possible = NONE if field in ("image", "nodeSelector.model") else ALL
    changes = describe_changes(result(z=0), result(z=0, **spec), possible)
    assert list(changes) == [(f"Job/web changes at spec.{field}", False)]


@pytest.mark.parametrize(
    ("new", "changes"),
    [
        (result(source="b", strategy=STOP_FIRST), []),
        (result(strategy=STOP_FIRST, annotations={"chartgen/gpu": "a"}), []),
        (result(strategy=STOP_FIRST, a=1), [("Job/web changes at spec.a", False)]),
        (result(namespace="data"), [("Job/web goes", False), ("Job/web is new", False)]),
        (Result(error=ChartgenError("not-a-chart")), [("Helm stops with an error", False)]),
        (Result(code="not-offered"), [("Helm stops with not-offered", False)]),
        *(
            (Result(code=code), [(f"Helm stops with {code}", True)])
            for code in (
                "chart-asks-for-another-vendor",
                "own-device-request",
                "no-place-for-claim",
            )
        ),
    ],
)
def test_objects_are_matched_by_namespace_and_name_and_few_errors_are_corrections(new, changes):
    assert list(describe_changes(result(strategy=STOP_FIRST), new, NONE)) == changes
