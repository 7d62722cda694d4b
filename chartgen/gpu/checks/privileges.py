"""Report a GPU pod's risky privileges, for `lint`.

A privileged container can use more GPUs than it asked for, and Pod Security may refuse a pod that
mounts the node's devices.
"""

from collections.abc import Iterator

from chartgen.gpu.checks.subject import Finding, Subject, make_finding
from chartgen.kube.manifests import namespace_of
from chartgen.settings.platforms import platforms
from chartgen.tree.paths import dig, find_all

_ENFORCE = "pod-security.kubernetes.io/enforce"
_SMALLEST_WHOLE_NODE = 4  # A pod with this many devices may well hold all that its node has.


def check_privileged_containers(subject: Subject) -> Iterator[Finding]:
    """Report a privileged container that asks for some GPUs, since it can open all of a node's."""
    # It matters only for a vendor whose libraries choose among all the devices that they can see.
    if not subject.traits.device_choosing_variables:
        return
    for name, container in subject.device_users().items():
        count = subject.gpu.counts.get(name, "")
        holds_few = count.isdecimal() and int(count) < _SMALLEST_WHOLE_NODE
        if holds_few and dig(container, "securityContext", "privileged"):
            context = container["securityContext"]
            yield make_finding(
                "privileged-holder", context, "privileged", container=name, count=count
            )


def check_pod_security(subject: Subject) -> Iterator[Finding]:
    """Report host access that the Pod Security level of the pod's namespace refuses."""
    namespace = namespace_of(subject.workload.manifest)
    labels = subject.surroundings.namespace_labels.get(namespace)
    if labels is None or not subject.gpu.vendors:
        return
    level = labels.get(_ENFORCE) or dig(platforms(), subject.run.platform, "podSecurity")
    spec, containers = subject.pool.spec, list(subject.pool.containers().values())
    uses = {
        "a privileged container": any(find_all(containers, "securityContext.privileged")),
        "a host path": find_all(spec, "volumes.hostPath"),
        "hostIPC": spec.get("hostIPC"),
        "IPC_LOCK": "IPC_LOCK" in find_all(containers, "securityContext.capabilities.add"),
    }
    refused = " and ".join(what for what in uses if uses[what])
    if refused and level in ("baseline", "restricted"):
        yield make_finding(
            "pod-security-refuses", spec, what=refused, level=level, namespace=namespace
        )
