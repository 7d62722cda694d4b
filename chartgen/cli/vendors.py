"""`chartgen vendors`"""

import click

from chartgen.cli import options
from chartgen.cli.output import echo, table, write_result
from chartgen.diagnostics import NOWHERE
from chartgen.values.profiles import load_profiles, pick


@click.command("vendors")
@click.argument("name", required=False, shell_complete=options.complete_vendor)
@options.vendors_dirs
def command(name: str | None, vendors_dirs: tuple[str, ...]) -> None:
    """List the vendor profiles, or print one.

    \b
    Examples:
      chartgen vendors
      chartgen vendors custom > my-vendors/acme.yaml
    """
    profiles = load_profiles(vendors_dirs)
    if name is not None:
        write_result(pick(profiles, [name], NOWHERE)[name].text)
        return
    rows = [
        (each, profile.data.get("resourceName") or "-", profile.summary)
        for each, profile in profiles.items()
    ]
    echo(table([("NAME", "RESOURCE", "FOR"), *rows]))
