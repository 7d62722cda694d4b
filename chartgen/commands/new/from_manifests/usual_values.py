"""For `new --from`, add the values that Helm users expect for a pod, such as `podLabels`.

Each value is added even if the manifest lacks its field, and is then empty.
"""

from typing import Any

from chartgen.commands.new.from_manifests.nodes import (
    Guarded,
    ValuePath,
    extended,
    lookup,
    move_after,
)
from chartgen.commands.new.from_manifests.values import Values
from chartgen.kube.kinds import Pool, steps
from chartgen.tree.paths import Map, dig

_STRATEGIES = {
    "Deployment": "strategy",
    "StatefulSet": "updateStrategy",
    "DaemonSet": "updateStrategy",
}
_PROBES = {
    "startupProbe": "Tells when the container has started.",
    "livenessProbe": "Tells when the container must be restarted.",
    "readinessProbe": "Tells when the container can take requests.",
}


def spec_values(tree: Map, path: ValuePath, values: Values) -> None:
    """Move the fields of the workload as a whole into values."""
    spec = tree.get("spec") or {}
    field = _STRATEGIES.get(tree["kind"])
    if field and tree["apiVersion"] == "apps/v1":
        is_new = field not in spec
        values.collection(spec, field, (*path, field), "How new pods replace old ones.", {})
        if is_new:
            move_after(spec, field, "replicas")
    values.long_text(spec, "serveConfigV2", (*path, "serveConfig"), "Ray Serve's applications.")


def pod_values(pool: Pool, path: ValuePath, main: Map | None, values: Values) -> None:
    """Move the fields of a pod template (`pool`) and of its `main` container into values."""
    _metadata_values(pool, path, values)
    spec = pool.spec
    about = "Secrets for pulling the images, such as [{name: registry}]."
    values.extendable(spec, "imagePullSecrets", (*path, "imagePullSecrets"), about, [])
    about = "The pods' security settings."
    values.collection(spec, "securityContext", (*path, "podSecurityContext"), about, {})
    about = "The pods' PriorityClass."
    values.optional_text(spec, "priorityClassName", (*path, "priorityClassName"), about)
    values.additions(spec, "volumes", (*path, "extraVolumes"), "Further volumes.")
    if main is not None:
        about = "Further mounts for the container."
        values.additions(main, "volumeMounts", (*path, "extraVolumeMounts"), about)
        about = "The container's security settings."
        values.collection(main, "securityContext", (*path, "securityContext"), about, {})
        for probe, about in _PROBES.items():
            values.collection(main, probe, (*path, probe), about, {})


def _metadata_values(pool: Pool, path: ValuePath, values: Values) -> None:
    """Move the pods' labels and annotations into the values podLabels and podAnnotations."""
    if not pool.rule.get("podMetadata"):
        return
    keys = steps(pool.rule["podMetadata"])
    in_input: Any = dig(pool.holder, *keys)
    parent = dig(pool.holder, *keys[:-1])
    metadata = in_input or {}
    labels, annotations = (*path, "podLabels"), (*path, "podAnnotations")
    values.extendable(metadata, "labels", labels, "Labels for the pods.", {})
    values.extendable(metadata, "annotations", annotations, "Annotations for the pods.", {})
    is_optional = all(isinstance(node, Guarded) for node in metadata.values())
    if metadata is in_input and not is_optional:
        return
    # All the metadata now comes from values. If those are empty, render what the input had.
    condition = f"or {lookup(labels)} {lookup(annotations)}"
    if in_input is not None and metadata is not in_input:  # The input has an empty map.
        parent[keys[-1]] = extended({}, metadata, condition)
    else:
        parent[keys[-1]] = Guarded(f"if {condition}", metadata)
    move_after(parent, keys[-1], None)
