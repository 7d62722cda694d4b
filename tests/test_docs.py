"""The manual is true: its examples run, its tables are current, and its links lead somewhere."""

import os
import re
import shlex
import shutil

import pytest

from chartgen.cli import COMMANDS
from chartgen.diagnostics.catalogue import CODES
from scripts.generate_docs import refreshed
from tests.support.builders import parse
from tests.support.tools import EXAMPLES, ROOT, SCRIPT, chartgen, run

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
# The pages that a newcomer starts from, and the Python API. test_install.py runs their examples.
START_PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/start/*.md"))]
INSTALLED_PAGES = [*START_PAGES, ROOT / "docs/reference/python.md"]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
HELP = "Show this message and exit."
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def shell(command, folder, **options):
    env = {"PATH": f"{SCRIPT.parent}{os.pathsep}{os.environ['PATH']}", "LC_ALL": "C"}
    return run("bash", "-c", command, cwd=folder, env=env | options.pop("env", {}), **options)


def check_console_example(block, folder, **options):
    """Run each `$` line, and compare its output. A line of three dots stands for any lines."""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        done = shell(command, folder, expect=None if shown else 0, **options)
        pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
        assert re.fullmatch(pattern, done.out), f"$ {command}\n{done.out}{done.err}"


def check_examples(page, folder, **options):
    """Run each example of a page, in order."""
    shutil.copytree(EXAMPLES, folder / "examples")
    blocks = BLOCK.findall(page.read_text())
    assert blocks
    for language, block in blocks:
        if language == "python":
            shell(f"python -c {shlex.quote(block)}", folder, **options)
        else:
            check_console_example(block, folder, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page not in INSTALLED_PAGES and BLOCK.search(page.read_text())],
    ids=lambda page: page.name,
)
def test_examples_give_the_output_that_is_shown(page, tmp_path):
    check_examples(page, tmp_path)


@every_page
def test_generated_tables_are_current(page):
    assert refreshed(page.read_text()) == page.read_text(), "run `make docs`"


def anchor_of(heading):
    """Spell a heading as GitHub does in a link."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


@every_page
def test_links(page):
    for target, _, anchor in re.findall(r"\]\((?!http)([^)#]*)(#([^)]*))?\)", page.read_text()):
        linked = page.parent / target if target else page
        text = "" if linked.is_dir() else linked.read_text()
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert anchor in ("", *map(anchor_of, headings))


@every_page
def test_the_source_files_that_a_page_names_exist(page):
    paths = re.findall(r"`((?:chartgen|templates/gpu|tests)/[\w/]+\.\w+)`", page.read_text())
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_help_groups_the_commands_by_the_jobs_of_the_readme():
    sections = re.findall(r"^(I .*):\n((?:  .*\n)+)", chartgen("--help").out, re.MULTILINE)
    listed = {job: re.findall(r"^  (\S+)", rows, re.MULTILINE) for job, rows in sections}
    assert listed == {
        "I have manifests": ["render", "new"],
        "I maintain a chart": ["attach", "generate", "detach"],
        "I want to find bugs": ["lint"],
        "I install someone else's chart": ["values"],
        "I review a pull request": ["snapshot"],
    }
    readme = (ROOT / "README.md").read_text()
    rows = re.findall(r"^\| (I [^|]*) \| ([^|]*) \|", readme, re.MULTILINE)
    assert {job: re.findall(r"`chartgen (\w+)`", cell) for job, cell in rows} == listed


@pytest.mark.parametrize("name", sorted({*COMMANDS} - {"vendors", "helm-plugin"}))
def test_help_has_one_example_and_the_common_flags_first(name):
    text = chartgen(name, "--help").out
    headings = re.findall(r"^(\w.*):$", text, re.MULTILINE)
    assert headings[0] == "Common options" and text.count(f"chartgen {name} ") == 1
    assert text.partition("Other options:\n")[2].split() == ["-h,", "--help", *HELP.split()]


def codes_missing_from(text):
    """List the codes that never stand in quotes, in square brackets, or first in an f-string."""
    return sorted({*CODES} - {*re.findall(r'["[]([\w-]+)(?=["\]]| \{)', text)})


def test_every_documented_code_is_raised_somewhere():
    sources = [p for p in ROOT.glob("chartgen/**/*.py") if p.parent.name != "diagnostics"]
    text = "".join(path.read_text() for path in (*sources, *ROOT.glob("templates/*/*.tpl")))
    assert codes_missing_from(text) == []


def test_every_code_is_expected_by_some_test():
    text = "".join(path.read_text() for path in ROOT.glob("tests/**/test_*.py"))
    assert codes_missing_from(text) == []


@pytest.mark.slow
def test_the_hooks_and_the_workflow_run(tmp_path):
    chartgen("new", tmp_path / "app", "--profile", "amd", "--minimal")
    config = tmp_path / "app/chartgen.yaml"
    config.write_text(
        config.read_text()
        + "snapshot: {exclude: [{access: [host, devicePlugin]}, {placement: [any, gpuNodes]}]}"
    )
    commit = "git add . && git -c user.name=test -c user.email=test@example.com commit -m test"
    shell(f"git init && {commit} && chartgen snapshot app --update && {commit}", tmp_path)
    manifests = tmp_path / "manifests"
    manifests.mkdir()
    (manifests / "app.yaml").write_text((EXAMPLES / "deployment.yaml").read_text())
    for hook in parse((ROOT / ".pre-commit-hooks.yaml").read_text())[0]:
        folder = manifests if hook["id"] == "chartgen-lint" else tmp_path / "app"
        shell(f"{hook['entry']} {shlex.join(hook['args'])}", folder)
    (workflow,) = parse((EXAMPLES / "github-workflow.yaml").read_text())
    for step in workflow["jobs"]["snapshots"]["steps"][-2:]:
        shell(
            "set -e\n" + step["run"],
            tmp_path,
            env={"CHART": "app", "GITHUB_STEP_SUMMARY": "summary"},
        )
    assert "#### New cases" in (tmp_path / "summary").read_text()
