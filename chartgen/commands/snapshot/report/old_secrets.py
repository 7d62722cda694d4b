"""Find the secrets that stored snapshots hold, so that no report of changes prints one.

An old password is no longer in any Secret, so it cannot be recognised by its value. It is found
where the old snapshot has text and the new snapshot has a mask.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from chartgen.commands.snapshot.report.changes import Change, ChangeGroup
from chartgen.commands.snapshot.results import SnapshotSet
from chartgen.helm.random_text import MASK, masked_parts
from chartgen.kube.secrets import SHORTEST_TO_SEARCH, SecretTexts
from chartgen.tree.paths import leaves

NOT_SHOWN = "(stored text, not shown)"


def stored_secrets(groups: Sequence[ChangeGroup], *sets: SnapshotSet) -> SecretTexts:
    """Collect the evident credentials in the snapshots, and the old texts that are now masked."""
    if not groups:
        return SecretTexts()
    secrets = SecretTexts(filter(None, _newly_masked([group.change for group in groups])))
    for snapshots in sets:
        objects: set[str] = set()
        for outcome in snapshots.cases.values():
            if outcome:
                objects.update(outcome.objects)
        samples: set[str] = set()
        if snapshots.found:
            for trial in snapshots.found.cases.values():
                samples.update(_texts(trial.values))
        secrets.add_credentials(map(json.loads, objects), made_up=samples)
    return secrets


def _newly_masked(changes: Sequence[Change]) -> Iterator[str]:
    """Yield the old texts that a change replaces with a mask."""
    # The new texts that hold a mask. They are matched by field, because the old and the new entry
    # of a list can be in separate changes.
    masked_by_field: dict[str, set[str]] = {}
    for change in changes:
        masked = [text for text in _texts(change.after) if MASK in text]
        masked_by_field.setdefault(change.field, set()).update(masked)
    for change in changes:
        for old in _texts(change.before):
            for new in masked_by_field[change.field]:
                parts = [part for part in masked_parts(old, new) if MASK not in part]
                for part in parts:
                    yield part if len(part) >= SHORTEST_TO_SEARCH else old
                if not parts and old.count(MASK) < new.count(MASK):
                    yield old


def _texts(tree: Any) -> list[str]:
    return [str(leaf) for _, leaf in leaves(tree) if type(leaf) in (str, int)]
