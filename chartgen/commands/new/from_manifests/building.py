"""Build a chart from manifests, and prove it."""

from collections.abc import Sequence
from dataclasses import replace
from os.path import normpath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import fitted_to_chart, generate_first_time
from chartgen.chart.team_texts import README, team_text
from chartgen.commands.new.from_manifests.gpu_choices import GpuChoices, choose
from chartgen.commands.new.from_manifests.gpu_settings import GpuInput, lift_settings
from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.layout import Placed, lay_out
from chartgen.commands.new.from_manifests.proof import gpu_difference, mismatches
from chartgen.commands.new.from_manifests.references import References
from chartgen.commands.new.from_manifests.source import Earlier, chart_identity, read_source
from chartgen.commands.new.from_manifests.templates import Templates
from chartgen.commands.new.from_manifests.workload_values import main_containers
from chartgen.diagnostics import ChartgenError, Diagnostic, diagnostic
from chartgen.files.jinja import render_source
from chartgen.files.yaml import dump
from chartgen.files.yaml.editing.json_members import format_json
from chartgen.helm.program import Helm
from chartgen.kube.manifests import all_objects
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles
from chartgen.tree.paths import Map, leaves

PLACEHOLDER_FILE = "ci/placeholder-values.yaml"
_SCHEMA_VERSION = "http://json-schema.org/draft-07/schema#"


class BuiltChart(NamedTuple):
    """A chart, before GPU support is attached to it."""

    files: dict[str, str]
    namespace: str  # The one that stands for the release's.
    layout: dict[str, Map]  # Each object's file and place in the values, for the next build.
    config: Config
    settings: Map  # For the GPU block of the values.
    diagnostics: list[Diagnostic]
    difference: str  # What the lift changed in the workloads that had a GPU.

    def draft(self, root: Path) -> Draft:
        """Plan the whole chart in an empty folder."""
        draft = Draft(root)
        for name, text in self.files.items():
            draft.write(name, text)
        generate_first_time(draft, self.config, self.settings)
        return draft


def build_chart(
    sources: Sequence[str],
    name: str,
    config: Config,
    root: Path,
    helm: Helm,
    earlier: Earlier | None = None,
) -> BuiltChart:
    """Build the chart for the folder `root`, which is neither read nor written.

    `config` gives the profiles and the features. After an `earlier` build, the objects that it
    had keep their namespaces, their files and their values' keys.
    """
    config = replace(config, library="")  # The proof is the same with an engine of its own.
    source = read_source(sources, earlier)
    folders = tuple(normpath(root.resolve() / each) for each in config.vendors_dirs)
    gpu = lift_settings(source.documents, load_profiles(folders, config.project))
    index = Index(all_objects(gpu.documents), source.namespace)
    references = References(index, name)
    placed = lay_out(index, references.users(), earlier.layout if earlier else {})
    placed = _with_containers(index, gpu, placed, earlier.values if earlier else {})
    choices = choose(gpu, placed)
    stored = {chart_identity(e, index.namespace): placed[id(e)].as_data() for e in index.objects}
    difference = gpu_difference(all_objects(source.documents), gpu.expected, index.namespace)
    said = [*source.diagnostics, *gpu.diagnostics]
    literal: set[str] = set()
    while True:
        templates = Templates(name, index, references, placed, gpu, choices, literal)
        files = _files(name, templates, choices, index.namespace)
        files["README.md"] = team_text(config, README, files["README.md"], name=name)
        with TemporaryDirectory(prefix="chartgen-") as empty:
            fitted = _config(config, choices, files, Path(empty))
            built = BuiltChart(
                files, index.namespace, stored, fitted, choices.settings, said, difference
            )
            draft = built._replace(config=replace(fitted, vendors_dirs=folders)).draft(Path(empty))
        values = {**templates.placeholders, "manageNamespace": True}
        wrong = mismatches(draft, helm, index.namespace, values, gpu.expected)
        if not wrong:
            return built._replace(diagnostics=[*said, *templates.diagnostics])
        for file, object_name, where in wrong:
            if file in literal or not file.startswith("templates/"):
                problem = f"{object_name} would differ from the input at {where}"
                raise ChartgenError("chart-unproven", problem=problem)
            said.append(diagnostic("kept-literal", object=object_name, where=where))
        literal.update(each.file for each in wrong)


def _with_containers(
    index: Index, gpu: GpuInput, layout: dict[int, Placed], earlier_values: Map
) -> dict[int, Placed]:
    for each in index.objects:
        placed = layout[id(each)]
        targets = gpu.workloads[id(each)].targets if id(each) in gpu.workloads else {}
        containers = main_containers(each, targets, placed, earlier_values) if placed.key else {}
        layout[id(each)] = placed._replace(containers=containers)
    return layout


def _files(name: str, templates: Templates, choices: GpuChoices, namespace: str) -> dict[str, str]:
    context = {
        "name": name,
        "namespace": namespace,
        "has_model": any("deviceModels" in path for path, _ in leaves(choices.settings)),
        "has_gpu": bool(choices.vendors),
        "per_workload": len(choices.workloads) > 1,
        "reads_vendor": any(f'"{name}.gpuVendor"' in text for text in templates.files.values()),
        "has_secrets": bool(templates.placeholders),
    }
    schema = {"$schema": _SCHEMA_VERSION, **templates.values.schema()}
    files = {
        "Chart.yaml": render_source("from-manifests/Chart.yaml", **context),
        "README.md": render_source("from-manifests/README.md", **context),
        ".helmignore": render_source("starter/helmignore"),
        "values.yaml": templates.values.text(),
        "values.schema.json": format_json(schema) + "\n",
        "templates/_helpers.tpl": render_source("from-manifests/_helpers.tpl", **context),
        **templates.files,
    }
    if templates.placeholders:
        about = "# Lets `helm template` and `chartgen snapshot` run. Never install with these.\n"
        files[PLACEHOLDER_FILE] = about + dump(templates.placeholders)
    return files


def _config(config: Config, choices: GpuChoices, files: dict[str, str], empty: Path) -> Config:
    """Choose the workloads, and add the profiles and the features that their settings need."""
    wrapped = (each["templates"][0] for each in choices.workloads.values())
    config = replace(
        config,
        templates=tuple(dict.fromkeys(wrapped)),
        workloads=choices.workloads,
        profiles=tuple(dict.fromkeys([*choices.vendors, *config.profiles])),
        snapshot={"values": [PLACEHOLDER_FILE]} if PLACEHOLDER_FILE in files else {},
    )
    draft = Draft(empty)
    for name, text in files.items():
        draft.write(name, text)
    used = {str(step): True for path, _ in leaves(choices.settings) for step in path}
    if any(value == "dra" for _, value in leaves(choices.settings)):
        used["deviceClassName"] = True
    return fitted_to_chart(draft, config, used, choices.kinds)
