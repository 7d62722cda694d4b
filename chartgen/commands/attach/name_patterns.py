"""Make globs, such as `*-worker`, for workload names that depend on the release name."""

from chartgen.commands.attach.discovery import RenderedWorkload
from chartgen.kube.names import generalise


def name_patterns(workload: RenderedWorkload) -> list[str]:
    """List globs for a workload's name. Those that match more of its observed names come first."""
    names = [version.name for version in workload.versions]
    if len(names) == 1:
        return names
    counts = range(len(names), 1, -1)
    return list(dict.fromkeys(generalise(names[:count]) for count in counts))
