"""Keep pods on, or off, a vendor's nodes."""

from collections.abc import Sequence

from chartgen.files.trees import Map, clone, ensure
from chartgen.gpu.plan import Plan
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.workloads import Workload

_REQUIRED = ("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")


def resolve_placement(run: Run, workload: Workload, plans: Sequence[Plan]) -> str:
    """`split`, `gpuNodes` or `any`."""
    first = plans[0]
    placement: str = first.target.get("placement") or run.settings["placement"]
    if len(plans) > 1 and (placement == "any" or not workload.is_daemonset):
        raise run.error("vendor-list", workload=first.id)
    if placement == "auto":
        if len(plans) == 1 and not first.profile.get("nodeLabels"):
            placement = "any"
        elif workload.is_daemonset:
            placement = "gpuNodes" if any(plan.own_count for plan in plans) else "split"
        else:
            placement = "gpuNodes" if first.access == "host" else "any"
    for plan in plans:
        if placement != "any" and not plan.profile.get("nodeLabels"):
            raise run.error("no-node-labels", workload=plan.id, vendor=plan.vendor)
    return placement


def require_nodes(pool: Pool, any_of: Sequence[Map], none_of: Sequence[Map]) -> None:
    """Require a node with one of the labels `any_of`, if any are given, and none of `none_of`.

    Terms are ORed and a term's expressions ANDed, so each own term becomes one per label.
    """
    absent = [_expression(label, "NotIn", "DoesNotExist") for label in none_of]
    choices = [[_expression(label, "In", "Exists"), *absent] for label in any_of] or [absent]
    required = ensure(pool.spec, *_REQUIRED)
    own_terms = required.get("nodeSelectorTerms")
    terms = []
    for term in own_terms or [{}]:
        own = term.get("matchExpressions") or []
        if own_terms and not own and not term.get("matchFields"):
            terms.append(term)  # An empty term matches no node, and must not start to.
            continue
        for choice in choices:
            added = [expression for expression in choice if expression not in own]
            terms.append(clone({**term, "matchExpressions": [*own, *added]}))
    required["nodeSelectorTerms"] = terms


def _expression(label: Map, with_values: str, without_values: str) -> Map:
    if label.get("values"):
        return {"key": label["key"], "operator": with_values, "values": label["values"]}
    return {"key": label["key"], "operator": without_values}
