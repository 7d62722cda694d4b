"""Diagnostics of `chartgen snapshot`."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "snapshots-of-another": Wording(
        "error", "these snapshots belong to {source}.", "Give this manifest its own with --dir."
    ),
    "not-a-snapshot": Wording(
        "warning",
        "this file stands among the snapshots, and chartgen did not write it.",
        "Move or delete it.",
    ),
    "chart-out-of-date": Wording(
        "warning",
        "the chart was rendered as it stands, which is not as chartgen would generate it now.",
        "Run `chartgen generate` first.",
    ),
    "unknown-case": Wording(
        "error",
        "the snapshots do not hold the case {case}. {advice}",
        "`--list` shows the cases, and `--update` records them.",
    ),
    "newer-cases": Wording(
        "note",
        "{what} is newer than these snapshots, and was not checked.",
        "Run the command with --update to record it.",
    ),
    "mask-unused": Wording(
        "warning", "the mask '{mask}' matches no field.", "Correct or remove it in chartgen.yaml."
    ),
}
