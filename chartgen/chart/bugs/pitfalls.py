"""Find the tests of Kubernetes' version that fail on managed clusters.

EKS and GKE report versions like v1.33.5-eks-113cf36. `semverCompare` takes that for a pre-release,
which satisfies no constraint unless the constraint has a suffix too, as in ">=1.19-0".
"""

from collections.abc import Iterator

from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.coverage.branches import Template
from chartgen.chart.go_tree import Chain, Function, Literal, all_commands
from chartgen.diagnostics import diagnostic

_WHOLE_VERSIONS = (("KubeVersion", "Version"), ("KubeVersion", "GitVersion"))


def strict_version_tests(template: Template) -> Iterator[Bug]:
    """Report each lower limit on the cluster's version that has no suffix."""
    for body in template.bodies:
        for command in all_commands(body):
            match command:
                case [Function("semverCompare"), Literal(str(limit)), Chain() as version]:
                    is_strict = limit.lstrip().startswith(">") and "-" not in limit
                    if is_strict and version.fields[-2:] in _WHOLE_VERSIONS:
                        finding = diagnostic("version-test-strict", limit=limit)
                        yield Bug(finding, template.name, template.line_at(version.start), None)
