"""Shell completion for the flags that take the name of a vendor, a platform and the like."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import click

from chartgen.diagnostics import ChartgenError
from chartgen.settings.platforms import platform_names
from chartgen.settings.profiles import Profile, load_profiles, team_platforms
from chartgen.settings.project import NO_PROJECT
from chartgen.settings.project_file import find_project, load_project

Profiles = Mapping[str, Profile]
Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def _from_profiles(names: Callable[[Profiles, list[str]], Iterable[str]]) -> Completer:
    """Make a completer. `names` gets the profiles, and the vendors on the command line."""

    def complete(ctx: click.Context, _: click.Parameter, incomplete: str) -> list[str]:
        try:
            profiles = _profiles(ctx)
        except ChartgenError:
            return []
        given = ctx.params.get("vendors") or profiles
        vendors = [name for name in given if name in profiles]
        return sorted({name for name in names(profiles, vendors) if name.startswith(incomplete)})

    return complete


def _profiles(ctx: click.Context) -> Profiles:
    if file := ctx.params.get("project_file"):
        project = load_project(Path(file))
    elif ctx.params.get("no_config"):
        project = NO_PROJECT
    else:
        project = find_project(Path())
    return load_profiles(ctx.params.get("vendors_dirs") or (), project)


def _entries(key: str, *keywords: str) -> Completer:
    """Make a completer for `keywords` and for the names under `key` in the vendors' profiles."""

    def names(profiles: Profiles, vendors: list[str]) -> list[str]:
        offered = list(keywords)
        for vendor in vendors:
            offered += profiles[vendor].data.get(key) or ()
        return offered

    return _from_profiles(names)


vendors = _from_profiles(lambda profiles, _: profiles)
platforms = _from_profiles(lambda profiles, _: [*platform_names(), *team_platforms(profiles)])
models = _entries("models")
networks = _entries("networks", "auto", "none")
sharing_methods = _entries("sharingMethods")
