"""Plan `chartgen attach`: the file changes that add GPU support to an existing chart.

The steps are to render the chart to find its workloads, choose among them, draft the changes in
memory, and check the draft with Helm on a temporary copy. Nothing here writes to the chart.

By default it first tries the inline style, in which a workload's template gets actions that print
the GPU fields, such as `{{ with $gpu.container }}`. If that fails the checks, it uses the style
`wrap`, in which the template's output passes through chartgen's templates, which add the fields.

With `--adopt`, the chart keeps the GPU values that it already has, and chartgen's templates read
them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from chartgen.chart.edit.draft import Draft, require_chart
from chartgen.chart.edit.replaced_lines import removed_lines
from chartgen.chart.edit.wrapping import unwrap
from chartgen.chart.finding import is_attached
from chartgen.chart.generated import values_file
from chartgen.chart.generated.first_time import generate_first_time, with_kinds
from chartgen.chart.generated.habits import add_readme_section, add_unit_tests
from chartgen.chart.generated.opening import open_chart
from chartgen.chart.generated.regeneration import fill, refuse_hand_edits, update_generated_files
from chartgen.chart.generated.shared_lines import NOTES, own_notes
from chartgen.chart.generated.template_edits import take_out_places, update_wraps
from chartgen.chart.generated.values_template import comment_style
from chartgen.chart.held_values import values_in_files
from chartgen.chart.inline.refusal import NotInlineError
from chartgen.chart.inline.removal import has_places
from chartgen.chart.library import with_library
from chartgen.chart.lock import Lock
from chartgen.chart.own_templates import own_templates
from chartgen.commands.attach.adoption import Adoption, adopting_config
from chartgen.commands.attach.choosing import Choice, Chooser, takes
from chartgen.commands.attach.discovery import RenderedWorkload, Survey, Surveyor
from chartgen.commands.attach.inline import InlineEdit
from chartgen.commands.attach.more_workloads import all_off, new_choices, with_choices
from chartgen.commands.attach.old_lines import (
    OldLines,
    deletable_lines,
    per_workload_warnings,
    without_lines,
)
from chartgen.commands.attach.own_block import check_key_is_free, existing_gpu_switch_warnings
from chartgen.commands.attach.proof import ChangedWhenOffError, Proof
from chartgen.commands.attach.renamings import renamings, with_later_revisions
from chartgen.commands.attach.selection import ChoiceFlags, select
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.programs import ProgramError
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.program import Helm, chart_metadata
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.kinds import builtin_kinds, kind_name
from chartgen.settings import config as config_file
from chartgen.settings.config import INLINE, WRAP, Config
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
    # The containers that get the GPU, by pod template.
    containers: dict[RenderedWorkload, list[str]]
    kube_version: str | None  # Set if the chart needed a version other than the default.
    # After adoption: the settings that start empty, and the template lines that were deleted.
    emptied: Map = field(default_factory=dict)
    old_lines: list[OldLines] = field(default_factory=list)
    why_wrapped: str = ""  # If the inline style was tried, the reason for which it failed.


def plan_attach(
    root: Path,
    config: Config,
    flags: ChoiceFlags,
    helm: Helm,
    files: Sequence[str] = (),
    *,
    adopt: bool = False,
    style: str = "",
) -> Attachment:
    """Plan the changes that add GPU support to a chart, and prove them with Helm.

    `files` are values that the chart needs in order to render; they are not stored. With `adopt`,
    each file is one user's values, and that user's pods must not change. Without a `style`, the
    chart gets the inline style if that passes the checks, and otherwise `wrap`.
    """
    require_chart(root)
    draft = Draft(root)
    existing = config_file.load_config(root) or Config()  # Raises if its apiVersion is too new.
    if is_attached(root):
        raise ChartgenError("already-attached", Place(str(root)))
    values = draft.read_values(values_file.FILE)
    config = replace(config, comment_style=comment_style(draft.read(values_file.FILE) or ""))
    if adopt:
        config = adopting_config(draft, config, values)
    if config.adopted_keys is None:
        check_key_is_free(draft, config, values)
    snapshot = dict(existing.snapshot)
    if helm.kube_version:
        snapshot["kubeVersion"] = helm.kube_version
    if helm.api_versions:
        snapshot["apiVersions"] = list(helm.api_versions)
    config = replace(config, snapshot=snapshot)
    return _Planner(draft, helm).plan(config, flags, files, style)


def plan_more_workloads(
    root: Path, project: Project, flags: ChoiceFlags, helm: Helm, files: Sequence[str]
) -> Attachment:
    """Plan to give more of an attached chart's workloads GPU access, and prove that too."""
    draft = Draft(root)
    config, lock = open_chart(draft, project=project)
    if not config.workloads:
        remedy = (
            "This chart chooses its workloads by name. To add one, list its template in "
            "chartgen.yaml, and add a target for it."
        )
        raise ChartgenError("already-attached", Place(str(root)), remedy=remedy)
    return _Planner(draft, helm).add_to(config, lock, flags, files)


def plan_restyle(
    root: Path, project: Project, helm: Helm, vendors_dirs: Sequence[str], *, force: bool
) -> Draft:
    """Plan `generate` for an inline-style chart with a template that prints no GPU fields yet."""
    draft = Draft(root)
    config, lock = open_chart(draft, force=force, project=project)
    return _Planner(draft, helm).restyle(config, lock, vendors_dirs)


class _Planner:
    """Finds a chart's workloads, chooses among them, and proves the changes on scratch copies."""

    def __init__(self, draft: Draft, helm: Helm) -> None:
        self._root, self._draft = draft.root, draft
        self._values = draft.read_values(values_file.FILE)
        self._chart = ScratchChart(helm.for_chart(draft.root), draft.root)
        self._texts = _template_texts(draft)
        self._name = str(chart_metadata(draft.root).get("name"))
        self._original = with_later_revisions(self._chart)
        self._replaced: list[Map] = []  # The lines that adoption has taken out of `_texts`.
        self._wrap_warnings: list[Diagnostic] = []  # These hold only if the style stays `wrap`.

    def plan(
        self, config: Config, flags: ChoiceFlags, files: Sequence[str], style: str
    ) -> Attachment:
        """Plan the first `attach` to a chart.

        `config` is the future chartgen.yaml, and gains the chosen workloads here. `result.config`
        starts as the same, and then also gets what depends on the style that is drafted.
        """
        given, custom_kinds = _split_values(files, config)
        kinds = [*custom_kinds, *builtin_kinds()]
        users = [Trial(f"-f {file}", read_values([file]).merged) for file in files]
        adoption = Adoption(self._root, self._original, config, self._values, self._texts)
        base_trial = Trial(values=given)
        if config.is_adopted and not isinstance(self._original.attempt(Trial()), ProgramError):
            base_trial = Trial()

        # Find the workloads, and record the chosen ones in the config.
        if config.is_adopted:
            survey = self._survey(config, base_trial, kinds, users)
            selection = select(self._root, survey, flags, adoption.gpu_workloads(survey, kinds))
        else:
            survey = self._survey(config, base_trial, kinds)
            selection = select(self._root, survey, flags)
        choices = Chooser(self._root, self._name, self._texts, survey).choices(selection, flags)
        templates: list[str] = []
        for choice in choices:
            templates += choice.entry["templates"]
        workloads = {choice.key: choice.entry for choice in choices}
        config = replace(config, templates=tuple(dict.fromkeys(templates)), workloads=workloads)
        config = replace(config, workload_kinds=tuple(custom_kinds))
        settings: Map = {}
        seen_kinds = {kind_name(workload.entry) for workload in selection.chosen}
        config = with_kinds(self._draft, config, seen_kinds)
        if config.is_adopted and not config.is_minimal:
            settings["clusterPlatform"] = ""  # Detecting a platform could change users' pods.
        version = self._chart.helm.kube_version
        if version == KUBE_VERSION:
            version = None
        result = Attachment(self._draft, config, survey, choices, {}, version)

        # Draft the changes. Adoption leaves a `wrap` draft in `result`. The inline style replaces
        # it if that style works. A chart that has no draft after both steps gets `wrap`.
        if config.is_adopted:
            chosen_trials = [workload.trial for workload in selection.chosen]
            adoption.record_cases([base_trial, *users, *chosen_trials])
            self._adopt(result, adoption, settings, base_trial, kinds)
        if style != WRAP:
            try:
                self._make_inline(result, settings, base_trial, adoption)
            except NotInlineError as error:
                if style:
                    raise
                result.why_wrapped = error.reason
        if not (result.config.is_inline or config.is_adopted):
            self._wrap(result, settings, base_trial, kinds)
        if not result.config.is_inline:
            result.draft.diagnostics += self._wrap_warnings
        warnings = self._warnings(result, config, adoption)
        result.draft.diagnostics += warnings
        return result

    def _warnings(self, result: Attachment, config: Config, adoption: Adoption) -> list[Diagnostic]:
        if config.is_adopted:
            warnings = list(per_workload_warnings(result.draft, result.config))
            for problem in dict.fromkeys(adoption.doubts):
                warnings.append(diagnostic("adoption-may-change-pods", problem=problem))
        else:
            warnings = existing_gpu_switch_warnings(result.draft, config, self._values, self._texts)
        for key, entry, _ in result.choices:
            if "name" in entry:
                warning = diagnostic("target-depends-on-release", name=key, match=entry["name"])
                warnings.append(warning)
        return warnings + result.survey.unknown_devices

    def _wrap(
        self, result: Attachment, settings: Map, base_trial: Trial, kinds: list[Map]
    ) -> ScratchChart:
        """Plan the style `wrap` in `result`, and return a copy of the chart with those changes."""
        try:
            result.draft, attached = self._draft_wrap(result.config, settings, base_trial)
        except ChangedWhenOffError:
            # Retry with the GPU block hidden from the templates, unless they need to read it.
            if result.config.is_adopted:
                raise
            result.config = replace(result.config, hide_values=True)
            result.draft, attached = self._draft_wrap(result.config, settings, base_trial)
        proof = Proof(self._root, self._original, attached, result.config)
        result.containers, self._wrap_warnings = proof.check_chosen(result.choices, kinds)
        return attached

    def _adopt(
        self,
        result: Attachment,
        adoption: Adoption,
        settings: Map,
        base_trial: Trial,
        kinds: list[Map],
    ) -> None:
        """Plan the adoption in the style `wrap`, and delete the GPU lines that it replaces.

        There are three drafts, since each step needs to render the result of the step before.
        """
        # Draft 1 shows which of chartgen's defaults would change users' pods, and must be empty.
        result.emptied = adoption.settings_to_empty(self._wrap(result, settings, base_trial, kinds))
        settings |= result.emptied
        # Draft 2, with those empty, shows which hand-written GPU lines are no longer needed.
        draft, attached = self._draft_wrap(result.config, settings, base_trial)
        adoption.check_same(attached)
        result.old_lines = deletable_lines(draft, result.config, adoption, attached)
        for template in dict.fromkeys(lines.template for lines in result.old_lines):
            deleted = [lines for lines in result.old_lines if lines.template == template]
            text = unwrap(without_lines(draft.read(template) or "", deleted))
            self._replaced += removed_lines(template, self._texts[template], text)
            self._texts[template] = text
        # Draft 3, without those lines, is the result.
        result.draft, attached = self._draft_wrap(result.config, settings, base_trial)
        adoption.check_same(attached)

    def _make_inline(
        self, result: Attachment, settings: Map, base_trial: Trial, adoption: Adoption
    ) -> None:
        """Plan the inline style in `result`, or raise NotInlineError and change nothing."""
        config = replace(result.config, style=INLINE)
        draft, lock = Draft(self._root), Lock(replaced=self._replaced)
        edit = InlineEdit(self._original, self._texts, self._values, config, result.choices)
        edit.edit_templates(draft, result.survey)
        add_readme_section(draft, config)
        add_unit_tests(draft, lock, edit.unit_tests())
        generate_first_time(draft, config, settings, lock)
        refuse_hand_edits(draft)
        attached = edit.prove(draft, base_trial)
        if config.is_adopted and (problem := adoption.difference(attached)):
            raise NotInlineError(problem)
        result.draft, result.config, result.containers = draft, config, edit.containers()

    def restyle(self, config: Config, lock: Lock, vendors_dirs: Sequence[str]) -> Draft:
        """Add the actions that print the GPU fields to each chosen template that lacks them."""
        without_chartgen = Draft(self._root)
        update_wraps(without_chartgen, [])
        update_generated_files(without_chartgen, {}, replace(lock))
        without_chartgen.write(NOTES, own_notes(without_chartgen.read(NOTES) or ""))
        take_out_places(without_chartgen)
        lacking = [name for name in config.templates if not has_places(self._texts.get(name, ""))]
        self._texts = _template_texts(without_chartgen)
        self._original.write(without_chartgen.contents())
        files = [self._root / name for name in config.snapshot.get("values", ())]
        base_trial = Trial(values=values_in_files(files))
        survey = self._survey(config, base_trial, builtin_kinds())
        choices = []
        for key, entry in config.workloads.items():
            if set(entry["templates"]) & set(lacking):
                members = [workload for workload in survey.workloads if takes(entry, workload)]
                choices.append(Choice(key, entry, members))
        edit = InlineEdit(self._original, self._texts, self._values, config, choices)
        edit.edit_templates(self._draft, survey)
        fill(self._draft, config, lock, vendors_dirs=vendors_dirs)
        on_disk = ScratchChart(self._chart.helm, self._root)
        edit.prove(self._draft, base_trial, on_disk, vendors_dirs)
        return self._draft

    def add_to(
        self, config: Config, lock: Lock, flags: ChoiceFlags, files: Sequence[str]
    ) -> Attachment:
        """Plan GPU access for more workloads of an attached chart."""
        with_library(self._original, self._root, config)
        self._texts = {name: unwrap(text) for name, text in self._texts.items()}
        given, custom_kinds = _split_values(files, config)
        kinds_in_values = dig(self._values, *config.key_path, "workloadKinds") or ()
        kinds = [*custom_kinds, *config.workload_kinds, *kinds_in_values, *builtin_kinds()]
        base_trial = Trial(values=given).with_values(all_off(config))
        survey = self._survey(config, base_trial, kinds)
        selection = select(self._root, survey, flags)
        wanted = Chooser(self._root, self._name, self._texts, survey).choices(selection, flags)
        choices = new_choices(config, wanted, Place(str(self._root)))
        config = with_choices(self._draft, config, choices)
        if config.is_inline:
            edit = InlineEdit(self._original, self._texts, self._values, config, choices)
            edit.edit_templates(self._draft, survey)
            fill(self._draft, config, lock)
            refuse_hand_edits(self._draft)
            edit.prove(self._draft, base_trial)
            return Attachment(self._draft, config, survey, choices, edit.containers(), None)
        fill(self._draft, config, lock)
        refuse_hand_edits(self._draft)
        attached = self._copy_with(self._draft, config)
        proof = Proof(self._root, self._original, attached, config)
        proof.check_same_when_off(base_trial)
        containers, warnings = proof.check_chosen(choices, kinds)
        self._draft.diagnostics += warnings
        return Attachment(self._draft, config, survey, choices, containers, None)

    def _survey(
        self, config: Config, base_trial: Trial, kinds: Sequence[Map], others: Sequence[Trial] = ()
    ) -> Survey:
        has_overrides = (self._root / "charts").exists() or any(
            "nameoverride" in text.lower() for text in self._texts.values()
        )
        trials = renamings(base_trial, self._name, has_overrides=has_overrides)
        known = config.available_profiles(self._root)
        profiles = {name: profile.data for name, profile in known.items()}
        surveyor = Surveyor(
            self._original, kinds, self._texts, self._values, profiles, config.values_key
        )
        return surveyor.survey(base_trial, trials, others)

    def _draft_wrap(
        self, config: Config, settings: Map, base_trial: Trial
    ) -> tuple[Draft, ScratchChart]:
        """Draft the style `wrap`, and check that it changes nothing while GPU access is off.

        Return the draft, and a copy of the chart with the draft's changes.
        """
        draft = Draft(self._root)
        for lines in self._replaced:
            draft.write(lines["template"], self._texts[lines["template"]])
        generate_first_time(draft, config, settings, Lock(replaced=self._replaced))
        refuse_hand_edits(draft)
        attached = self._copy_with(draft, config)
        off = base_trial
        if config.is_adopted:
            off = base_trial.with_values(nest(config.path_of("enabled"), False))
        Proof(self._root, self._original, attached, config).check_same_when_off(off)
        return draft, attached

    def _copy_with(self, draft: Draft, config: Config) -> ScratchChart:
        """Make a scratch copy of the chart, with the draft's changes and the chart's library."""
        return with_library(self._original.copy().write(draft.contents()), self._root, config)


def _template_texts(draft: Draft) -> dict[str, str]:
    """Read the maintainer's templates, by their path in the chart."""
    return {f"templates/{name}": text for name, text in own_templates(draft).items()}


def _split_values(files: Sequence[str], config: Config) -> tuple[Map, list[Map]]:
    """Read the -f files. Return their values for the chart itself, and their `workloadKinds`.

    The GPU block is validated and taken out of the values, unless the block is being adopted.
    """
    user = read_values(files)
    values = clone(user.merged)
    custom_kinds = dig(values, *config.key_path, "workloadKinds") or []
    parent = dig(values, *config.key_path[:-1])
    block: Any = None
    if config.adopted_keys is not None:
        block = {"workloadKinds": custom_kinds}
    elif isinstance(parent, dict):
        block = parent.pop(config.key_path[-1], None)
    if block is not None:
        schema = gpu_schema(config.profiles, config.project.platforms)
        validate(block, schema, user.layers, config.key_path)
    return values, custom_kinds
