"""Keep one bug for each cause, since one mistake often shows in several objects."""

import re
from collections.abc import Hashable

from chartgen.chart.bugs.symptoms import Bug, without_indexes
from chartgen.diagnostics import counted
from chartgen.diagnostics.grouping import without_subject
from chartgen.helm.defaults import RELEASE
from chartgen.helm.program import is_partial
from chartgen.tree.paths import KeyPath


def one_for_each_cause(bugs: list[Bug]) -> list[Bug]:
    """Drop the bugs that repeat another or follow from it. Merge those of a long release name."""
    causes = [bug for bug in bugs if not _follows_from_another(bug, bugs)]
    return _merge_long_name_bugs(_without_siblings(_without_repeats(causes)))


def _follows_from_another(bug: Bug, bugs: list[Bug]) -> bool:
    """Say whether a bug is only the other end of a broken reference."""
    if bug.diagnostic.code == "object-unused":
        with_same_values = [each for each in bugs if each.trial == bug.trial]
        return any(each.diagnostic.code == "refers-to-nothing" for each in with_same_values)
    if "in another namespace" in bug.diagnostic.message:
        return any(each.diagnostic.code == "namespace-differs" for each in bugs)
    return False


def _without_repeats(bugs: list[Bug]) -> list[Bug]:
    """Keep one bug for each line and message, whichever object it shows in.

    One line may print a Deployment's field, and under other values a StatefulSet's.
    """
    by_words: dict[Hashable, Bug] = {}
    for bug in bugs:
        words = re.sub(r"\[\d+\]", "", without_subject(bug.diagnostic.message))
        if is_partial(bug.file) and bug.path:
            words = _last_field(bug.path)  # A helper prints one field in many places.
        by_words.setdefault((bug.diagnostic.code, bug.file, bug.line, words), bug)
    return list(by_words.values())


def _without_siblings(bugs: list[Bug]) -> list[Bug]:
    """Keep one bug where the same values make several keys of one map wrong in the same way.

    That comes from one loop without quotes, or from one block with the wrong indentation.
    """
    kept: dict[Hashable, Bug] = {}
    for number, bug in enumerate(bugs):
        code = bug.diagnostic.code
        key: Hashable = number
        if bug.trial and code == "unknown-field":
            key = code, bug.trial.key, bug.shown_by, bug.path[:-1]
        elif bug.trial and code == "wrong-type":
            key = code, bug.trial.key, bug.file, bug.line
        kept.setdefault(key, bug)
    return list(kept.values())


def _last_field(path: KeyPath) -> str:
    """Return the last key of a path, and for a label or an annotation the key of their map."""
    keys = without_indexes(path)
    is_in_metadata = len(keys) > 1 and keys[-2] in ("labels", "annotations")
    return str(keys[-2] if is_in_metadata else keys[-1])


def _merge_long_name_bugs(bugs: list[Bug]) -> list[Bug]:
    """Merge the bugs that need the longest release name into one warning: they share a cause."""
    name_bugs = [bug for bug in bugs if bug.trial and bug.trial.release != RELEASE]
    if not name_bugs:
        return bugs
    first, *others = name_bugs
    remedy = "This happens with a release name of 53 characters."
    if others:
        remedy += f" That name also breaks {counted(len(others), 'other field')}."
    remedy += " Truncate the name before adding its suffix."
    merged = first._replace(diagnostic=first.diagnostic._replace(severity="warning", remedy=remedy))
    unrelated = [bug for bug in bugs if bug not in name_bugs]
    return [*unrelated, merged]
