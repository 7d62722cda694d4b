"""Render a team's own Jinja template, such as a file of its starter chart, in a sandbox.

The template can reach its variables and nothing else, not even another file.
"""

import traceback
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.jinja import SYNTAX
from chartgen.files.reading import read_text

SUFFIX = ".j2"


def render_file(file: Path, /, **variables: Any) -> str:
    text = read_text(file)
    environment = ImmutableSandboxedEnvironment(undefined=StrictUndefined, **SYNTAX)
    try:
        return environment.from_string(text).render(variables)
    except Exception as error:  # The file's own expressions may raise anything.
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == "<template>"]
        innermost_line = lines[-1] if lines else None
        place = Place(str(file), getattr(error, "lineno", None) or innermost_line)
        known = ", ".join(variables)
        raise ChartgenError("cannot-render", place, problem=error, variables=known) from None
