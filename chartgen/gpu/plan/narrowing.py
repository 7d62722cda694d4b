"""Part a cluster's nodes into those that a DaemonSet's GPU pod takes, and those that it leaves out.

The opposite of some alternatives is a product of their opposites, which soon outgrows what the API
server takes. So where a label needs a second test, the first such label that a node has decides
for it alone, and both sides stay short.
"""

from collections.abc import Sequence

from chartgen.gpu.node_affinity import Term
from chartgen.tree.paths import Map


def parted_by_model(terms: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """Give the terms for the nodes with the models, and those for all the others."""
    deciding = dict.fromkeys(t[0]["key"] for t in terms if len(t) > 1 or t[0]["operator"] == "Gt")
    taken: list[Term] = []
    left: list[Term] = []
    absent: Term = []
    for key in deciding:
        own = [term for term in terms if term[0]["key"] == key]
        taken += ([*absent, *term] for term in own)
        left += ([*absent, *miss] for miss in _misses(own))
        absent = [*absent, {"key": key, "operator": "DoesNotExist"}]
    plain = [term[0] for term in terms if term[0]["key"] not in deciding]
    taken += ([*absent, each] for each in plain)
    rest = [*absent, *map(_opposite, plain)]
    return taken, [*left, rest] if terms else []


def _misses(terms: list[Term]) -> list[Term]:
    """List the terms for a node that has the first label of these terms, and meets none."""
    first = terms[0][0]
    if first["operator"] == "Gt":
        return [[_opposite(first)]]
    values = [value for term in terms for value in term[0]["values"]]
    has_it = {"key": first["key"], "operator": "Exists"}
    misses = [[has_it, _opposite({**first, "values": values})]]
    for name, memory in (term for term in terms if len(term) > 1):
        if (
            memory["operator"] == "Gt"
        ):  # Too little memory rules out every model, whatever its name.
            misses.append([has_it, _opposite(memory)])
            misses.append([has_it, {"key": memory["key"], "operator": "DoesNotExist"}])
        else:
            misses.append([name, _opposite(memory)])
    return misses


def _opposite(expression: Map) -> Map:
    if expression["operator"] == "In":
        return {**expression, "operator": "NotIn"}
    return {**expression, "operator": "Lt", "values": [str(int(expression["values"][0]) + 1)]}
