"""Choose a chart's workloads by template, as `workloads` in chartgen.yaml says.

A choice names its templates. Only where one of them gives several workloads does it say more.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from chartgen.gpu.run import Run
from chartgen.gpu.targets import Choice, listing
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import name_of
from chartgen.kube.names import glob_matches
from chartgen.kube.workloads import Workload
from chartgen.tree.paths import Map, dig

_CONTAINER_KEYS = ("container", "containers")


def match_choices(
    run: Run, workloads: Sequence[Workload], choices: Mapping[str, Map]
) -> list[tuple[Workload, list[Choice]]]:
    """Give each pool the first choice that matches it, if GPU access is on for that choice.

    The file of a workload's place is its template.
    """
    per_workload = run.settings.get("perWorkload", {})
    chosen: dict[Workload, list[Choice]] = {}
    matched = set()
    for workload in workloads:
        for pool in workload.pools:
            for key, choice in choices.items():
                if is_chosen(choice, str(workload.place.file), workload.manifest, pool):
                    matched.add(key)
                    own = per_workload.get(key, {})
                    if own.get("enabled", run.settings["enabled"]):
                        stored: Map = {k: choice[k] for k in _CONTAINER_KEYS if k in choice}
                        chosen.setdefault(workload, []).append((pool, {**stored, **own}))
                    break
    if not chosen and not run.is_adopted:  # An adopted switch may serve other templates too.
        raise run.error("no-workload-on", found=listing(workloads))
    for key, own in per_workload.items():
        if own and own.get("enabled", run.settings["enabled"]) and key not in matched:
            run.tell("workload-absent", name=key)
    return list(chosen.items())


def is_chosen(choice: Map, template: str, manifest: Map, pool: Pool) -> bool:
    """Say whether a choice takes this pool of an object that came from `template`."""
    labels = dig(manifest, "metadata", "labels") or {}
    conditions: dict[str, Callable[[Any], bool]] = {
        "templates": lambda wanted: template in wanted,
        "kinds": lambda wanted: manifest["kind"] in wanted,
        "labels": lambda wanted: all(labels.get(key) == text for key, text in wanted.items()),
        "hasContainer": lambda wanted: wanted in pool.containers(),
        "name": lambda wanted: glob_matches(wanted, name_of(manifest)),
        "pool": lambda wanted: pool.name == wanted,
        "poolsOf": lambda wanted: pool.rule.get("each") == wanted,
    }
    return all(holds(choice[key]) for key, holds in conditions.items() if choice.get(key))
