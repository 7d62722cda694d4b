"""Check that the rest of a pod, such as its image and its arguments, suits the GPUs it asks for.

`chartgen lint` runs these checks, and so do `chartgen render` and `chartgen values`.
"""

import re
from collections.abc import Iterator

from chartgen.gpu.apply.shared_memory import needs_shared_memory
from chartgen.gpu.checks.images import check_images
from chartgen.gpu.checks.nodes import check_node_can_exist
from chartgen.gpu.checks.parallelism import command_line, parallel_size, unsuited_size
from chartgen.gpu.checks.subject import Finding, Rule, Subject, make_finding
from chartgen.gpu.plan.queues import QUEUE_LABEL, queue_paths
from chartgen.kube.kinds import steps
from chartgen.tree.paths import Map, dig


def check_parallel_sizes(subject: Subject) -> Iterator[Finding]:
    """Report arguments that spread the work over more or fewer devices than a container holds."""
    cores = subject.traits.vendor_facts("cores")
    for name, container in subject.device_users().items():
        count = subject.gpu.counts.get(name, "")
        key = "args" if "args" in container else "command"
        if size := unsuited_size(subject.workload.manifest, container, count, cores):
            yield make_finding(
                "parallel-size-differs", container, key, container=name, count=count, size=size
            )
        elif parallel_size(container) > 1 and subject.traits.has_slice(subject.gpu.parts):
            problem = "spreads its work over several MIG slices, but a process can use only one"
            advice = "Ask for whole devices."
            yield make_finding(
                "program-fails", container, key, container=name, problem=problem, advice=advice
            )


def check_shared_memory(subject: Subject) -> Iterator[Finding]:
    """Report a container that lacks the larger /dev/shm that NCCL needs.

    This is only a note unless the arguments show that NCCL will be used.
    """
    if not subject.traits.vendor_facts("needsSharedMemory"):
        return
    for name, container in subject.device_users().items():
        if needs_shared_memory(subject.pool, container, subject.gpu.counts.get(name, "")):
            severity = "warning" if parallel_size(container) > 1 else "note"
            yield make_finding("no-shared-memory", container, "resources", severity=severity)


def check_other_vendors_settings(subject: Subject) -> Iterator[Finding]:
    """Report a RuntimeClass, node label or backend of another vendor than the device's."""
    if not subject.gpu.device_requests:
        return
    traits, spec = subject.traits, subject.pool.spec
    class_name = spec.get("runtimeClassName")
    selector = spec.get("nodeSelector") or {}
    for vendor, other in subject.known.by_vendor.items():
        if vendor in subject.gpu.vendors:
            continue
        details = {"owner": vendor, "vendor": " and ".join(subject.gpu.vendors)}
        if class_name in other.classes and class_name not in traits.classes:
            what = f"the RuntimeClass {class_name}"
            yield make_finding(
                "wrong-vendor-setting", spec, "runtimeClassName", what=what, **details
            )
        for label, value in selector.items():
            is_theirs = label in other.labels and label not in traits.labels
            if is_theirs and str(value) != "false":
                what = f"the node label {label}"
                yield make_finding("wrong-vendor-setting", selector, label, what=what, **details)
        only_theirs = set(other.vendor_facts("backends")) - set(traits.vendor_facts("backends"))
        for pattern in sorted(only_theirs):
            for container in subject.device_users().values():
                if setting := re.search(pattern, _env_and_command_line(container)):
                    yield make_finding(
                        "wrong-vendor-setting", container, what=setting[0], **details
                    )


def _env_and_command_line(container: Map) -> str:
    env = container.get("env") or ()
    assignments = " ".join(f"{variable.get('name')}={variable.get('value')}" for variable in env)
    return f"{assignments} {command_line(container)}"


def check_queue_fields(subject: Subject) -> Iterator[Finding]:
    """Report a queued workload that lacks a field without which Kueue refuses its kind.

    chartgen does not set the field itself, since it changes how the workload behaves.
    """
    workload = subject.workload
    kind_paths = queue_paths(workload.manifest)
    if not kind_paths.get("needs") or subject.pool is not workload.pools[0]:
        return
    is_queued = dig(workload.manifest, *steps(kind_paths["metadata"]), "labels", QUEUE_LABEL)
    if is_queued and not dig(workload.manifest, *steps(kind_paths["needs"])):
        yield make_finding(
            "queue-needs-field", workload.manifest, object=workload.id, field=kind_paths["needs"]
        )


CONSISTENCY_RULES: tuple[Rule, ...] = (
    check_images,
    check_node_can_exist,
    check_parallel_sizes,
    check_shared_memory,
    check_other_vendors_settings,
    check_queue_fields,
)
