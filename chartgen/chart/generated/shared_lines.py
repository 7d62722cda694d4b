"""Keep chartgen's lines in the maintainer's NOTES.txt, .helmignore and .gitattributes."""

import os
import re
from collections.abc import Iterator

from chartgen.chart import lock as lock_file
from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import schema_file
from chartgen.chart.generated.guide_file import guide_file
from chartgen.chart.generated.template_files import define_prefix
from chartgen.chart.lock import Lock, read_or_create, write_or_remove
from chartgen.files.lines import append_lines, find_last, insert_lines, remove_last, whole_line
from chartgen.helm.program import GENERATED_FOLDER, LAST_TEMPLATE
from chartgen.settings import config as config_file
from chartgen.settings.config import Config

NOTES = "templates/NOTES.txt"
HELMIGNORE = ".helmignore"
GITATTRIBUTES = ".gitattributes"
_GLOB_CHARACTER = re.compile(r"[][*?\\]")
_NOTES_CALL = '"/chartgen/_engine.tpl") (dict "root" .)'
_NOTES_LINE = f"{{{{- include (print .Template.BasePath {_NOTES_CALL} }}}}"
_INLINE_NOTES_LINE = '{{- include "%s.gpu.notes" . }}'
# Matches chartgen's line in NOTES.txt, in either style and in older formats. It skips an action
# with fromYaml, which the maintainer wrote to read the settings.
_NOTES_PATTERN = (
    r'\{\{[^{}\r\n]*(?:"/chartgen/_(?:engine|notes)\.tpl|\.gpu\.notes)"(?![^{}\r\n]*fromYaml)'
    r"[^{}\r\n]*\}\}"
)


def update_shared_lines(draft: Draft, config: Config, lock: Lock) -> None:
    if not config.is_library:
        _update_notes(draft, config, lock)
    wanted = wanted_lines(draft, config, lock)
    lock.ignored = _update_lines(draft, lock, HELMIGNORE, lock.ignored, wanted[HELMIGNORE])
    lock.marked = _update_lines(draft, lock, GITATTRIBUTES, lock.marked, wanted[GITATTRIBUTES])


def _update_notes(draft: Draft, config: Config, lock: Lock) -> None:
    """Append chartgen's line to NOTES.txt, unless it already has the line for this style."""
    notes = read_or_create(draft, lock, NOTES)
    match = find_last(notes, _NOTES_PATTERN)
    present_line = match[0] if match else ""
    if config.is_inline:
        line = _INLINE_NOTES_LINE % define_prefix(draft)
        is_current = present_line == line
    else:
        line = _NOTES_LINE
        is_current = "/chartgen/" in present_line
    if not is_current:
        notes = own_notes(notes)
        notes = insert_lines(notes, len(notes), [line])
    draft.write(NOTES, notes)


def remove_shared_lines(draft: Draft, lock: Lock) -> None:
    write_or_remove(draft, lock, NOTES, own_notes(draft.read(NOTES) or ""))
    for name, lines in ((HELMIGNORE, lock.ignored), (GITATTRIBUTES, lock.marked)):
        # A chart made from manifests keeps its base file for later updates, so those lines stay.
        needless = [line for line in lines if lock_file.BASE_FILE not in line]
        write_or_remove(draft, lock, name, _without_lines(draft.read(name) or "", needless))


def own_notes(text: str) -> str:
    """Return the text of NOTES.txt without chartgen's line."""
    return remove_last(text, _NOTES_PATTERN)


def wanted_lines(draft: Draft, config: Config, lock: Lock) -> dict[str, list[str]]:
    """List the lines that .helmignore and .gitattributes should hold."""
    locks = [lock_file.FILE]
    if draft.read(lock_file.BASE_FILE) is not None:
        locks.append(lock_file.BASE_FILE)
    generated = [f"{GENERATED_FOLDER}/**"]
    if not (config.is_library or config.is_inline):
        generated.append(LAST_TEMPLATE)
    generated += locks
    if not (config.library or config.is_inline):
        generated.append(guide_file(draft, lock))
    if config.schema and schema_file.FILE in lock.created:
        generated.append(schema_file.FILE)
    return {
        HELMIGNORE: [config_file.FILE, *locks, GITATTRIBUTES, *_ignored_folders(draft, config)],
        GITATTRIBUTES: [f"/{path} linguist-generated gitlab-generated" for path in generated],
    }


def _ignored_folders(draft: Draft, config: Config) -> Iterator[str]:
    """Yield an ignore pattern for each folder of snapshots or profiles inside the chart."""
    root = draft.root.resolve()
    for folder in (config.snapshot_dir, *config.vendors_dirs):
        relative = os.path.relpath(root / folder, root).replace(os.sep, "/")
        if relative.split("/")[0] not in (".", "..", "templates", "charts", "crds"):
            literal = _GLOB_CHARACTER.sub(r"\\\g<0>", relative).replace("\n", "?")
            yield f"/{literal}/"


def _update_lines(
    draft: Draft, lock: Lock, name: str, added_before: list[str], wanted: list[str]
) -> list[str]:
    """Make a file hold the wanted lines, and return those of them that chartgen has added."""
    text = read_or_create(draft, lock, name)
    text = _without_lines(text, [line for line in added_before if line not in wanted])
    missing = [line for line in dict.fromkeys(wanted) if not find_last(text, whole_line(line))]
    draft.write(name, append_lines(text, missing))
    return [line for line in dict.fromkeys(wanted) if line in missing or line in added_before]


def _without_lines(text: str, lines: list[str]) -> str:
    for line in reversed(lines):
        text = remove_last(text, whole_line(line))
    return text
