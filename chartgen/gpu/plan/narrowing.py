"""Write two node affinities: for the nodes with a DaemonSet's GPU models, and for all the others.

chartgen needs both to split a DaemonSet into one with a GPU and one without, so that no node runs
both.

Several node labels can name a model. Most need one test, such as `model In [l4]`. Some need a test
of memory too, such as `model In [a100]` with `memory Gt 40960`. Negating many of those at once
would give more terms than the API server accepts. So the labels that involve memory are put in an
order. The first of them that a node has decides alone whether the node has a wanted model.
"""

from collections.abc import Sequence

from chartgen.gpu.node_affinity import Term
from chartgen.tree.paths import Map


def terms_with_and_without_models(terms: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """Give the terms for the nodes that have the models, and the terms for all other nodes."""
    if not terms:
        return [], []
    deciding_keys = []
    for term in terms:
        key = term[0]["key"]
        is_deciding = len(term) > 1 or term[0]["operator"] == "Gt"
        if is_deciding and key not in deciding_keys:
            deciding_keys.append(key)

    with_model: list[Term] = []
    without_model: list[Term] = []
    lacks_earlier_keys: Term = []
    for key in deciding_keys:
        terms_of_key = [term for term in terms if term[0]["key"] == key]
        with_model += [lacks_earlier_keys + term for term in terms_of_key]
        without_model += [lacks_earlier_keys + term for term in _mismatches(terms_of_key)]
        lacks_earlier_keys.append({"key": key, "operator": "DoesNotExist"})

    simple = [term[0] for term in terms if term[0]["key"] not in deciding_keys]
    with_model += [[*lacks_earlier_keys, expression] for expression in simple]
    without_model.append(lacks_earlier_keys + [_opposite(expression) for expression in simple])
    return with_model, without_model


def _mismatches(terms: list[Term]) -> list[Term]:
    """List the terms for a node that has the first label of these terms, but meets none of them."""
    first = terms[0][0]
    if first["operator"] == "Gt":
        return [[_opposite(first)]]
    values = []
    for term in terms:
        values.extend(term[0]["values"])
    has_label = {"key": first["key"], "operator": "Exists"}
    mismatches = [[has_label, _opposite({**first, "values": values})]]
    for term in terms:
        if len(term) == 1:
            continue
        model, memory = term
        if memory["operator"] == "Gt":
            # Too little memory rules out every model, whatever its name.
            mismatches.append([has_label, _opposite(memory)])
            mismatches.append([has_label, {"key": memory["key"], "operator": "DoesNotExist"}])
        else:
            mismatches.append([model, _opposite(memory)])
    return mismatches


def _opposite(expression: Map) -> Map:
    """Negate an expression whose operator is In or Gt."""
    if expression["operator"] == "In":
        return {**expression, "operator": "NotIn"}
    return {**expression, "operator": "Lt", "values": [str(int(expression["values"][0]) + 1)]}
