"""Write new values into the files that have the user's own, with the smallest change to each."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from chartgen.commands.values.finding import ChartRelease
from chartgen.commands.values.post_renderers import is_ours
from chartgen.commands.values.sources import Declared
from chartgen.diagnostics import Diagnostic
from chartgen.files.reading import decode, encode_like, read_bytes
from chartgen.files.writing import FolderChange, write_together
from chartgen.files.yaml import load_documents
from chartgen.files.yaml.editing import DocumentEdit, edit_stream
from chartgen.gitops.variables import with_variables_back
from chartgen.tree.paths import KeyPath, Map, clone, dig, find_all, path_to, remove_at

Contents = dict[Path, tuple[bytes | None, bytes]]  # Each file as it was read, and as it is to be.


def edited_values_file(file: Path, values: Map) -> Contents:
    content = read_bytes(file)
    return {
        file: (
            content,
            encode_like(content, _holding(decode(content, str(file)), values, str(file))),
        )
    }


def edited_release(declared: Declared, request: ChartRelease, new: Map) -> Contents:
    """Edit a HelmRelease or an Application, and the values file that it keeps its values in."""
    release, repository = declared
    source, values = release.source, request.own.edited(new)
    data = clone(source.document.data)
    manifest = _at(data, path_to(source.manifest, source.document.data) or ())
    contents: Contents = {}
    if release.own.path is None and release.own.file:
        contents = edited_values_file(release.own.file, values)
    elif release.own.path and values != release.own.data:
        _set_values(manifest, release.own.path, values, declared)
    for number in reversed(request.own.overruled(new)):
        *way, index = release.parameters[number][0] or ()
        del _at(manifest, way)[index]
        if not _at(manifest, way):
            del _at(manifest, way[:-1])[way[-1]]
    if post := request.post_renderers:
        theirs = [each for each in find_all(manifest, "spec.postRenderers") if not is_ours(each)]
        if theirs or post.ours:
            manifest["spec"]["postRenderers"] = [*theirs, *post.ours]
        elif manifest["spec"].get("postRenderers"):
            del manifest["spec"]["postRenderers"]
    edits = [DocumentEdit(d, d is source.document, data) for d in repository.documents(source.file)]
    content = read_bytes(source.file)
    if decode(content, "") != repository.text(source.file):
        content = repository.text(source.file).encode()  # The write then says that it has changed.
    return {**contents, source.file: (content, encode_like(content, edit_stream(edits)))}


def write_contents(contents: Contents, root: Path) -> tuple[list[Path], list[Diagnostic]]:
    """Write all the files that change, or none."""
    changes: dict[Path, FolderChange] = {}
    changed = [file for file, (old, new) in contents.items() if old != new]
    for file in changed:
        real = file.resolve()
        folder = root.resolve() if real.is_relative_to(root.resolve()) else real.parent
        name = real.relative_to(folder).as_posix()
        change = changes.get(folder, FolderChange(folder, {}, {}))
        old, new = contents[file]
        changes[folder] = FolderChange(
            folder, {**change.files, name: new}, {**change.as_read, name: old}
        )
    return changed, write_together(list(changes.values()))


def _set_values(manifest: Map, path: KeyPath, values: Map, declared: Declared) -> None:
    release = declared.release
    *way, above, last = path
    holder, key = _at(manifest, way), (str(above), str(last))
    raw = dig(holder, *key)
    if not values:
        remove_at(holder, *key)
        return
    holder[above] = holder.get(above) or {}
    if release.own.is_text:
        holder[above][last] = _holding(raw, values, str(release.place))
    else:
        holder[above][last] = with_variables_back(values, raw, release.variables)


def _holding(text: str, values: Map, name: str) -> str:
    documents = load_documents(text, name)
    own = next((each for each in documents if each.data is not None), documents[-1])
    return edit_stream([DocumentEdit(each, each is own, values or None) for each in documents])


def _at(tree: Any, path: Iterable[str | int]) -> Any:
    for step in path:
        tree = tree[step]
    return tree
