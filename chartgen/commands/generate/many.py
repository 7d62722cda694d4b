"""Plan `generate` for many charts at once."""

import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.regeneration import plan_generate
from chartgen.settings.project import Project

_FEWEST_FOR_PROCESSES = 8  # Fewer are done before another process has started.


def plan_each(
    charts: Sequence[tuple[Path, Project]], vendors_dirs: Sequence[str], *, force: bool
) -> list[Draft]:
    plan = partial(_plan, vendors_dirs=vendors_dirs, force=force)
    if len(charts) < _FEWEST_FOR_PROCESSES:
        return list(map(plan, charts))
    first = plan(charts[0])  # A process that is forked after it finds the templates loaded.
    with ProcessPoolExecutor(min(os.cpu_count() or 1, len(charts) // 4)) as pool:
        return [first, *pool.map(plan, charts[1:], chunksize=4)]


def _plan(chart: tuple[Path, Project], vendors_dirs: Sequence[str], force: bool) -> Draft:
    return plan_generate(chart[0], vendors_dirs, force=force, project=chart[1])
