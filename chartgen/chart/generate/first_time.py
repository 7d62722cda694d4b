"""What `new` and `attach` share: the first chartgen.yaml, and the first generation from it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generate.regeneration import fill
from chartgen.chart.jinja import render_source
from chartgen.chart.lock import Lock
from chartgen.diagnostics import Place
from chartgen.files.trees import Map
from chartgen.values import config as config_file
from chartgen.values.config import DEFAULT_PROFILES, Config
from chartgen.values.profiles import load_profiles, pick
from chartgen.values.settings import split_key


def first_config(
    root: Path, profiles: Sequence[str], vendors_dirs: Sequence[str], values_key: str = "gpu"
) -> Config:
    split_key(values_key)
    names = pick(load_profiles(vendors_dirs), profiles or DEFAULT_PROFILES, Place("--profile"))
    relative = (os.path.relpath(Path(each).resolve(), root.resolve()) for each in vendors_dirs)
    return Config(values_key, tuple(names), tuple(Path(each).as_posix() for each in relative))


def start(draft: Draft, config: Config, settings: Map | None = None) -> None:
    draft.write(config_file.FILE, render_source(config_file.FILE, config=config))
    # A new chart's folder does not exist yet, so `..` cannot be followed from it.
    absolute = (os.path.normpath(draft.root.resolve() / each) for each in config.vendors_dirs)
    fill(draft, replace(config, vendors_dirs=tuple(absolute)), Lock(), settings)
