"""Diagnostics of `chartgen snapshot`."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "snapshots-of-another": Wording(
        "error",
        "the snapshots in this folder were recorded from another manifest, {source}.",
        "Give this manifest a folder of its own with --dir.",
    ),
    "not-a-snapshot": Wording(
        "warning",
        "this file is in the snapshot folder, but chartgen did not write it.",
        "Move or delete it.",
    ),
    "chart-out-of-date": Wording(
        "warning",
        "the chart's generated files are out of date, and were rendered as they are.",
        "Run `chartgen generate` first.",
    ),
    "unknown-case": Wording(
        "error",
        "the snapshots do not hold the case {case}. {advice}",
        "Give --list to see the cases (the sets of values that are rendered), or --update to "
        "record them.",
    ),
    "recorded-by-another-version": Wording(
        "note",
        "an earlier version of chartgen recorded these snapshots, which may explain the "
        "differences.",
        "Check whether the corrections in chartgen's changelog explain the differences. If so, "
        "record new snapshots with --update.",
    ),
    "snapshots-packaged": Wording(
        "warning",
        "this file does not exclude the snapshots, so Helm puts them into each package and "
        "release.",
        "Add the line {line} to it.",
    ),
    "mask-unused": Wording(
        "warning",
        "the mask '{mask}' matches no field, so it hides nothing in the snapshots.",
        "Correct or remove it under snapshot.mask in chartgen.yaml.",
    ),
}
