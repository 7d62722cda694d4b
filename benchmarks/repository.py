"""`lint` on a repository of Helm releases, beside the other ways to render them."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import once, row, side_by_side
from chartgen.files.yaml import dump, dump_all

_LOOP = (
    'for app in "$0"/apps/*/; do "$1" build "$app" && '
    '"$2" template app "$0/chart" -f "$app/.values.yaml" || exit; done'
)


def repository_rows(folder: Path, chartgen: Path, helm: Path, kustomize: Path) -> Iterator[str]:
    """In one repository a tenth of the releases have a GPU, and in the other all have."""
    for name, step in {"a tenth": 10, "all": 1}.items():
        root = _repository(folder / name, helm, 200, step)
        lint: list[str | Path] = [chartgen, "lint", "--helm", helm]
        ours, loop = side_by_side(3, [*lint, root], ["bash", "-c", _LOOP, root, kustomize, helm])
        work = f"`lint`, 200 releases, {name} with a GPU"
        yield row(
            work, ours, ("`kustomize build` and `helm template` of each"), loop, "2 times faster"
        )
        if step > 1:
            large = once([*lint, _repository(folder / "large", helm, 2000, step)])
            yield row(
                (f"`lint`, 2,000 releases, {large.peak_mib:.0f} MiB"),
                large,
                "200",
                ours,
                "at most 12, under 500 MiB",
            )


def _repository(root: Path, helm: Path, releases: int, step: int) -> Path:
    root.mkdir()
    once([helm, "create", root / "chart"])
    source = {"kind": "GitRepository", "name": "flux-system", "namespace": "flux-system"}
    appliers = []
    for number in range(releases):
        name, app = f"app-{number}", root / f"apps/app-{number}"
        limits = {"memory": "1Gi", **({} if number % step else {"nvidia.com/gpu": 1})}
        values = {"resources": {"limits": limits}}
        spec = {"chart": {"spec": {"chart": "./chart", "sourceRef": source}}, "values": values}
        app.mkdir(parents=True)
        (app / ".values.yaml").write_text(dump(values))
        (app / "release.yaml").write_text(
            dump(_object("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, spec))
        )
        (app / "kustomization.yaml").write_text("resources: [release.yaml]\n")
        applied = {"path": f"./apps/{name}", "sourceRef": source}
        appliers.append(_object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, applied))
    (root / "cluster").mkdir()
    (root / "cluster/apps.yaml").write_text(dump_all(appliers))
    once(["git", "init", "-q", root])
    return root


def _object(api_version: str, kind: str, name: str, spec: object) -> dict[str, object]:
    metadata = {"name": name, "namespace": "flux-system"}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}
