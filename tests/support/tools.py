"""The real programs that the tests use, and ways to run them and chartgen."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml
from click.testing import CliRunner

from chartgen.cli import main
from chartgen.files.programs import ProgramError
from chartgen.helm.program import error_code

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
CHARTGEN = [sys.executable, "-m", "chartgen"]
SCRIPT = Path(sys.executable).with_name("chartgen")
HELMS = ("helm3", "helm4")
OLDEST_HELM = "helm-oldest"
IS_QUICK = "QUICK" in os.environ  # `make quick` repeats no test for a second Helm.
EVERY_HELM = HELMS[-1:] if IS_QUICK else (*HELMS, OLDEST_HELM)
ROUNDS = int(os.environ.get("FUZZ", "1"))  # How many times over to run the seeded tests.


def read_yaml(text):
    """Read documents with PyYAML, so that a fault in chartgen's own reader cannot hide one."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return [each for each in yaml.load_all(text, loader) if each is not None]


def tool(prefix, name):
    """A missing program fails the test, except where conda-forge has no build of it."""
    path = ROOT / ".tools" / prefix / "bin" / name
    if not path.exists():
        if prefix == "servers" and platform.system() != "Linux":
            pytest.skip(f"NOT TESTED: there is no {name} for {platform.system()}")
        pytest.fail(f"{path} is missing: run `make tools`")
    return str(path)


class Done(NamedTuple):
    code: int
    out: str
    err: str


def chartgen(*arguments, stdin=None, expect=0, env=None):
    """Run the command in this process. An exception that would be a traceback is raised."""
    result = CliRunner().invoke(
        main, [str(each) for each in arguments], input=stdin, env=env, catch_exceptions=False
    )
    assert expect in (None, result.exit_code), result.output
    done = Done(result.exit_code, result.stdout_bytes.decode(), result.stderr)
    if "Nothing is left to do" in done.err:
        _assert_that_lint_agrees([str(each) for each in arguments], done.out, env)
    return done


def _assert_that_lint_agrees(arguments, printed, env):
    """Every move that says so, in any test, must leave nothing for `lint` at its destination."""
    given = main.get_command(None, "render").make_context("render", arguments[1:]).params
    flags = ["--platform", given["platform"]] if given["platform"] not in (None, "auto") else []
    flags += [word for file in given["values_files"] for word in ("-f", file)]
    flags += [word for folder in given["vendors_dirs"] for word in ("--vendors-dir", folder)]
    flags += ["--config", given["project_file"]] if given["project_file"] else []
    flags += [word for code in given["ignore"] for word in ("--ignore", code)]
    if given["is_in_place"]:
        chartgen("lint", *given["arguments"], *flags, env=env)
    elif printed and not given["output_format"] and "ResourceList" not in printed:
        chartgen("lint", *flags, stdin=printed, env=env)


def refused(code, *arguments, stdin=None, env=None):
    """Run a command that must exit 2 with this code and print no result. Gives the message."""
    done = chartgen(*arguments, stdin=stdin, expect=2, env=env)
    assert done.out == ""
    assert f"error[{code}]" in done.err, done.err
    return done.err


def run(*command, stdin="", expect=0, env=None, **options):
    done = subprocess.run(
        [str(each) for each in command],
        input=stdin.encode(),
        capture_output=True,
        env={**os.environ, **(env or {})},
        **options,
    )
    out, err = done.stdout.decode(), done.stderr.decode()
    assert expect is None or done.returncode == expect, f"{command}\n{out}\n{err}"
    return Done(done.returncode, out, err)


class HelmCli:
    def __init__(self, version, kubeconfig=None):
        self.version = version
        self.path = tool(version, "helm")
        self._env = {"GOMAXPROCS": "1", **({"KUBECONFIG": str(kubeconfig)} if kubeconfig else {})}

    def __call__(self, *arguments, values=None, expect=0):
        extra = ["--values", "-"] if values is not None else []
        stdin = json.dumps(values, ensure_ascii=False) + "\n"
        return run(self.path, *arguments, *extra, stdin=stdin, expect=expect, env=self._env)

    def objects(self, chart, values=None, *arguments, release="demo"):
        done = self("template", release, chart, *arguments, values=values)
        return read_yaml(done.out)

    def outcome(self, chart, values=None, *arguments, release="demo"):
        """The objects, or the code of the error."""
        done = self("template", release, chart, *arguments, values=values, expect=None)
        if done.code:
            return error_code(ProgramError([], done.err)) or done.err
        return read_yaml(done.out)

    def as_user(self, kubeconfig):
        return HelmCli(self.version, kubeconfig)
