"""Merge a chart's files for `generate --from`: add new ones, remove old ones, and merge the rest.

`mine` is the maintainer's text, `base` was built from the earlier manifests, and `new` from the
present ones.
"""

from chartgen.chart.edit.go_template import TemplateSyntaxError, syntax_errors_in, top_level_parts
from chartgen.chart.edit.wrapping import unwrap
from chartgen.chart.generated import schema_file, values_file
from chartgen.chart.generated.shared_lines import NOTES, own_notes
from chartgen.chart.inline.removal import remove_places
from chartgen.chart.lock import digest
from chartgen.chart.own_templates import own_templates
from chartgen.commands.generate.merge import Merge
from chartgen.commands.generate.yaml_merge import HoldBack, merge_yaml
from chartgen.diagnostics import Place, diagnostic
from chartgen.files.lines import newline_of, with_newline
from chartgen.tree.text_merge import MergedText, merge_lines, with_inserted_lines

_HELPERS = "templates/_helpers.tpl"


def merge_files(merge: Merge) -> None:
    """Merge every file but values.yaml and its schema, which depend on the merged templates."""
    names = {*merge.new, *merge.base.files, *merge.base.hashes}
    for name in sorted(names - {values_file.FILE, schema_file.FILE, _HELPERS}):
        merge_file(merge, name)
    _keep_helpers_in_use(merge)
    merge_file(merge, _HELPERS)
    _keep_gpu_objects_in_use(merge)


def merge_file(merge: Merge, name: str, hold_back: HoldBack | None = None) -> None:
    """Merge one file. A template loses chartgen's GPU lines, which `regeneration.fill` restores."""
    draft = merge.draft
    new = merge.new.get(name)
    base_digest = merge.base.digest_of(name)
    new_digest = merge.next_base.digest_of(name)
    if base_digest == new_digest:
        return
    mine = maintainers_text(merge, name)
    place = Place(draft.label(name))
    if mine is None:
        if base_digest is None:
            draft.write(name, new)
        elif new is not None:
            draft.diagnostics.append(diagnostic("file-stays-deleted", place))
    elif new is not None and name in merge.base.files and _is_merged_by_key(name):
        _merge_by_key(merge, name, mine, hold_back)
    elif digest(mine) == base_digest:
        draft.write(name, None if new is None else _with_line_ending_of(new, mine))
    elif new is not None and name in merge.base.files:
        _merge_by_line(merge, name, mine)
    elif digest(mine) != new_digest:
        if new is None:
            merge.report(place, "you edited this file, and the manifests no longer give it.")
        else:
            problem = "you and the manifests both changed this file. To follow them, apply this:"
            merge.report_lines(name, problem, with_newline(mine), new)
        if not merge.keep_mine:
            # Keep the old base for this file, so that the conflict is reported again.
            merge.next_base.take_file(name, merge.base)


def maintainers_text(merge: Merge, name: str) -> str | None:
    """Read one of the maintainer's files, without chartgen's lines in it."""
    text = merge.draft.read(name)
    if name == NOTES:
        return own_notes(text or "") or None
    if not text or not name.startswith("templates/"):
        return text
    with syntax_errors_in(merge.draft.label(name)):
        return remove_places(unwrap(text))


def edited_templates(merge: Merge) -> dict[str, str]:
    """Read the templates that differ from those built from the new manifests."""
    edited = {}
    for template in own_templates(merge.draft):
        name = f"templates/{template}"
        text = maintainers_text(merge, name) or ""
        if digest(text) != digest(merge.new.get(name, "")):
            edited[name] = text
    return edited


def _keep_helpers_in_use(merge: Merge) -> None:
    """Keep each `define` that the new manifests do not need, if an edited template calls it."""
    base, new = merge.base.files.get(_HELPERS, ""), merge.new.get(_HELPERS, "")
    if base == new:
        return
    callers = [text for name, text in edited_templates(merge).items() if name != _HELPERS]
    for part in top_level_parts(base):
        if part.kind != "define":
            continue
        text = base[part.start : part.end]
        name = text.split('"')[1]
        quoted = f'"{name}"'
        if quoted not in new and any(quoted in caller for caller in callers):
            new += f"\n{text}\n"
    merge.new[_HELPERS] = merge.next_base.files[_HELPERS] = new


def _keep_gpu_objects_in_use(merge: Merge) -> None:
    """Remember each GPU workload that left the manifests while its template stays."""
    for name, manifest in merge.base.gpu_objects.items():
        template = f"templates/{name}"
        if template not in merge.new and merge.draft.read(template) is not None:
            merge.next_base.gpu_objects[name] = manifest


def _is_merged_by_key(name: str) -> bool:
    return name.endswith((".yaml", ".json")) and not name.startswith(("templates/", "files/"))


def _with_line_ending_of(text: str, mine: str) -> str:
    return with_newline(text, newline_of(mine))


def _merge_by_key(merge: Merge, name: str, mine: str, hold_back: HoldBack | None) -> None:
    base, new = merge.base.files[name], merge.next_base.files[name]
    merged = merge_yaml(mine, base, new, merge.draft.label(name), hold_back)
    merge.draft.write(name, merged.text)
    merge.report_keys(name, merged.conflicts)
    if not (merged.conflicts and merge.keep_mine):
        merge.next_base.files[name] = merged.base


def _merge_by_line(merge: Merge, name: str, mine: str) -> None:
    """Merge a file as text. Where lines conflict, keep the maintainer's and report the others."""
    my_text = with_newline(mine)
    base, new = merge.base.files[name], merge.next_base.files[name]
    merged = merge_lines(my_text, base, new)
    if name.startswith("templates/") and not _is_balanced(merged.text):
        # Only half of a new `if ... end` or similar block was merged. Take the new text with the
        # maintainer's added lines, or else keep the maintainer's text and report a conflict.
        combined = with_inserted_lines(my_text, base, new)
        merged = MergedText(combined, combined, new) if combined else MergedText(my_text, new, base)
    if merged.text != my_text:
        merge.draft.write(name, _with_line_ending_of(merged.text, mine))
    if merged.text != merged.other:
        problem = "you and the manifests both changed the same lines. To follow them, apply this:"
        merge.report_lines(name, problem, merged.text, merged.other)
        if not merge.keep_mine:
            merge.next_base.files[name] = merged.base


def _is_balanced(template: str) -> bool:
    try:
        top_level_parts(template)
    except TemplateSyntaxError:
        return False
    return True
