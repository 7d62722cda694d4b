"""Symptoms, which one render shows, and bugs, which are symptoms traced to their cause."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import Trial
from chartgen.kube.manifests import object_id
from chartgen.kube.validity.problems import Problem
from chartgen.tree.paths import KeyPath, dotted


class Symptom(NamedTuple):
    """Something wrong in one render. Symptoms with the same `identity` have the same cause."""

    diagnostic: Diagnostic
    file: str  # The template, by its path in the chart.
    identity: Hashable
    path: KeyPath = ()  # Where in the object it shows.
    blamed: Any = None  # The value or the key that is wrong there.
    line: int = 0  # In the template, if it is known.
    problem: Problem | None = None  # Why the API server would refuse the object.

    @property
    def code(self) -> str:
        return self.diagnostic.code


class Bug(NamedTuple):
    """A mistake in a chart.

    `trial` has the fewest values that show the bug. It is None if no render shows the bug.
    """

    diagnostic: Diagnostic
    file: str
    line: int
    trial: Trial | None  # The values and options of a render.
    shown_by: str = ""  # The one template whose output shows it, if there is one.
    path: KeyPath = ()  # Where in the object it shows.


def symptom_at(
    code: str, place: Sourced, path: KeyPath, blamed: Any = None, **details: object
) -> Symptom:
    """Make a symptom about one field of an object. `details` fill in the code's message.

    Symptoms about one field of one template count as the same, unless their `name` differs.
    """
    file, manifest = place
    finding = diagnostic(code, object=object_id(manifest), field=dotted(path), **details)
    identity = (code, file, manifest["kind"], without_indexes(path), details.get("name"))
    return Symptom(finding, file, identity, path, blamed)


def refers_to_nothing(place: Sourced, path: KeyPath, what: str, blamed: Any = None) -> Symptom:
    """Make the symptom for a field that names `what`, which the release lacks."""
    return symptom_at("refers-to-nothing", place, path, blamed, what=what)


def without_indexes(path: KeyPath) -> KeyPath:
    """Drop the list indexes from a path, since an item's index varies with the values."""
    return tuple(step for step in path if isinstance(step, str))
