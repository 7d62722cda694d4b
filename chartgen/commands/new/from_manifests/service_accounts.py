"""Give each workload a `serviceAccount` in the values, which the chart can create."""

from collections.abc import Sequence

from chartgen.commands.new.from_manifests.nodes import Action, Guarded, ValuePath, action, lookup
from chartgen.commands.new.from_manifests.usual_names import name_expression
from chartgen.commands.new.from_manifests.values import FLAG, TEXT, Values
from chartgen.kube.kinds import Pool
from chartgen.tree.paths import Map

KEY = "serviceAccount"
_FIELDS = ("serviceAccountName", "serviceAccount")  # A server fills in the second, an older name.


def name_pipeline(values: Values, path: ValuePath, key: str, own_name: str) -> str:
    """Write the pipeline for the name under a value's `key`, or else the object's own."""
    return f"{lookup((*path, key))} | default {name_expression(values, own_name)} | quote"


def account_values(
    tree: Map, path: ValuePath, values: Values, name: str = "", *, is_in_input: bool = True
) -> str:
    """Take the values of a ServiceAccount, and give the condition on which it is rendered."""
    create = values.add((*path, "create"), is_in_input, "Whether the chart creates it.", FLAG)
    if isinstance(tree["metadata"]["name"], Action):
        values.add((*path, "name"), name, "Another name for it.", TEXT)
    about = "For one that the chart creates, such as a cloud's identity."
    values.extendable(tree["metadata"], "annotations", (*path, "annotations"), about, {})
    return create


def offer_account(
    workload: Map, name: str, pools: Sequence[Pool], path: ValuePath, values: Values
) -> tuple[Map, str] | None:
    """Let the values name or create the account of pods that use none of the chart's.

    Gives the tree of the ServiceAccount, and its condition. `name` is the workload's.
    """
    specs = [each.spec for each in pools if "view" not in each.rule]
    names = {str(each.get(_FIELDS[0]) or each.get(_FIELDS[1]) or "") for each in specs}
    is_the_charts = any(isinstance(each.get(f), Action) for each in specs for f in _FIELDS)
    if len(names) != 1 or is_the_charts:
        return None
    (own,) = names
    path = (*path, KEY)
    node = action(name_pipeline(values, path, "name", name))
    wanted = f"if or {lookup((*path, 'create'))} {lookup((*path, 'name'))}"
    for spec in specs:
        for field in [each for each in _FIELDS if spec.get(each)] or _FIELDS[:1]:
            spec[field] = Guarded(wanted, node)
    metadata = {"name": node, **{k: v for k, v in workload["metadata"].items() if k == "namespace"}}
    tree = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata}
    values.describe(path, "The pods' ServiceAccount.")
    return tree, account_values(tree, path, values, own, is_in_input=False)
