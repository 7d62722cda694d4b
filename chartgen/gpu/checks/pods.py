"""Run lint rules on each pod template of a workload, and find the field behind each finding."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.gpu.checks.subject import Finding, Rule, Subject
from chartgen.gpu.checks.surroundings import Surroundings
from chartgen.gpu.lift.marker import read_marks
from chartgen.gpu.lift.reading import Lifted, read_pool
from chartgen.gpu.lift.splits import serves_other_nodes, single_vendor_mark
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.run import Run
from chartgen.kube.workloads import Workload
from chartgen.tree.paths import KeyPath, Map, dig, path_to

IGNORE = "chartgen/ignore"
# The settings of a pod that uses no GPU.
NO_DEVICE = Lifted(vendors=[], access="", is_marked=False, device_requests=[], claims=[])


class AtPath(NamedTuple):
    """A diagnostic, and the path of the field that it is about."""

    diagnostic: Diagnostic
    path: KeyPath


def ignored_by(manifest: Map) -> list[str]:
    """List the codes in an object's chartgen/ignore annotation."""
    annotation = dig(manifest, "metadata", "annotations", IGNORE) or ""
    return str(annotation).replace(",", " ").split()


class PodChecker(NamedTuple):
    """Reads the GPU settings of each pod template, and runs rules on the template."""

    run: Run
    known: KnownVendors
    surroundings: Surroundings

    def check(
        self, workload: Workload, rules: Sequence[Rule], *, is_complete: bool = True
    ) -> Iterator[AtPath]:
        """Yield the rules' findings. `is_complete` is false if a patch may still add fields."""
        # The vendors that an earlier `render` recorded in the workload's annotation.
        marks = read_marks(workload.marker)
        sources = self.surroundings.claims.seen_from(workload.manifest)
        for pool in workload.pools:
            gpu = read_pool(
                pool, single_vendor_mark(workload, marks.get(pool.name)), self.known, sources
            )
            # When chartgen splits a DaemonSet by vendor, the DaemonSet for nodes without a GPU gets
            # the annotation too, although it has no device.
            if gpu is None or serves_other_nodes(workload, [], self.known):
                gpu = NO_DEVICE
            subject = Subject(
                workload, pool, gpu, self.known, self.run, self.surroundings, is_complete
            )
            for rule in rules:
                for finding in rule(subject):
                    yield self.locate(finding, workload.pool_id(pool), workload.manifest)

    def locate(self, finding: Finding, pool_id: str, tree: Any) -> AtPath:
        """Turn a finding into a diagnostic, with the path of its field in `tree`.

        The path is empty if the field is not in `tree`. `pool_id` names the pod in the message.
        """
        reported = diagnostic(finding.code, key=self.run.key, workload=pool_id, **finding.details)
        path = path_to(finding.parent, tree)
        if path is None:
            return AtPath(reported, ())
        if finding.key:
            path = (*path, finding.key)
        return AtPath(reported, path)
