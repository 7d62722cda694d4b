"""Objects that install, and then behave in a way that nobody meant."""

import pytest

from chartgen.chart.bugs.later_surprises import later_surprises
from tests.chart.bugs.rendered import made, places, release_of, workload

TARGET = {"kind": "Deployment", "name": "a"}
SCALER = made("HorizontalPodAutoscaler", spec={"scaleTargetRef": TARGET})
ONE, CHECKSUM, NO_CLASS = {"replicas": 1}, {"checksum/a": "1"}, {"storageClassName": ""}
ON_POD = {"template": {"metadata": {"annotations": CHECKSUM}, "spec": {}}}


def claim(**spec):
    return made("PersistentVolumeClaim", spec=NO_CLASS | spec)


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        ([SCALER, workload(spec=ONE)], ["replicas-with-scaler spec.replicas"]),
        ([SCALER, workload(), workload(name="b", spec=ONE), workload("StatefulSet", spec=ONE)], []),
        ([made("VerticalPodAutoscaler", spec={"targetRef": TARGET}), workload(spec=ONE)], []),
        ([workload(annotations=CHECKSUM | {"a": ""})], ["checksum-misplaced metadata.annotations"]),
        ([workload(annotations=CHECKSUM, spec=ON_POD), workload(annotations={"a": "1"})], []),
        ([workload("Job", annotations=CHECKSUM), made("Deployment", annotations=CHECKSUM)], []),
        ([claim(volumeName="")], ["storage-class-empty spec.storageClassName"]),
        (
            [made("StatefulSet", spec={"volumeClaimTemplates": [claim()]})],
            ["storage-class-empty spec.volumeClaimTemplates[0].spec.storageClassName"],
        ),
        ([claim(volumeName="a"), claim(selector={"a": "b"}), claim(storageClassName=None)], []),
        ([made("PersistentVolume", spec=NO_CLASS)], []),
    ],
)
def test_what_shows_only_after_the_install(objects, expected):
    assert places(later_surprises(release_of(*objects, values={"a": ""}))) == expected


def test_a_dash_asks_for_no_storage_class():
    assert list(later_surprises(release_of(claim(), values={"a": "", "b": {"c": "-"}}))) == []
