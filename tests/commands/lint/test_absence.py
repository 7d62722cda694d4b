"""A claim is reported as missing only if no file of the repository may create it."""

from pathlib import Path

import pytest

from chartgen.commands.lint.absence import is_nowhere
from chartgen.gitops.survey import survey
from tests.gitops.builders import resource, write

CLAIM = "kind: ResourceClaim\nmetadata:\n  name: card\n"


def is_missing(files, name="card", path="app"):
    write({"app/a.yaml": resource("Secret"), **files})
    return is_nowhere(survey([Path(path)], lambda _: False, may_pull=False), name)


@pytest.mark.parametrize(
    ("text", "may_create"),
    [
        (CLAIM, True),
        ('{"kind": "ResourceClaimTemplate", "name": "card"}', True),
        ("resourceClaimTemplates:\n  card: {}", True),
        ("resourceClaimTemplate: {name: card}", True),
        (CLAIM.replace("card", "a-${NAME}"), True),
        (CLAIM.replace("card", "{{ name }}"), True),
        (CLAIM.replace("card", "card-2"), False),
        (CLAIM.replace("card", "cards"), False),
        (CLAIM.replace("name: card", "discard: 1"), False),
        (CLAIM.replace("name", "resourceClaimName"), False),
        (CLAIM.replace("ResourceClaim", "Secret"), False),
    ],
)
def test_which_texts_may_create_a_claim(repo, text, may_create):
    assert is_missing({"app/b.yaml": text}) == (not may_create)


def test_a_file_elsewhere_counts_only_beside_a_kustomization(repo):
    (repo / "binary.yaml").write_bytes(b"\xff")
    assert is_missing({"other/b.yaml": CLAIM, "kustomization.yaml": ""})
    assert not is_missing({"other/kustomization.yaml": ""})


def test_a_folder_with_only_a_kustomization_is_searched_too(repo):
    files = {"prod/kustomization.yaml": "", "other/kustomization.yaml": "", "other/a.yaml": CLAIM}
    assert not is_missing(files, path="prod")


def test_nothing_is_certain_of_one_file_or_of_a_variable(repo):
    assert not is_missing({}, path="app/a.yaml")
    assert not is_missing({}, name="${CARD}")
