"""`chartgen vendors`: show the GPU vendors' profiles."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from chartgen.cli import completion, options
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import echo, table, write_result
from chartgen.cli.project_flags import ProjectFlags, project_flags
from chartgen.diagnostics import NOWHERE
from chartgen.settings.platforms import changes_in_words, platform_names
from chartgen.settings.profiles import Profile, load_profiles, pick, team_platforms


@click.command("vendors", cls=GroupedCommand)
@click.argument("name", required=False, shell_complete=completion.vendors)
@options.vendors_dirs
@project_flags
def command(
    name: str | None,
    vendors_dirs: tuple[str, ...],
    projects: ProjectFlags,
) -> None:
    """List the vendors, platforms and models, or print a profile.

    \b
    Example:
      chartgen vendors custom > my-vendors/acme.yaml
    """
    profiles = load_profiles(vendors_dirs, projects.of(Path()))
    if name is not None:
        write_result(pick(profiles, [name], NOWHERE)[name].text)
        return
    vendor_rows = [("NAME", "RESOURCE", "FOR")]
    model_rows = [("VENDOR", "MODELS")]
    for vendor, profile in profiles.items():
        vendor_rows.append((vendor, profile.data.get("resourceName") or "-", profile.summary))
        if profile.data.get("models"):
            model_rows.append((vendor, ", ".join(profile.data["models"])))
    echo(table(vendor_rows))
    echo("\n" + table([("PLATFORM", "CHANGES"), *_platform_rows(profiles)]))
    echo("\n" + table(model_rows))


def _platform_rows(profiles: Mapping[str, Profile]) -> Iterator[tuple[str, str]]:
    for platform in (*platform_names(), *team_platforms(profiles)):
        changes = []
        for vendor, profile in profiles.items():
            if description := changes_in_words(profile.data, platform):
                changes.append(f"{vendor}: {description}")
        first, *others = changes or ["nothing"]
        yield platform, first
        for text in others:
            yield "", text
