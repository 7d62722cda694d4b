"""Pick the container of a chosen workload that gets the GPU."""

from collections.abc import Sequence

from chartgen.commands.attach.discovery import Found
from chartgen.kube.names import generalise
from chartgen.tree.paths import Map, dig


def container_keys(found: Found, asked: Sequence[str], chart_name: str, own_text: str) -> Map:
    """Give the keys of a choice that name its containers.

    `containers` must be in the pod. `container` is only a preference, which keeps the GPU in its
    place when values put a sidecar first. It is left out unless the chart's `own_text` has it.
    """
    names = list(found.pool.containers())
    if wanted := [name for name in asked if name in names]:
        patterns = [_pattern(found, name) for name in wanted]
        is_steady = patterns == wanted
        has_pattern = not is_steady and len(wanted) == 1 and patterns[0] != "*"
        return {"container": patterns[0]} if has_pattern else {"containers": wanted}
    if not names:
        return {}
    name = _likeliest(found, chart_name)
    pattern = _pattern(found, name)
    is_the_charts = all(word in own_text for word in pattern.replace("*", "").split("-"))
    if pattern.strip("*") and (is_the_charts or name != names[0]):
        return {"container": pattern}
    return {} if name == names[0] else {"container": name}


def _likeliest(found: Found, chart_name: str) -> str:
    """Prefer a container that is named like the chart or the workload, and avoid a sidecar."""
    init = [dig(each, "name") for each in found.pool.spec.get("initContainers") or ()]
    names = [name for name in found.pool.containers() if name not in init]
    alike = (name for name in names if name == chart_name or f"-{found.name}".endswith(f"-{name}"))
    no_sidecars = (name for name in names if "sidecar" not in name)
    return next(iter([*alike, *no_sidecars, *found.pool.containers()]))


def _pattern(found: Found, name: str) -> str:
    """Make a pattern for a container's name, which may follow the release. "*" is no use."""
    index = list(found.pool.containers()).index(name)
    lists = (list(each.pool.containers()) for each in found.versions)
    return generalise([names[index] for names in lists if index < len(names)])
