"""The file that holds the cases which chartgen found, and what they miss."""

from chartgen.chart.coverage.branches import BranchId
from chartgen.commands.snapshot.results import Found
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
    }


def read_options(data: Map) -> Found:
    """Raises LookupError, TypeError, ValueError or AttributeError on damaged data."""
    cases = {
        name: Trial(
            name,
            dict(each.get("values", {})),
            is_upgrade=bool(each.get("isUpgrade")),
            kube_version=str(each.get("kubeVersion", "")),
            api_versions=tuple(map(str, each.get("apiVersions", ()))),
        )
        for name, each in data["cases"].items()
    }
    missed = [
        BranchId(file, str(each["action"]), str(each["bodyHash"]))
        for file, branches in data["missed"].items()
        for each in branches
    ]
    return Found(cases, missed, list(map(str, data["notRendered"])), str(data["helm"]))


def trial_data(trial: Trial) -> Map:
    parts = {
        "kubeVersion": trial.kube_version,
        "apiVersions": list(trial.api_versions),
        "isUpgrade": trial.is_upgrade,
        "values": trial.values,
    }
    return {key: value for key, value in parts.items() if value}
