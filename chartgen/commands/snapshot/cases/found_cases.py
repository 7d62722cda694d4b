"""Bring the cases that chartgen found up to date with a chart."""

import re
from collections.abc import Collection, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from chartgen.chart.bugs.failures import failure_symptom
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
    ran_out: bool = False


def update_cases(
    chart: MeasuredChart, given: Sequence[Trial], old: Found, pool: Executor, *, may_search: bool
) -> Update:
    """Keep the old cases, and search for what they and the `given` ones miss.

    A branch that the last search missed is not tried again until its text changes.
    """
    kept = dict(old.cases) if may_search else {}
    varied = kept.pop(OTHER_VALUES, None)
    trials = [*given, *kept.values()]
    list(pool.map(chart.render, trials))
    reached = {branch for trial in trials for branch in chart.render(trial).reached}
    reached |= chart.render(varied).reached if varied else set()
    wanted = [b for b in chart.branches if b not in reached and b.identity not in old.missed]
    if not may_search or chart.usual.error:
        return Update({})
    cases, ran_out = dict(kept), False
    read = cache(partial(read_chart, chart))
    if wanted:
        reader, solver = read()
        search = Search(chart, reader, solver, wanted, pool)
        for trial in search.run():
            cases[_name(trial, cases)] = trial
        ran_out = search.ran_out
    cases = _needed(chart, given, cases)
    if varied is None or (chart.render(varied).error and not _breaks(chart, varied)):
        varied = _other_values(chart, read()[1].samples, cases)
    elif wanted and not _breaks(chart, varied):
        varied = with_other_values(chart, read()[1].samples, varied)
    cases |= {OTHER_VALUES: replace(varied, label=OTHER_VALUES)} if varied else {}
    return Update(cases, ran_out)


def without_secrets(
    chart: MeasuredChart, cases: dict[str, Trial], secrets: SecretTexts
) -> dict[str, Trial]:
    """Mask the secrets that the search copied from the user's values, before a case is stored.

    Such a case gets a new name, since a name spells values. It goes if it needs the real text.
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
    """Spell what a trial sets, with the switches that it turns on first."""
    found = sorted(
        leaves(trial.values) if trial.values else (), key=lambda leaf: leaf[1] is not True
    )
    words = [f"{dotted(path)}={canonical(value)}" for path, value in found]
    words += [f"Kubernetes {trial.kube_version}"] if trial.kube_version else []
    words += (f"the API {name}" for name in trial.api_versions)
    return [*words, "an upgrade"] if trial.is_upgrade else words


def _other_values(chart: MeasuredChart, samples: Samples, cases: dict[str, Trial]) -> Trial | None:
    """Vary the case that reaches the most branches, and so prints the most values."""
    working = (each for each in (Trial(), *cases.values()) if not chart.render(each).error)
    widest = max(working, key=lambda each: len(chart.render(each).reached))
    varied = with_other_values(chart, samples, widest)
    return None if varied is widest else varied


def _breaks(chart: MeasuredChart, trial: Trial) -> bool:
    """Say whether Helm fails, other than by the chart's own refusal."""
    error = chart.render(trial).error
    return bool(error and failure_symptom(error))


def _needed(
    chart: MeasuredChart, given: Sequence[Trial], cases: dict[str, Trial]
) -> dict[str, Trial]:
    """Drop each case that reaches nothing of its own, the latest first. A broken one stays."""
    needed = dict(cases)
    for name in (each for each in reversed(cases) if not _breaks(chart, cases[each])):
        others = [*given, *(trial for other, trial in needed.items() if other != name)]
        if not chart.render(cases[name]).reached.difference(
            *(chart.render(t).reached for t in others)
        ):
            del needed[name]
    return {name: replace(trial, label=name) for name, trial in needed.items()}


def _name(trial: Trial, taken: Collection[str]) -> str:
    """Name a case for its first settings, as in `options/ingress.enabled,mode=ha,+7`."""
    settings = settings_of(trial)
    words = [
        re.sub(r"[^\w.=-]+", "_", each.removesuffix("=true").replace('"', ""))[
            :_LONGEST_SETTING
        ].strip("_")
        for each in settings
    ]
    more = [f"+{len(words) - _NAMED_SETTINGS}"] if len(words) > _NAMED_SETTINGS else []
    name = plain = f"{OPTIONS}/{','.join([*words[:_NAMED_SETTINGS], *more])}"
    for number in range(2, len(taken) + 2):
        if name in taken:
            name = f"{plain}~{number}"
    return name
