"""Compare the objects before and after an upgrade, for immutable fields and lost volumes."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from chartgen.chart.bugs.symptoms import Symptom
from chartgen.diagnostics import diagnostic
from chartgen.files.yaml import dump
from chartgen.helm.defaults import NAMESPACE
from chartgen.helm.program import Sourced, chart_metadata
from chartgen.helm.scratch import ScratchChart
from chartgen.kube.immutable import is_immutable
from chartgen.kube.manifests import group_of, is_hook, namespace_of, object_id
from chartgen.tree.diff import diff
from chartgen.tree.paths import ABSENT, KeyPath, Map, dig, dotted, without_nulls

# The API server fills in these defaults, so setting one explicitly is not a change.
_SERVER_DEFAULTS = {
    "podManagementPolicy": "OrderedReady",
    "type": "Opaque",
    "volumeMode": "Filesystem",
    "apiGroup": "rbac.authorization.k8s.io",
    "apiVersion": "v1",
    "kind": "PersistentVolumeClaim",
}


def next_version(chart: ScratchChart) -> ScratchChart:
    """Copy a chart, and change the last number of its `version` and its `appVersion`."""
    metadata = chart_metadata(chart.path)
    for key in metadata.keys() & {"version", "appVersion"}:
        numbers, *suffixes = re.split("([-+])", str(metadata[key]))
        # 1.2.0 becomes 1.2.1, and 1.2.3-rc becomes 1.2.31-rc.
        metadata[key] = "".join([numbers.removesuffix("0"), "1", *suffixes])
    return chart.copy().write({"Chart.yaml": dump(metadata).encode()})


def immutable_changes(
    old: Sequence[Sourced], new: Sequence[Sourced], code: str
) -> Iterator[Symptom]:
    """Report the first immutable field that differs in each object.

    Hooks are skipped, since Helm creates them afresh.
    """
    old_by_identity = {_identity(manifest): manifest for _, manifest in old}
    new_by_identity = {_identity(sourced.data): sourced for sourced in new}
    for identity, (file, manifest) in new_by_identity.items():
        before = old_by_identity.get(identity)
        if before is None or is_hook(manifest) or is_hook(before):
            continue
        for change in diff(without_nulls(before), without_nulls(manifest)):
            if _is_refused(manifest, *change):
                finding = diagnostic(code, object=object_id(manifest), field=dotted(change.path))
                yield Symptom(finding, file, (code, file, manifest["kind"]), change.path)
                break


def _is_refused(manifest: Map, path: KeyPath, old: Any, new: Any) -> bool:
    """Say whether the API server would refuse to change a field from `old` to `new`."""
    unset: tuple[Any, ...] = (ABSENT, {}, [], "", _SERVER_DEFAULTS.get(str(path[-1]), ABSENT))
    is_same = old in unset and new in unset
    return is_immutable(manifest["kind"], dotted(path)) and not is_same


def vanished_claims(old: Sequence[Sourced], new: Sequence[Sourced]) -> Iterator[Symptom]:
    """Report each PersistentVolumeClaim, or StatefulSet with claims, that the upgrade drops."""
    present = {_identity(manifest) for _, manifest in new}
    for file, manifest in old:
        is_claim = manifest["kind"] == "PersistentVolumeClaim"
        has_data = is_claim or dig(manifest, "spec", "volumeClaimTemplates")
        if has_data and _identity(manifest) not in present and not is_hook(manifest):
            is_kept = dig(manifest, "metadata", "annotations", "helm.sh/resource-policy") == "keep"
            is_deleted = is_claim and not is_kept
            fate = "Helm deletes its data" if is_deleted else "its data is left behind"
            finding = diagnostic("claim-vanishes", object=object_id(manifest), fate=fate)
            yield Symptom(finding, file, (finding.code, file), ("metadata", "name"))


def _identity(manifest: Map) -> tuple[str, str, str]:
    return group_of(manifest), object_id(manifest), namespace_of(manifest) or NAMESPACE
