"""Take chartgen's parts out of a chart."""

from pathlib import Path

from chartgen.chart import lock as lock_file
from chartgen.chart.edit.draft import Draft
from chartgen.chart.generate.regeneration import attached_config, update_helpers, update_wraps
from chartgen.chart.generate.schema_file import remove_schema
from chartgen.chart.generate.shared_lines import remove_extras
from chartgen.chart.generate.values_file import remove_values
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.values import config as config_file


def plan_detach(root: Path) -> Draft:
    config = attached_config(root)
    draft = Draft(root)
    lock = lock_file.read_lock(draft)
    if lock is None:
        raise ChartgenError(
            "cannot-read",
            Place(draft.label(lock_file.FILE)),
            reason="it is missing, and it records what to undo",
            remedy="Restore it from version control, or run `chartgen generate` first.",
        )
    update_wraps(draft, [])
    update_helpers(draft, {}, lock)
    draft.edited.clear()
    remove_values(draft, lock)
    remove_schema(draft, lock)
    remove_extras(draft, lock)
    draft.write(config_file.FILE, None)
    draft.write(lock_file.FILE, None)
    if (root / config.snapshot_dir / "index.yaml").exists():
        place = Place(draft.label(config.snapshot_dir))
        draft.diagnostics.append(diagnostic("snapshots-left", place))
    return draft
