"""GPU access for Kubernetes workloads, from vendor profiles.

These names and `chartgen.testing` are the public API. Every other module is internal.
"""

from chartgen.api import render
from chartgen.diagnostics import ChartgenError, Diagnostic
from chartgen.gpu.rendering import Rendered

__all__ = ["ChartgenError", "Diagnostic", "Rendered", "render"]
