"""What a shell offers for the flags that take the name of a vendor, a platform and the like."""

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
    """Make a completer. `names` gets the profiles, and the vendors that the line has named."""

    def complete(ctx: click.Context, _: click.Parameter, incomplete: str) -> list[str]:
        try:
            profiles = _profiles(ctx)
        except ChartgenError:
            return []
        vendors = [each for each in ctx.params.get("vendors") or profiles if each in profiles]
        return sorted({each for each in names(profiles, vendors) if each.startswith(incomplete)})

    return complete


def _profiles(ctx: click.Context) -> Profiles:
    if file := ctx.params.get("project_file"):
        project = load_project(Path(file))
    else:
        project = NO_PROJECT if ctx.params.get("no_config") else find_project(Path())
    return load_profiles(ctx.params.get("vendors_dirs") or (), project)


def _entries(key: str, *words: str) -> Completer:
    """Offer the names under a key of the vendors' profiles, and these words."""

    def names(profiles: Profiles, vendors: list[str]) -> list[str]:
        return [*words, *(name for each in vendors for name in profiles[each].data.get(key) or ())]

    return _from_profiles(names)


vendors = _from_profiles(lambda profiles, _: profiles)
platforms = _from_profiles(lambda profiles, _: [*platform_names(), *team_platforms(profiles)])
models = _entries("models")
networks = _entries("networks", "auto", "none")
sharing_methods = _entries("sharingMethods")
