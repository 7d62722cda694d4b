"""Plan the files that `chartgen new` writes, and return them as a `Draft`, not yet on disk.

The chart is made from the built-in starter, which is like that of `helm create`, or from the user's
manifests. It can also be a library chart, which holds the GPU templates for other charts.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from os.path import normpath
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.chart.generated.own_places import update_places
from chartgen.chart.library import check_name
from chartgen.chart.team_texts import README, team_text
from chartgen.chart.workload_keys import camel_case
from chartgen.commands.new.from_manifests.building import BuiltChart, build_chart
from chartgen.commands.new.styles import in_best_style
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.jinja import render_source, source_names
from chartgen.gpu.image_rules import split_image
from chartgen.helm.program import Helm
from chartgen.kube.names import LABEL, NAME
from chartgen.settings.config import HELM_DOCS, Config
from chartgen.settings.profiles import load_profiles

KINDS = ("Deployment", "DaemonSet", "StatefulSet", "Job", "CronJob")


def plan_new(
    root: Path, config: Config, kind: str = "Deployment", image: str | None = None, style: str = ""
) -> Draft:
    """Plan a chart with one workload, and with all else that `helm create` writes."""
    draft, notes = in_best_style(lambda styled: _starter(root, styled, kind, image), config, style)
    draft.diagnostics += notes
    return draft


def _starter(root: Path, config: Config, kind: str, image: str | None) -> Draft:
    name = chart_name(root)
    is_batch = kind in ("Job", "CronJob")
    repository, tag, digest = split_image(image or ("busybox:1.37" if is_batch else "nginx:1.27"))
    context = {
        "name": name,
        "kind": kind,
        "is_batch": is_batch,
        "has_service": kind in ("Deployment", "StatefulSet"),
        "image": {"repository": repository, "tag": tag, "digest": digest.removeprefix("@")},
        # The version also goes into a label, which cannot hold every text.
        "app_version": tag if re.fullmatch(NAME, tag) else "latest",
        "profiles": config.profiles,
        "has_guide": not (config.is_inline or config.library),
        # Only the default image is known to answer a probe for /.
        "has_probes": not image and kind in ("Deployment", "StatefulSet"),
        "other_namespace": "",
        "service_name": f'include "{name}.fullname" $',
    }
    workload = f"templates/{kind.lower()}.yaml"
    renamed = {"templates/workload.yaml": workload, "helmignore": ".helmignore"}
    draft = Draft(root)
    for source in source_names("starter"):
        if text := render_source(f"starter/{source}", **context):
            draft.write(renamed.get(source, source), text)
    draft.write("README.md", team_text(config, README, draft.read("README.md") or "", name=name))
    workloads = {camel_case(name): {"templates": [workload]}}
    config = replace(config, templates=(workload,), workloads=workloads, comment_style=HELM_DOCS)
    if config.is_inline:
        update_places(draft, config)
    generate_first_time(draft, config)
    return draft


def plan_new_from(
    root: Path,
    config: Config,
    sources: Sequence[str],
    helm: Helm,
    style: str = "",
) -> tuple[Draft, BuiltChart]:
    """Plan a chart that renders these manifests."""
    built = build_chart(sources, chart_name(root), config, root, helm, style=style)
    return built.draft(root), built


def plan_new_library(root: Path, config: Config) -> Draft:
    """Plan a library chart, which holds the GPU templates and vendor data for other charts."""
    name = chart_name(root)
    check_name(name, config.key_path, Place(str(root)))
    draft = Draft(root)
    draft.write("Chart.yaml", render_source("library/Chart.yaml", name=name))
    draft.write("values.yaml", render_source("library/values.yaml"))
    generate_first_time(draft, replace(config, is_library=True))
    return draft


def with_team_profiles(config: Config, root: Path) -> Config:
    """Add the team's own profiles, which chartgen does not ship, to the profiles in `config`."""
    folders = [normpath(root.resolve() / folder) for folder in config.vendors_dirs]
    shipped = load_profiles()
    team_profiles = [name for name in load_profiles(folders, config.project) if name not in shipped]
    return replace(config, profiles=(*config.profiles, *team_profiles))


def chart_name(root: Path) -> str:
    """Return the folder's name as the chart's name. Raise if the folder already holds files."""
    name = root.resolve().name
    if root.exists() and not _is_empty_folder(root):
        raise ChartgenError("folder-not-empty", Place(str(root)))
    if not re.fullmatch(LABEL, name):
        raise ChartgenError(
            "invalid-option",
            Place(str(root)),
            problem=f"the folder names the chart, and '{name}' is not a DNS label",
            remedy="Use lower-case letters, digits and hyphens.",
        )
    return name


def _is_empty_folder(path: Path) -> bool:
    """Say whether a folder holds no file, apart from a git repository."""
    return path.is_dir() and all(
        entry.name == ".git" or _is_empty_folder(entry) for entry in path.iterdir()
    )
