"""Build a chart from manifests, and prove it."""

from collections.abc import Sequence
from dataclasses import replace
from os.path import normpath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import with_kinds, generate_first_time
from chartgen.chart.generated.moves import MOVES_FILE
from chartgen.chart.library import with_library
from chartgen.chart.team_texts import README, team_text
from chartgen.commands.new.from_manifests.chart_texts import PLACEHOLDER_FILE, chart_texts
from chartgen.commands.new.from_manifests.credential_values import check_no_dummy
from chartgen.commands.new.from_manifests.gpu_choices import GpuChoices, choose
from chartgen.commands.new.from_manifests.gpu_input import GpuInput, as_written
from chartgen.commands.new.from_manifests.gpu_settings import lift_settings
from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.layout import Placed, lay_out
from chartgen.commands.new.from_manifests.moves.moves_file import dropped_templates, moves_text
from chartgen.commands.new.from_manifests.proof import Proof, gpu_difference
from chartgen.commands.new.from_manifests.references import References
from chartgen.commands.new.from_manifests.source import Earlier, chart_identity, read_source
from chartgen.commands.new.from_manifests.templates import Templates
from chartgen.commands.new.from_manifests.workload_values import main_containers
from chartgen.diagnostics import ChartgenError, Diagnostic, diagnostic
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.kube.manifests import all_objects
from chartgen.kube.secrets import SecretTexts
from chartgen.settings.config import Config
from chartgen.tree.paths import Map, leaves


class BuiltChart(NamedTuple):
    """A chart, before GPU support is attached to it."""

    files: dict[str, str]
    namespace: str  # The one that stands for the release's.
    layout: dict[str, Map]  # Each object's file and place in the values, for the next build.
    config: Config
    settings: Map  # For the GPU block of the values.
    diagnostics: list[Diagnostic]
    difference: str  # What the lift changed in the workloads that had a GPU.
    secrets: SecretTexts  # Those of the manifests.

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
    source = read_source(sources, earlier)
    # The proof is made elsewhere, and a new chart's folder cannot be followed with `..`.
    absolute: Map = {
        "vendors_dirs": tuple(normpath(root.resolve() / each) for each in config.vendors_dirs),
        "library": config.library and normpath(root.resolve() / config.library),
    }
    profiles = replace(config, **absolute).available_profiles(root)
    gpu = (as_written if config.is_exact else lift_settings)(source.documents, profiles)
    index = Index(all_objects(gpu.documents), source.namespace)
    references = References(index, name)
    layout = earlier.layout if earlier else {}
    placed = lay_out(index, references.users(), layout, is_exact=config.is_exact)
    placed = _with_containers(index, gpu, placed, earlier.values if earlier else {})
    choices = choose(gpu, placed)
    stored = {chart_identity(e, index.namespace): placed[id(e)].as_data() for e in index.objects}
    difference = gpu_difference(all_objects(source.documents), gpu.expected, index.namespace)
    moves = {MOVES_FILE: moves_text(gpu, choices, placed)} if gpu.moves else {}
    said = [*source.diagnostics, *gpu.diagnostics]
    literal: set[str] = set()
    while True:
        templates = Templates(
            name, index, references, placed, gpu, choices, literal, is_exact=config.is_exact
        )
        files = (
            chart_texts(
                templates,
                choices,
                index,
                references.longest_prefix(),
                has_library=bool(config.library),
            )
            | moves
        )
        files["README.md"] = team_text(config, README, files["README.md"], name=name)
        with TemporaryDirectory(prefix="chartgen-") as empty:
            fitted = _config(config, choices, gpu, placed, files, Path(empty))
            built = BuiltChart(
                files,
                index.namespace,
                stored,
                fitted,
                choices.settings,
                said,
                difference,
                source.secrets,
            )
            elsewhere = replace(fitted, **absolute)
            draft = built._replace(config=elsewhere).draft(Path(empty))
        chart = with_library(ScratchChart(helm).write(draft.contents()), root, elsewhere)
        values = {**templates.placeholders, "manageNamespace": True}
        values = {key: value for key, value in values.items() if templates.values.has((key,))}
        proof = Proof(chart, index.namespace, values, config.is_exact)
        wrong = proof.mismatches(gpu.expected, can_prefix=references.longest_prefix() > 0)
        if not wrong:
            check_no_dummy(files | {"the GPU settings": str(choices.settings)})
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
        targets = gpu.targets.get(id(each), {})
        containers = main_containers(each, targets, placed, earlier_values) if placed.key else {}
        layout[id(each)] = placed._replace(containers=containers)
    return layout


def _config(
    config: Config,
    choices: GpuChoices,
    gpu: GpuInput,
    layout: dict[int, Placed],
    files: dict[str, str],
    empty: Path,
) -> Config:
    """Choose the workloads, and add the profiles and the features that their settings need."""
    wrapped = (each["templates"][0] for each in choices.workloads.values())
    config = replace(
        config,
        templates=tuple(dict.fromkeys([*wrapped, *dropped_templates(gpu, layout)])),
        workloads=choices.workloads,
        profiles=tuple(dict.fromkeys([*choices.vendors, *config.profiles])),
        snapshot={"values": [PLACEHOLDER_FILE]} if PLACEHOLDER_FILE in files else {},
    )
    draft = Draft(empty)
    for name, text in files.items():
        draft.write(name, text)
    moves = (move for each in gpu.moves.values() for move in each if "given" not in move["when"])
    settings = [choices.settings, *(move.get("carries", {}) for move in moves)]
    used = {str(step): True for path, _ in leaves(settings) for step in path}
    if any(value == "dra" for _, value in leaves(settings)):
        used["deviceClassName"] = True
    return with_kinds(draft, config, used, choices.kinds)
