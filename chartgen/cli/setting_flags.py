"""The flags for GPU settings, such as --vendor and --set, which `render` and `values` share.

A flag such as `--count 2` is short for setting `gpu.count`, as a values file could.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import click

from chartgen.cli import completion, options
from chartgen.cli.remedies import FLAG_OF_SETTING, with_flags
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.yaml.scalars import resolve
from chartgen.settings.platforms import platform_names
from chartgen.settings.schema import ACCESS_MODES
from chartgen.settings.set_flag import SET_FLAGS
from chartgen.settings.settings import UserValues, read_values, split_key
from chartgen.settings.validate import Layer
from chartgen.tree.paths import Map, dig, nest


def _set_option(flag: str, value: str, text: str) -> Callable[[Any], Any]:
    return click.option(flag, multiple=True, metavar=f"KEY={value}", help=text)


_OPTIONS = (
    click.option(
        "--vendor",
        "vendors",
        multiple=True,
        metavar="NAME",
        shell_complete=completion.vendors,
        help="The vendor, such as amd. A DaemonSet can take several.  [default: nvidia]",
    ),
    options.targets,
    click.option(
        "--count", "device_count", metavar="N", help="Whole devices for each chosen container."
    ),
    click.option(
        "--access",
        type=click.Choice(ACCESS_MODES),
        help="devicePlugin reserves devices by a limit, and dra by a claim. host shares all of "
        "the node's devices, and is what auto gives a DaemonSet.",
    ),
    click.option(
        "--platform",
        metavar="NAME",
        shell_complete=completion.platforms,
        help=f"Your kind of cluster: {', '.join(platform_names())}. "
        "In render, auto recognises it from --cluster or --existing.",
    ),
    click.option(
        "--model",
        "models",
        multiple=True,
        metavar="NAME",
        shell_complete=completion.models,
        help="Require this GPU model, such as l4. Repeat it to allow several.",
    ),
    click.option(
        "--memory",
        metavar="SIZE",
        help="Require at least this much memory on each device, such as 80Gi.",
    ),
    click.option("--shm", metavar="SIZE", help="Mount a /dev/shm of this size, such as 8Gi."),
    click.option(
        "--share", metavar="PART", help="Ask for a part of one device: 1g.10gb, 10Gi or 0.5."
    ),
    click.option(
        "--sharing",
        metavar="METHOD",
        shell_complete=completion.sharing_methods,
        help="How the cluster shares devices: mig, mig-single, time-slicing, mps, hami, kai or "
        "volcano.",
    ),
    click.option(
        "--network",
        metavar="NAME",
        shell_complete=completion.networks,
        help="The fast network between nodes: efa, gke-rdma or infiniband; auto for the "
        "platform's; or none.",
    ),
    click.option("--queue", metavar="NAME", help="Send the workload through this queue of Kueue."),
    options.values_files,
    _set_option("--set", "VALUE", "Set values, as for Helm."),
    _set_option("--set-string", "VALUE", "Like --set, but the value is always a string."),
    _set_option("--set-json", "JSON", "Like --set, but the value is JSON."),
    _set_option("--set-file", "FILE", "Like --set, but the value is read from a file."),
    _set_option("--set-literal", "VALUE", "Like --set, but the value is taken literally."),
    options.values_key,
    options.vendors_dirs,
)


class SettingFlags(NamedTuple):
    """What the user gave for each flag of the group."""

    vendors: tuple[str, ...]
    targets: tuple[str, ...]
    device_count: str | None
    access: str | None
    platform: str | None
    models: tuple[str, ...]
    memory: str | None
    shm: str | None
    share: str | None
    sharing: str | None
    network: str | None
    queue: str | None
    values_files: tuple[str, ...]
    sets: dict[str, tuple[str, ...]]  # The arguments of --set, --set-json and the like, by flag.
    values_key: str
    vendors_dirs: tuple[str, ...]

    @property
    def gives_values(self) -> bool:
        """Whether the user gave -f, --set or a flag like it."""
        return bool(self.values_files or any(self.sets.values()))

    def user_values(self) -> UserValues:
        """Read the values files, and lay the other flags over them."""
        user = read_values(self.values_files, self.sets)
        for flag, settings in self._shorthands().items():
            data = nest(split_key(self.values_key), {"enabled": True, **settings})
            user = user.with_layer(Layer(data, Place(flag)))
        return user._replace(flags=self._as_arguments())

    def overridden(self, user: UserValues) -> Iterator[Diagnostic]:
        """Warn about each flag that has no effect, because every entry of `targets` overrides it.

        An entry's own setting is more specific than a flag, and wins.
        """
        targets = dig(user.merged, *split_key(self.values_key), "targets")
        for flag, settings in self._shorthands().items():
            for name in settings:
                if targets and all(target.get(name) is not None for target in targets):
                    yield diagnostic("flag-overridden", Place(flag), name=name, key=self.values_key)

    def with_flag_names(self, message: Diagnostic) -> Diagnostic:
        """Make a message's advice name flags, such as `--count` for `gpu.count`.

        If the user gave -f or --set, do so only for the flags that they also gave.
        """
        if not self.gives_values:
            return with_flags(message, self.values_key, FLAG_OF_SETTING)
        given: list[str] = []
        for settings in self._shorthands().values():
            given += settings.keys()
        return with_flags(message, self.values_key, given)

    def _as_arguments(self) -> list[str]:
        """Write the flags out again, for a command that the user can run."""
        given = {
            "--vendor": self.vendors,
            "--target": self.targets,
            "--count": [self.device_count],
            "--access": [self.access],
            "--platform": [self.platform],
            "--model": self.models,
            "--memory": [self.memory],
            "--shm": [self.shm],
            "--share": [self.share],
            "--sharing": [self.sharing],
            "--network": [self.network],
            "--queue": [self.queue],
            "-f": self.values_files,
            **self.sets,
            "--values-key": [] if self.values_key == "gpu" else [self.values_key],
            "--vendors-dir": self.vendors_dirs,
        }
        arguments = []
        for flag, texts in given.items():
            for text in texts:
                if text is not None:
                    arguments += [flag, text]
        return arguments

    def _shorthands(self) -> dict[str, Map]:
        """Return the settings that each given flag stands for."""
        count = self.device_count
        values = {
            "vendor": list(self.vendors) or None,
            "targets": [{"match": target} for target in self.targets] or None,
            "count": None if count is None else _number(count),
            "access": self.access,
            "clusterPlatform": self.platform,
            "deviceModels": list(self.models) or None,
            "deviceMemory": self.memory,
            "sharedMemory": self.shm,
            "deviceShare": self.share,
            "sharingMethod": self.sharing,
            "fastNetwork": self.network,
            "queueName": self.queue,
        }
        given = {name: value for name, value in values.items() if value is not None}
        return {FLAG_OF_SETTING[name]: {name: value} for name, value in given.items()}


def setting_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags to a click command, which gets them as its `flags` argument."""

    @functools.wraps(command)
    def with_group(**arguments: Any) -> None:
        # click passes --set-json, for example, as the argument set_json.
        arguments["sets"] = {flag: arguments.pop(flag[2:].replace("-", "_")) for flag in SET_FLAGS}
        given = {name: arguments.pop(name) for name in SettingFlags._fields}
        command(flags=SettingFlags(**given), **arguments)

    decorated: Callable[..., None] = with_group
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


@contextmanager
def errors_in_terms_of(flags: SettingFlags) -> Iterator[None]:
    """Name settings by their flags in the remedy of any ChartgenError."""
    try:
        yield
    except ChartgenError as error:
        error.diagnostic = flags.with_flag_names(error.diagnostic)
        raise


def _number(text: str) -> object:
    """Read a flag's text as a number.

    Anything but a whole number is left for the schema to explain.
    """
    value = resolve(text)
    return text if value is None else value
