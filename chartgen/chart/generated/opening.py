"""Read the chartgen.yaml and chartgen.lock of a chart whose GPU settings chartgen manages."""

from dataclasses import replace

from chartgen.chart.edit.draft import Draft
from chartgen.chart.finding import attached_config
from chartgen.chart.generated import schema_file
from chartgen.chart.generated.shared_lines import GITATTRIBUTES, HELMIGNORE, NOTES, wanted_lines
from chartgen.chart.lock import Lock, read_lock
from chartgen.diagnostics import ChartgenError, Place
from chartgen.settings import config as config_file
from chartgen.settings.config import API_VERSION, Config, parse_config
from chartgen.settings.project import Project


def open_chart(
    draft: Draft, *, force: bool = False, project: Project | None = None
) -> tuple[Config, Lock]:
    """Read an attached chart's settings and its lock, as the draft has them."""
    project = attached_config(draft.root, project).project
    config = parse_config(draft.read(config_file.FILE) or "", draft.label(config_file.FILE))
    if config.version != API_VERSION:
        raise ChartgenError("needs-migration", Place(str(draft.root)), version=config.version)
    config = replace(config, project=project)
    return config, open_lock(draft, config, force=force)


def open_lock(draft: Draft, config: Config, *, force: bool) -> Lock:
    """Read the lock, and with `force` settle a git conflict in the generated files."""
    lock = read_lock(draft, force=force) or _lock_from_files(draft, config)
    if config.schema:
        schema_file.settle_conflict(draft, lock, force=force)
    return lock


def _lock_from_files(draft: Draft, config: Config) -> Lock:
    """Rebuild a lost lock from the chart's files, so that `detach` can still undo everything.

    It is safe to assume that chartgen created NOTES.txt and the like, since `detach` deletes such a
    file only if nothing else is in it.
    """
    lock = Lock(version=config.version, text_above_values=("", "\n"))
    lock.created = [NOTES, HELMIGNORE, GITATTRIBUTES]
    if schema_file.holds_only_the_block(draft, config.key_path):
        lock.created.append(schema_file.FILE)
    wanted = wanted_lines(draft, config, lock)
    lock.ignored, lock.marked = wanted[HELMIGNORE], wanted[GITATTRIBUTES]
    return lock
