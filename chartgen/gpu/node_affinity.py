"""Add to a pod's required node affinity. A node must meet one term, and all of its expressions."""

from collections.abc import Sequence

from chartgen.kube.kinds import Pool
from chartgen.tree.paths import Map, clone, dig, distinct, ensure

Term = list[Map]
NEGATIVE = ("NotIn", "DoesNotExist")
REQUIRED = ("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")


def own_terms(spec: Map) -> list[Term]:
    """List the expressions of each term that a pod requires."""
    terms = dig(spec, *REQUIRED, "nodeSelectorTerms") or ()
    return [term.get("matchExpressions") or [] for term in terms]


def selector_as_term(spec: Map) -> Term:
    selector = spec.get("nodeSelector") or {}
    return [{"key": k, "operator": "In", "values": [v]} for k, v in selector.items()]


def values_of(expression: Map) -> list[str]:
    values = expression.get("values")
    return [str(each) for each in values] if isinstance(values, list) else []


def require_nodes(pool: Pool, terms: Sequence[Term]) -> None:
    """Require one of `terms` as well, so each of the pod's own terms becomes one for each."""
    required = ensure(pool.spec, *REQUIRED)
    present = required.get("nodeSelectorTerms")
    result = []
    for own_term in present or [{}]:
        own = own_term.get("matchExpressions") or []
        if present and not own and not own_term.get("matchFields"):
            result.append(own_term)  # An empty term matches no node, and must not start to.
            continue
        for term in terms:
            added = [expression for expression in term if expression not in own]
            result.append(clone({**own_term, "matchExpressions": [*own, *added]}))
    required["nodeSelectorTerms"] = result


def merge_own_terms(spec: Map) -> None:
    """Make one term of a pod's own, where each only lists values of the same label."""
    terms = dig(spec, *REQUIRED, "nodeSelectorTerms") or []
    firsts = [term[0] for term in own_terms(spec) if term]
    is_plain = terms == [{"matchExpressions": [each]} for each in firsts]
    forms = {(str(each.get("key")), str(each.get("operator"))) for each in firsts}
    if is_plain and len(terms) > 1 and forms == {(firsts[0].get("key"), "In")}:
        values = distinct(value for each in firsts for value in each.get("values") or ())
        terms[:] = [
            {"matchExpressions": [{"key": firsts[0]["key"], "operator": "In", "values": values}]}
        ]


def with_any_label(labels: Sequence[Map]) -> list[Term]:
    return [[_expression(label, "In", "Exists")] for label in labels]


def with_no_label(labels: Sequence[Map]) -> Term:
    return [_expression(label, "NotIn", "DoesNotExist") for label in labels]


def _expression(label: Map, with_values: str, without_values: str) -> Map:
    if label.get("values"):
        return {"key": label["key"], "operator": with_values, "values": label["values"]}
    return {"key": label["key"], "operator": without_values}
