"""Keep a chart in step with the library chart that holds its GPU templates.

A chart with a library gets its vendors' defaults (`profiles`) from there. So before a chart starts
or stops using a library, `generate` checks that both have the same defaults.
"""

from collections.abc import Mapping
from dataclasses import replace

from chartgen.chart.edit.draft import Draft
from chartgen.chart.library import Library, library_of, open_library, remove_dependency
from chartgen.chart.lock import Lock
from chartgen.diagnostics import ChartgenError, Place
from chartgen.settings import config as config_file
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile


def with_library_profiles(config: Config, library: Library | None) -> Config:
    """Give a chart the library's platforms and profiles. Its default vendor stays."""
    config = replace(config, is_minimal=False)
    if library is None:
        return config
    default_vendor = [name for name in config.profiles[:1] if name in library.config.profiles]
    profiles = tuple(dict.fromkeys([*default_vendor, *library.config.profiles]))
    project = config.project._replace(platforms=library.config.project.platforms)
    return replace(config, profiles=profiles, project=project)


def check_same_profiles(
    draft: Draft, config: Config, lock: Lock, profiles: Mapping[str, Profile]
) -> None:
    """Raise if the chart starts or stops using a library whose profiles differ from its own."""
    if config.library:
        library = library_of(draft.root, config, lock)
    else:
        folder = draft.root / lock.library["path"]
        library = open_library(folder, config) if folder.exists() else None
    library_profiles = library.profiles() if library else profiles
    place = Place(draft.label(config_file.FILE), key="library")
    differing = [
        name
        for name in profiles
        if name not in library_profiles or library_profiles[name].data != profiles[name].data
    ]
    if differing:
        raise ChartgenError("library-differs", place, what=f"profiles for {', '.join(differing)}")


def leave_library(draft: Draft, lock: Lock) -> None:
    """Remove the library from the chart's dependencies and from the lock."""
    if lock.library:
        remove_dependency(draft, lock.library["name"])
    lock.library = {}
