"""Report the fields that `chartgen values` could not set, and whether the pods need them."""

from collections.abc import Iterable, Iterator, Mapping

from chartgen.commands.values import fields
from chartgen.commands.values.options import STAND_INS
from chartgen.commands.values.renders import ObjectKey, as_values
from chartgen.commands.values.search import Search
from chartgen.commands.values.values_text import ValuesText
from chartgen.commands.values.wants import WantedChange
from chartgen.diagnostics import Diagnostic, abridged, diagnostic
from chartgen.diagnostics.grouping import subject_of
from chartgen.gpu.lift.marker import read_marks
from chartgen.gpu.run import Run
from chartgen.kube.manifests import object_id
from chartgen.kube.workloads import MARKER, Workload
from chartgen.settings.platforms import platforms
from chartgen.tree.paths import KeyPath, dig, dotted

_DEVICE_FIELDS = (fields.RESOURCES, fields.CLAIMS, fields.OBJECTS)
_HOST_FIELDS = (fields.ENV, fields.VOLUMES, fields.MOUNTS, fields.ANNOTATIONS, fields.CLASS)


def marker_of(workload: Workload) -> str:
    """Return the annotation in which chartgen records a workload's GPU access, or ""."""
    return str(dig(workload.manifest, "metadata", "annotations", MARKER) or "")


def shortfalls(
    run: Run,
    search: Search,
    written: ValuesText,
    workloads: Mapping[ObjectKey, Workload],
    command: str,
) -> Iterator[Diagnostic]:
    """Report what the values leave out: as an error if a pod gets no device, else as a warning."""
    missing = search.missing
    for want in missing:
        if want.field not in (fields.OBJECTS, fields.STRATEGY):
            yield _no_key(run, search, want, workloads[want.object_key])
    if any(want.field is not fields.STRATEGY for want in missing):
        yield diagnostic("add-by-patches", command=command)
    for option in written.withheld:
        report = diagnostic("secret-not-repeated", path=dotted(option.key_path))
        is_needed = _is_needed(run, option.change, workloads[option.change.object_key])
        yield report._replace(severity="error") if is_needed else report
    printed = [option for option in search.chosen if option not in written.withheld]
    for option in printed:
        if any(name in str(as_values(option.assignments)) for name in STAND_INS):
            yield diagnostic("holds-release-name", path=dotted(option.key_path))
    changes = set()
    for (template, kind, _), path in search.side_effects:
        changes.add(f"{dotted(_up_to_its_list(path))} of the {kind} in {template}")
    if changes:
        yield diagnostic("also-changes", what=abridged(sorted(changes), 6))
    yield from missing_objects(search)
    yield from daemonset_warnings(search, workloads, run.key)


def _no_key(run: Run, search: Search, want: WantedChange, workload: Workload) -> Diagnostic:
    details = {"field": want.field.name, "where": want.label, "why": _why_missing(search, want)}
    if not _is_needed(run, want, workload):
        return diagnostic("no-key", **details)
    if want.field is fields.CLASS:
        remedy = (
            f"Many clusters need no RuntimeClass, such as EKS, GKE and AKS: name yours with "
            f"{run.key}.clusterPlatform. Otherwise add the class {want.after} by a patch."
        )
    else:
        remedy = "The pod gets no device without it, so add it by a patch."
    return diagnostic("no-key", **details, severity="error", remedy=remedy)


def with_rollout_warnings(
    diagnostics: Iterable[Diagnostic], search: Search
) -> Iterator[Diagnostic]:
    """Pass the diagnostics on, but correct those about a rollout strategy that no key can set.

    Such a diagnostic says that the old pod now stops first. It becomes a warning that it does not.
    """
    lacking = [want.label for want in search.missing if want.field is fields.STRATEGY]
    for report in diagnostics:
        workload = subject_of(report.message)
        if report.code == "old-pod-stops-first" and workload in lacking:
            yield diagnostic("surging-rollout", report.place, workload=workload)
        else:
            yield report


def _up_to_its_list(path: KeyPath) -> KeyPath:
    """Cut the path of a list entry's key back to the list, so the list counts as one change."""
    if len(path) > 2 and isinstance(path[-2], int) and path[-3] != "containers":
        return path[:-2]
    return path


def missing_objects(search: Search) -> Iterator[Diagnostic]:
    """Report the new objects that the pods need, and that no values key can add."""
    for want in search.missing:
        if want.field is fields.OBJECTS:
            yield diagnostic("needs-new-objects", objects=", ".join(map(object_id, want.after)))


def daemonset_warnings(
    search: Search, workloads: Mapping[ObjectKey, Workload], key: str
) -> Iterator[Diagnostic]:
    """Warn that each DaemonSet with a GPU leaves some nodes, or needs a device on every node."""
    narrowed = {want.object_key for want in search.goal.wants if want.field is fields.AFFINITY}
    for object_key, workload in workloads.items():
        if not (workload.is_daemonset and marker_of(workload)):
            continue
        if object_key in narrowed:
            yield diagnostic("daemonset-narrowed", workload=workload.id)
        else:
            remedy = f"If there are such nodes, give --set {key}.placement=gpuNodes."
            details = {"workload": workload.id, "need": "the device", "remedy": remedy}
            yield diagnostic("daemonset-on-every-node", **details)


def _why_missing(search: Search, want: WantedChange) -> str:
    reaches = search.reaches[want]
    if want in search.dropped:
        return "it is of no use without the other missing fields"
    if want in search.objections:
        return search.objections[want]
    if shared := [reaching_key for reaching_key in reaches if reaching_key.is_shared]:
        return f"{dotted(shared[0].key.path)} would change other pods or containers too"
    return "no key reaches it"


def _is_needed(run: Run, want: WantedChange, workload: Workload) -> bool:
    """Say whether the pod would fail to get its device, or to run, without this change."""
    if want.field in _DEVICE_FIELDS or (want.field is fields.AFFINITY and workload.is_daemonset):
        return True
    gpu_access = read_marks(marker_of(workload)).get(want.pool)
    # Only a removal matters here: an old vendor's selector or class would stop the pod, though its
    # toleration would not.
    if want.removes_something or gpu_access is None:
        return want.removes_something and want.field.name != "tolerations"
    if gpu_access.access == "host":
        return want.field in _HOST_FIELDS
    is_class_optional = dig(platforms(), run.platform, "allocatesWithoutClass")
    user_named_class = "runtimeClassName" in run.set_by_user[gpu_access.vendors[0]]
    return want.field is fields.CLASS and (user_named_class or not is_class_optional)
