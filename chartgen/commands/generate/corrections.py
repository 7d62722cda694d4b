"""Describe how a chart's objects change when `generate` upgrades it from an older format.

Some changes are intended, because they fix what an older chartgen got wrong. Those "corrections"
are only reported. Any other change stops the upgrade, unless the user gives --force.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from chartgen.commands.generate.model_rules import is_model_rule_change
from chartgen.commands.snapshot.renderers import Result
from chartgen.gpu.apply.rollout import STOP_FIRST
from chartgen.gpu.plan.queues import QUEUE_LABEL
from chartgen.helm.program import Sourced
from chartgen.kube.manifests import object_id
from chartgen.kube.workloads import MARKER
from chartgen.settings.machines import EFA
from chartgen.tree.diff import diff, down_to_leaves
from chartgen.tree.paths import KeyPath, Map, dig, dotted

# Errors that count as corrections: in these cases the old chart rendered a wrong pod.
_NEW_ERRORS = ("chart-asks-for-another-vendor", "own-device-request", "no-place-for-claim")


class Corrections(NamedTuple):
    """The corrections that are possible only in some charts, or in some cases."""

    has_new_image_rules: bool
    model_rule_keys: set[str]  # The keys of the labels and taints whose node rules may change.


def describe_changes(
    old: Result, new: Result, corrections: Corrections
) -> Iterator[tuple[str, bool]]:
    """Describe each change, and say whether it is a correction."""
    if new.failed:
        yield f"Helm stops with {new.code or 'an error'}", new.code in _NEW_ERRORS
        return
    before, after = _by_name(old.objects), _by_name(new.objects)
    for key in {**before, **after}:
        _, name = key
        if key not in after:
            yield f"{name} goes", False
            continue
        if key not in before:
            yield f"{name} is new", False
            continue
        old_object, new_object = before[key], after[key]
        stops_first = dig(new_object, "spec", "strategy") == STOP_FIRST
        for path, _, _ in diff(old_object, new_object, down_to_leaves):
            if stops_first and path[:2] == ("spec", "strategy"):
                yield "a Deployment stops its old pod before it starts a new one", True
            elif is_model_rule_change(old_object, new_object, path, corrections.model_rule_keys):
                yield "pods restart with new node rules for their model", True
            elif correction := _correction(path, corrections):
                yield correction, True
            elif MARKER not in path:
                field = takewhile(lambda step: step != "nodeSelectorTerms", path)
                yield f"{name} changes at {dotted(tuple(field))}", False


def _correction(path: KeyPath, corrections: Corrections) -> str:
    """Describe the known correction that explains a change at `path`, or return ""."""
    if path[-1] == "image" and corrections.has_new_image_rules:
        return "pods restart with the vendor's counterpart of their image"
    if path[-1] == QUEUE_LABEL:
        return "only workloads keep the label of their queue"
    if path[-1] == EFA:
        return "pods restart with the number of EFA adapters that their machine has"
    if path[-2:-1] == ("annotations",) and "checksum" in str(path[-1]).lower():
        return "pods restart with a new checksum of the values"
    return ""


def _by_name(objects: Sequence[Sourced]) -> dict[tuple[str, str], Map]:
    """Index objects by namespace and name.

    The key omits the template, because the RuntimeClass now comes from a different template.
    """
    return {(str(dig(data, "metadata", "namespace")), object_id(data)): data for _, data in objects}
