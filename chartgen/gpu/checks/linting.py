"""Lint whole objects, for fields that the API server would refuse and for GPU mistakes.

The `Judge` applies the API server's validation rules. The GPU rules are listed in rules.py.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from chartgen.diagnostics import ChartgenError, Diagnostic, diagnostic
from chartgen.files.yaml import Document
from chartgen.files.yaml.outline import lines_of
from chartgen.gpu.checks.pods import NO_DEVICE, AtPath, PodChecker, ignored_by
from chartgen.gpu.checks.rules import RULES, RULES_FOR_PARTS
from chartgen.gpu.checks.subject import Subject
from chartgen.gpu.checks.surroundings import Surroundings
from chartgen.gpu.lift.foreign_parts import foreign_parts
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.run import Run
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.kube.kinds import Pool, pools_of
from chartgen.kube.manifests import all_objects, declares_releases, object_id, objects_by_path
from chartgen.kube.quantities import PLACEHOLDER
from chartgen.kube.shapes import check_object
from chartgen.kube.unknown_kinds import device_requests, unknown_kind_warnings
from chartgen.kube.validity.judge import Judge, worded
from chartgen.kube.validity.problems import Problem
from chartgen.kube.validity.table import require_minor
from chartgen.kube.workloads import Workload
from chartgen.settings.profiles import Profile
from chartgen.tree.paths import KeyPath, Map, dig, part_at

# Codes of GPU findings that replace the API server's refusal of a field, since they say why.
_EXPLAINING_CODES = (
    "misplaced-device",
    "misspelt-device",
    "claim-not-declared",
    "request-without-limit",
    "request-differs",
    "count-not-whole",
)
# Text that a tool fills in later, such as ${NAME}, {{ name }} or <name>.
_PLACEHOLDER = re.compile(rf"{PLACEHOLDER}|\{{\{{|<[-\w ]+>")


def lint(
    documents: Sequence[Document],
    run: Run,
    shipped: Mapping[str, Profile],
    kube_version: str | None = None,
) -> list[Diagnostic]:
    """Check every document, and list the findings in the order of the input.

    `shipped` has the vendors' profiles, before the user's values are applied.
    """
    objects = all_objects(documents)
    if not objects:
        raise ChartgenError("no-objects")
    pods = PodChecker(run, KnownVendors(shipped, run.profiles), Surroundings(objects))
    linter = Linter(pods, judge_for(kube_version, objects))
    diagnostics = []
    for document in documents:
        diagnostics += linter.check(document)
    return diagnostics


def judge_for(kube_version: str | None, objects: Sequence[Map]) -> Judge:
    """Make the judge of the API server's rules for a version of Kubernetes.

    Without a version, the judge allows for a cluster that is newer than the default version.
    """
    judge = Judge(require_minor(kube_version or KUBE_VERSION), objects)
    judge.may_be_newer = not kube_version
    return judge


class Linter:
    """Runs the API server's rules and the GPU rules on documents, objects or parts of them."""

    def __init__(self, pods: PodChecker, judge: Judge) -> None:
        self._pods, self._judge = pods, judge
        self._run, self._known = pods.run, pods.known

    def check(self, document: Document, *, is_complete: bool = True) -> list[Diagnostic]:
        """Check a document, and give each finding its line there.

        `is_complete` is false for a document that a kustomization completes.
        """
        findings = []
        for start, manifest in objects_by_path(document.data):
            for finding, path in self.of_object(manifest, document, is_complete=is_complete):
                findings.append(AtPath(finding, (*start, *path)))
        diagnostics = _with_lines(findings, document)
        # A repeated key may hide the device limit, so look for the vendor in the raw text.
        repeats = [repeat for repeat in document.duplicates if repeat.differs]
        if repeats and self._known.all.is_named_in(document.body):
            for repeat in repeats:
                diagnostics.append(diagnostic("duplicate-key", repeat.place, name=repeat.name))
        return sorted(dict.fromkeys(diagnostics), key=lambda reported: reported.place.line or 0)

    def of_object(
        self, manifest: Map, document: Document, *, is_complete: bool = True
    ) -> list[AtPath]:
        """List the fields of an object that the API server would refuse, and its GPU mistakes."""
        refusals = []
        for problem in self._judge.problems(manifest, only_shapes=not is_complete):
            if not _is_filled_in_later(manifest, problem):
                refusals.append(AtPath(worded(problem, manifest), problem.path))
        is_refused = bool(refusals)
        mistakes = self.gpu_mistakes(
            manifest, document, is_refused=is_refused, is_complete=is_complete
        )
        findings = [refusal for refusal in refusals if not is_explained(refusal.path, mistakes)]
        findings += mistakes
        ignored = ignored_by(manifest)
        return [finding for finding in findings if finding.diagnostic.code not in ignored]

    def gpu_mistakes(
        self, manifest: Map, document: Document, *, is_refused: bool, is_complete: bool
    ) -> list[AtPath]:
        """Run the GPU rules on an object. `is_refused` says that the judge has refused it."""
        self._run.place = document.place
        try:
            check_object(manifest, document, self._run.kinds)
        except ChartgenError as error:
            # The judge does not validate custom kinds, so report a malformed GPU pod here.
            if not is_refused and self._known.all.is_named_in(str(manifest)):
                return [AtPath(error.diagnostic, ())]
            return []
        return list(self._findings(manifest, document, is_complete=is_complete))

    def of_parts(self, tree: Any, subject: str, document: Document) -> Iterator[AtPath]:
        """Check the `resources` in a release's values or in a patch, which hold no complete pod.

        `subject` names `tree` in messages. Each map with `resources` is checked as a container.
        """
        for path, container in _maps_with_resources(tree, ()):
            default_name = path[-1] if len(path) > 1 else "main"
            name = str(container.get("name") or default_name)
            pool = Pool("", {"containerKeys": ["."], "containerName": name}, container, container)
            workload = Workload({"kind": ""}, [pool], document)
            partial_pod = Subject(
                workload, pool, NO_DEVICE, self._known, self._run, self._pods.surroundings
            )
            for rule in RULES_FOR_PARTS:
                for finding in rule(partial_pod):
                    # The limit may be set elsewhere, in the chart or the patched object.
                    if finding.code != "request-without-limit":
                        yield self._pods.locate(finding, subject, tree)

    def foreign_in(self, manifest: Map) -> Iterator[AtPath]:
        """Report the fields that belong to another platform."""
        classes = self._pods.surroundings.storage_classes
        for finding, path in foreign_parts(manifest, self._run, classes):
            yield AtPath(finding, path)

    def _findings(
        self, manifest: Map, document: Document, *, is_complete: bool
    ) -> Iterator[AtPath]:
        run = self._run
        workload = Workload(manifest, pools_of(manifest, run.kinds), document)
        yield from self.foreign_in(manifest)
        if declares_releases(manifest):
            yield from self.of_parts(manifest, object_id(manifest), document)
            return
        for warning in unknown_kind_warnings(manifest, run.kinds, run.profiles, run.place, run.key):
            path = device_requests(manifest, run.profiles)[0]
            yield AtPath(warning._replace(severity="note"), path)
        yield from self._pods.check(workload, RULES, is_complete=is_complete)


def _with_lines(findings: Sequence[AtPath], document: Document) -> list[Diagnostic]:
    """Place each finding at the line of its path. An invalid workload already has its line."""
    if not findings:
        return []
    first_line = document.place.line or 1
    offsets = lines_of(document.body, [path for _, path in findings])
    diagnostics = []
    for (finding, _), offset in zip(findings, offsets, strict=True):
        if finding.code != "invalid-workload":
            finding = finding._replace(place=document.place._replace(line=first_line + offset))
        diagnostics.append(finding)
    return diagnostics


def _is_filled_in_later(manifest: Map, problem: Problem) -> bool:
    """Say whether a tool changes a value before the server sees it, as envsubst and SOPS do."""
    last_key = str(problem.path[-1:])  # A slice, since the path may be empty.
    if "sops" in manifest or _PLACEHOLDER.search(last_key):
        return True
    value = part_at(manifest, problem.path)
    return isinstance(value, str) and bool(_PLACEHOLDER.search(value))


def is_explained(refused: KeyPath, gpu_mistakes: Sequence[AtPath]) -> bool:
    """Say whether a GPU rule also reports a refused field, with a more helpful message."""
    if refused[-1:] in (("cpu",), ("memory",), ("ephemeral-storage",)):
        return False
    return any(
        mistake.code in _EXPLAINING_CODES and _paths_overlap(refused, path)
        for mistake, path in gpu_mistakes
    )


def _paths_overlap(one: KeyPath, other: KeyPath) -> bool:
    """Say whether two paths are in the same container's resources, or one holds the other."""
    if "resources" in one:
        one = one[: one.index("resources") + 1]
    return one[: len(other)] == other[: len(one)]


def _maps_with_resources(tree: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Map]]:
    """Yield (path, map) for each map that has limits or requests as a container does."""
    if isinstance(tree, dict):
        sides = [dig(tree, "resources", side) for side in ("limits", "requests")]
        if any(sides) and all(isinstance(amounts, dict | None) for amounts in sides):
            yield path, tree
    children = tree.items() if isinstance(tree, dict) else enumerate(tree)
    for step, value in children:
        if isinstance(value, dict | list):
            yield from _maps_with_resources(value, (*path, step))
