"""Describe the `.` with which Helm starts each template, for reading a template without Helm.

For example, `.Release.Name` is a fixed text, or `Constant`. `.Values` and the Kubernetes version
are each a `Value`, which chartgen may vary to reach a branch. `.Files` is unknown, or `ANYTHING`.
"""

from chartgen.chart.search.input_tree import KUBE_VERSION, UPGRADE
from chartgen.chart.search.symbols import ANYTHING, Constant, Dict, Symbol, Value
from chartgen.helm.defaults import NAMESPACE, RELEASE
from chartgen.tree.paths import Map

ROOT_FIELDS = ("Values", "Release", "Chart", "Capabilities", "Template", "Files", "Subcharts")


def root_context(metadata: Map) -> Symbol:
    """Return the symbol for `.`. `metadata` is the content of Chart.yaml."""

    def partly_known(**items: Symbol) -> Symbol:
        """Make a map with these keys, whose other keys may be anything."""
        return Dict(items, [ANYTHING])

    version = Value(KUBE_VERSION)
    chart: dict[str, Symbol] = {}
    for key, value in metadata.items():
        if isinstance(value, str):
            chart[key[:1].upper() + key[1:]] = Constant(value)
    release = partly_known(
        Name=Constant(RELEASE),
        Namespace=Constant(NAMESPACE),
        Service=Constant("Helm"),
        IsUpgrade=Value(UPGRADE),
    )
    parts: dict[str, Symbol] = {
        "Values": Value(()),
        "Chart": Dict(chart, []),
        "Release": release,
        "Template": partly_known(BasePath=Constant("templates")),
        "Capabilities": partly_known(KubeVersion=partly_known(Version=version, GitVersion=version)),
        "Files": ANYTHING,
        "Subcharts": ANYTHING,
        # `attach --style wrap` puts an `if` for this key around the maintainer's own text.
        "chartgenInner": Constant(True),
    }
    return Dict(parts, [])
