"""Say whether a ResourceClaim or ResourceClaimTemplate is missing from a whole repository.

`chartgen lint` asks this when a pod names one that is not among the objects being checked.
"""

import re
from pathlib import Path

from chartgen.diagnostics import ChartgenError
from chartgen.gitops.kustomize import kustomization_in
from chartgen.gitops.repository import Repository
from chartgen.gitops.survey import Survey

# Matches a claim or claim template, a release's values for one, or an operator's object that
# creates one, such as a ComputeDomain.
_MAKES_A_CLAIM = re.compile(r"""kind["']?: *["']?ResourceClaim|resourceClaimTemplates?["']?:""")


def is_nowhere(survey: Survey, name: str) -> bool:
    """Say whether it is certain that no file creates a claim or claim template of this name.

    It is never certain unless the user named a folder. The files searched are those under the named
    paths, and any other file of the repository that is beside a kustomization.
    """
    if not any(path.is_dir() for path in survey.named):
        return False
    repositories = {overlay.repository for overlay in survey.overlays}
    repositories.update(repository for repository, _ in survey.manifests.values())
    for repository in repositories:
        for file in repository.files_in(repository.root):
            is_named = any(map(file.is_relative_to, survey.named))
            is_searched = is_named or kustomization_in(file.parent)
            if is_searched and _may_create_claim(repository, file, name):
                return False
    return "$" not in name  # A name with a variable could become any name, so it may exist.


def _may_create_claim(repository: Repository, file: Path, name: str) -> bool:
    try:
        text = repository.text(file)
    except ChartgenError:
        return False
    # The name counts as a key, or as a value. It does not count under a key such as `claimName`,
    # which only refers to a claim.
    has_name = re.search(
        rf"""(?<!Name)["']?: *["']?{re.escape(name)}(?![-\w])|\b{re.escape(name)}:""", text
    )
    has_templated_name = re.search(r"name: *\S*(\$\{|\{\{)", text)
    return bool(_MAKES_A_CLAIM.search(text) and (has_name or has_templated_name))
