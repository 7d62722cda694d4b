"""Find the Helm releases that a Flux HelmRelease or an Argo CD Application declares."""

from chartgen.gitops.argo import is_application, read_application
from chartgen.gitops.flux import is_helm_release, read_helm_release
from chartgen.gitops.releases import Release
from chartgen.gitops.repository import ObjectInFile, Repository


def releases_of(declaration: ObjectInFile, repository: Repository) -> list[Release]:
    if is_helm_release(declaration.manifest):
        return [read_helm_release(declaration, repository)]
    if is_application(declaration.manifest):
        return list(read_application(declaration, repository))
    return []
