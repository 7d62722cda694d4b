"""Flags that do not go together are refused, and flags are listed, completed and written out."""

import io
import re
import sys

import click
import pytest
from click.shell_completion import ShellComplete

from chartgen.cli import main, options
from chartgen.cli.remedies import FLAG_OF_SETTING, with_flags
from chartgen.cli.setting_flags import setting_flags
from chartgen.diagnostics import Diagnostic
from chartgen.settings.project import NO_PROJECT
from tests.support.builders import write_files
from tests.support.tools import chartgen, refused

PRINTING = ("--list", "--show=", "--show-values=")
# For each message, a command and the flags that each cause it.
MISUSES = {
    "No such command": ("", "options"),
    "--alias needs --adopt": ("attach a", "--alias=a=b"),
    "Give --alias as PATH=SETTING": ("attach a --adopt --alias=a=b", "--alias=a"),
    "a value on both sides": ("attach a --adopt", "--alias=a:1=b", "--alias=a=b:1"),
    "--repository goes with": ("", "attach a --repository=r", "new a --repository=r"),
    "--library cannot be used": ("new a --library=l", "--minimal", "--vendors-dir=v"),
    "--library cannot be": ("attach a --library=l", "--minimal", "--vendors-dir=v"),
    "are for a starter": ("new a --from=m", "--kind=job", "--image=i"),
    "--starter or --from": ("new a --from=m", "--starter=s"),
    "--as-library takes only": (
        "new a --as-library",
        *("--starter=s", "--from=m", "--kind=job", "--image=i"),
        *("--minimal", "--library=l", "--style=wrap"),
    ),
    "--fleet FILE or --cluster": ("fit", "app.yaml"),
    "--config or --no-config": ("vendors --config=c", "--no-config"),
    "go with --image": ("render", "--kind=job", "--name=n", "--command"),
    "--command needs": ("render --image=i", "--command"),
    "it takes no manifest": ("render --image=i", "app.yaml", "app.yaml -- a"),
    "--existing or --cluster": ("render --existing=e", "--cluster"),
    "--in-place cannot": ("render --in-place", "--image=i", "-o o", "--format=yaml"),
    "--new-objects goes with": ("render --new-objects=n", "", "--format=yaml"),
    "patches cannot add": ("render --image=i", "--format=patches"),
    "a file of its own": (
        "render app.yaml --format=patches",
        *("--new-objects=-", "--new-objects=a/../o -o o", "--new-objects=o -o a/../o"),
    ),
    "Give only one of": ("snapshot app.yaml --update", "--base=", *PRINTING),
    "--coverage cannot": ("snapshot app.yaml --coverage", *PRINTING),
    "take one chart or manifest": ("snapshot app.yaml gpu.yaml", "--dir=d", *PRINTING),
    "--replace or --remove": ("values a --replace", "--remove"),
    "go with oci:// or --repo": ("values a", "--version=1", "--plain-http"),
    "--chart goes with": ("values a", "--chart=c"),
}


@pytest.mark.parametrize("message", MISUSES)
def test_a_misuse_is_named(message):
    command, *variants = MISUSES[message]
    for flags in variants:
        assert message in chartgen(*command.split(), *flags.split(), expect=2).err, flags


def test_a_terminal_is_not_waited_for(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", terminal)
    with pytest.raises(click.UsageError, match="pipe manifests in"):
        options.manifests_or_stdin([], NO_PROJECT)
    assert len(options.manifests_or_stdin(["app.yaml"], NO_PROJECT)) == 1


def test_help_lists_the_flags_of_a_command_in_its_own_groups_and_then_in_the_shared_ones():
    sections = re.findall(r"^(\w.*):\n((?:  .*\n)+)", chartgen("fit", "-h").out, re.MULTILINE)
    flags = [(title, re.findall(r"^  (?:-\w, )?--(\S+)", rows, re.M)) for title, rows in sections]
    assert flags == [
        ("Common options", ["fleet", "cluster", "pull", "format", "strict"]),
        ("Values", ["values", "values-key"]),
        ("Your project", ["config", "no-config", "vendors-dir", "ignore"]),
        ("Other options", ["help"]),
    ]


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("render", "vendor platform count model target replace remove in-place"),
        ("attach", "library diff values"),
        ("snapshot", "update base format values"),
    ],
)
def test_a_common_flag_is_taken_out_of_its_shared_group(command, flags):
    section = chartgen(command, "-h").out.partition("Common options:\n")[2].partition("\n\n")[0]
    assert re.findall(r"^  (?:-\w, )?--(\S+)", section, re.MULTILINE) == flags.split()


TEAM = "apiVersion: chartgen/v3\nproject: {platforms: {%s: {}}}\n"


@pytest.mark.parametrize(
    ("words", "start", "expected"),
    [
        ("render --vendor", "n", ["neuron", "nvidia"]),
        ("render --vendors-dir vendors --vendor", "m", ["mine"]),
        ("render --vendors-dir absent --vendor", "", []),
        ("render --model", "v5", ["v5e", "v5p"]),
        ("render --vendor amd --vendor typo --model", "v", ["v710"]),
        ("render --vendor amd --vendor tpu --model", "v5", ["v5e", "v5p"]),
        ("render --vendor custom --network", "", ["auto", "none"]),
        ("render --network", "e", ["efa"]),
        ("render --sharing", "mig", ["mig", "mig-single"]),
        ("lint --platform", "e", ["east", "eks"]),
        ("render --config other.yaml --platform", "e", ["edge", "eks"]),
        ("render --no-config --platform", "e", ["eks"]),
        ("new --profile", "a", ["amd"]),
        ("vendors", "a", ["amd"]),
        ("", "f", ["fit"]),
    ],
)
def test_completion(words, start, expected):
    files = {"chartgen.yaml": TEAM % "east", "other.yaml": TEAM % "edge"}
    write_files(".", {**files, "vendors/mine.yaml": "resourceName: a.io/b\n"})
    found = ShellComplete(main, {}, "chartgen", "").get_completions(words.split(), start)
    assert [item.value for item in found] == expected


def test_a_project_is_announced_once_unless_it_ignores_that():
    write_files(".", {"chartgen.yaml": TEAM % "east"})
    assert chartgen("lint", "app.yaml", "gpu.yaml").err.count("note[project-file]") == 1
    write_files(
        ".", {"chartgen.yaml": "apiVersion: chartgen/v3\nproject: {ignore: [project-file]}"}
    )
    assert chartgen("lint", "app.yaml").err == ""


@pytest.mark.parametrize("paths", ["app.yaml a", "a app.yaml", "b a"])
def test_inputs_of_different_projects_are_refused(paths):
    write_files(".", {"a/chartgen.yaml": TEAM % "east", "b/chartgen.yaml": TEAM % "edge"})
    said = refused("invalid-option", "lint", *paths.split())
    assert "a/chartgen.yaml: only some of the inputs" in said


@pytest.mark.parametrize(
    ("remedy", "expected"),
    [
        ("Set gpu.count=2.", "Give --count 2."),
        ("Or set gpu.deviceModels={a100-80gb}.", "Or give --model a100-80gb."),
        ("Set gpu.access to dra.", "Give --access as dra."),
        ("Change gpu.access to dra.", "Change --access to dra."),
        ("Reset gpu.vendor.", "Reset --vendor."),
        ("Set gpu.targets.a, a.gpu.count, egpu.count, gpu.counts or gpu.enabled.", None),
    ],
)
def test_a_remedy_names_flags(remedy, expected):
    found = with_flags(Diagnostic("c", "note", "m", remedy), "gpu", FLAG_OF_SETTING)
    assert found.remedy == (expected or remedy)


def parsed(arguments):
    found = []
    command = click.command()(setting_flags(lambda flags: found.append(flags)))
    command(arguments.split(), standalone_mode=False)
    return found[0]


def test_each_flag_gives_its_setting_and_is_written_out_again():
    write_files(".", {"v.yaml": "w: {count: 9}"})
    arguments = (
        "--vendor amd --target Job/a --count 0 --access dra --platform eks --model l4 --memory 1Gi "
        "--shm 2Gi --share 0.5 --sharing mps --network efa --queue q -f v.yaml "
        "--set w.count=8 --values-key w --vendors-dir d"
    )
    user = parsed(arguments).user_values()
    assert user.flags == arguments.split()
    assert user.merged["w"] == {
        "enabled": True,
        "vendor": ["amd"],
        "targets": [{"match": "Job/a"}],
        "count": 0,
        "access": "dra",
        "clusterPlatform": "eks",
        "deviceModels": ["l4"],
        "deviceMemory": "1Gi",
        "sharedMemory": "2Gi",
        "deviceShare": "0.5",
        "sharingMethod": "mps",
        "fastNetwork": "efa",
        "queueName": "q",
    }
    assert parsed("").user_values().flags == []


def test_a_count_of_null_is_refused_rather_than_dropped():
    assert 'got "null"' in refused("invalid-values", "render", "app.yaml", "--count", "null")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", "--count, --vendor"),
        ("--set a=1 --count 2", "--count, gpu.vendor"),
        ("-f a", "gpu.count, gpu.vendor"),
    ],
)
def test_beside_values_only_the_given_flags_are_named(arguments, expected):
    message = Diagnostic("c", "note", "m", "gpu.count, gpu.vendor")
    assert parsed(arguments).with_flag_names(message).remedy == expected
