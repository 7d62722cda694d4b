"""Find the nodes that a DaemonSet's GPU pod leaves out by its models or its target's selector."""

from chartgen.gpu.node_affinity import Term
from chartgen.gpu.plan import Plan
from chartgen.kube.kinds import Pool
from chartgen.tree.paths import Map


def nodes_left_out(plan: Plan, pool: Pool) -> list[Term]:
    """List terms that between them match each node that the plan narrows away."""
    own = pool.spec.get("nodeSelector") or {}
    selector = sorted((plan.plain_field("nodeSelector") or {}).items())
    terms = [[{"key": k, "operator": "NotIn", "values": [v]}] for k, v in selector if k not in own]
    if plan.model_terms:
        # A node misses the models if it fails one expression of every term.
        misses: list[Term] = [[]]
        for term in plan.model_terms:
            misses = [[*miss, no] for miss in misses for each in term for no in _opposites(each)]
        terms += misses
    return terms


def _opposites(expression: Map) -> list[Map]:
    key = expression["key"]
    if expression["operator"] == "In":
        return [{**expression, "operator": "NotIn"}]
    at_most = {"key": key, "operator": "Lt", "values": [str(int(expression["values"][0]) + 1)]}
    return [at_most, {"key": key, "operator": "DoesNotExist"}]
