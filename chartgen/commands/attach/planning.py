"""Add GPU support to an existing chart."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from chartgen.chart.edit.draft import Draft, require_chart
from chartgen.chart.edit.wrapping import unwrap
from chartgen.chart.finding import is_attached
from chartgen.chart.generated import values_file
from chartgen.chart.generated.first_time import generate_first_time, with_kinds
from chartgen.chart.generated.regeneration import fill, open_chart, refuse_hand_edits
from chartgen.chart.generated.values_template import comment_style
from chartgen.chart.library import with_library
from chartgen.chart.lock import Lock
from chartgen.chart.own_templates import own_templates
from chartgen.commands.attach.adoption import Adoption, adopting_config
from chartgen.commands.attach.choosing import Choice, Chooser
from chartgen.commands.attach.discovery import Found, Survey, Surveyor
from chartgen.commands.attach.more_workloads import all_off, new_choices, with_choices
from chartgen.commands.attach.old_lines import OldLines, deletable_lines, lines_that_must_ask
from chartgen.commands.attach.own_block import check_key_is_free, notice_own_block
from chartgen.commands.attach.proof import ChangedWhenOffError, Proof
from chartgen.commands.attach.renamings import renamings, with_later_revisions
from chartgen.commands.attach.selection import ChoiceFlags, select
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.programs import ProgramError
from chartgen.files.yaml.editing.entries import load_values
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.program import Helm, chart_metadata
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.kinds import builtin_kinds, kind_name
from chartgen.settings import config as config_file
from chartgen.settings.config import Config
from chartgen.settings.project import Project
from chartgen.settings.schema import gpu_schema
from chartgen.settings.settings import read_values
from chartgen.settings.validate import validate
from chartgen.tree.paths import Map, clone, dig, nest


@dataclass
class Attachment:
    """The planned changes, and what `attach` has to say about them."""

    draft: Draft
    config: Config
    survey: Survey
    choices: list[Choice]
    containers: dict[Found, list[str]]  # Those that were seen to change.
    kube_version: str | None  # Where the chart needed another than the usual one.
    # After adoption: the settings that start empty, and the chart's lines that can go.
    emptied: Map = field(default_factory=dict)
    old_lines: list[OldLines] = field(default_factory=list)


def plan_attach(
    root: Path,
    config: Config,
    request: ChoiceFlags,
    helm: Helm,
    files: Sequence[str] = (),
    *,
    adopt: bool = False,
) -> Attachment:
    """Plan the changes that add GPU support to a chart, and prove them with Helm.

    `files` are values that the chart needs in order to render; they are not stored. With `adopt`,
    each is one user's values, whose pods must not change.
    """
    require_chart(root)
    draft = Draft(root)
    own = config_file.load_config(root) or Config()  # A later version is refused by name.
    if is_attached(root):
        raise ChartgenError("already-attached", Place(str(root)))
    values = load_values(draft.read(values_file.FILE) or "", draft.label(values_file.FILE))
    config = replace(config, comment_style=comment_style(draft.read(values_file.FILE) or ""))
    if adopt:
        config = adopting_config(draft, config, values)
    if config.adopted_keys is None:
        check_key_is_free(draft, config, values)
    given = {"kubeVersion": helm.kube_version, "apiVersions": list(helm.api_versions)}
    config = replace(
        config, snapshot=own.snapshot | {key: value for key, value in given.items() if value}
    )
    planner = _Planner(draft, values, ScratchChart(helm.for_chart(root), root))
    return planner.plan(config, request, files)


def plan_more_workloads(
    root: Path, project: Project, request: ChoiceFlags, helm: Helm, files: Sequence[str] = ()
) -> Attachment:
    """Plan to give more of an attached chart's workloads GPU access, and prove that too."""
    draft = Draft(root)
    config, lock = open_chart(draft, project=project)
    if not config.workloads:
        remedy = "It chooses by name, so list the template in chartgen.yaml, and add a target."
        raise ChartgenError("already-attached", Place(str(root)), remedy=remedy)
    values = load_values(draft.read(values_file.FILE) or "", draft.label(values_file.FILE))
    planner = _Planner(draft, values, ScratchChart(helm.for_chart(root), root))
    return planner.add_to(config, lock, request, files)


class _Planner:
    """Surveys, chooses and proves, on copies of the chart."""

    def __init__(self, draft: Draft, values: Map, chart: ScratchChart) -> None:
        self._root, self._values, self._chart = draft.root, values, chart
        self._draft = draft
        self._texts = {f"templates/{name}": text for name, text in own_templates(draft).items()}
        self._name = str(chart_metadata(draft.root).get("name"))
        self._original = with_later_revisions(chart)

    def plan(self, config: Config, request: ChoiceFlags, files: Sequence[str]) -> Attachment:
        given, own_kinds = _split_values(files, config)
        kinds = [*own_kinds, *builtin_kinds()]
        users = [Trial(f"-f {file}", read_values([file]).merged) for file in files]
        adoption = Adoption(self._root, self._original, config, self._values, self._texts)
        usual = Trial(values=given)
        if config.is_adopted and not isinstance(self._original.attempt(Trial()), ProgramError):
            usual = Trial()
        survey = self._survey(config, usual, kinds, users if config.is_adopted else ())
        holders = adoption.holders(survey, kinds) if config.is_adopted else []
        selection = select(self._root, survey, request, holders)
        choices = Chooser(self._root, self._name, self._texts, survey).choices(selection, request)
        templates = dict.fromkeys(name for each in choices for name in each.entry["templates"])
        workloads = {choice.key: choice.entry for choice in choices}
        config = replace(config, templates=tuple(templates), workloads=workloads)
        config = replace(config, workload_kinds=tuple(own_kinds))
        settings: Map = {}
        seen_kinds = {kind_name(each.entry) for each in selection.chosen}
        config = with_kinds(self._draft, config, seen_kinds)
        if config.is_adopted and not config.is_minimal:
            settings["clusterPlatform"] = ""  # A platform could change the present users' pods.
        try:
            draft, attached = self._unchanged_when_off(config, settings, usual)
        except ChangedWhenOffError:
            if config.is_adopted:  # The chart's own templates need the block.
                raise
            config = replace(config, hide_values=True)
            draft, attached = self._unchanged_when_off(config, settings, usual)
        proof = Proof(self._root, self._original, attached, config)
        containers, warnings = proof.check_chosen(choices, kinds)
        version = self._chart.helm.kube_version
        version = None if version == KUBE_VERSION else version
        result = Attachment(draft, config, survey, choices, containers, version)
        if config.is_adopted:
            adoption.record_cases([usual, *users, *(each.trial for each in selection.chosen)])
            result.emptied = adoption.settings_to_empty(attached)
            result.draft, attached = self._unchanged_when_off(
                config, settings | result.emptied, usual
            )
            adoption.check_same(attached)
            warnings += (
                diagnostic("adoption-may-change-pods", problem=p)
                for p in dict.fromkeys(adoption.doubts)
            )
            result.old_lines = deletable_lines(result.draft, config, adoption, attached)
            warnings += lines_that_must_ask(result.draft, config, result.old_lines)
        else:
            warnings += notice_own_block(draft, config, self._values, self._texts)
        for key, entry, _ in choices:
            if "name" in entry:
                warnings.append(
                    diagnostic("target-depends-on-release", name=key, match=entry["name"])
                )
        result.draft.diagnostics += [*warnings, *survey.unknown_devices]
        return result

    def add_to(
        self, config: Config, lock: Lock, request: ChoiceFlags, files: Sequence[str]
    ) -> Attachment:
        with_library(self._original, self._root, config)
        self._texts = {name: unwrap(text) for name, text in self._texts.items()}
        given, own_kinds = _split_values(files, config)
        kinds = [
            *own_kinds,
            *config.workload_kinds,
            *(dig(self._values, *config.key_path, "workloadKinds") or ()),
            *builtin_kinds(),
        ]
        usual = Trial(values=given).with_values(all_off(config))
        survey = self._survey(config, usual, kinds, ())
        selection = select(self._root, survey, request, [])
        wanted = Chooser(self._root, self._name, self._texts, survey).choices(selection, request)
        choices = new_choices(config, wanted, Place(str(self._root)))
        config = with_choices(self._draft, config, choices)
        fill(self._draft, config, lock)
        refuse_hand_edits(self._draft)
        attached = with_library(
            self._original.copy().write(self._draft.contents()), self._root, config
        )
        proof = Proof(self._root, self._original, attached, config)
        proof.check_same_when_off(usual)
        containers, warnings = proof.check_chosen(choices, kinds)
        self._draft.diagnostics += warnings
        return Attachment(self._draft, config, survey, choices, containers, None)

    def _survey(
        self, config: Config, usual: Trial, kinds: Sequence[Map], others: Sequence[Trial]
    ) -> Survey:
        has_overrides = (self._root / "charts").exists() or any(
            "nameoverride" in text.lower() for text in self._texts.values()
        )
        trials = renamings(usual, self._name, has_overrides=has_overrides)
        known = config.available_profiles(self._root)
        profiles = {name: profile.data for name, profile in known.items()}
        surveyor = Surveyor(
            self._original, kinds, self._texts, self._values, profiles, config.values_key
        )
        return surveyor.survey(usual, trials, others)

    def _unchanged_when_off(
        self, config: Config, settings: Map, usual: Trial
    ) -> tuple[Draft, ScratchChart]:
        """Plan the files, and give them with a copy of the chart that has them."""
        draft = Draft(self._root)
        generate_first_time(draft, config, settings)
        refuse_hand_edits(draft)
        attached = with_library(self._original.copy().write(draft.contents()), self._root, config)
        off = (
            usual.with_values(nest(config.path_of("enabled"), False))
            if config.is_adopted
            else usual
        )
        Proof(self._root, self._original, attached, config).check_same_when_off(off)
        return draft, attached


def _split_values(files: Sequence[str], config: Config) -> tuple[Map, list[Map]]:
    """Give the chart's own values, and the custom kinds among the GPU values, which are kept."""
    user = read_values(files)
    values = clone(user.merged)
    own_kinds = dig(values, *config.key_path, "workloadKinds") or []
    parent = dig(values, *config.key_path[:-1])
    if config.adopted_keys is not None:
        block: Any = {"workloadKinds": own_kinds}
    else:
        block = parent.pop(config.key_path[-1], None) if isinstance(parent, dict) else None
    if block is not None:
        validate(
            block,
            gpu_schema(config.profiles, config.project.platforms),
            user.layers,
            config.key_path,
        )
    return values, own_kinds
