"""For `snapshot`, find values that reach each `if`, `with` and `range` of a chart's templates.

A snapshot shows a change to a branch only if some render runs that branch. So chartgen searches for
sets of values, called cases, that reach what the maintainer's own (`given`) miss. Each is held in a
`Trial`, with Helm's flags. One more case, `OTHER_VALUES`, changes as many printed values as it can.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from chartgen.chart.bugs.failures import failure_symptom
from chartgen.chart.coverage.branches import Branch
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.other_values import with_other_values
from chartgen.chart.search.rounds import Search, read_chart
from chartgen.chart.search.samples import Samples
from chartgen.commands.snapshot.cases.case_ids import OPTIONS
from chartgen.commands.snapshot.results import Found
from chartgen.helm.random_text import MASK
from chartgen.helm.scratch import Trial
from chartgen.kube.secrets import SecretTexts
from chartgen.tree.paths import canonical, dotted, leaves

OTHER_VALUES = f"{OPTIONS}/other-values"
_NAMED_SETTINGS = 2
_LONGEST_SETTING = 50


class Update(NamedTuple):
    cases: dict[str, Trial]
    hit_limit: bool = False  # The search reached its limit of renders.


def reached_by(chart: MeasuredChart, trials: Iterable[Trial]) -> set[Branch]:
    """Return the branches that any of the trials reaches."""
    reached: set[Branch] = set()
    for trial in trials:
        reached.update(chart.render(trial).reached)
    return reached


def update_cases(
    chart: MeasuredChart, given: Sequence[Trial], old: Found, pool: Executor, *, may_search: bool
) -> Update:
    """Keep the old cases, and search for cases that reach the branches which are still missed.

    A branch that the last search missed is not tried again until its text changes.
    """
    kept = dict(old.cases) if may_search else {}
    varied = kept.pop(OTHER_VALUES, None)
    trials = [*given, *kept.values()]
    list(pool.map(chart.render, trials))  # Render in parallel now. `chart` caches the results.
    if varied:
        trials.append(varied)
    reached = reached_by(chart, trials)
    unreached = [branch for branch in chart.branches if branch not in reached]
    wanted = [branch for branch in unreached if branch.identity not in old.missed]
    if not may_search or chart.usual.error:
        return Update({})
    cases, hit_limit = dict(kept), False
    reader_and_solver = cache(partial(read_chart, chart))
    if wanted:
        reader, solver = reader_and_solver()
        search = Search(chart, reader, solver, wanted, pool)
        for trial in search.run():
            cases[_name(trial, cases)] = trial
        hit_limit = search.hit_limit
    cases = _without_redundant(chart, given, cases)
    if varied is None or (chart.render(varied).error and not _crashes_chart(chart, varied)):
        _, solver = reader_and_solver()
        varied = _other_values(chart, solver.samples, cases)
    elif wanted and not _crashes_chart(chart, varied):
        _, solver = reader_and_solver()
        varied = with_other_values(chart, solver.samples, varied)
    if varied:
        cases[OTHER_VALUES] = replace(varied, label=OTHER_VALUES)
    return Update(cases, hit_limit)


def without_secrets(
    chart: MeasuredChart, cases: dict[str, Trial], secrets: SecretTexts
) -> dict[str, Trial]:
    """Mask the secrets that the search copied from the user's values, before a case is stored.

    A masked case is renamed, since its name includes values. It is dropped if it no longer renders.
    """
    clean: dict[str, Trial] = {}
    for name, trial in cases.items():
        masked = replace(trial, values=secrets.hide(trial.values, MASK))
        if masked.values == trial.values:
            clean[name] = trial
        elif not chart.render(masked).error:
            label = name if name == OTHER_VALUES else _name(masked, [*cases, *clean])
            clean[label] = replace(masked, label=label)
    return clean


def settings_of(trial: Trial) -> list[str]:
    """Describe each thing that a trial sets. The values that are `true` come first."""
    settings = []
    if trial.values:
        for path, value in sorted(leaves(trial.values), key=lambda leaf: leaf[1] is not True):
            settings.append(f"{dotted(path)}={canonical(value)}")
    if trial.kube_version:
        settings.append(f"Kubernetes {trial.kube_version}")
    settings += [f"the API {name}" for name in trial.api_versions]
    if trial.is_upgrade:
        settings.append("an upgrade")
    return settings


def _other_values(chart: MeasuredChart, samples: Samples, cases: dict[str, Trial]) -> Trial | None:
    """Vary the case that reaches the most branches, since that case prints the most values."""
    working = [trial for trial in (Trial(), *cases.values()) if not chart.render(trial).error]
    best = max(working, key=lambda trial: len(chart.render(trial).reached))
    varied = with_other_values(chart, samples, best)
    return None if varied is best else varied


def _crashes_chart(chart: MeasuredChart, trial: Trial) -> bool:
    """Say whether Helm fails, other than by the chart's own `fail`, `required` or schema."""
    error = chart.render(trial).error
    return bool(error and failure_symptom(error))


def _without_redundant(
    chart: MeasuredChart, given: Sequence[Trial], cases: dict[str, Trial]
) -> dict[str, Trial]:
    """Drop each case whose branches the others reach, the latest first.

    A case that breaks the chart is kept.
    """
    needed = dict(cases)
    for name in reversed(cases):
        if _crashes_chart(chart, cases[name]):
            continue
        others = [trial for other, trial in needed.items() if other != name]
        if chart.render(cases[name]).reached <= reached_by(chart, [*given, *others]):
            del needed[name]
    return {name: replace(trial, label=name) for name, trial in needed.items()}


def _name(trial: Trial, taken: Collection[str]) -> str:
    """Name a case for its first settings, as in `options/ingress.enabled,mode=ha,+7`."""
    settings = settings_of(trial)
    name_parts = []
    for setting in settings[:_NAMED_SETTINGS]:
        safe_text = re.sub(r"[^\w.=-]+", "_", setting.removesuffix("=true").replace('"', ""))
        name_parts.append(safe_text[:_LONGEST_SETTING].strip("_"))
    if len(settings) > _NAMED_SETTINGS:
        name_parts.append(f"+{len(settings) - _NAMED_SETTINGS}")
    name = unnumbered = f"{OPTIONS}/{','.join(name_parts)}"
    number = 2
    while name in taken:
        name = f"{unnumbered}~{number}"
        number += 1
    return name
