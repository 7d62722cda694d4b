"""For `attach`, pick the container of a chosen workload that gets the GPU."""

from collections.abc import Sequence

from chartgen.commands.attach.discovery import RenderedWorkload
from chartgen.kube.names import generalise
from chartgen.tree.paths import Map, dig


def container_keys(
    workload: RenderedWorkload, asked: Sequence[str], chart_name: str, chart_text: str
) -> Map:
    """Build the keys that name a workload's containers in its entry in chartgen.yaml.

    `asked` are the names given with --container.

    `{containers: [a, b]}` requires those containers. `{container: a}` is only a preference, which
    keeps the GPU on the same container when values put a sidecar first. The result is {} if the
    pod's first container is the right one, and its name does not occur in `chart_text`, which is
    the chart's name and template text.
    """
    names = list(workload.pool.containers())
    wanted = [name for name in asked if name in names]
    if len(wanted) == 1:
        pattern = _pattern(workload, wanted[0])
        if pattern not in (wanted[0], "*"):
            return {"container": pattern}
    if wanted:
        return {"containers": wanted}
    if not names:
        return {}
    name = _main_container(workload, chart_name)
    pattern = _pattern(workload, name)
    is_in_chart = all(word in chart_text for word in pattern.replace("*", "").split("-"))
    if pattern.strip("*") and (is_in_chart or name != names[0]):
        return {"container": pattern}
    return {} if name == names[0] else {"container": name}


def _main_container(workload: RenderedWorkload, chart_name: str) -> str:
    """Guess the main container: one named like the chart or workload, or the first non-sidecar."""
    init_names = [
        dig(container, "name") for container in workload.pool.spec.get("initContainers") or ()
    ]
    names = [name for name in workload.pool.containers() if name not in init_names]
    for name in names:
        if name == chart_name or f"-{workload.name}".endswith(f"-{name}"):
            return name
    for name in names:
        if "sidecar" not in name:
            return name
    return next(iter(workload.pool.containers()))


def _pattern(workload: RenderedWorkload, name: str) -> str:
    """Make a glob that matches a container's name with every release name, or "*" if none fits."""
    index = list(workload.pool.containers()).index(name)
    seen = []
    for version in workload.versions:
        names = list(version.pool.containers())
        if index < len(names):
            seen.append(names[index])
    return generalise(seen)
