"""Make patterns for names that follow the release."""

from chartgen.commands.attach.discovery import Found
from chartgen.kube.names import generalise


def name_patterns(found: Found) -> list[str]:
    """List patterns for a workload's name, those that hold under more trials first."""
    names = [each.name for each in found.versions]
    counts = range(len(names), 1, -1) or [1]
    return list(dict.fromkeys(generalise(names[:count]) for count in counts))
