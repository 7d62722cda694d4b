"""Read and extend a pod's required node affinity.

A `Term` is the matchExpressions of one entry of nodeSelectorTerms. A node must meet all the
expressions of at least one term.
"""

from collections.abc import Sequence

from chartgen.kube.kinds import Pool
from chartgen.tree.paths import Map, clone, dig, distinct, ensure

Term = list[Map]
NEGATIVE = ("NotIn", "DoesNotExist")
REQUIRED = ("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")


def required_terms(spec: Map) -> list[Term]:
    """List the expressions of each term that a pod requires."""
    terms = dig(spec, *REQUIRED, "nodeSelectorTerms") or ()
    return [term.get("matchExpressions") or [] for term in terms]


def selector_as_term(spec: Map) -> Term:
    """Write a pod's nodeSelector as a node affinity term."""
    selector = spec.get("nodeSelector") or {}
    return [{"key": key, "operator": "In", "values": [value]} for key, value in selector.items()]


def values_of(expression: Map) -> list[str]:
    values = expression.get("values")
    return [str(value) for value in values] if isinstance(values, list) else []


def require_nodes(pool: Pool, terms: Sequence[Term]) -> None:
    """Make the pod also require one of `terms`, by pairing each existing term with each new one."""
    required = ensure(pool.spec, *REQUIRED)
    present = required.get("nodeSelectorTerms")
    result = []
    for old_term in present or [{}]:
        old_expressions = old_term.get("matchExpressions") or []
        is_empty = not old_expressions and not old_term.get("matchFields")
        if present and is_empty:
            # An empty term matches no node. Adding expressions would make it match some.
            result.append(old_term)
            continue
        for term in terms:
            added = [expression for expression in term if expression not in old_expressions]
            result.append(clone({**old_term, "matchExpressions": [*old_expressions, *added]}))
    required["nodeSelectorTerms"] = result


def merge_required_terms(spec: Map) -> None:
    """Merge a pod's terms into one, if each only lists values of the same label."""
    terms = dig(spec, *REQUIRED, "nodeSelectorTerms") or []
    expressions = [term[0] for term in required_terms(spec) if term]
    has_one_each = terms == [{"matchExpressions": [expression]} for expression in expressions]
    if len(terms) < 2 or not has_one_each:
        return
    key = expressions[0].get("key")
    if any(str(rule.get("key")) != key or rule.get("operator") != "In" for rule in expressions):
        return
    values: list[str] = []
    for expression in expressions:
        values.extend(expression.get("values") or ())
    terms[:] = [{"matchExpressions": [{"key": key, "operator": "In", "values": distinct(values)}]}]


def with_any_label(labels: Sequence[Map]) -> list[Term]:
    """List the terms for a node that has any of a profile's nodeLabels."""
    return [[_expression(label, "In", "Exists")] for label in labels]


def with_no_label(labels: Sequence[Map]) -> Term:
    """Give the term for a node that has none of a profile's nodeLabels."""
    return [_expression(label, "NotIn", "DoesNotExist") for label in labels]


def _expression(label: Map, with_values: str, without_values: str) -> Map:
    if label.get("values"):
        return {"key": label["key"], "operator": with_values, "values": label["values"]}
    return {"key": label["key"], "operator": without_values}
