"""Plan `generate --from`, which updates a chart when the manifests that it was made from change.

It builds the chart afresh from the new manifests, and merges that into the maintainer's chart so
that their edits stay. chartgen-base.lock holds the previous build, as the base of that merge.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.finding import is_attached
from chartgen.chart.generated.opening import open_chart
from chartgen.chart.generated.own_values import declare_own_values
from chartgen.chart.generated.regeneration import chart_profiles, fill
from chartgen.chart.lock import BASE_FILE
from chartgen.commands.generate.chart_config import merge_config
from chartgen.commands.generate.chart_files import merge_files
from chartgen.commands.generate.chart_values import (
    keep_new_workloads_off,
    merge_chart_values,
    merge_settings,
)
from chartgen.commands.generate.merge import Merge
from chartgen.commands.generate.old_copies import report_secret_copies
from chartgen.commands.generate.old_files import keep_profile_fields
from chartgen.commands.generate.render_check import Sides, check_merge
from chartgen.commands.new.from_manifests.base import base_text, read_base
from chartgen.commands.new.from_manifests.building import build_chart
from chartgen.helm.program import Helm
from chartgen.settings.config import Config
from chartgen.settings.project import Project


def plan_follow(
    root: Path,
    sources: Sequence[str],
    helm: Helm,
    vendors_dirs: Sequence[str] = (),
    *,
    force: bool = False,
    keep_mine: bool = False,
    project: Project | None = None,
) -> Merge:
    """Plan the changes that bring a chart in line with the manifests in `sources`.

    With `keep_mine`, the maintainer's edit wins each conflict, and later runs do not report that
    conflict again. The plan must not be written if it has `faults`.
    """
    draft = Draft(root)
    if not is_attached(root) and draft.read(BASE_FILE) is not None:
        return _follow_detached(draft, sources, helm, keep_mine=keep_mine)
    config, lock = open_chart(draft, force=force, project=project)
    base = read_base(draft)
    extra_folders = [str(Path(folder).absolute()) for folder in vendors_dirs]
    folders = (*config.vendors_dirs, *extra_folders)
    built = build_chart(
        sources,
        base.name,
        replace(config, vendors_dirs=folders),
        root,
        helm,
        base.as_earlier(),
        style="" if config.is_inline else config.style,
    )
    draft.diagnostics += built.diagnostics
    merge = Merge(draft, base, built.files, deepcopy(built.base), keep_mine)
    merge_files(merge)
    merge_chart_values(merge)
    config = merge_config(merge, config, built.config.style)
    keys = (lock.values_key or config.values_key).split(".")
    merge_settings(merge, config, chart_profiles(draft, config, vendors_dirs), keys)
    keep_profile_fields(merge, config, config.available_profiles(root, vendors_dirs))
    draft.write_own(BASE_FILE, base_text(merge.next_base))
    fill(draft, config, lock, built.base.settings, vendors_dirs)
    keep_new_workloads_off(merge, config)
    absolute_config = replace(
        config,
        vendors_dirs=tuple(str(root.resolve() / folder) for folder in folders),
        library=config.library and str(root.resolve() / config.library),
    )
    sides = Sides(base, deepcopy(built.base), absolute_config, tuple(vendors_dirs))
    merge.faults = check_merge(merge, sides, helm)
    merge.secrets = built.secrets
    report_secret_copies(merge)
    return merge


def _follow_detached(draft: Draft, sources: Sequence[str], helm: Helm, *, keep_mine: bool) -> Merge:
    """Plan the same merge for a chart whose GPU support was removed. No GPU values are added."""
    base = read_base(draft)
    built = build_chart(sources, base.name, Config(), draft.root, helm, base.as_earlier())
    draft.diagnostics += (note for note in built.diagnostics if note.code != "style-is-wrap")
    merge = Merge(draft, base, built.files, deepcopy(built.base), keep_mine, secrets=built.secrets)
    merge_files(merge)
    merge_chart_values(merge)
    declare_own_values(draft)
    draft.write_own(BASE_FILE, base_text(merge.next_base))
    merge.faults = check_merge(merge, Sides(base, deepcopy(built.base), None, ()), helm)
    report_secret_copies(merge)
    return merge
