"""Collect the passwords and other secrets that `snapshot` must mask in what it stores.

What is secret with one set of values (a case) is masked in all of them.
"""

from collections.abc import Sequence

from chartgen.commands.snapshot.cases.case_ids import OPTIONS, group_of
from chartgen.commands.snapshot.suite import Suite
from chartgen.helm.program import Sourced
from chartgen.kube.manifests import all_objects
from chartgen.kube.secrets import SecretTexts
from chartgen.tree.paths import Map, leaves


def secrets_in_values(suite: Suite) -> SecretTexts:
    """Find the evident credentials in the values that the user gave, without rendering."""
    secrets = SecretTexts()
    secrets.add_credentials(suite.given_values)
    return secrets


class CaseSecrets:
    """Gathers secrets in `texts`: first from the user's values, then from rendered objects."""

    def __init__(self, suite: Suite) -> None:
        self.texts = secrets_in_values(suite)
        # A chart's dummy password often equals its key, as in `accesskeysecret: accesskeysecret`.
        # Masking that word everywhere would hide the key too. So a word that is also a values key
        # is masked only where it is plainly a credential, as in `PASSWORD=word`.
        for path, _ in leaves(suite.all_values):
            self.texts.add_names(map(str, path))
        self._real_values = {
            str(leaf) for _, leaf in leaves([suite.all_values, suite.given_values])
        }
        # The objects already searched, by `id`. Holding each one stops Python from reusing its id.
        self._seen: dict[int, Sourced] = {}

    def add(self, case_id: str, values: Map, objects: Sequence[Sourced]) -> None:
        """Collect the secrets in one case's objects, except values that chartgen invented."""
        made_up: set[str] = set()
        if group_of(case_id) == OPTIONS:
            made_up = {str(leaf) for _, leaf in leaves(values)} - self._real_values
        unseen = {id(sourced): sourced for sourced in objects if id(sourced) not in self._seen}
        if unseen:
            self.texts.add_secrets(all_objects(objects), made_up)
            self.texts.add_credentials(all_objects(unseen.values()), made_up)
        if not made_up:
            self._seen |= unseen
