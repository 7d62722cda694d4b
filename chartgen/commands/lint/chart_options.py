"""What `lint` needs to know in order to check a chart."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from chartgen.gpu.checks.pods import AtPath
from chartgen.helm.program import Helm
from chartgen.tree.paths import Map

# Takes a chart's rendered objects, and yields each GPU finding with the object that has it.
GpuChecks = Callable[[Sequence[Map]], Iterator[tuple[Map, AtPath]]]


class ChartOptions(NamedTuple):
    helm: Helm
    files: Sequence[str] = ()  # The user's values files.
    may_search: bool = True  # Whether to search for values that reach further branches.
    against: str = ""  # A git revision, or a chart.
