"""Name the lines of kustomizations that a move has left behind, such as an inline patch."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.folders import files_below
from chartgen.files.reading import read_text
from chartgen.files.yaml.outline import LINE_BREAK
from chartgen.gpu.results import Moved
from chartgen.kube.manifests import PathTest, is_kustomization


def patches_left(
    sources: Sequence[str], moved: Moved, is_excluded: PathTest
) -> Iterator[Diagnostic]:
    for folder in filter(Path.is_dir, map(Path, sources)):
        files = files_below(folder, lambda each: each.name.startswith("."))
        for file in (each for each in files if is_kustomization(each) and not is_excluded(each)):
            for number, line in enumerate(LINE_BREAK.split(read_text(file)), 1):
                if what := moved.stale_word(line.partition("#")[0].replace("~1", "/")):
                    yield diagnostic("patch-not-moved", Place(str(file), number), what=what)
