"""Read a tiny chart's templates without Helm, for the tests of the checks that need no render."""

from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.search.input_tree import usual_tree
from chartgen.chart.search.reading import Reader
from chartgen.chart.search.samples import Samples
from chartgen.helm.defaults import KUBE_VERSION
from tests.chart.bugs.made_up import package_of


def read(*chart, **more):
    """Return the templates, the reader and the samples of a chart, given as for `package_of`."""
    package = package_of(*chart, **more)
    templates = ChartTemplates(package)
    samples = Samples(package, usual_tree(package.values, [], KUBE_VERSION))
    reader = Reader(templates, samples)
    _ = reader.whole  # This walks the templates.
    return templates, reader, samples
