"""Report the fields that still belong to another platform after `--replace` or `--remove`."""

from collections.abc import Collection, Iterator, Sequence

from chartgen.diagnostics import Diagnostic
from chartgen.files.yaml import Document, load_documents
from chartgen.files.yaml.outline import lines_of
from chartgen.gpu.lift.foreign_parts import foreign_parts
from chartgen.gpu.run import Run
from chartgen.kube.manifests import all_objects, name_of, objects_by_path, objects_in


def report_foreign_parts(run: Run, documents: Sequence[Document], skipped: set[int]) -> None:
    """Report each such field at its line in the input, unless `id(object)` is in `skipped`."""
    classes = [
        name_of(manifest)
        for manifest in all_objects(documents)
        if manifest["kind"] == "StorageClass"
    ]
    for document in documents:
        run.place = document.place
        findings = []
        for manifest in objects_in(document.data):
            if id(manifest) not in skipped:
                findings += [finding for finding, _ in foreign_parts(manifest, run, classes)]
        if findings:
            run.diagnostics += _at_their_lines(run, document, dict.fromkeys(findings), classes)


def _at_their_lines(
    run: Run, document: Document, findings: Collection[Diagnostic], classes: list[str]
) -> Iterator[Diagnostic]:
    """Yield each finding at every line of the input where it applies.

    The document's data has been changed in place, so its original text is parsed again.
    """
    as_read = load_documents(document.body, "")[0].data
    located = []
    for start, manifest in objects_by_path(as_read):
        for finding, path in foreign_parts({"kind": "", **manifest}, run, classes):
            if finding in findings:
                located.append((finding, (*start, *path)))
    in_input = {finding for finding, _ in located}
    # The remaining findings are about newly added fields, so they get the document's own line.
    located += [(finding, ()) for finding in findings if finding not in in_input]
    first_line = document.place.line or 1
    offsets = lines_of(document.body, [path for _, path in located])
    for (finding, _), offset in zip(located, offsets, strict=True):
        yield finding._replace(place=document.place._replace(line=first_line + offset))
