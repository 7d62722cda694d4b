"""Installed outside the checkout, chartgen finds its templates, profiles and tables."""

import os
import re
import shlex
import shutil
import sys
import sysconfig

import pytest

from chartgen.cli import COMMANDS
from tests.support.builders import read_files, write_files
from tests.support.tools import EXAMPLES, ROOT, ROUNDS, run
from tests.test_docs import (
    BLOCK,
    INSTALLED_PAGES,
    START_PAGES,
    check_console_example,
    check_examples,
)

pytestmark = pytest.mark.slow

ROUTES = ("wheel", "git")
# The first example of each page that a newcomer starts from.
FIRST_STEPS = {page.stem: BLOCK.search(page.read_text())[2] for page in START_PAGES}
# The commands that no first step runs, and the options that read more of the package's files.
OTHER_STEPS = """\
$ chartgen render examples/gke-deployment.yaml --replace --vendor amd > amd.yaml
$ grep -o 'amd.com/gpu: 2' amd.yaml
amd.com/gpu: 2
$ chartgen fit amd.yaml --fleet examples/fleets/karpenter.yaml | grep -o gaudi | head -n 1
gaudi
$ chartgen vendors | grep -o gaudi | head -n 1
gaudi
$ chartgen new app > /dev/null
$ helm template app --set gpu.enabled=true | grep -o 'nvidia.com/gpu: 1'
nvidia.com/gpu: 1
$ chartgen new mine --from examples/app > /dev/null
$ chartgen generate mine --from examples/app --check > /dev/null
$ helm create theirs > /dev/null && chartgen attach theirs --minimal > /dev/null
$ chartgen detach theirs > /dev/null
$ chartgen helm-plugin plugin > /dev/null
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree's packaged files, committed to a repository of their own."""
    root = tmp_path_factory.mktemp("repository")
    for name in ("chartgen", "templates", "vendors"):
        shutil.copytree(ROOT / name, root / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, root)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "test"]):
        run("git", *words, cwd=root)
    return root


@pytest.fixture(scope="module")
def sites(repository, tmp_path_factory):
    """The folder into which pip installed chartgen, for each route."""
    root = tmp_path_factory.mktemp("installed")
    # `build` makes the wheel by way of an sdist.
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", root, repository)
    (wheel,) = root.glob("*.whl")
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check")
    # The copy from git runs too few commands to repay compiling it.
    sources = {"wheel": [wheel], "git": ["--no-compile", f"git+{repository.as_uri()}"]}
    for route, source in sources.items():
        run(sys.executable, "-m", "pip", "install", *offline, "--target", root / route, *source)
    return {route: root / route for route in ROUTES}


def environment(site, folder):
    """Give the variables with which `chartgen` and `python` can import only the copy in `site`."""
    # -S skips the editable install's .pth file, so the checkout cannot be imported.
    python = [sys.executable, "-S"]
    for name, words in {"python": python, "chartgen": [*python, f"{site}/bin/chartgen"]}.items():
        write_files(folder, {f"bin/{name}": f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n'})
        (folder / "bin" / name).chmod(0o755)
    return {
        "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": f"{site}{os.pathsep}{sysconfig.get_path('purelib')}",
    }


@pytest.mark.parametrize("page", INSTALLED_PAGES, ids=lambda page: page.name)
def test_examples_give_the_output_that_is_shown(sites, tmp_path, page):
    check_examples(page, tmp_path, env=environment(sites["wheel"], tmp_path))


@pytest.mark.parametrize("page", FIRST_STEPS if ROUNDS > 1 else ["operator"])
def test_the_copy_from_git_runs_too(sites, tmp_path, page):
    """One page is enough, since both routes install the same files."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    check_console_example(FIRST_STEPS[page], tmp_path, env=environment(sites["git"], tmp_path))


def test_both_routes_install_the_same_files(sites):
    def packaged(site):
        files = read_files(site / "chartgen")
        return {name: data for name, data in files.items() if "__pycache__" not in name}

    assert "__main__.py" in packaged(sites["wheel"])
    assert packaged(sites["wheel"]) == packaged(sites["git"])


def test_every_other_command_works(sites, tmp_path):
    steps = "".join([*FIRST_STEPS.values(), OTHER_STEPS])
    assert {*re.findall(r"(?:\$|&&) chartgen (\S+)", steps)} == {*COMMANDS}
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    check_console_example(OTHER_STEPS, tmp_path, env=environment(sites["wheel"], tmp_path))
