"""Tell whether a fault in a render was merely copied from a value that chartgen made up.

For example, a made-up `dnsPolicy` is invalid in the pod. That is no bug of the chart, so `lint`
must not report it. The code calls such a made-up value a sample. The fault is a `Symptom`, whose
`blamed` is the wrong value or key. Nothing here runs Helm, unlike `plausibility.py`.
"""

import re
from collections.abc import Sequence
from typing import Any

from chartgen.chart.bugs.failures import FAILURES
from chartgen.chart.bugs.object_facts import maps_in
from chartgen.chart.bugs.probes import DIGEST, LOOKS_LIKE_A_NUMBER
from chartgen.chart.bugs.settings import Setting
from chartgen.chart.bugs.symptoms import Symptom, without_indexes
from chartgen.chart.search.samples import SAMPLE_PREFIX, Samples
from chartgen.helm.defaults import RELEASE
from chartgen.tree.paths import dig, distinct, leaves

_SHORTEST_TEXT = 3  # A shorter sample occurs in other strings by chance.
_NAMES = ("name", "claimName", "secretName")
_PORTS = (("port",), ("containerPort",), ("targetPort",))
NAMES_AN_OBJECT = re.compile(r"name|existing\w*|\w*[sS]ecretName")


def comes_from_sample(symptom: Symptom, settings: Sequence[Setting], samples: Samples) -> bool:
    """Say whether the wrong value or key was itself copied from these settings."""
    if symptom.code == "template-fails" and _fails_in_a_sample(symptom, settings):
        return True
    if any(_is_wrong_switch(symptom, each, samples) for each in settings if each.value is True):
        return True
    if symptom.code in (*FAILURES, "stray-text") or has_wrong_shape(symptom):
        return False  # For these symptoms, `Plausibility` later tries alternative values.
    if symptom.code == "object-twice":
        names = [setting.value for setting in settings if setting.is_name_override]
        if RELEASE in names or len(distinct(names)) < len(names):
            return True  # These overrides give two parts one name.
        if any(_has_nameless_items(setting, samples) for setting in settings):
            return True
    has_made_up_name = str(dig(symptom.blamed, "name")).startswith(SAMPLE_PREFIX)
    if symptom.code == "not-an-object" and has_made_up_name:
        return True  # A made-up item was printed where the user gives whole objects.
    if symptom.code == "key-twice":
        return _has_repeated_key(symptom, settings, samples)
    for setting in settings:
        if setting.value == LOOKS_LIKE_A_NUMBER and symptom.path[-1:] in _PORTS:
            return True  # The template made a port of this text.
        if symptom.code == "unknown-field" and _is_added_key(symptom.blamed, setting, samples):
            return True
        # A made-up name override is always valid, so an error that it causes is the chart's.
        if setting.is_switch or setting.is_name_override:
            continue
        is_a_word = isinstance(setting.value, str) and samples.is_compared(setting.path)
        if is_a_word and symptom.blamed != setting.value and symptom.path[-1:] != ("image",):
            continue  # This word comes from the template, so other texts may well contain it.
        if str(setting.value).endswith(DIGEST) and "labels" in symptom.path:
            continue  # This is a valid tag, which the chart has put in a label.
        if setting.path[-1] == "name" and "selector" in symptom.path:
            continue  # A selector and its pods' labels must both follow a name.
        if isinstance(setting.value, dict | list):
            is_copied = shares_content(symptom.blamed, setting.value)
            if is_copied and not _is_misplaced(symptom, setting):
                return True
        elif _contains(symptom.blamed, setting.value) and not is_unquoted_string(symptom):
            return True
    return False


def lacks_a_name(symptom: Symptom, settings: Sequence[Setting]) -> bool:
    """Say whether a reference dangles under `existingSecret.enabled`, with no Secret named."""
    if symptom.code != "refers-to-nothing":
        return False
    named = {each.path[:-1] for each in settings if NAMES_AN_OBJECT.fullmatch(str(each.path[-1]))}
    for setting in settings:
        parent = setting.path[:-1]
        if setting.value is True and setting.is_under_existing and parent not in named:
            return True
    return False


def _fails_in_a_sample(symptom: Symptom, settings: Sequence[Setting]) -> bool:
    """Say whether Helm stops at an action in a commented example, which went through `tpl`."""
    action = re.search("<(.+?)>", symptom.diagnostic.message)
    templates = [str(each.value) for each in settings if "{{" in str(each.value)]
    return action is not None and any(action[1] in text for text in templates)


def _has_nameless_items(setting: Setting, samples: Samples) -> bool:
    """Say whether the items of a made-up list lack the names that a template looks for."""
    has_nameless = any("name" not in item for item in maps_in(setting.value))
    return has_nameless and samples.is_read((*setting.path, 0, "name"))


def _is_added_key(key: str, setting: Setting, samples: Samples) -> bool:
    """Say whether a setting adds this key to a map that a template prints whole."""
    parent = setting.path[:-1]
    is_new = setting.path[-1] == key and samples.default(setting.path) is None
    return is_new and bool(parent) and samples.is_used_whole(parent)


def _is_wrong_switch(symptom: Symptom, setting: Setting, samples: Samples) -> bool:
    """Say whether `true` was given for a value that is no boolean, or that needs a helper too.

    Many charts write `false` for a number or a name that is unset.
    """
    key = setting.path[-1]
    field = symptom.path[-1] if symptom.path else ""
    if symptom.code == "template-fails":
        message = symptom.diagnostic.message
        # Such a switch says that the user's own chart defines the helper.
        needs_a_helper = str(key).endswith("Template") and "no template" in message
        is_a_guess = samples.default(setting.path) is None
        return needs_a_helper or (is_a_guess and "can't iterate over true" in message)
    if symptom.code == "stray-text":
        return "(bool=true" in symptom.blamed
    wants_number = symptom.problem is not None and symptom.problem.wants_number
    return symptom.blamed is True and (field in _NAMES or (wants_number and field == key))


def _has_repeated_key(symptom: Symptom, settings: Sequence[Setting], samples: Samples) -> bool:
    """Say whether a key that was printed twice is a sample's, which no template asks for."""
    if len(symptom.path) == 1:
        return False  # Two objects have run together.
    for setting in settings:
        for path, leaf in leaves(setting.value, setting.path):
            for end in range(len(setting.path) + 1, len(path) + 1):
                key_path = path[:end]
                is_asked_for = samples.is_read(key_path) and samples.is_read_by_key(key_path[:-1])
                if key_path[-1] == symptom.blamed and not is_asked_for:
                    return True
            if isinstance(leaf, str) and (leaf == symptom.blamed or f"{symptom.blamed}:" in leaf):
                return True
    return False


def is_unquoted_string(symptom: Symptom) -> bool:
    """Say whether a field wrongly holds a number or a boolean, as when `quote` is missing."""
    return symptom.code == "wrong-type" and isinstance(symptom.blamed, bool | int | float)


def has_wrong_shape(symptom: Symptom) -> bool:
    """Say whether a string stands where a map or a list belongs, or the other way round."""
    return symptom.problem is not None and symptom.problem.is_text_for_collection


def _is_misplaced(symptom: Symptom, setting: Setting) -> bool:
    """Say whether a sample was printed beside the field that it is named after, or deep inside."""
    if symptom.code != "unknown-field" or symptom.problem is None:
        return False
    name = str(setting.path[-1]).lower()
    parent = symptom.problem.belongs_under
    if parent and parent.lower() in name:
        return True
    if any(symptom.blamed in item for item in maps_in(setting.value)):
        fields = [str(step).lower() for step in without_indexes(symptom.path[:-1])]
        *outer_fields, holder = fields or [""]
        if holder not in name:
            return name in outer_fields or name.endswith("relabelings")
    return False


def shares_content(blamed: Any, sample: Any) -> bool:
    """Say whether the wrong value has a key or a scalar from a sample map or list."""
    if isinstance(blamed, dict | list):
        return blamed == sample or not _leaf_parts(blamed).isdisjoint(_leaf_parts(sample))
    parts: set[Any] = set()
    for path, leaf in leaves(sample):
        parts.update(filter(_is_distinctive, (*path, leaf)))
    return any(_contains(blamed, part) for part in parts)


def _leaf_parts(tree: Any) -> set[Any]:
    """Collect the distinctive scalars in a tree, and the keys right above them."""
    parts: set[Any] = set()
    for path, leaf in leaves(tree):
        parts.update(filter(_is_distinctive, (*path[-1:], leaf)))
    return parts


def _is_distinctive(part: Any) -> bool:
    return isinstance(part, str | bool | float) or (isinstance(part, int) and part > 1)


def _contains(blamed: Any, sample: Any) -> bool:
    """Say whether the wrong value is a scalar sample, or was made from it."""
    if isinstance(blamed, str) and isinstance(sample, str) and len(sample) >= _SHORTEST_TEXT:
        return sample in blamed or (": " in sample and blamed in sample)
    if isinstance(blamed, dict | list) and isinstance(sample, str) and ": " in sample:
        return any(str(leaf) in sample for _, leaf in leaves(blamed))  # The sample is YAML.
    return sample is not None and type(blamed) is type(sample) and blamed == sample
