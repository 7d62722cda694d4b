"""What a pod gains is converted to the keys that a chart's templates read."""

from types import SimpleNamespace

from chartgen.chart.compile.fragment_fields import fragment_fields
from chartgen.gpu.plan.fragment import Claim, Needs, Nodes


def test_a_share_and_a_network_both_keep_all_their_fields():
    lists = {
        "env": [{"name": "A"}, {"name": "B"}],
        "volumeMounts": [{"name": "v", "mountPath": "/v"}],
        "tolerations": [{"key": "k"}],
    }
    plain = {"resourceName": "a/b", "runtimeClassName": ""}
    fragment = SimpleNamespace(
        overrides=lists | plain,
        needs=[
            Needs("share", {"memory": 1}, ["SYS_NICE"], True, False, ""),
            Needs("network", {"adapter": 2}, ["IPC_LOCK"], False, False, ""),
        ],
        share_name="share",
        most_devices=1,
        has_limit=False,
        is_shared=True,
        workload_fields={"metadata": {"labels": {"queue": "q"}}},
        claim=Claim({"adminAccess": True}, [{"name": "nic"}], [{"opaque": {}}], ["part"]),
        nodes=Nodes([{"matchExpressions": []}], {"model": "l4"}),
    )
    assert fragment_fields(fragment, can_split=False) == {
        "overrides": plain,
        "addedEntries": lists,
        "replacedEntries": ["A", "B", "/v"],
        "share": {"name": "share", "most": 1, "hasNoLimit": True, "isShared": True},
        "limits": {"memory": 1, "adapter": 2},
        "gains": {
            "workload": fragment.workload_fields,
            "container": {"securityContext": {"capabilities": {"add": ["SYS_NICE", "IPC_LOCK"]}}},
            "pod": {"hostIPC": True},
        },
        "claim": {
            "request": {"adminAccess": True},
            "otherRequests": [{"name": "nic"}],
            "config": [{"opaque": {}}],
            "nameParts": ["part"],
        },
        "modelTerms": [{"matchExpressions": []}],
        "modelSelector": {"model": "l4"},
    }
