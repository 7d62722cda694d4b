"""For `snapshot --show-values`, write the values behind one snapshot, for use with plain Helm."""

import shlex

from chartgen.commands.snapshot.cases.case_ids import CRDS, group_of
from chartgen.commands.snapshot.suite import Suite
from chartgen.diagnostics import ChartgenError, Place, suggest
from chartgen.files.yaml import dump
from chartgen.helm.defaults import KUBE_VERSION, NAMESPACE, RELEASE


def values_text(suite: Suite, name: str) -> str:
    """Write one case's values as YAML.

    For a chart, a comment gives the Helm command, which takes these values on standard input.
    """
    cases = {case.id: case for case in suite.matrix.cases}
    if name not in cases:
        raise ChartgenError(
            "unknown-case", Place(str(suite.folder)), case=name, advice=suggest(name, cases)
        )
    trial = cases[name].trial
    if not suite.is_chart:
        return dump(trial.values)
    helm = suite.helm.for_chart(suite.path).for_cluster(trial.kube_version, trial.api_versions)
    arguments = ["helm", "template", RELEASE, str(suite.path), "--namespace", NAMESPACE]
    arguments += ["--kube-version", helm.kube_version or KUBE_VERSION]
    arguments += [f"--api-versions={api}" for api in helm.api_versions]
    if trial.is_upgrade:
        arguments.append("--is-upgrade")
    if group_of(name) == CRDS:
        arguments.append("--include-crds")
    for file in (*suite.values_files, "-"):
        arguments += ["-f", str(file)]
    command = "".join(f"# {line}\n" for line in shlex.join(arguments).splitlines())
    return command + dump(trial.values)
