"""The maintainer's own templates in a chart, as opposed to the generated ones."""

import re

from chartgen.chart.edit.draft import Draft
from chartgen.files.folders import files_below
from chartgen.helm.program import is_generated


def own_templates(draft: Draft) -> dict[str, str]:
    """Read the maintainer's templates, by their path under `templates/`, but no hidden file."""
    top = draft.root / "templates"
    paths = files_below(top, lambda each: each.name.startswith(".")) if top.is_dir() else ()
    names = {path.relative_to(top).as_posix() for path in paths if path.exists()}
    names.update(
        n.removeprefix("templates/") for n in draft.created() if n.startswith("templates/")
    )
    return {
        name: draft.read(f"templates/{name}") or ""
        for name in sorted(names)
        if not is_generated(f"templates/{name}")
    }


def templates_that_read(draft: Draft, key_path: tuple[str, ...]) -> list[str]:
    """List the maintainer's templates that seem to read the values at `key_path`."""
    reads = values_reader(key_path)
    return [f"templates/{n}" for n, text in own_templates(draft).items() if reads.search(text)]


def values_reader(key_path: tuple[str, ...]) -> re.Pattern[str]:
    """Make the pattern of a template's text that reads the values at `key_path`."""
    *parents, last = map(re.escape, key_path)
    # As in .Values.a.gpu, (.Values.a).gpu, index .Values "a" "gpu" or dig "a" "gpu" "" .Values.
    steps = "".join(rf"""\)?(?:\.{key}\b(?!-)|\s+"{key}")""" for key in (*parents, last))
    quoted = r"\s+".join(f'"{key}"' for key in (*parents, last))
    patterns = [rf"\.Values{steps}", rf"\bdig\s+{quoted}[^}}]*\.Values(?:\.AsMap)?(?![.\w])"]
    if parents:  # As in `with .Values.a`, and then `.gpu`.
        patterns.append(rf"\.Values\.{parents[0]}\b.*(?:[\s(]|\$\w+)\.{last}\b")
    return re.compile("|".join(patterns), re.DOTALL)
