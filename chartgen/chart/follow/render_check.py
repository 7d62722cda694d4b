"""Check with Helm that a merge leaves a chart that renders."""

import tempfile
from pathlib import Path

from chartgen.chart.follow.merge import Merge
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.writing import write_all
from chartgen.tools.helm import Helm, copy_chart
from chartgen.tools.programs import ProgramError


def check_renders(merge: Merge, helm: Helm) -> None:
    """Raise if the chart renders now, and would not after the merge."""
    draft = merge.draft
    place = Place(str(draft.root))
    helm = helm.for_chart(draft.root)
    with tempfile.TemporaryDirectory(prefix="chartgen-") as folder:
        after = copy_chart(draft.root, Path(folder, "after"))
        draft.apply_to_copy(after)
        # A template that stays may need the placeholders of a Secret that has gone.
        error = _failure(helm, after, [merge.base.files, merge.new])
        if error is None or _failure(helm, after, [merge.new]) is None:
            return
        before = copy_chart(draft.root, Path(folder, "before"))
        output = "\n".join(f"    {line}" for line in error.splitlines())
        if _failure(helm, before, [merge.base.files]) is None:
            raise ChartgenError("merge-breaks-chart", place, output=output)
    draft.diagnostics.append(diagnostic("merge-not-checked", place, output=output))


def _failure(helm: Helm, chart: Path, generated: list[dict[str, str]]) -> str | None:
    """Render a copy with the generated files in ci/, and the chart's own of the same names."""
    placeholders = {
        f"{number}/{name}": text.encode()
        for number, files in enumerate(generated)
        for name, text in files.items()
        if name.startswith("ci/")
    }
    folder = chart.with_name(f"{chart.name}-values")
    write_all(folder, placeholders)
    own = (chart / name.partition("/")[2] for name in placeholders)
    try:
        helm.template(chart, [*(folder / n for n in placeholders), *filter(Path.is_file, own)])
    except ProgramError as error:
        return error.output
    return None
