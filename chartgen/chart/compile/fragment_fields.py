"""Convert the fields that a pod gains (a `Fragment`) to plain data for a chart's `_table.tpl`.

The chart's GPU templates read that data to apply a setting such as `deviceShare`. The fields that
the vendor always sets are left out, since that file has them already.
"""

from chartgen.gpu.plan.fragment import Fragment
from chartgen.gpu.plan.narrowing import terms_with_and_without_models
from chartgen.tree.paths import Map, ensure


def fragment_fields(fragment: Fragment, *, can_split: bool) -> Map:
    """Convert a Fragment to the keys that the templates read, leaving out the empty ones.

    `can_split` says whether the workload may be a DaemonSet, which needs more affinity terms.
    """
    overrides: Map = {}
    added_entries: Map = {}
    replaced_entries = []
    for name, value in fragment.overrides.items():
        if not isinstance(value, list):
            overrides[name] = value
            continue
        added_entries[name] = value
        for entry in value:
            if "name" in entry:
                replaced_entries.append(entry.get("mountPath", entry["name"]))
    limits: Map = {}
    for needs in fragment.needs:
        limits.update(needs.limits)
    fields = {
        "overrides": overrides,
        "addedEntries": added_entries,
        "replacedEntries": replaced_entries,
        "share": _share(fragment),
        "limits": limits,
        "gains": _gains(fragment),
        "claim": _claim(fragment),
        "modelTerms": list(fragment.nodes.terms),
        "modelSelector": dict(fragment.nodes.selector),
    }
    if can_split:
        fields["splitTerms"], fields["otherTerms"] = terms_with_and_without_models(
            fragment.nodes.terms
        )
    return _without_empty(fields)


def _share(fragment: Fragment) -> Map:
    share = {
        "name": fragment.share_name,
        "most": fragment.most_devices,
        "hasNoLimit": not fragment.has_limit,
        "isShared": fragment.is_shared,
    }
    return _without_empty(share)


def _gains(fragment: Fragment) -> Map:
    gains: Map = {"workload": fragment.workload_fields}
    for needs in fragment.needs:
        if needs.capabilities:
            capabilities = ensure(gains, "container", "securityContext", "capabilities")
            capabilities.setdefault("add", []).extend(needs.capabilities)
        if needs.host_ipc:
            gains["pod"] = {"hostIPC": True}
    return _without_empty(gains)


def _claim(fragment: Fragment) -> Map:
    claim = fragment.claim
    fields = {
        "request": claim.request,
        "otherRequests": claim.other_requests,
        "config": claim.config,
        "nameParts": claim.name_parts,
    }
    return _without_empty(fields)


def _without_empty(fields: Map) -> Map:
    return {name: value for name, value in fields.items() if value}
