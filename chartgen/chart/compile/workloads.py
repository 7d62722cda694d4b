"""Compile the data with which a chart's templates select the workloads and pods that get the GPU.

A workload may have several pod templates, as a RayCluster has for its head and its workers. The
code calls each a "pool". chartgen's kinds.yaml has an entry for each kind, which locates its pools.
"""

from collections.abc import Iterable

from chartgen.chart.compile.vendors import glob_pattern
from chartgen.gpu.targets import is_everything, names_a_pool
from chartgen.kube.kinds import builtin_kinds, is_core
from chartgen.kube.names import literal_pattern
from chartgen.settings.config import Config
from chartgen.tree.paths import Map, without_nulls

_CONDITIONS = ("labels", "hasContainer", "poolsOf")
# The keys of a pool's rule that only warnings use. A chart never prints those warnings.
_WARNING_KEYS = (
    "affinityAdvice",
    "companionAdvice",
    "featureFlags",
    "hasSharedMemory",
    "knownResources",
)


def selectors_by_template(config: Config) -> dict[str, list[Map]]:
    """Map each template that chartgen.yaml lists to its selection rules.

    If no workloads are configured, each template gets one empty rule, which selects its only
    workload.
    """
    by_file: dict[str, list[Map]] = {}
    for template in config.templates:
        by_file[template.removeprefix("templates/")] = [] if config.workloads else [{}]
    for key, workload in config.workloads.items():
        for template in workload["templates"]:
            by_file[template.removeprefix("templates/")].append(_compile_selector(key, workload))
    return by_file


def has_conditions(config: Config) -> bool:
    """Say whether any workload is chosen by its labels, a container or a list of pools."""
    return any(workload.get(name) for workload in config.workloads.values() for name in _CONDITIONS)


def target_selector(target: Map) -> Map:
    """Convert an entry of `targets` to a selector, whose `match` is a regex for Kind/name/pool."""
    pattern, selector = target["match"], dict(target)
    if names_a_pool(pattern):
        selector["match"] = f"^{glob_pattern(pattern)}$"
    else:
        selector["match"] = f"^{glob_pattern(pattern)}/[^/]*$"
        # The pattern names no pool, so a workload with several pools is ambiguous, unless the
        # pattern asks for everything.
        selector["isForOnePool"] = not is_everything(pattern)
    return selector


def pod_templates() -> dict[str, str]:
    """Map each of Kubernetes' own workload kinds to the path of its pod template."""
    paths = {}
    for entry in filter(is_core, builtin_kinds()):
        (pool,) = entry["pools"]
        paths[kind_key(entry)] = pool["podSpec"].rpartition(".")[0]
    return paths


def custom_kinds(entries: Iterable[Map]) -> Map:
    """Map each kind to the rules that find its pod templates. A kind's first entry wins."""
    rules: Map = {}
    for entry in entries:
        rules.setdefault(kind_key(entry), [_compile_pool_rule(pool) for pool in entry["pools"]])
    return rules


def kind_key(entry: Map) -> str:
    return f"{entry['group']}/{entry['kind']}"


def _compile_selector(key: str, workload: Map) -> Map:
    """Compile one entry of `workloads` in chartgen.yaml."""
    compiled: Map = {"key": key}
    if workload.keys() & {"kinds", "name", "pool"}:
        kinds = "|".join(workload.get("kinds") or [".*"])
        name = glob_pattern(workload.get("name") or "*")
        pool = literal_pattern(workload["pool"]) if workload.get("pool") else ".*"
        compiled["match"] = f"^({kinds})/{name}/{pool}$"
    conditions = {name: workload[name] for name in _CONDITIONS if workload.get(name)}
    if conditions:
        compiled["conditions"] = conditions
    if workload.get("container"):
        compiled["container"] = f"^{glob_pattern(workload['container'])}$"
    if workload.get("containers"):
        compiled["containers"] = workload["containers"]
    return compiled


def _compile_pool_rule(pool: Map) -> Map:
    """Compile a pool's rule, without the parts that only warnings use."""
    rule = {key: value for key, value in without_nulls(pool).items() if key not in _WARNING_KEYS}
    if "lacks" in rule:
        rule["lacks"] = {field: True for field, advice in rule["lacks"].items() if advice}
    if "when" in rule:
        rule["when"] = _compile_pool_rule(rule["when"])
    return rule
