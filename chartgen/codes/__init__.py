"""Every diagnostic's code and wording. Python, the Helm helpers and the manual all read it."""

from chartgen.codes import charts, fleets, gpu, inputs, snapshots
from chartgen.codes.entry import Entry, Severity

AREAS: dict[str, dict[str, Entry]] = {
    "Input and tools": inputs.CODES,
    "GPU access": gpu.CODES,
    "Charts": charts.CODES,
    "Snapshots": snapshots.CODES,
    "Fit": fleets.CODES,
}
CODES = {code: entry for area in AREAS.values() for code, entry in area.items()}

__all__ = ["AREAS", "CODES", "Entry", "Severity"]
