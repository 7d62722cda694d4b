"""Add, replace or remove GPU access in manifests for `render`, and write the result as YAML.

`profiles` describe the GPU vendors, by name. `key` is the values key of the GPU settings.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.files.yaml import Document, dump
from chartgen.gpu.checks.outcome import with_findings
from chartgen.gpu.cluster import ClusterView
from chartgen.gpu.results import Results, results_of
from chartgen.gpu.run import Run, as_list
from chartgen.gpu.transform import transform
from chartgen.kube.manifests import all_objects, parse_manifests
from chartgen.settings.platforms import AUTO
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import UserValues, check_roots, resolve, split_key
from chartgen.tree.paths import dig, ensure

Mode = Literal["add", "replace", "remove"]
_ARGO_TIMING = ("argocd.argoproj.io/hook", "argocd.argoproj.io/sync-wave")


class Rendered(NamedTuple):
    """The manifests as YAML, and the warnings and notes about them."""

    text: str
    diagnostics: list[Diagnostic]

    @property
    def objects(self) -> list[dict[str, Any]]:
        """The same manifests as plain data, with each List replaced by its items."""
        return all_objects(parse_manifests(self.text, "<output>"))


def render_documents(
    documents: Sequence[Document],
    user: UserValues,
    profiles: Mapping[str, Profile],
    key: str,
    cluster: ClusterView | None = None,
    mode: Mode = "add",
) -> Rendered:
    """Change the documents, and write them as one stream of YAML."""
    results = change_documents(documents, user, profiles, key, cluster, mode)
    return Rendered(as_stream(results), results.diagnostics)


def change_documents(
    documents: Sequence[Document],
    user: UserValues,
    profiles: Mapping[str, Profile],
    key: str,
    cluster: ClusterView | None = None,
    mode: Mode = "add",
) -> Results:
    """Add, replace or remove GPU access. This changes the documents' data in place."""
    diagnostics = check_roots(user.layers, profiles, key)
    settings = resolve(user, profiles, key, lambda: cluster.platform if cluster else "")
    for profile in profiles.values():
        diagnostics += profile.warnings
    if cluster and settings.block["enabled"]:
        diagnostics += cluster.platform_notes(settings.block["clusterPlatform"], key)
    elif settings.block["clusterPlatform"] == AUTO and settings.block["enabled"]:
        diagnostics.append(diagnostic("platform-unknown", key=key))
    lookup = cluster.runtime_classes if cluster else None
    if mode == "remove" or (mode == "replace" and settings.block["enabled"]):
        # Imported here, so that a render that only adds access starts sooner.
        from chartgen.gpu.lift.moving import move_documents

        vendors = as_list(dig(user.merged, *split_key(key), "vendor") or [])
        results = move_documents(documents, settings, key, profiles, vendors, lookup, goal=mode)
    else:
        results = results_of(documents, transform(documents, settings, key, lookup))
    _copy_argo_timing(results)
    results = with_findings(results, Run(settings, key), profiles, lints_all=True)
    return results._replace(diagnostics=[*diagnostics, *results.diagnostics], settings=settings)


def _copy_argo_timing(results: Results) -> None:
    """Copy a workload's Argo CD hook and sync wave to the objects that its pods need.

    Argo CD applies a hook or an early wave first, so those objects must go with it.
    """
    for result in results.documents:
        annotations = dig(result.data, "metadata", "annotations") or {}
        timing = {key: annotations[key] for key in _ARGO_TIMING if key in annotations}
        if timing:
            for companion in result.before:
                ensure(companion, "metadata", "annotations").update(timing)


def as_stream(results: Results) -> str:
    """Write every object. A document that did not change keeps its text."""
    return _join(list(_pieces(results)))


def _pieces(results: Results) -> Iterator[str]:
    yield from map(dump, results.classes)
    for result in results.documents:
        yield from map(dump, result.before)
        if not result.is_changed:
            yield result.document.text
        elif result.data is not None:
            yield _kept_comments(result.document) + dump(result.data)
        yield from map(dump, result.after)


def _kept_comments(document: Document) -> str:
    lines = document.preamble.splitlines()
    return "".join(f"{line}\n" for line in lines if line.lstrip().startswith(("#", "---")))


def _join(pieces: list[str]) -> str:
    """Join YAML documents, with `---` between them where they lack it."""
    pieces = [piece for piece in pieces if piece]
    parts: list[str] = []
    for piece in pieces:
        if parts and not parts[-1].endswith("\n"):
            parts.append("\n")
        # kubectl reads a stream that starts with a brace as JSON throughout.
        starts_as_json = len(pieces) > 1 and piece.lstrip().startswith("{")
        if (parts or starts_as_json) and not piece.startswith("---"):
            parts.append("---\n")
        parts.append(piece)
    return "".join(parts)
