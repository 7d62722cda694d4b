"""For `new --from`, build a chart from manifests, and check with Helm that it renders them.

1. Read the manifests.
2. Choose each object's template file, and its place in values.yaml.
3. Read the GPU settings that the pods already have.
4. Write the templates and values.yaml.
5. Compare Helm's output with the manifests.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os.path import normpath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import lift_table
from chartgen.chart.generated.first_time import generate_first_time, with_kinds
from chartgen.chart.library import with_library
from chartgen.chart.lock import BASE_FILE
from chartgen.chart.team_texts import README, team_text
from chartgen.commands.new.from_manifests.base import Base, base_text, new_base
from chartgen.commands.new.from_manifests.chart_texts import PLACEHOLDER_FILE, chart_texts
from chartgen.commands.new.from_manifests.credential_values import check_no_dummy
from chartgen.commands.new.from_manifests.gpu_choices import GpuChoices, choose
from chartgen.commands.new.from_manifests.gpu_input import GpuInput, read_gpus
from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.layout import ObjectLayout, lay_out
from chartgen.commands.new.from_manifests.proof import Proof
from chartgen.commands.new.from_manifests.references import References
from chartgen.commands.new.from_manifests.source import Earlier, Source, chart_identity, read_source
from chartgen.commands.new.from_manifests.templates import Templates
from chartgen.commands.new.from_manifests.workload_values import main_containers
from chartgen.commands.new.styles import in_best_style
from chartgen.diagnostics import ChartgenError, Diagnostic, diagnostic
from chartgen.helm.program import GENERATED_FOLDER, Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.kube.manifests import all_objects
from chartgen.kube.secrets import SecretTexts
from chartgen.settings.config import HELM_DOCS, Config
from chartgen.tree.paths import Map

_LIFT_TABLE = f"{GENERATED_FOLDER}/{lift_table.NAME}"


def first_draft(root: Path, base: Base, files: Mapping[str, str], config: Config) -> Draft:
    """Plan a whole chart from manifests in an empty folder."""
    draft = Draft(root)
    for name, text in files.items():
        draft.write(name, text)
    draft.write(BASE_FILE, base_text(base))
    generate_first_time(draft, config, base.settings)
    return draft


class BuiltChart(NamedTuple):
    """A chart, before GPU support is attached to it."""

    files: dict[str, str]
    base: Base  # What `generate --from` will need to know about this build.
    config: Config
    diagnostics: list[Diagnostic]
    secrets: SecretTexts  # The manifests' secrets.

    def draft(self, root: Path) -> Draft:
        return first_draft(root, self.base, self.files, self.config)


def build_chart(
    sources: Sequence[str],
    name: str,
    config: Config,
    root: Path,
    helm: Helm,
    earlier: Earlier | None = None,
    *,
    style: str = "",
) -> BuiltChart:
    """Build the chart for the folder `root`, which is neither read nor written.

    `config` supplies the profiles and the `offers`. Objects that were in an `earlier` build keep
    their namespaces, files and values keys. Without a `style`, the chart is inline if possible.
    """
    source = read_source(sources, earlier)
    built, notes = in_best_style(
        lambda styled: _build(source, name, styled, root, helm, earlier), config, style
    )
    built.diagnostics.extend(notes)
    return built


def _build(
    source: Source, name: str, config: Config, root: Path, helm: Helm, earlier: Earlier | None
) -> BuiltChart:
    """Build the chart in one style.

    If a template does not render its input manifest, the build is repeated with that template in
    `literal`, so that its fields are not turned into values.
    """
    # Paths must be absolute: the proof runs in another folder, and `..` cannot be followed from
    # a chart's folder that does not exist yet.
    absolute: Map = {
        "vendors_dirs": tuple(normpath(root.resolve() / folder) for folder in config.vendors_dirs),
        "library": config.library and normpath(root.resolve() / config.library),
    }
    profiles = replace(config, **absolute).available_profiles(root)
    objects = all_objects(source.documents)
    index = Index(objects, source.namespace)
    references = References(index, name)
    layout = lay_out(index, references.users(), earlier.layout if earlier else {})
    gpu = read_gpus(source.documents, layout, profiles)
    layout = _with_containers(index, gpu, layout, earlier.values if earlier else {})
    choices = choose(gpu, layout)
    stored_layout = {
        chart_identity(manifest, index.namespace): layout[id(manifest)].as_data()
        for manifest in index.objects
    }
    diagnostics = [*source.diagnostics, *gpu.diagnostics]
    literal: set[str] = set()
    while True:
        templates = Templates(name, index, references, layout, source.documents, literal)
        files = chart_texts(templates, choices, index, references.longest_prefix(), config)
        files["README.md"] = team_text(config, README, files["README.md"], name=name)
        with TemporaryDirectory(prefix="chartgen-") as empty:
            chart_config = _config(config, choices, gpu, files, Path(empty))
            base = new_base(
                name,
                index.namespace,
                stored_layout,
                choices.settings,
                chart_config,
                gpu.objects,
                files,
            )
            scratch_config = replace(chart_config, **absolute)
            draft = first_draft(Path(empty), base, files, scratch_config)
        chart = with_library(ScratchChart(helm).write(draft.contents()), root, scratch_config)
        values = {**templates.placeholders, "manageNamespace": True}
        values = {key: value for key, value in values.items() if templates.values.has((key,))}
        proof = Proof(chart, index.namespace, values)
        mismatches = proof.mismatches(objects, can_prefix=references.longest_prefix() > 0)
        if not mismatches:
            check_no_dummy(files | {"the GPU lines": draft.read(_LIFT_TABLE) or ""})
            diagnostics += templates.diagnostics
            return BuiltChart(files, base, chart_config, diagnostics, source.secrets)
        for file, object_name, where in mismatches:
            if file in literal or not file.startswith("templates/"):
                problem = f"{object_name} would differ from the input at {where}"
                raise ChartgenError("chart-unproven", problem=problem)
            diagnostics.append(diagnostic("kept-literal", object=object_name, where=where))
        literal.update(mismatch.file for mismatch in mismatches)


def _with_containers(
    index: Index, gpu: GpuInput, layout: dict[int, ObjectLayout], earlier_values: Map
) -> dict[int, ObjectLayout]:
    """Record in the layout the main container of each pod template."""
    for manifest in index.objects:
        object_layout = layout[id(manifest)]
        targets = gpu.targets.get(id(manifest), {})
        containers = {}
        if object_layout.key:
            containers = main_containers(manifest, targets, object_layout, earlier_values)
        layout[id(manifest)] = object_layout._replace(containers=containers)
    return layout


def _config(
    config: Config,
    choices: GpuChoices,
    gpu: GpuInput,
    files: dict[str, str],
    empty_folder: Path,
) -> Config:
    """Fill in chartgen.yaml's templates and workloads, with their profiles and kinds."""
    workload_templates = (workload["templates"][0] for workload in choices.workloads.values())
    config = replace(
        config,
        templates=tuple(dict.fromkeys([*workload_templates, *gpu.droppable])),
        workloads=choices.workloads,
        comment_style=config.comment_style or HELM_DOCS,
        profiles=tuple(dict.fromkeys([*choices.vendors, *config.profiles])),
        snapshot={"values": [PLACEHOLDER_FILE]} if PLACEHOLDER_FILE in files else {},
    )
    draft = Draft(empty_folder)
    for name, text in files.items():
        draft.write(name, text)
    return with_kinds(draft, config, choices.kinds)
