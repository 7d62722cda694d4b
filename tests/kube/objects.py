"""Build small workloads of any kind that kinds.yaml knows."""

from chartgen.kube.kinds import builtin_kinds, kind_name, pools_of
from tests.support.tools import read_yaml


def of_kind(name, spec):
    """Build the object `a` of a kind, from its spec in YAML. POD stands for a pod template."""
    entry = next(entry for entry in builtin_kinds() if kind_name(entry) == name)
    return {
        "apiVersion": f"{entry['group']}/v1".removeprefix("/"),
        "kind": entry["kind"],
        "metadata": {"name": "a"},
        "spec": read_yaml("{" + spec.replace("POD", "template: {spec: {}}") + "}")[0],
    }


def pools(manifest):
    return pools_of(manifest, builtin_kinds())
