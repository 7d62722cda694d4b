"""Vendor profiles: the shipped ones, and the user's own folders."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Place, suggest
from chartgen.files import bundled
from chartgen.files.reading import cannot_read, read_text
from chartgen.files.yaml import load_map
from chartgen.kube.names import LABEL
from chartgen.settings.schema import PROFILE, SETTING_NAMES
from chartgen.settings.validate import file_layer, validate
from chartgen.tree.paths import Map, clone


class Profile(NamedTuple):
    data: Map
    text: str

    @property
    def summary(self) -> str:
        """The first sentence of the file's opening comment."""
        opening = re.match(r"# (?!--)(.*?)(?:\. |\.?\r?\n|\.?\Z)", self.text)
        return opening[1] if opening else ""


def load_profiles(folders: Iterable[str | Path] = ()) -> dict[str, Profile]:
    """Every profile by name. A file in a later folder replaces an earlier one of that name."""
    # The tests validate the shipped profiles, so that a run need not.
    profiles = {name: each._replace(data=clone(each.data)) for name, each in _shipped().items()}
    for folder in folders:
        for path in _files(Path(folder)):
            _check_name(path)
            profile = profiles[path.stem] = _read(path)
            validate(profile.data, PROFILE, [file_layer(profile.data, str(path), profile.text)])
    return profiles


def pick(profiles: Mapping[str, Profile], names: Iterable[str], place: Place) -> dict[str, Profile]:
    """The named profiles, in that order."""
    picked = {}
    for name in names:
        if name not in profiles:
            problem = f"there is no profile '{name}'"
            raise ChartgenError(
                "invalid-values", place, problem=problem, remedy=suggest(name, profiles)
            )
        picked[name] = profiles[name]
    return picked


@cache
def _shipped() -> dict[str, Profile]:
    return {path.stem: _read(path) for path in _files(bundled.VENDORS)}


def _files(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise cannot_read(folder, error) from None
    return (p for p in paths if p.suffix in (".yaml", ".yml") and not p.name.startswith("."))


def _read(path: Path) -> Profile:
    text = read_text(path)
    return Profile(load_map(text, str(path)), text)


def _check_name(path: Path) -> None:
    if not re.fullmatch(LABEL, path.stem):
        problem = f"'{path.stem}' is not a DNS label"
    elif path.stem in SETTING_NAMES:
        problem = f"'{path.stem}' is the name of a setting"
    else:
        return
    raise ChartgenError("invalid-profile", Place(str(path)), problem=problem)
