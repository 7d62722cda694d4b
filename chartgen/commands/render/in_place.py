"""Write the objects that `chartgen render --in-place` changed back into their own files."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.lines import newline_of
from chartgen.files.reading import check_size, decode, encode_like, read_bytes
from chartgen.files.writing import Contents, recover_killed_write, write_contents
from chartgen.files.yaml import Document, DocumentEdit
from chartgen.files.yaml.editing import changes_anything, edit_stream
from chartgen.files.yaml.json_text import indent_step, split_json
from chartgen.gpu.results import Results
from chartgen.kube.manifests import (
    STDIN,
    PathTest,
    identity,
    manifest_files,
    name_of,
    objects_in,
    parse_manifests,
)
from chartgen.tree.paths import Map, canonical
from chartgen.tree.text_merge import line_finder


class ManifestFile(NamedTuple):
    path: Path  # As the user named it.
    # The folder, with links resolved, for the journal that lets an interrupted write be recovered.
    root: Path
    content: bytes
    documents: list[Document]


class Rewritten(NamedTuple):
    """The files that a write changed, and its diagnostics."""

    paths: list[Path]
    diagnostics: list[Diagnostic]
    # For each changed file, a function from an old line number to the new one.
    new_lines: dict[str, Callable[[int], int]]
    created: list[Path]  # Those of `paths` that are new.

    def at_its_new_line(self, finding: Diagnostic) -> Diagnostic:
        """Move a diagnostic about the input to the line that its subject now has."""
        file, line = finding.place.file, finding.place.line
        if not (line and file in self.new_lines):
            return finding
        return finding._replace(place=finding.place._replace(line=self.new_lines[file](line)))


def read_files(
    sources: Sequence[str], is_excluded: PathTest = lambda _: False
) -> list[ManifestFile]:
    """Read each file once, however many of the sources and links lead to it."""
    files: dict[Path, ManifestFile] = {}
    size = 0
    named = set(map(Path, sources))
    for path, root in _paths(sources, is_excluded):
        if path.resolve() not in files:
            content = read_bytes(path)
            size += len(content)
            check_size(size, str(path))
            documents = parse_manifests(
                decode(content, str(path)), str(path), may_be_other=path not in named
            )
            files[path.resolve()] = ManifestFile(path, root, content, documents)
    return list(files.values())


def rewrite(
    files: Sequence[ManifestFile],
    edits_in_order: Sequence[DocumentEdit],
    others: Contents | None = None,
    folders: Sequence[Path] = (),
) -> Rewritten:
    """Apply the edits to the files. Either every changed file is written, or none is.

    There is one edit for each document of `files`. `others` are further files to write, and
    `folders` are the folders that contain those further files.
    """
    remaining = iter(edits_in_order)
    contents = dict(others or {})
    created = [path for path, (old, _) in contents.items() if old is None]
    result = Rewritten(paths=list(contents), diagnostics=[], new_lines={}, created=created)
    for file in files:
        edits = list(islice(remaining, len(file.documents)))
        if not changes_anything(edits):
            continue
        text = _new_text(edits)
        content = encode_like(file.content, text)
        if content != file.content:
            contents[file.path] = file.content, content
            result.paths.append(file.path)
            result.new_lines[str(file.path)] = line_finder(
                decode(file.content, str(file.path)), text
            )
            if not any(edit.results for edit in edits):
                result.diagnostics.append(diagnostic("file-emptied", Place(str(file.path))))
    roots = [*folders, *(file.root for file in files)]
    _, write_diagnostics = write_contents(contents, roots)
    result.diagnostics.extend(write_diagnostics)
    return result


def _paths(sources: Sequence[str], is_excluded: PathTest) -> Iterator[tuple[Path, Path]]:
    """Yield each file with its journal's folder, after recovering any interrupted write there."""
    for source in sources or [STDIN]:
        argument = Path(source)
        if source == STDIN or (argument.exists() and not (argument.is_file() or argument.is_dir())):
            raise ChartgenError(
                "invalid-option",
                Place("--in-place"),
                problem="only files can be rewritten, not standard input or a pipe",
                remedy="Name files or folders, or leave out --in-place to print the result.",
            )
        folder = argument.resolve() if argument.is_dir() else argument.resolve().parent
        for path in filter(None, manifest_files([source], is_excluded)):
            real = path.resolve()
            root = folder if real.is_relative_to(folder) else real.parent
            recover_killed_write(root)
            yield path, root


def edits_of(results: Results) -> list[DocumentEdit]:
    """Return an edit for each document. New RuntimeClasses go before the first changed document."""
    edits = list(_with_companions_in_each_file(results.documents))
    if results.classes:
        # Prefer a changed document, and among those one that is not left empty.
        ranks = [(not edit.is_changed, not edit.results) for edit in edits]
        index = ranks.index(min(ranks))
        edits[index] = edits[index]._replace(before=[*results.classes, *edits[index].before])
    return edits


def _with_companions_in_each_file(results: Sequence[DocumentEdit]) -> Iterator[DocumentEdit]:
    """Give each file the companions of its workloads: the new objects that the workloads need.

    Several files may hold variants of one workload. In `results` only the first variant has the
    companions, but each file is applied alone, and so needs a copy.
    """
    # For each workload, the indexes of the results that have companions for it.
    indexes_by_workload: dict[tuple[str, str], list[int]] = {}
    placed: set[tuple[str | None, tuple[str, str]]] = set()
    for number, result in enumerate(results):
        workloads = []
        if result.is_changed:
            workloads = [identity(manifest) for manifest in objects_in(result.data)]
        earlier: set[int] = set()
        for workload in workloads:
            earlier.update(indexes_by_workload.get(workload, ()))
        shared = _shared_companions(result, [results[index] for index in sorted(earlier)])
        before = []
        for companion in (*shared, *result.before):
            in_file = (result.document.place.file, identity(companion))
            if in_file not in placed:
                placed.add(in_file)
                before.append(companion)
        if result.before:
            for workload in workloads:
                indexes_by_workload.setdefault(workload, []).append(number)
        yield result._replace(before=before)


def _shared_companions(result: DocumentEdit, variants: Sequence[DocumentEdit]) -> list[Map]:
    """List the companions of a workload's earlier `variants` that `result` also refers to."""
    if not variants:
        return []
    text = canonical([result.data, result.after])
    shared = []
    for variant in variants:
        shared += [companion for companion in variant.before if f'"{name_of(companion)}"' in text]
    return shared


def _new_text(edits: list[DocumentEdit]) -> str:
    """Return a file's edited text. A lone JSON object that gains others is put into a List."""
    first = edits[0]
    one_becomes_several = len(edits) == 1 and len(first.results) > 1
    if not (one_becomes_several and split_json(first.document.text)):
        return edit_stream(edits)
    manifest = first.data if first.is_changed else first.document.data
    if manifest and manifest["kind"] == "List":
        items = [*first.before, *(manifest.get("items") or ()), *first.after]
        return edit_stream([DocumentEdit(first.document, True, {**manifest, "items": items})])
    items_text = ",\n".join(part.strip() for part in split_json(edit_stream(edits)))
    indent = indent_step(first.document.body)
    lines = (
        "{",
        f'{indent}"apiVersion": "v1",',
        f'{indent}"kind": "List",',
        f'{indent}"items": [',
        *(indent * 2 + line.removesuffix("\r") for line in items_text.split("\n")),
        f"{indent}]",
        "}",
    )
    newline = newline_of(first.document.text, allow_cr=True)
    return "".join(line + newline for line in lines)
