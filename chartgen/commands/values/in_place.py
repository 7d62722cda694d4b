"""Edit a values file, HelmRelease or Application for `chartgen values --in-place`.

The functions return each file's old and new bytes, changed as little as possible, and write
nothing.
"""

from pathlib import Path
from typing import Any

from chartgen.commands.values.finding import ChartRelease
from chartgen.commands.values.post_renderers import is_generated
from chartgen.commands.values.sources import Declared
from chartgen.files.reading import decode, encode_like, read_bytes
from chartgen.files.writing import Contents
from chartgen.files.yaml import DocumentEdit, load_documents
from chartgen.files.yaml.editing import edit_stream
from chartgen.gitops.variables import with_others_escaped, with_variables_back
from chartgen.settings.set_flag import escaped_key
from chartgen.tree.paths import (
    KeyPath,
    Map,
    clone,
    dig,
    ensure,
    find_all,
    leaves,
    part_at,
    path_to,
    remove_at,
)


def edited_values_file(file: Path, values: Map) -> Contents:
    """Return the old and new contents of a values file that is to hold `values`."""
    content = read_bytes(file)
    text = _edited_yaml(decode(content, str(file)), values, str(file))
    return {file: (content, encode_like(content, text))}


def edited_release(declared: Declared, chart_release: ChartRelease, new: Map) -> Contents:
    """Add `new` values to a HelmRelease or an Application, or to its values file.

    `declared` has the release as its repository states it, and `chart_release` as Helm gets it.
    """
    release, repository = declared
    source, values = release.source, chart_release.layers.edited(new)
    data = clone(source.document.data)
    nulls = _new_nulls(values, release.editable.data) if release.drops_nulls else []
    for path in nulls:
        remove_at(values, *path)
    manifest = part_at(data, path_to(source.manifest, source.document.data) or ())
    contents: Contents = {}
    if release.editable.path is None and release.editable.file:
        contents = edited_values_file(release.editable.file, values)
    elif release.editable.path and values != release.editable.data:
        _set_values(manifest, release.editable.path, values, declared)
    for number in reversed(chart_release.layers.overruled(new)):
        _remove_parameter(manifest, release.parameters[number].path or ())
    if nulls and release.editable.path:
        source_path = release.editable.path[:-2]  # Without `helm` and the key of the values.
        _add_null_parameters(ensure(part_at(manifest, source_path), "helm"), nulls)
    if chart_release.post_renderers:
        _set_post_renderers(manifest, chart_release.post_renderers.ours, declared)
    documents = repository.documents(source.file)
    edits = [DocumentEdit(document, document is source.document, data) for document in documents]
    content = read_bytes(source.file)
    if decode(content, "") != repository.text(source.file):
        # The file changed after it was read. Pass on the old text, so that the write detects the
        # change and reports it.
        content = repository.text(source.file).encode()
    return {**contents, source.file: (content, encode_like(content, edit_stream(edits)))}


def _remove_parameter(manifest: Map, path: KeyPath) -> None:
    """Remove one of an Application's parameters, and also the list if no parameter is left."""
    parameters = part_at(manifest, path[:-1])
    del parameters[path[-1]]
    if not parameters:
        del part_at(manifest, path[:-2])[path[-2]]


def _add_null_parameters(helm: Map, paths: list[tuple[str, ...]]) -> None:
    added = [{"name": ".".join(map(escaped_key, path)), "value": "null"} for path in paths]
    helm["parameters"] = [*(helm.get("parameters") or ()), *added]


def _set_post_renderers(manifest: Map, ours: list[Map], declared: Declared) -> None:
    """Replace chartgen's post-renderers in a HelmRelease, and keep the user's."""
    theirs = [
        renderer
        for renderer in find_all(manifest, "spec.postRenderers")
        if not is_generated(renderer)
    ]
    if theirs or ours:
        manifest["spec"]["postRenderers"] = [*theirs, *_escaped_for_flux(ours, declared)]
    elif manifest["spec"].get("postRenderers"):
        del manifest["spec"]["postRenderers"]


def _set_values(manifest: Map, path: KeyPath, values: Map, declared: Declared) -> None:
    """Put values at `path` in a release's manifest, as a map or as YAML in a string."""
    release = declared.release
    above, last = path[-2:]
    holder, keys = part_at(manifest, path[:-2]), (str(above), str(last))
    raw = dig(holder, *keys)
    if not values:
        remove_at(holder, *keys)
        return
    holder[above] = holder.get(above) or {}
    if release.editable.is_text:
        holder[above][last] = _edited_yaml(raw, values, str(release.place))
    else:
        with_variables = with_variables_back(values, raw, release.variables)
        holder[above][last] = _escaped_for_flux(with_variables, declared)


def _new_nulls(values: Map, present: Map) -> list[tuple[str, ...]]:
    """List the paths of the nulls that `values` has and `present` lacks.

    Such a null removes a default. `kubectl apply` would drop it, so it must become a parameter.
    """
    paths = []
    for path, leaf in leaves(values):
        is_new_null = leaf is None and part_at(present, path) is not None
        if is_new_null and all(isinstance(step, str) for step in path):
            paths.append(tuple(map(str, path)))
    return paths


def _escaped_for_flux(tree: Any, declared: Declared) -> Any:
    """Escape each ${NAME} that is new to the release's manifest, if Flux substitutes variables."""
    release = declared.release
    if release.variables is None:
        return tree
    return with_others_escaped(tree, release.source.document.text)


def _edited_yaml(text: str, values: Map, name: str) -> str:
    """Put `values` into the first YAML document that has data, or else into the last document."""
    documents = load_documents(text, name)
    target = next((document for document in documents if document.data is not None), documents[-1])
    return edit_stream(
        [DocumentEdit(document, document is target, values or None) for document in documents]
    )
