"""For `new --from`, add the `serviceAccount` values, which name or create a workload's account."""

from collections.abc import Sequence

from chartgen.commands.new.from_manifests.nodes import Action, Guarded, ValuePath, action, lookup
from chartgen.commands.new.from_manifests.usual_names import name_expression
from chartgen.commands.new.from_manifests.values import FLAG, TEXT, Values
from chartgen.kube.kinds import Pool
from chartgen.tree.paths import Map

KEY = "serviceAccount"
# The second is a deprecated alias of the first, which the API server fills in.
_FIELDS = ("serviceAccountName", "serviceAccount")


def name_pipeline(values: Values, path: ValuePath, key: str, own_name: str) -> str:
    """Write a pipeline that prints the value at `path` and `key`, or else `own_name`."""
    return f"{lookup((*path, key))} | default {name_expression(values, own_name)} | quote"


def account_values(
    tree: Map, path: ValuePath, values: Values, name: str = "", *, is_in_input: bool = True
) -> str:
    """Move a ServiceAccount's fields into values, and return the condition for rendering it."""
    create = values.add((*path, "create"), is_in_input, "Whether the chart creates it.", FLAG)
    if isinstance(tree["metadata"]["name"], Action):
        values.add((*path, "name"), name, "Another name for it.", TEXT)
    about = "For one that the chart creates, such as a cloud's identity."
    values.extendable(tree["metadata"], "annotations", (*path, "annotations"), about, {})
    return create


def offer_account(
    workload: Map, name: str, pools: Sequence[Pool], path: ValuePath, values: Values
) -> tuple[Map, str] | None:
    """Add values to name or create a ServiceAccount, for pods that use none from the chart.

    Return the ServiceAccount's tree and the condition for rendering it, or None if no values are
    added. `name` is the workload's name, and `pools` are its pod templates.
    """
    # A pool that is its own container, such as OpenSearch's, has no field for an account.
    specs = [pool.spec for pool in pools if pool.rule.get("containerKeys") != ["."]]
    names = set()
    for spec in specs:
        if any(isinstance(spec.get(field), Action) for field in _FIELDS):
            return None  # The pods use one of the chart's accounts.
        names.add(str(spec.get(_FIELDS[0]) or spec.get(_FIELDS[1]) or ""))
    if len(names) != 1:
        return None
    (account_name,) = names
    path = (*path, KEY)
    node = action(name_pipeline(values, path, "name", name))
    guard = f"if or {lookup((*path, 'create'))} {lookup((*path, 'name'))}"
    for spec in specs:
        present = [field for field in _FIELDS if spec.get(field)]
        for field in present or _FIELDS[:1]:
            spec[field] = Guarded(guard, node)
    metadata = {"name": node}
    if "namespace" in workload["metadata"]:
        metadata["namespace"] = workload["metadata"]["namespace"]
    tree = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata}
    values.describe(path, "The pods' ServiceAccount.")
    return tree, account_values(tree, path, values, account_name, is_in_input=False)
