"""Add to a pod's required node affinity."""

from collections.abc import Sequence

from chartgen.files.trees import Map, clone, ensure
from chartgen.kube.kinds import Pool

_REQUIRED = ("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")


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
