"""Define `Merge`, the state that the steps of `generate --from` share, and report its conflicts.

That command updates a chart that was made from manifests when they change, and keeps the edits that
the maintainer has made to the chart.
"""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from chartgen.chart.edit.draft import Change, Draft
from chartgen.commands.new.from_manifests.base import Base
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.yaml import dump
from chartgen.files.yaml.outline import lines_of
from chartgen.helm.random_text import MASK
from chartgen.kube.secrets import SecretTexts
from chartgen.tree.merge import Conflict
from chartgen.tree.paths import ABSENT, dotted


@dataclass
class Merge:
    """A merge of three sides: the maintainer's files, the last build and the new build.

    `draft` holds the maintainer's files. `base` is the chart as built from the earlier manifests,
    and `new` holds the files built from the present manifests.
    """

    draft: Draft
    base: Base
    new: dict[str, str]
    # The base for the next merge: the new build, without the changes that were not applied.
    next_base: Base
    keep_mine: bool  # Whether the maintainer has chosen their own side of each conflict.
    conflicts: list[Diagnostic] = field(default_factory=list)
    faults: list[Diagnostic] = field(default_factory=list)  # What the result would render wrongly.
    secrets: SecretTexts = field(default_factory=SecretTexts)  # The manifests' secrets.

    def shown_changes(self) -> list[Change]:
        """List the files that change, with each secret masked, for a diff that is printed."""
        hide = partial(self.secrets.hide, stand_in=MASK)
        return [
            change._replace(before=hide(change.before), after=hide(change.after))
            for change in self.draft.pending()
        ]

    def report(self, place: Place, problem: str, change: str = "") -> None:
        """Report a change in the manifests that was not applied."""
        shown = "\n" + textwrap.indent(change.rstrip("\n"), "    ") if change else ""
        code = "edit-chosen" if self.keep_mine else "edit-conflict"
        self.conflicts.append(diagnostic(code, place, problem=problem, change=shown))

    def report_lines(self, name: str, problem: str, mine: str, other: str) -> None:
        """Report a conflict in a text, with the diff from `mine` to `other`."""
        diff = Change(name, "update", mine, other).diff()
        self.report(Place(self.draft.label(name)), problem, diff)

    def report_keys(self, name: str, key_conflicts: Iterable[Conflict]) -> None:
        """Report each conflict in a YAML or JSON file, at the line of its key."""
        conflicts = list(key_conflicts)
        paths = [conflict.path for conflict in conflicts]
        lines = lines_of(self.draft.read(name) or "", paths) if paths else []
        for (path, theirs), line in zip(conflicts, lines, strict=True):
            place = Place(self.draft.label(name), line + 1, dotted(path))
            if theirs is ABSENT:
                problem = "you changed this key, and the manifests no longer give it."
                if name == "values.yaml":
                    problem += " It now has no effect, unless you make a template read it."
                self.report(place, problem)
            else:
                problem = "you and the manifests both changed this key. They now give:"
                self.report(place, problem, dump({path[-1]: theirs}))
