"""The file that holds the cases which chartgen found, what they miss, and their findings."""

from chartgen.chart.coverage.branches import BranchId
from chartgen.commands.snapshot.results import Finding, Found
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import Map

OPTIONS_FILE = "options.yaml"


def options_data(found: Found) -> Map:
    missed: dict[str, list[Map]] = {}
    for each in found.missed:
        missed.setdefault(each.file, []).append({"action": each.action, "bodyHash": each.body_hash})
    return {
        "helm": found.helm,
        "cases": {name: trial_data(trial) for name, trial in found.cases.items()},
        "missed": missed,
        "notRendered": list(found.not_rendered),
        **({"findings": [*map(_finding_data, found.findings)]} if found.findings else {}),
    }


def _finding_data(finding: Finding) -> Map:
    shown_by = trial_data(finding.trial) if finding.trial else {"case": finding.case}
    return {"code": finding.code, "file": finding.file, "message": finding.message, **shown_by}


def read_options(data: Map) -> Found:
    """Raises LookupError, TypeError, ValueError or AttributeError on damaged data."""
    cases = {name: _trial(name, each) for name, each in data["cases"].items()}
    missed = [
        BranchId(file, str(each["action"]), str(each["bodyHash"]))
        for file, branches in data["missed"].items()
        for each in branches
    ]
    findings = [
        Finding(
            str(each["code"]),
            str(each["file"]),
            str(each["message"]),
            trial=None if "case" in each else _trial("", each),
            case=str(each.get("case", "")),
        )
        for each in data.get("findings", ())
    ]
    return Found(cases, missed, list(map(str, data["notRendered"])), str(data["helm"]), findings)


def _trial(name: str, data: Map) -> Trial:
    return Trial(
        name,
        dict(data.get("values", {})),
        is_upgrade=bool(data.get("isUpgrade")),
        kube_version=str(data.get("kubeVersion", "")),
        api_versions=tuple(map(str, data.get("apiVersions", ()))),
    )


def trial_data(trial: Trial) -> Map:
    parts = {
        "kubeVersion": trial.kube_version,
        "apiVersions": list(trial.api_versions),
        "isUpgrade": trial.is_upgrade,
        "values": trial.values,
    }
    return {key: value for key, value in parts.items() if value}
