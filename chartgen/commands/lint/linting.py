"""Run the rules over manifests, and give each finding its line."""

from collections.abc import Iterator, Mapping, Sequence

from chartgen.commands.lint.rules import RULES
from chartgen.commands.lint.subject import Finding, Subject
from chartgen.diagnostics import ChartgenError, Diagnostic, diagnostic
from chartgen.files.yaml import Document
from chartgen.files.yaml.outline import lines_of
from chartgen.gpu.lift.claims import ClaimSources
from chartgen.gpu.lift.foreign_parts import foreign_parts
from chartgen.gpu.lift.marker import read_marks
from chartgen.gpu.lift.reading import Lifted, read_pool
from chartgen.gpu.lift.splits import has_plain_pod, own_mark
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.run import Run
from chartgen.kube.kinds import pools_of
from chartgen.kube.manifests import all_objects, name_of, objects_in
from chartgen.kube.shapes import check_object
from chartgen.kube.unknown_kinds import device_requests, unknown_kind_warnings
from chartgen.kube.workloads import Workload
from chartgen.settings.profiles import Profile
from chartgen.tree.paths import KeyPath, Map, path_to

# `render` warns when it makes these true. In a manifest that someone runs, they are often right.
_ONLY_NOTES = ("surging-rollout",)


def lint(
    documents: Sequence[Document], run: Run, shipped: Mapping[str, Profile]
) -> list[Diagnostic]:
    """List the findings, in the order of the input."""
    if not all_objects(documents):
        raise ChartgenError("no-objects")
    linter = _Linter(run, KnownVendors(shipped, run.profiles), documents)
    return [each for document in documents for each in linter.check(document)]


class _Linter:
    def __init__(self, run: Run, known: KnownVendors, documents: Sequence[Document]) -> None:
        self._run = run
        self._known = known
        self._malformed = dict(_wrong_shapes(documents, run.kinds))
        objects = [each for each in all_objects(documents) if id(each) not in self._malformed]
        self._sources = ClaimSources(objects)
        self._classes = {name_of(each) for each in objects if each["kind"] == "RuntimeClass"}
        self._storage = {name_of(each) for each in objects if each["kind"] == "StorageClass"}

    def check(self, document: Document) -> list[Diagnostic]:
        self._run.place = document.place
        objects = [each for each in objects_in(document.data) if id(each) not in self._malformed]
        found = [each for manifest in objects for each in self._of_object(manifest, document)]
        body = document.body
        lines = lines_of(body, [path for _, path in found]) if found else []
        said = [
            each._replace(place=document.place._replace(line=(document.place.line or 1) + line))
            for (each, _), line in zip(found, lines, strict=True)
        ]
        said += self._shape_findings(document)
        # A repeated key may drop the very limit that asks for the device.
        repeated = [each for each in document.duplicates if each.differs]
        if repeated and self._known.all.is_named_in(body):
            said += (diagnostic("duplicate-key", each.place, name=each.name) for each in repeated)
        return sorted(dict.fromkeys(said), key=lambda each: each.place.line or 0)

    def _shape_findings(self, document: Document) -> Iterator[Diagnostic]:
        """A wrong shape is a GPU mistake only in an object that speaks of a vendor."""
        for manifest in objects_in(document.data):
            if id(manifest) in self._malformed and self._known.all.is_named_in(str(manifest)):
                yield self._malformed[id(manifest)]

    def _of_object(self, manifest: Map, document: Document) -> Iterator[tuple[Diagnostic, KeyPath]]:
        run = self._run
        workload = Workload(manifest, pools_of(manifest, run.kinds), document)
        for warning in unknown_kind_warnings(manifest, run.kinds, run.profiles, run.place, run.key):
            start = path_to(manifest, document.data) or ()
            yield warning, (*start, *device_requests(manifest, run.profiles)[0])
        for said, path in foreign_parts(manifest, run, self._storage):
            yield said, (*(path_to(manifest, document.data) or ()), *path)
        marks, sources = read_marks(workload.marker), self._sources.seen_from(manifest)
        for pool in workload.pools:
            gpu = read_pool(pool, own_mark(workload, marks.get(pool.name)), self._known, sources)
            if gpu is None or has_plain_pod(workload, [], self._known):
                gpu = Lifted([], "", False, [], [])
            subject = Subject(workload, pool, gpu, self._known, run, self._classes, sources)
            for finding in (each for rule in RULES for each in rule(subject)):
                yield (
                    self._worded(finding, workload.pool_id(pool)),
                    _where(finding, manifest, document),
                )

    def _worded(self, finding: Finding, pool_id: str) -> Diagnostic:
        said = diagnostic(finding.code, key=self._run.key, workload=pool_id, **finding.details)
        return said._replace(severity="note") if finding.code in _ONLY_NOTES else said


def _wrong_shapes(
    documents: Sequence[Document], kinds: Sequence[Map]
) -> Iterator[tuple[int, Diagnostic]]:
    """List the id of each object that has a wrong shape, with its finding."""
    for document in documents:
        for manifest in objects_in(document.data):
            try:
                check_object(manifest, document, kinds)
            except ChartgenError as error:
                yield id(manifest), error.diagnostic


def _where(finding: Finding, manifest: Map, document: Document) -> KeyPath:
    """Give the path of a finding, or of its object where the part is no map of the document."""
    path = path_to(finding.part, document.data) if finding.part is not None else None
    if path is None:
        return path_to(manifest, document.data) or ()
    return (*path, finding.key) if finding.key else path
