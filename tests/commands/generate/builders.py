"""The three sides of a merge, built by hand so that no Helm has to run."""

from chartgen.chart.edit.draft import Draft
from chartgen.commands.generate.merge import Merge
from chartgen.commands.new.from_manifests.base import new_base
from chartgen.settings.config import Config
from tests.support.builders import write_files


def template(name):
    return f"templates/{name}.yaml"


def config_of(*names, **fields):
    """Give settings with a workload and a template for each name."""
    workloads = {name: {"templates": [template(name)]} for name in names}
    return Config(**{"templates": tuple(map(template, names)), "workloads": workloads} | fields)


def build(files=None, *, config=None, settings=None, layout=None, gpu_objects=None):
    """Give the files and the base of a chart, as built from one set of manifests."""
    files, config = dict(files or {}), config or Config()
    parts = (layout or {}, settings or {}, config, gpu_objects or {}, files)
    return files, new_base("app", "shop", *parts)


def merge_of(root, mine, old, new, *, keep_mine=False):
    """Write the maintainer's files, and start a merge between the builds `old` and `new`."""
    return Merge(Draft(write_files(root, mine)), old[1], new[0], new[1], keep_mine)


def summary(merge, diagnostics):
    """Give each diagnostic's code, and its place within the chart."""
    return [f"{d.code} {str(d.place).removeprefix(f'{merge.draft.root}/')}" for d in diagnostics]
