"""Trace a fault in a render to the fewest values that show it, and to its line in a template.

A render that changes forty values may have an invalid Ingress. `lint` should then report only the
value that matters, such as `ingress.enabled=true`. The fault is a `Symptom`, and each changed value
is a `Setting`.

If the fault goes away once the user sets a value that values.yaml leaves empty, it is only a note.
Such a value is called a blank.
"""

import re
from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from chartgen.chart.bugs.blame import is_unquoted_string, lacks_a_name
from chartgen.chart.bugs.failures import FAILURES, line_of_broken_yaml
from chartgen.chart.bugs.lines import line_of_field, line_reading_in_chart
from chartgen.chart.bugs.plausibility import Cures, Plausibility
from chartgen.chart.bugs.renders import RenderJudge
from chartgen.chart.bugs.settings import (
    Setting,
    ShowsSymptom,
    fewest,
    read_among,
    settings_in,
    with_only,
)
from chartgen.chart.bugs.symptoms import Bug, Symptom
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.input_tree import paths_with_parents
from chartgen.chart.search.reading import Reader
from chartgen.chart.search.samples import Samples
from chartgen.diagnostics import Diagnostic
from chartgen.helm.defaults import RELEASE
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import KeyPath, distinct

_MOST_TRIES = 6  # For one symptom. Several causes may break the YAML of one template.
_FEW_SETTINGS = 3  # With more, first try only the settings that the template reads.
_CODES_A_BLANK_MAY_CAUSE = (
    "missing-field",
    "invalid-field",
    "wrong-type",
    "template-fails",
    "stray-text",
    "refers-to-nothing",
    "empty-item",
)
_NIL_ARGUMENT = "invalid value; expected"  # Go's words where a function is given nil.
_NOT_FIXED_BY_A_VALUE = re.compile("nil pointer|not defined|no template")
_NEEDS_A_VALUE = "The template also needs {names}. Use `required`, so that Helm tells the user."


class Occurrence(NamedTuple):
    """A symptom, and one trial that shows it."""

    symptom: Symptom
    trial: Trial
    is_given: bool = False  # The maintainer wrote the trial, so its values are plausible.
    is_unusual: bool = False  # A probe made its values unusual on purpose.


class Tracer:
    """Turns the occurrences of a symptom into bugs."""

    def __init__(
        self, chart: MeasuredChart, judge: RenderJudge, reader: Reader, samples: Samples
    ) -> None:
        self._chart, self._judge, self._reader = chart, judge, reader
        self._samples = samples
        self._plausibility = Plausibility(samples)
        self._texts = {chart.folder + name: text for name, text in chart.templates.texts.items()}

    def bugs(self, occurrences: Sequence[Occurrence]) -> list[Bug]:
        """Trace the occurrences of one symptom, which are given with the smallest trial first.

        The result has at most one bug, except for broken YAML, which has one bug for each cause.
        """
        bugs: list[Bug] = []
        causes: list[list[Setting]] = []
        reported_samples: set[KeyPath] = set()
        waiting = deque((each, settings_in(each.trial, self._samples)) for each in occurrences)
        tries = 0
        while waiting and tries < _MOST_TRIES:
            occurrence, settings = waiting.popleft()
            # Another form of a value that is already reported would only show the same bug.
            settings = [each for each in settings if each.path not in reported_samples]
            if any(_includes(settings, cause) for cause in causes):
                continue
            tries += 1
            smallest = self._smallest_settings(occurrence, settings)
            if smallest is None:
                continue
            causes.append(smallest)
            # The trial may have a second cause, which shows without the samples of the first.
            rest = [each for each in settings if each.is_switch or each not in smallest]
            has_other_samples = not all(each.is_switch for each in rest)
            if occurrence.symptom.code == "broken-yaml" and has_other_samples:
                waiting.append((occurrence, rest))
            bug = self._bug(occurrence, smallest)
            if bug is None:
                continue
            if bug.diagnostic.code != "broken-yaml" and bug.diagnostic.severity != "note":
                return [bug]
            bugs.append(bug)
            reported_samples.update(each.path for each in smallest if not each.is_switch)
        if bugs and bugs[0].diagnostic.code == "broken-yaml":
            return bugs
        return bugs[:1]

    def is_only_a_note(self, occurrences: Sequence[Occurrence]) -> bool:
        """Say whether tracing a symptom would give a mere note. This is cheaper than tracing it.

        Every occurrence is tried, since one may only lack a user's value while another shows a bug.
        """
        if occurrences[0].symptom.diagnostic.severity == "note":
            return True
        return all(map(self._needs_only_a_blank, occurrences))

    def _needs_only_a_blank(self, occurrence: Occurrence) -> bool:
        """Say whether a missing field appears once the blanks with a similar name are set."""
        symptom = occurrence.symptom
        if symptom.code != "missing-field" or not symptom.path:
            return False
        settings = settings_in(occurrence.trial, self._samples)
        blanks = self._plausibility.samples_for_blanks(self._paths_read_by(symptom.file), settings)
        named_alike = [blank for blank in blanks if _is_named_like(blank, str(symptom.path[-1]))]
        return bool(named_alike) and self._cure_test(occurrence)([*settings, *named_alike])

    def _reproduce(self, occurrence: Occurrence, settings: list[Setting]) -> Symptom | None:
        """Render a trial with only these settings, and return its symptom if it remains."""
        for symptom in self._judge.check_trial(_with_sorted_settings(occurrence.trial, settings)):
            if symptom.identity == occurrence.symptom.identity:
                return symptom
        return None

    def _symptom_test(self, occurrence: Occurrence) -> ShowsSymptom:
        def shows(settings: list[Setting]) -> bool:
            if not occurrence.is_given and lacks_a_name(occurrence.symptom, settings):
                return False
            return self._reproduce(occurrence, settings) is not None

        return shows

    def _cure_test(self, occurrence: Occurrence) -> Cures:
        """Make a test of whether other settings render, and do so without the symptom."""

        def cures(settings: list[Setting]) -> bool:
            run = self._chart.render(_with_sorted_settings(occurrence.trial, settings))
            fails_here = run.error and occurrence.symptom.file in run.error.output
            return not fails_here and self._reproduce(occurrence, settings) is None

        return cures

    def _smallest_settings(
        self, occurrence: Occurrence, settings: list[Setting]
    ) -> list[Setting] | None:
        """Reduce the settings, or return None if a separate run of Helm lacks the symptom."""
        shows = self._symptom_test(occurrence)
        relevant = read_among(settings, set(self._paths_read_by(occurrence.symptom.file)))
        if len(settings) > _FEW_SETTINGS and shows(relevant):
            settings = relevant
        elif not shows(settings):
            return None
        words = set(re.findall(r"\w+", occurrence.symptom.diagnostic.message.lower()))

        def likeliest_first(setting: Setting) -> tuple[bool, bool]:
            is_in_message = str(setting.path[-1]).lower() in words
            return not is_in_message, not setting.is_switch

        return fewest(sorted(settings, key=likeliest_first), shows)

    def _bug(self, occurrence: Occurrence, settings: list[Setting]) -> Bug | None:
        """Describe the bug that the smallest settings show, or return None if no user meets it."""
        trial = _with_sorted_settings(occurrence.trial, settings)
        symptom = self._reproduce(occurrence, settings)
        assert symptom  # The smallest settings show it.
        if not occurrence.is_given and not self._plausibility.is_plausible(
            symptom, settings, self._cure_test(occurrence), is_unusual=occurrence.is_unusual
        ):
            return None
        if trial.is_upgrade and any("lookup " in text for text in self._texts.values()):
            return None  # `lookup` finds nothing here, but would find objects in a real upgrade.
        finding = self._diagnose(symptom, trial, settings)
        file, line = self._file_and_line(symptom, settings)
        if symptom.code == "broken-yaml" and all(setting.is_switch for setting in settings):
            template = self._texts.get(symptom.file, "")
            if broken := line_of_broken_yaml(self._chart.plain, trial, symptom.file, template):
                file, line = symptom.file, broken
        if not occurrence.is_given:
            trial = replace(trial, label="")
        shows_in_one_file = symptom.code not in (*FAILURES, "object-twice", "refers-to-nothing")
        shown_by = symptom.file if shows_in_one_file else ""
        return Bug(finding, file, line, trial, shown_by, symptom.path)

    def _diagnose(self, symptom: Symptom, trial: Trial, settings: list[Setting]) -> Diagnostic:
        """Return a symptom's diagnostic, as a mere note if the user only has to set a value."""
        finding = symptom.diagnostic
        blanks = []
        if symptom.code in _CODES_A_BLANK_MAY_CAUSE and trial.release == RELEASE:
            blanks = self._blanks_that_fix(symptom, settings)
        if blanks:
            names = " and ".join(".".join(map(str, blank.path)) for blank in blanks)
        elif settings and _NIL_ARGUMENT in finding.message:
            names = "a value"
        else:
            return finding
        return finding._replace(severity="note", remedy=_NEEDS_A_VALUE.format(names=names))

    def _blanks_that_fix(self, symptom: Symptom, settings: list[Setting]) -> list[Setting]:
        """Find values that values.yaml leaves for the user to set, and that fix a symptom."""
        message = symptom.diagnostic.message
        if _NOT_FIXED_BY_A_VALUE.search(message) or isinstance(symptom.blamed, bool | int):
            return []
        blanks = self._plausibility.samples_for_blanks(self._paths_read_by(symptom.file), settings)

        def symptoms_with(added: list[Setting]) -> set[Hashable]:
            trial = _with_sorted_settings(Trial(), [*settings, *added])
            identities = {found.identity for found in self._judge.check_trial(trial)}
            if not identities and self._chart.render(trial).error:
                return {"refused"}  # The chart's own refusal is no symptom, but no fix either.
            return identities

        def fixes(added: list[Setting]) -> bool:
            remaining = symptoms_with(added)
            return symptom.identity not in remaining and remaining <= symptoms_with([])

        field = str(symptom.path[-1]) if symptom.path else message
        parents = {setting.path[:-1] for setting in settings} - {()}
        named_alike = [blank for blank in blanks if _is_named_like(blank, field)]
        nearby = [blank for blank in blanks if parents & paths_with_parents([blank.path])]
        nearby_strings = [blank for blank in nearby if isinstance(blank.value, str)]
        for candidates in distinct([named_alike, nearby_strings, nearby]):
            if candidates and fixes(candidates):
                return fewest(candidates, fixes)
        return []

    def _paths_read_by(self, file: str) -> list[KeyPath]:
        return self._reader.paths_read_by(file.removeprefix(self._chart.folder))

    def _file_and_line(self, symptom: Symptom, settings: list[Setting]) -> tuple[str, int]:
        """Find the file and line that cause a symptom."""
        if symptom.line:
            return symptom.file, symptom.line
        # Prefer the line that reads the deepest value over the booleans that only enable its block.
        paths = [setting.path for setting in sorted(settings, key=_innermost_first)]
        if not symptom.path:
            return line_reading_in_chart(self._texts, symptom.file, paths)
        if is_unquoted_string(symptom) and paths:
            is_in_loop = self._samples.is_looped_over(paths[0][:-1])
            printed = paths[0][:-1] if is_in_loop else paths[0]
            file, line = line_reading_in_chart(self._texts, symptom.file, [printed])
            if file != symptom.file:
                return file, line  # A helper prints the value, perhaps for many templates.
        hints = [str(path[-1]) for path in paths]
        if isinstance(symptom.blamed, str):
            hints.append(symptom.blamed.removeprefix(RELEASE))
        is_repeat = symptom.code == "key-twice"
        return line_of_field(self._texts, symptom.file, symptom.path, hints, is_repeat=is_repeat)


def _includes(settings: list[Setting], subset: list[Setting]) -> bool:
    return all(setting in settings for setting in subset)


def _innermost_first(setting: Setting) -> tuple[bool, bool, int]:
    return setting.is_switch, setting.path[-1] == "enabled", -len(setting.path)


def _is_named_like(setting: Setting, field: str) -> bool:
    """Say whether a setting's key is a part of a field's name, or the reverse, in any case."""
    name, field = str(setting.path[-1]).lower(), field.lower()
    return name in field or field in name


def _with_sorted_settings(trial: Trial, settings: list[Setting]) -> Trial:
    """Copy a trial with only these settings, in the order of their paths."""
    return with_only(trial, sorted(settings, key=lambda setting: tuple(map(str, setting.path))))
