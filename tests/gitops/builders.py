"""Small GitOps objects, and repositories of them in the current folder."""

from pathlib import Path

from chartgen.files.yaml import dump_all
from chartgen.gitops.declared import releases_of
from chartgen.gitops.repository import Repository
from tests.support.builders import CHART_YAML, write_files

API_VERSIONS = {
    "HelmRelease": "helm.toolkit.fluxcd.io/v2",
    "Kustomization": "kustomize.toolkit.fluxcd.io/v1",
    "Application": "argoproj.io/v1alpha1",
    "ApplicationSet": "argoproj.io/v1alpha1",
}
LOCAL_CHART = {"chart/Chart.yaml": CHART_YAML}
FROM_GIT = {"spec": {"chart": "chart", "sourceRef": {"kind": "GitRepository", "name": "git"}}}


def resource(kind, name="app", namespace=None, **fields):
    metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
    return {"apiVersion": API_VERSIONS.get(kind, "v1"), "kind": kind, "metadata": metadata} | fields


def helm_release(name="app", namespace=None, **spec):
    return resource("HelmRelease", name, namespace, spec={"chart": FROM_GIT, **spec})


def flux_kustomization(name="apps", **spec):
    return resource("Kustomization", name, spec=spec)


def write(files):
    """Write files, each given as a text, one document or a list of documents."""
    for name, content in files.items():
        if isinstance(content, dict):
            content = [content]
        write_files(".", {name: content if isinstance(content, str) else dump_all(content)})


def releases(manifest, files=None):
    """Write an object to apps/app.yaml beside other files, and read its releases."""
    write({**(files or {}), "apps/app.yaml": manifest})
    repository = Repository(Path())
    (declaration,) = repository.objects(manifest["kind"])
    return releases_of(declaration, repository)


def relative(path):
    return path.relative_to(Path.cwd()).as_posix()


def layers_below(release):
    return [(relative(layer.file), layer.data) for layer in release.below]
