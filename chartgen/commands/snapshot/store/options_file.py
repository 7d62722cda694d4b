"""Read and write options.yaml, the snapshot file for the results of searching a chart.

`snapshot --update` searches for values that reach each branch of the templates. This file keeps
those values for later checks, with the branches that none reach and the bugs that were found.
"""

from chartgen.chart.coverage.branches import BranchId
from chartgen.commands.snapshot.results import Finding, Found
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import Map

OPTIONS_FILE = "options.yaml"


def options_data(found: Found) -> Map:
    missed: dict[str, list[Map]] = {}
    for branch in found.missed:
        entry = {"action": branch.action, "bodyHash": branch.body_hash}
        missed.setdefault(branch.file, []).append(entry)
    data: Map = {
        "helm": found.helm,
        "cases": {name: trial_data(trial) for name, trial in found.cases.items()},
        "missed": missed,
        "notRendered": list(found.not_rendered),
    }
    if found.findings:
        data["findings"] = [_finding_data(finding) for finding in found.findings]
    return data


def _finding_data(finding: Finding) -> Map:
    shown_by = trial_data(finding.trial) if finding.trial else {"case": finding.case}
    return {"code": finding.code, "file": finding.file, "message": finding.message, **shown_by}


def read_options(data: Map) -> Found:
    """Rebuild what `options_data` wrote.

    Raises LookupError, TypeError, ValueError or AttributeError on damaged data.
    """
    cases = {name: _trial(name, entry) for name, entry in data["cases"].items()}
    missed = []
    for file, branches in data["missed"].items():
        for branch in branches:
            missed.append(BranchId(file, str(branch["action"]), str(branch["bodyHash"])))
    findings = [_finding(entry) for entry in data.get("findings", ())]
    return Found(cases, missed, list(map(str, data["notRendered"])), str(data["helm"]), findings)


def _finding(data: Map) -> Finding:
    return Finding(
        str(data["code"]),
        str(data["file"]),
        str(data["message"]),
        trial=None if "case" in data else _trial("", data),
        case=str(data.get("case", "")),
    )


def _trial(name: str, data: Map) -> Trial:
    return Trial(
        name,
        dict(data.get("values", {})),
        is_upgrade=bool(data.get("isUpgrade")),
        kube_version=str(data.get("kubeVersion", "")),
        api_versions=tuple(map(str, data.get("apiVersions", ()))),
    )


def trial_data(trial: Trial) -> Map:
    """Return a trial's values and Helm options as data, without those that are empty."""
    fields = {
        "kubeVersion": trial.kube_version,
        "apiVersions": list(trial.api_versions),
        "isUpgrade": trial.is_upgrade,
        "values": trial.values,
    }
    return {key: value for key, value in fields.items() if value}
