"""Tell a chart's bug from a mistake in the made-up values, by trying other values.

Suppose that chartgen makes up a list of strings, and the template breaks. If a list of maps works,
the guess was wrong, and `lint` reports nothing. A fault, or `Symptom`, counts only if it shows with
values that a user would reasonably give. The code calls a made-up value a sample.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from chartgen.chart.bugs.blame import (
    NAMES_AN_OBJECT,
    comes_from_sample,
    has_wrong_shape,
    is_unquoted_string,
    shares_content,
)
from chartgen.chart.bugs.failures import FAILURES
from chartgen.chart.bugs.probes import with_two_entries
from chartgen.chart.bugs.settings import Setting
from chartgen.chart.bugs.symptoms import Symptom
from chartgen.chart.search.samples import Samples
from chartgen.tree.paths import KeyPath, distinct, leaves

# Values to try in place of a sample, in case the chart expects another format or structure.
_ALTERNATIVES_BY_TYPE: dict[type, list[Any]] = {
    str: ["1", "1.2.3"],
    list: [["a"], [{"name": "a"}]],
    dict: [{"a": {"name": "a"}}, {"a": [{"name": "a"}]}, {"a": "b"}],
}
_TEXTS_THAT_ARE_YAML = ["name: a", "- name: a"]
_CODES_A_BAD_VALUE_MAY_CAUSE = (
    *FAILURES,
    "stray-text",
    "not-an-object",
    "wrong-type",
    "broken-file",
)
_OWN_OBJECT_KEYS = re.compile("(?i)create|install|exist|external|skip")
_MOST_ALTERNATIVES = 5
_LIST_IS_TOO_SHORT = "index out of range"  # These are Go's words.

Cures = Callable[[list[Setting]], bool]  # Says whether settings render, and without the symptom.

CuresWith = Callable[[Any], bool]  # Says the same of another value for one of the settings.


class Plausibility:
    """Decides whether the settings that cause a symptom are ones that a real user might give.

    The caller has already reduced the settings to those that the symptom needs.
    """

    def __init__(self, samples: Samples) -> None:
        self._samples = samples

    def is_plausible(
        self, symptom: Symptom, settings: list[Setting], cures: Cures, *, is_unusual: bool
    ) -> bool:
        """Say whether a symptom is the chart's fault, and not the fault of the settings.

        `is_unusual` says that a value is odd on purpose, such as a host with a wildcard, so no
        alternatives are tried.
        """
        if comes_from_sample(symptom, settings, self._samples):
            return False
        for setting in settings:
            if setting.overrides_cluster_version or _is_incomplete_change(setting, symptom):
                return False
        if symptom.code == "account-ignored" and all(map(self._replaces_a_default, settings)):
            return False  # The default name is not used either, so its switch means "none at all".
        if symptom.code == "refers-to-nothing" and _may_bring_own_object(settings):
            return self._ignores_own_object(settings, cures)
        for setting in settings:
            if self._is_real_switch(setting):
                continue
            if not setting.value and not setting.is_switch:
                if not self._is_reasonably_empty(symptom, setting):
                    return False
                continue
            if not self._has_believable_type(symptom, setting):
                return False
            cures_with = partial(_cures_in_place_of, setting, settings, cures)
            if not is_unusual and self._is_fixed_by_alternative(symptom, setting, cures_with):
                return False
        return True

    def samples_for_blanks(self, read: Sequence[KeyPath], settings: list[Setting]) -> list[Setting]:
        """Make a setting for each value in `read` that values.yaml and `settings` leave blank."""
        filled = []
        for path in read:
            if not self._samples.is_left_blank(path):
                continue
            if any(path[: len(setting.path)] == setting.path for setting in settings):
                continue
            if samples := self._samples.of(path):
                filled.append(Setting(path, samples[0].value))
        return filled

    def _ignores_own_object(self, settings: list[Setting], cures: Cures) -> bool:
        """Say whether a reference still leads nowhere once the user names their own object."""
        parents = {setting.path[:-1] for setting in settings if _is_about_own_object(setting)}
        paths = []
        for path in self._samples.paths():
            if path[:-1] in parents and NAMES_AN_OBJECT.fullmatch(str(path[-1])):
                paths.append(path)
        named = [*settings, *self.samples_for_blanks(paths, settings)]
        has_name = any(each.path in paths and isinstance(each.value, str) for each in named)
        turns_off_more = any(not each.value and each.path[:-1] not in parents for each in settings)
        return has_name and not turns_off_more and not cures(named)

    def _replaces_a_default(self, setting: Setting) -> bool:
        return not setting.is_switch and bool(self._samples.default(setting.path))

    def _is_real_switch(self, setting: Setting) -> bool:
        """Say whether a setting is a boolean, and the chart expects one there."""
        if not setting.is_switch:
            return False
        default = self._samples.default(setting.path)
        if default is None:
            # A template that prints or formats the value may want a string, so `true` was a guess.
            return not self._samples.is_passed_on(setting.path)
        return isinstance(default, bool)

    def _is_reasonably_empty(self, symptom: Symptom, setting: Setting) -> bool:
        """Say whether a user might empty this value to turn a feature off, and meet the symptom.

        Users do not empty a value that the chart needs, such as a map whose keys the templates
        read. They set null only for a Kubernetes map, such as a probe.
        """
        breaks_output = symptom.code in (*FAILURES, "stray-text", "key-twice")
        is_common = setting.value is not None or self._samples.is_kubernetes_map(setting.path)
        return breaks_output and is_common and not self._samples.is_read_by_key(setting.path)

    def _has_believable_type(self, symptom: Symptom, setting: Setting) -> bool:
        """Say whether a setting's type is one that a user might give, in view of the symptom.

        The expected type is the default's. An example from the comments of values.yaml also counts.
        """
        default = self._samples.default(setting.path)
        is_example = self._samples.is_commented_example(*setting)
        has_its_type = type(setting.value) is type(default) or is_example
        if setting.is_name_override:
            return isinstance(setting.value, str)
        if setting.path[-1] == "tag" and isinstance(setting.value, float):
            return symptom.code == "stray-text"  # If Helm stops, the user adds the quotes.
        is_guessed_text = isinstance(setting.value, str) and default is None and not is_example
        if is_guessed_text and self._samples.is_named_like_a_collection(setting.path):
            return False
        if symptom.code == "missing-field" and isinstance(setting.value, dict | list):
            return False  # A sample has only some of the keys that a user would give.
        if str(symptom.blamed).startswith("map[") and isinstance(setting.value, dict | list):
            # Many charts write {} for a number or a text that is unset.
            if default or is_example:
                return True
            return self._samples.is_named_like_a_collection(setting.path)
        if has_wrong_shape(symptom) and shares_content(symptom.blamed, setting.value):
            # A made-up map or list may have been given where the chart wants a string.
            may_be_text = isinstance(setting.value, str) and not isinstance(default, dict | list)
            if symptom.path[-2:-1] in (("labels",), ("annotations",)):
                return may_be_text or self._samples.fits_its_name(*setting)
            return may_be_text or is_example
        if is_unquoted_string(symptom):
            # A missing `quote` is no bug if the number or boolean should have been a string.
            return has_its_type or not isinstance(setting.value, bool | int | float)
        # Helm may well fail on a value whose type contradicts the default's.
        return has_its_type or default in (None, "") or symptom.code not in FAILURES

    def _is_fixed_by_alternative(
        self, symptom: Symptom, setting: Setting, cures: CuresWith
    ) -> bool:
        """Say whether a symptom goes away with another value, which the chart may expect here."""
        path, value = setting
        if symptom.code not in _CODES_A_BAD_VALUE_MAY_CAUSE:
            return False
        if self._samples.is_compared(path) and not setting.is_switch:
            return False  # The value comes from the template itself.
        if _is_doubled(value):
            # If one entry works, this is the form that the chart expects, and two must work too.
            value = _first_entry(value)
            if cures(value):
                return False
        is_one_map = isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict)
        if is_one_map and self._samples.is_read_by_key((*path, 0)):
            return self._is_fixed_inside_item(symptom, Setting((*path, 0), value[0]), cures)
        others = distinct(self._alternatives(Setting(path, value)))
        others = [other for other in others if other != value]
        if has_wrong_shape(symptom) and isinstance(value, str):
            others = [{"name": "a"}, [{"name": "a"}], *others]
        return any(map(cures, others[:_MOST_ALTERNATIVES]))

    def _is_fixed_inside_item(self, symptom: Symptom, item: Setting, cures: CuresWith) -> bool:
        """Try other values for each key of a list's only item. The templates name these keys."""

        def cures_with_key(key: str, value: Any) -> bool:
            return cures([item.value | {key: value}])

        if self._samples.is_commented_example(item.path[:-1], [item.value]):
            return False
        for key, value in item.value.items():
            inner = Setting((*item.path, key), value)
            if self._is_real_switch(inner):
                continue
            if self._is_fixed_by_alternative(symptom, inner, partial(cures_with_key, key)):
                return True
        return False

    def _alternatives(self, setting: Setting) -> Iterator[Any]:
        """List the other values that the chart may expect in place of this one."""
        samples = self._samples
        path, value = setting
        if samples.is_commented_example(path, value):
            return
        default = samples.default(path)
        has_known_form = samples.is_printed_as_yaml(path) and samples.fits_its_name(path, value)
        takes_any_type = default in (None, "") and not has_known_form
        for sample in samples.of(path):
            if sample.value != default and (takes_any_type or type(sample.value) is type(default)):
                yield sample.value
        if samples.fits_its_name(path, value):
            return
        alternatives = _ALTERNATIVES_BY_TYPE.get(type(value), [])
        if isinstance(value, str) and not samples.is_printed_after_a_key(path):
            alternatives = [*_TEXTS_THAT_ARE_YAML, *alternatives]
        for alternative in alternatives:
            if samples.schema.allows(path, alternative):
                yield alternative


def _cures_in_place_of(setting: Setting, settings: list[Setting], cures: Cures, value: Any) -> bool:
    others = [other for other in settings if other is not setting]
    return cures([*others, Setting(setting.path, value)])


def _first_entry(value: Any) -> Any:
    return value[:1] if isinstance(value, list) else dict([next(iter(value.items()))])


def _is_doubled(value: Any) -> bool:
    """Say whether a value is a list or map to which `with_two_entries` added the second entry."""
    has_two = isinstance(value, dict | list) and len(value) == 2
    return has_two and with_two_entries(_first_entry(value), takes_any_key=True) == value


def _is_incomplete_change(setting: Setting, symptom: Symptom) -> bool:
    """Say whether a user who gave this setting would make a second change, and avoid the symptom.

    If a list is too short, the user would add items. If the setting adds one of two conflicting
    fields, the user would remove the other field. A setting that is a switch does not excuse a
    short list, and one that only changes `type` does not excuse a conflict.
    """
    if _LIST_IS_TOO_SHORT in symptom.diagnostic.message:
        return not setting.is_switch
    if symptom.problem is None or not symptom.problem.rivals:
        return False
    keys_set = {(*setting.path, *path)[-1] for path, _ in leaves(setting.value)}
    conflicting_fields = {*symptom.path[-1:], *symptom.problem.rivals}
    return bool((keys_set - {"type"}) & conflicting_fields)


def _may_bring_own_object(settings: Sequence[Setting]) -> bool:
    """Say whether the settings turn an object off, so that the user may supply it instead."""
    if any(map(_is_about_own_object, settings)):
        return True
    return len(settings) > 1 and any(not setting.value for setting in settings)


def _is_about_own_object(setting: Setting) -> bool:
    key = str(setting.path[-1])
    stops_using = key.startswith("use") and not setting.value
    return setting.is_under_existing or stops_using or bool(_OWN_OBJECT_KEYS.search(key))
