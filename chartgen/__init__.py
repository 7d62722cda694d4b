"""GPU access for Kubernetes workloads, from vendor profiles.

These names and `chartgen.testing` are the public API. Every other module is internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chartgen.api import ChartValues, FitReport, LintReport, chart_values, fit, lint, render
    from chartgen.diagnostics import ChartgenError, Diagnostic
    from chartgen.gpu.rendering import Rendered

__all__ = [
    "ChartValues",
    "ChartgenError",
    "Diagnostic",
    "FitReport",
    "LintReport",
    "Rendered",
    "chart_values",
    "fit",
    "lint",
    "render",
]


def __getattr__(name: str) -> Any:
    """Load the API when it is first used, so that a command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'chartgen' has no attribute '{name}'")
    return getattr(importlib.import_module("chartgen.api"), name)


def __dir__() -> list[str]:
    return __all__
