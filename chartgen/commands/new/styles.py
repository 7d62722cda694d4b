"""For `chartgen new`, choose how the chart adds the GPU fields to its workloads.

In the inline style, a workload's own template prints the GPU fields. In the wrap style, chartgen's
templates add them to that template's output.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from chartgen.chart.inline.refusal import NotInlineError
from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.settings.config import INLINE, WRAP, Config

_Plan = TypeVar("_Plan")


def in_best_style(
    plan: Callable[[Config], _Plan], config: Config, style: str
) -> tuple[_Plan, list[Diagnostic]]:
    """Call `plan` with `config` in the given `style`, and return its result and any notes.

    Without a style, try inline and fall back to wrap. A chart that uses a library defaults to wrap.
    """
    if style or config.library:
        return plan(replace(config, style=style or WRAP)), []
    try:
        return plan(replace(config, style=INLINE)), []
    except NotInlineError as error:
        note = diagnostic("style-is-wrap", reason=error.reason)
    return plan(replace(config, style=WRAP)), [note]
