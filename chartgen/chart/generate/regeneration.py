"""Bring everything that chartgen keeps in a chart in line with chartgen.yaml and the profiles."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from posixpath import normpath

from chartgen.chart.edit.draft import Draft, require_chart, with_newline
from chartgen.chart.edit.go_template import TemplateSyntaxError
from chartgen.chart.edit.wrapping import is_wrapped, unwrap, wrap
from chartgen.chart.generate.engine_files import FOLDER, helper_files, own_templates
from chartgen.chart.generate.schema_file import remove_schema, update_schema
from chartgen.chart.generate.shared_lines import update_extras
from chartgen.chart.generate.values_file import update_values
from chartgen.chart.lock import Lock, digest, read_lock, write_lock
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.trees import Map
from chartgen.values import config as config_file
from chartgen.values.config import Config, load_config
from chartgen.values.profiles import load_profiles, pick


def plan_generate(root: Path, vendors_dirs: Iterable[str | Path] = ()) -> Draft:
    """Plan the changes that bring an attached chart up to date.

    `vendors_dirs` come after, and so win over, those of chartgen.yaml.
    """
    draft = Draft(root)
    fill(draft, attached_config(root), read_lock(draft) or Lock(), vendors_dirs=vendors_dirs)
    return draft


def attached_config(root: Path) -> Config:
    require_chart(root)
    config = load_config(root)
    if config is None:
        raise ChartgenError("not-attached", Place(str(root)))
    check_snapshot_folder(root, root / config.snapshot_dir)
    return config


def check_snapshot_folder(root: Path, folder: Path) -> None:
    """The folder goes into .helmignore, so it must hold nothing that Helm needs."""
    chart, real = root.resolve(), folder.resolve()
    helms_own = (chart / name for name in ("templates", "charts", "crds"))
    if chart.is_relative_to(real) or any(map(real.is_relative_to, helms_own)):
        raise ChartgenError(
            "invalid-config",
            Place(str(folder)),
            problem="snapshots cannot go into a folder that Helm reads",
            remedy="Give them a folder of their own, with snapshot.dir or --dir.",
        )


def fill(
    draft: Draft,
    config: Config,
    lock: Lock,
    settings: Map | None = None,
    vendors_dirs: Iterable[str | Path] = (),
) -> None:
    available = load_profiles([*(draft.root / each for each in config.vendors_dirs), *vendors_dirs])
    place = Place(draft.label(config_file.FILE), key="profiles")
    profiles = pick(available, config.profiles, place)
    update_wraps(draft, config.templates)
    update_helpers(draft, helper_files(draft, config), lock)
    if lock.values_key not in ("", config.values_key):
        remove_schema(draft, lock)
    update_values(draft, config, lock, profiles, settings)
    update_schema(draft, config, lock)
    update_extras(draft, config, lock)
    write_lock(draft, lock)


def refuse_hand_edits(draft: Draft) -> None:
    if edited := [change for change in draft.changes() if change.status == "edited"]:
        raise ChartgenError(
            "edited-by-hand",
            Place(str(draft.root)),
            files=", ".join(change.name for change in edited),
            diff="".join(change.diff() for change in edited).rstrip("\n"),
        )


def update_wraps(draft: Draft, templates: Sequence[str]) -> None:
    # Any that is not listed is unwrapped: a copy of a wrapped one would render its original.
    found = [f"templates/{name}" for name, text in own_templates(draft).items() if is_wrapped(text)]
    for name in dict.fromkeys([*templates, *found]):
        text = draft.read(name)
        if text is None:
            raise ChartgenError(
                "invalid-config",
                Place(draft.label(config_file.FILE), key="templates"),
                problem=f"{name} does not exist",
                remedy="Correct the path, or remove it from the list.",
            )
        try:
            plain = unwrap(text)
            wanted = wrap(plain, name.removeprefix("templates/")) if name in templates else plain
        except TemplateSyntaxError as error:
            place = Place(draft.label(name), error.line)
            raise ChartgenError("invalid-template", place, problem=error) from None
        draft.write(name, wanted)


def update_helpers(draft: Draft, files: dict[str, str], lock: Lock) -> None:
    # The lock is only a file in the chart, so it cannot make chartgen delete anything else.
    ours = [name for name in lock.files if normpath(name).startswith(f"{FOLDER}/")]
    for name in dict.fromkeys([*files, *ours]):
        current, wanted = draft.read(name), files.get(name)
        if current is not None and digest(current) != lock.files.get(name):
            draft.edited.add(name)
        if wanted is None:
            draft.write(name, None)
        elif current is not None and with_newline(current) == wanted:
            draft.write(name, current)
        else:
            draft.write_own(name, wanted)
    lock.files = {name: digest(text) for name, text in files.items()}
