"""Give pods their GPU vendor's RuntimeClass, and create that class or check that it exists."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from chartgen.diagnostics import ChartgenError
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.run import ClassUse, Run
from chartgen.kube.manifests import name_of
from chartgen.settings.platforms import platform_names
from chartgen.tree.paths import Map, dig

# Gives the cluster's RuntimeClasses. It is called only when a decision needs them.
Lookup = Callable[[], Sequence[Map]]

MANAGED = "chartgen/managed"  # The annotation on a RuntimeClass that chartgen created.


def set_runtime_class(pod: PodEdit) -> None:
    name = pod.fragment.runtime_class
    if not name:
        return
    existing = pod.spec.get("runtimeClassName")
    if not existing and pod.supports("runtimeClassName"):
        pod.spec["runtimeClassName"] = name
    elif existing not in (None, "", name):
        pod.report("own-setting-kept", field="runtimeClassName", wanted=name)
    record_class_use(pod)


def record_class_use(pod: PodEdit) -> None:
    """Record that the pod names the profile's RuntimeClass, if it does."""
    name = pod.fragment.runtime_class
    if name and pod.spec.get("runtimeClassName") == name:
        handler = pod.fields.get("runtimeHandler") or name
        use = ClassUse(name, handler, pod.fragment.vendor, pod.workload.is_daemonset)
        pod.run.classes[use] = None


def runtime_classes(run: Run, objects: Sequence[Map], lookup: Lookup | None) -> list[Map]:
    """List the RuntimeClasses that the pods now name, and that chartgen must create.

    One that is among `objects` is not repeated. Without `createRuntimeClass`, this creates none,
    and only checks that they exist.
    """
    in_cluster = cache(lambda: _by_name(lookup())) if lookup else None
    provided = _by_name(objects)
    emitted: dict[str, Map] = {}
    for use in run.classes:
        present = provided.get(use.name) or emitted.get(use.name)
        if not run.settings["createRuntimeClass"]:
            if present is None:
                _check_exists(run, use, in_cluster)
        elif present is not None:
            _check_handler(run, use, present)
        elif _may_create(run, use, in_cluster().get(use.name) if in_cluster else None):
            emitted[use.name] = {
                "apiVersion": "node.k8s.io/v1",
                "kind": "RuntimeClass",
                "metadata": {
                    "name": use.name,
                    # Other pods may come to need it, so it outlives a release.
                    "annotations": {"helm.sh/resource-policy": "keep", MANAGED: "true"},
                },
                "handler": use.handler,
            }
    return list(emitted.values())


def _by_name(objects: Iterable[Map]) -> dict[str, Map]:
    return {
        name_of(manifest): manifest
        for manifest in objects
        if manifest.get("kind") == "RuntimeClass"
    }


def _check_exists(run: Run, use: ClassUse, in_cluster: Callable[[], dict[str, Map]] | None) -> None:
    """Check that the cluster has the class.

    A missing class is an error for a DaemonSet, whose running pods could be lost, or if
    `clusterPlatform` is set. Otherwise it is a warning.
    """
    details = {"name": use.name, "vendor": use.vendor}
    must_exist = use.by_daemonset or run.settings["clusterPlatform"]
    classes = None
    if in_cluster and run.settings["verifyRuntimeClass"]:
        try:
            classes = in_cluster()
        except ChartgenError:
            if must_exist:  # Otherwise ignore the error: the user may be confined to a namespace.
                raise
    if classes is None:
        run.report("runtime-class-not-created", **details)
    elif use.name not in classes:
        details["platforms"] = ", ".join(platform_names())
        if must_exist:
            raise run.error("runtime-class-missing", **details)
        run.report("runtime-class-missing", **details, severity="warning")


def _check_handler(run: Run, use: ClassUse, existing: Map) -> None:
    handler = existing.get("handler")
    if handler != use.handler:
        raise run.error(
            "runtime-class-handler",
            name=use.name,
            found=handler,
            wanted=use.handler,
            vendor=use.vendor,
        )


def _may_create(run: Run, use: ClassUse, existing: Map | None) -> bool:
    """Say whether to create the class, given the one in the cluster. Raises on a conflict."""
    if existing is None:
        return True
    _check_handler(run, use, existing)
    annotations = dig(existing, "metadata", "annotations") or {}
    release = annotations.get("meta.helm.sh/release-name")
    if MANAGED in annotations and not release:
        return True
    if run.settings["onRuntimeClassConflict"] == "reuse":
        return False
    if release:
        owner = f"the Helm release {annotations.get('meta.helm.sh/release-namespace')}/{release}"
    elif references := dig(existing, "metadata", "ownerReferences"):
        owner = f"{dig(references[0], 'kind')} {dig(references[0], 'name')}"
    else:
        owner = (
            dig(existing, "metadata", "labels", "app.kubernetes.io/managed-by") or "someone else"
        )
    raise run.error("runtime-class-conflict", name=use.name, owner=owner)
