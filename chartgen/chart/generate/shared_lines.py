"""chartgen's lines in NOTES.txt and .helmignore."""

import re
from pathlib import PurePosixPath

from chartgen.chart import lock as lock_file
from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.lines import find_line, insert_lines, remove_line
from chartgen.chart.lock import Lock, read_or_create, write_or_remove
from chartgen.values import config as config_file
from chartgen.values.config import Config

_NOTES = "templates/NOTES.txt"
_NOTES_LINE = '{{- include (print .Template.BasePath "/chartgen/_notes.tpl") . }}'
_NOTES_PATTERN = r'[^\r\n]*"/chartgen/_notes\.tpl"[^\r\n]*'
_IGNORE = ".helmignore"


def update_extras(draft: Draft, config: Config, lock: Lock) -> None:
    notes = read_or_create(draft, lock, _NOTES)
    if not find_line(notes, _NOTES_PATTERN):
        notes = insert_lines(notes, len(notes), [_NOTES_LINE])
    draft.write(_NOTES, notes)

    wanted = _ignore_lines(config)
    text = read_or_create(draft, lock, _IGNORE)
    text = _without(text, [line for line in lock.ignored if line not in wanted])
    missing = [line for line in wanted if not find_line(text, re.escape(line))]
    lock.ignored = [line for line in wanted if line in missing or line in lock.ignored]
    draft.write(_IGNORE, insert_lines(text, len(text), missing))


def remove_extras(draft: Draft, lock: Lock) -> None:
    write_or_remove(draft, lock, _NOTES, remove_line(draft.read(_NOTES) or "", _NOTES_PATTERN))
    write_or_remove(draft, lock, _IGNORE, _without(draft.read(_IGNORE) or "", lock.ignored))


def _without(text: str, lines: list[str]) -> str:
    for line in reversed(lines):
        text = remove_line(text, re.escape(line))
    return text


def _ignore_lines(config: Config) -> list[str]:
    lines = [config_file.FILE, lock_file.FILE]
    folder = PurePosixPath(config.snapshot_dir)
    if folder.parts and not folder.is_absolute() and ".." not in folder.parts:
        literal = re.sub(r"[][*?\\]", r"\\\g<0>", str(folder)).replace("\n", "?")
        lines.append(f"/{literal}/")
    return lines
