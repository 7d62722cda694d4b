"""Try the planned changes on a copy of the chart, with the real Helm."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from chartgen.chart.attach.discovery import Found
from chartgen.chart.edit.draft import Draft
from chartgen.chart.volatile import differing_paths, find_volatile, mask_volatile
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.trees import Map, dig, dotted, nest
from chartgen.kube.manifests import object_id, objects_in
from chartgen.kube.workloads import MARKER
from chartgen.tools.helm import Helm, Sourced, copy_chart, parse_output
from chartgen.tools.programs import ProgramError
from chartgen.values.config import Config


class ChangedWhenOffError(ChartgenError):
    """The chart renders, but not as it did."""


def prove(
    helm: Helm, draft: Draft, config: Config, chosen: Sequence[Found], files: Sequence[str]
) -> None:
    """Raise unless nothing changes with GPU access off, and the chosen do with it on."""
    # With a variable of its own, even an empty profile changes something.
    probe = {"enabled": True, config.profiles[0]: {"env": [{"name": "CHARTGEN_PROBE"}]}}
    with tempfile.TemporaryDirectory(prefix="chartgen-") as folder:
        trial = copy_chart(draft.root, Path(folder, "chart"))
        draft.apply_to_copy(trial)

        def render(state: str, settings: Map) -> list[Sourced]:
            try:
                return parse_output(helm.template(trial, files, nest(config.key_path, settings)))
            except ProgramError as error:
                problem = f"Helm fails with GPU access {state}: {error.output.splitlines()[0]}"
                raise _unproven(draft, problem, error.output) from None

        # The original is rendered before and after, so that a clock counts as random too.
        before = parse_output(helm.template(draft.root, files))
        off = render("off", {"enabled": False})
        volatile = find_volatile(before, parse_output(helm.template(draft.root, files)))
        _check_same(draft, mask_volatile(before, volatile), mask_volatile(off, volatile))
        _check_changed(draft, render("on", probe), chosen)


def _check_same(draft: Draft, before: Sequence[Sourced], after: Sequence[Sourced]) -> None:
    if len(before) != len(after):
        raise _unproven(draft, f"the chart gives {len(after)} objects, not {len(before)}")
    for one, other in zip(before, after, strict=True):
        for path in differing_paths(one.data, other.data):
            problem = f"{object_id(one.data)} changes at {dotted(path)} with GPU access off"
            raise ChangedWhenOffError("attach-unproven", Place(str(draft.root)), problem=problem)


def _check_changed(draft: Draft, on: Sequence[Sourced], chosen: Sequence[Found]) -> None:
    marked = {
        (source, manifest.get("kind"))
        for source, data in on
        for manifest in objects_in(data)
        if dig(manifest, "metadata", "annotations", MARKER)
    }
    for each in chosen:
        if (each.template, each.kind) not in marked:
            raise _unproven(draft, f"{each.id} does not change with GPU access on")


def _unproven(draft: Draft, problem: str, output: str = "") -> ChartgenError:
    detail = "".join(f"\n    {line}" for line in output.splitlines()[1:8] if line.strip())
    return ChartgenError(
        "attach-unproven", Place(str(draft.root)), problem=(problem + detail).rstrip(".")
    )
