"""Errors, warnings and notes: their types, and every code's wording."""

from chartgen.diagnostics.phrases import abridged, counted, nearest, suggest
from chartgen.diagnostics.records import NOWHERE, ChartgenError, Diagnostic, Place, diagnostic

__all__ = [
    "NOWHERE",
    "ChartgenError",
    "Diagnostic",
    "Place",
    "abridged",
    "counted",
    "diagnostic",
    "nearest",
    "suggest",
]
