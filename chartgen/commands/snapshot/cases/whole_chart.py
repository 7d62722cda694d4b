"""Make snapshot cases from a chart's ci/ files, from `snapshot.cases`, and for each platform.

A case is one set of values that a snapshot is rendered with. `snapshot.cases` is a key of
chartgen.yaml, and a platform is a kind of cluster, such as GKE.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chartgen.chart.held_values import ci_values, values_in_files
from chartgen.commands.snapshot.cases.case_ids import DETECTED, FILES
from chartgen.commands.snapshot.cases.matrix import Case
from chartgen.diagnostics import ChartgenError, Place
from chartgen.helm.scratch import Trial
from chartgen.settings import config as config_file
from chartgen.settings.config import Config
from chartgen.settings.platforms import platforms
from chartgen.tree.overlay import merge
from chartgen.tree.paths import nest


def case_of(name: str, trial: Trial) -> Case:
    """Make a case from a trial, which holds values and Helm's other options."""
    return Case(name, trial.values, "", replace(trial, values={}))


def ci_name(trial: Trial) -> str:
    """Name a case after its values file: `ha-values` for ci/ha-values.yaml."""
    return Path(trial.label).relative_to("ci").with_suffix("").as_posix()


def file_cases(root: Path, config: Config) -> list[Case]:
    """Make a case for each file in ci/, and for each entry of `snapshot.cases`."""
    named = [(ci_name(trial), trial.values) for trial in ci_values(root)]
    entries = config.snapshot.get("cases", ())
    if isinstance(entries, dict):
        entries = [{"name": name, **(entry or {})} for name, entry in entries.items()]
    for entry in entries:
        files = values_in_files(root / file for file in entry.get("files") or ())
        named.append((entry["name"], merge([files, entry.get("values") or {}])))
    cases: dict[str, Case] = {}
    for name, values in named:
        if name in cases:
            place = Place(str(root / config_file.FILE), key="snapshot.cases")
            problem, remedy = f"two cases are named '{name}'", "Rename an entry, or a file in ci/."
            raise ChartgenError("invalid-config", place, problem=problem, remedy=remedy)
        cases[name] = Case(f"{FILES}/{name}", values, "")
    return list(cases.values())


def detected_cases(config: Config, baseline: str) -> Iterator[Case]:
    """Make a case for each platform: GPU access on, in a cluster with the APIs that identify it."""
    for name, platform in platforms().items():
        if apis := platform.get("apiVersions"):
            gpu_on = nest(config.path_of("enabled"), True)
            yield Case(f"{DETECTED}/{name}", gpu_on, baseline, Trial(api_versions=tuple(apis)))
