"""Plan `chartgen detach`, which removes from a chart all that `chartgen attach` added."""

import re
from pathlib import Path

from chartgen.chart import lock as lock_file
from chartgen.chart.edit.config_text import without_keys
from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.replaced_lines import with_lines_back
from chartgen.chart.finding import attached_config
from chartgen.chart.generated import schema_file
from chartgen.chart.generated.habits import remove_readme_section_and_tests
from chartgen.chart.generated.library_use import leave_library
from chartgen.chart.generated.regeneration import update_generated_files
from chartgen.chart.generated.shared_lines import remove_shared_lines
from chartgen.chart.generated.template_edits import take_out_places, update_wraps
from chartgen.chart.generated.values_file import remove_values
from chartgen.chart.own_templates import own_templates, templates_that_read
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.yaml import load_map
from chartgen.files.yaml.editing.document import edit_document
from chartgen.settings import config as config_file
from chartgen.settings.old_formats import OLD_MOVES_FILE
from chartgen.settings.project import NO_PROJECT
from chartgen.tree.paths import Map

# A use of chartgen's templates: by path, by a define's name, or as `"app.gpu" . | fromYaml`.
_CHARTGEN_CALL = re.compile(
    r'"/chartgen/|(include|template) "([-\w.]+\.)?chartgen\.|\.gpu" [.$] \| fromYaml'
)


def plan_detach(root: Path, *, force: bool = False) -> Draft:
    """Plan to undo `attach`. Without `force`, refuse where that would lose or break something."""
    config = attached_config(root, NO_PROJECT)
    draft = Draft(root)
    lock = lock_file.read_lock(draft, force=force)
    if lock is None:
        raise ChartgenError(
            "cannot-read",
            Place(draft.label(lock_file.FILE)),
            reason="it is missing, and it records what to undo",
            remedy="Restore it from version control, or run `chartgen generate` first.",
        )
    if lock.schema_sites:
        schema_file.settle_conflict(draft, lock, force=force)
    if config.is_library:
        problem = "a library holds nothing but chartgen's parts"
        remedy = "Detach its charts, or take them off the library, and delete the folder."
        raise ChartgenError("detach-unsafe", Place(str(root)), problem=problem, remedy=remedy)
    leave_library(draft, lock)
    update_wraps(draft, [])
    take_out_places(draft)
    remove_readme_section_and_tests(draft, config, lock.given)
    _restore_replaced_lines(draft, lock.replaced)
    update_generated_files(draft, {}, lock)
    if schema_file.was_edited(draft, lock):
        draft.edited.add(schema_file.FILE)
    remove_values(draft, config, lock)
    if lock.schema_sites:
        schema_file.remove_schema(draft, lock)
    remove_shared_lines(draft, lock)
    if not force:
        removes_block = config.adopted_keys is None
        _refuse_losses(draft, tuple(lock.values_key.split(".")) if removes_block else None)
    if config.is_adopted and not lock.replaced:
        draft.diagnostics.append(diagnostic("adopted-block-left", Place(str(root))))
    draft.edited.clear()
    draft.write(config_file.FILE, _config_to_keep(draft))
    draft.write(lock_file.FILE, None)
    draft.write(OLD_MOVES_FILE, None)
    if (root / config.snapshot_dir / "index.yaml").exists():
        place = Place(draft.label(config.snapshot_dir))
        draft.diagnostics.append(diagnostic("snapshots-left", place))
    return draft


def _restore_replaced_lines(draft: Draft, replaced_blocks: list[Map]) -> None:
    """Restore the chart's own GPU lines that `attach` replaced. Report any that cannot go back.

    Each block records some consecutive lines of one template.
    """
    for template in dict.fromkeys(block["template"] for block in replaced_blocks):
        text = draft.read(template)
        if text is None:
            continue
        text, unplaced = with_lines_back(
            text, [block for block in replaced_blocks if block["template"] == template]
        )
        draft.write(template, text)
        place = Place(draft.label(template))
        for block in unplaced:
            draft.diagnostics.append(diagnostic("lines-not-restored", place, text=block["text"]))


def _refuse_losses(draft: Draft, key_path: tuple[str, ...] | None) -> None:
    """Raise if detaching would delete an edit, or something that a template still uses.

    `key_path` is the path of the GPU values to remove, or None if those values were the chart's
    own, and stay.
    """
    place = Place(str(draft.root))
    if draft.edited:
        files = ", ".join(sorted(draft.edited))
        raise ChartgenError(
            "detach-unsafe", place, problem=f"it would delete your edits to {files}"
        )
    templates = own_templates(draft)
    callers = [
        f"templates/{name}" for name, text in templates.items() if _CHARTGEN_CALL.search(text)
    ]
    readers = templates_that_read(draft, key_path) if key_path else []
    if users := [*readers, *callers]:
        problem = f"it would remove values or templates that are used in {', '.join(users)}"
        raise ChartgenError("detach-unsafe", place, problem=problem)


def _config_to_keep(draft: Draft) -> str | None:
    """Return what stays of chartgen.yaml: `project`, and the maintainer's snapshot settings."""
    text, label = draft.read(config_file.FILE) or "", draft.label(config_file.FILE)
    data = load_map(text, label)
    snapshot = data.get("snapshot") or {}
    snapshot = {key: value for key, value in snapshot.items() if key not in ("axes", "exclude")}
    if not (data.get("project") or _has_own_settings(snapshot)):
        return None
    kept = {"apiVersion": data["apiVersion"], "project": data.get("project"), "snapshot": snapshot}
    kept = {key: value for key, value in kept.items() if value}
    return edit_document(without_keys(text, label, data.keys() - kept), kept, Place(label))


def _has_own_settings(snapshot: Map) -> bool:
    """Say whether `snapshot` has more than defaults and the cluster that `attach` records."""
    has_own_folder = snapshot.get("dir") not in (None, "snapshots")
    has_lists = snapshot.get("values") or snapshot.get("mask")
    return bool(has_own_folder or has_lists or snapshot.keys() & {"cases", "options"})
