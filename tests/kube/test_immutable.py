import pytest

from chartgen.kube.immutable import is_immutable


@pytest.mark.parametrize(
    ("kinds", "fixed", "free"),
    [
        ("Deployment DaemonSet ReplicaSet", "spec.selector.a", "spec.selectors a.spec.selector"),
        (
            "StatefulSet",
            "spec.selector spec.serviceName spec.volumeClaimTemplates[0] spec.podManagementPolicy",
            "spec.template",
        ),
        ("Job", "spec.selector spec.template.spec spec.completionMode", "spec.parallelism"),
        ("Pod", "spec.a[0].imagePullPolicy", "spec.a[0].image spec.activeDeadlineSeconds metadata"),
        ("RuntimeClass", "handler", "scheduling"),
        ("ResourceClaimTemplate", "spec.spec", "metadata"),
        ("Service", "spec.clusterIP", "spec.ports"),
        ("PersistentVolumeClaim", "spec.accessModes", "spec.resources.requests"),
        ("Secret", "type", "data"),
        ("StorageClass", "provisioner parameters.a reclaimPolicy volumeBindingMode", "parameters2"),
        ("RoleBinding ClusterRoleBinding", "roleRef.name", "subjects"),
        ("CronJob", "", "spec.selector"),
    ],
)
def test_an_update_cannot_change_these_fields(kinds, fixed, free):
    fields = f"{fixed} {free}".split()
    for kind in kinds.split():
        assert [field for field in fields if is_immutable(kind, field)] == fixed.split()
