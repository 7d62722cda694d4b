"""Plan `generate` for many charts at once."""

import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.finding import attached_config
from chartgen.chart.generated.regeneration import plan_generate
from chartgen.chart.inline.removal import has_places
from chartgen.chart.lock import BASE_FILE
from chartgen.helm.program import Helm
from chartgen.settings.config import API_VERSION, Config
from chartgen.settings.project import Project

_FEWEST_FOR_PROCESSES = 8  # Fewer charts are planned faster than a process starts.


def plan_with_helm(
    charts: Sequence[tuple[Path, Project]],
    helm: Helm,
    values_files: Sequence[str],
    vendors_dirs: Sequence[str],
    *,
    force: bool,
) -> dict[Path, Draft]:
    """Plan the charts whose change Helm must check, and return the drafts by full path.

    Helm checks the charts in an older format, and the charts that switch to the inline style.
    """
    configs = {root: attached_config(root, project) for root, project in charts}
    old = [root for root, config in configs.items() if config.version != API_VERSION]
    drafts: dict[Path, Draft] = {}
    libraries_first = sorted(old, key=lambda root: not configs[root].is_library)
    for root in libraries_first:
        from chartgen.commands.generate.migration import plan_migration

        drafts[root.resolve()] = plan_migration(
            root,
            configs[root].project,
            helm,
            values_files,
            vendors_dirs,
            libraries=drafts,
            force=force,
        )
    for root, config in configs.items():
        if _lacks_places(root, config):
            from chartgen.commands.attach.planning import plan_restyle

            draft = plan_restyle(root, config.project, helm, vendors_dirs, force=force)
            drafts[root.resolve()] = draft
    return drafts


def _lacks_places(root: Path, config: Config) -> bool:
    """Say whether an inline chart has a template without the lines that print the GPU fields.

    A chart built from manifests never counts, because `regeneration.fill` adds its lines.
    """
    if not config.is_inline or (root / BASE_FILE).exists():
        return False
    texts = map(Draft(root).read, config.templates)
    return any(text is not None and not has_places(text) for text in texts)


def plan_each(
    charts: Sequence[tuple[Path, Project]], vendors_dirs: Sequence[str], *, force: bool
) -> list[Draft]:
    """Plan `generate` for each chart, in several processes if there are many."""
    plan = partial(_plan, vendors_dirs=vendors_dirs, force=force)
    if len(charts) < _FEWEST_FOR_PROCESSES:
        return list(map(plan, charts))
    # Plan one chart here first, so that the forked processes inherit the loaded templates.
    first = plan(charts[0])
    with ProcessPoolExecutor(min(os.cpu_count() or 1, len(charts) // 4)) as pool:
        return [first, *pool.map(plan, charts[1:], chunksize=4)]


def _plan(chart: tuple[Path, Project], vendors_dirs: Sequence[str], force: bool) -> Draft:
    root, project = chart
    return plan_generate(root, vendors_dirs, force=force, project=project)
