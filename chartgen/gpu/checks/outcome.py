"""Warn about what is left to fix in the output of `chartgen render` or `chartgen values`.

For example, a pod may now have an AMD GPU, but still an image that is built for CUDA.
"""

from collections.abc import Iterator, Mapping

from chartgen.diagnostics import Diagnostic
from chartgen.diagnostics.grouping import subject_of
from chartgen.gpu.checks.consistency import CONSISTENCY_RULES
from chartgen.gpu.checks.pods import PodChecker, ignored_by
from chartgen.gpu.checks.surroundings import Surroundings
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.results import Results, objects_after
from chartgen.gpu.run import Run
from chartgen.kube.kinds import pools_of
from chartgen.kube.workloads import Workload
from chartgen.settings.profiles import Profile


def with_findings(
    results: Results, run: Run, profiles: Mapping[str, Profile], *, lints_all: bool
) -> Results:
    """Add a diagnostic for each field of a changed pod that does not suit its devices.

    With `lints_all`, the results of `--replace` or `--remove` get all of lint's warnings too. Those
    about a workload that the setting `targets` does not select are only counted.
    """
    pods = PodChecker(run, KnownVendors(profiles, run.profiles), Surroundings(results.objects))
    findings = list(_inconsistencies(results, pods))
    moved = results.moved
    if lints_all and moved:
        in_others = 0
        for finding in _lint_warnings(results, pods):
            if _object_of(finding) in moved.not_chosen:
                in_others += 1
            else:
                findings.append(finding)
        moved = moved._replace(findings_in_others=in_others)
    reported = set(map(_code_and_subject, results.diagnostics))
    new = [finding for finding in findings if _code_and_subject(finding) not in reported]
    return results._replace(diagnostics=[*results.diagnostics, *dict.fromkeys(new)], moved=moved)


def _inconsistencies(results: Results, pods: PodChecker) -> Iterator[Diagnostic]:
    for result in results.documents:
        if not result.is_changed:
            continue
        for manifest in objects_after(result):
            workload = Workload(manifest, pools_of(manifest, pods.run.kinds), result.document)
            if workload.marker:
                for finding, _ in pods.check(workload, CONSISTENCY_RULES):
                    if finding.code not in ignored_by(manifest):
                        yield finding._replace(place=result.document.place)


def _lint_warnings(results: Results, pods: PodChecker) -> Iterator[Diagnostic]:
    # Imported here, so that a render that only adds access starts sooner.
    from chartgen.gpu.checks.linting import Linter, judge_for

    linter = Linter(pods, judge_for(None, results.objects))
    for result in results.documents:
        for manifest in objects_after(result):
            for finding, _ in linter.of_object(manifest, result.document._replace(data=manifest)):
                if finding.severity != "note":
                    yield finding._replace(severity="warning", place=result.document.place)


def _code_and_subject(finding: Diagnostic) -> tuple[str, str]:
    return finding.code, subject_of(finding.message)


def _object_of(finding: Diagnostic) -> str:
    """Return the Kind/name that a finding is about, without a container or pod template name."""
    last_word = subject_of(finding.message).rpartition(" ")[2]
    kind_and_name = last_word.split("/")[:2]
    return "/".join(kind_and_name)
