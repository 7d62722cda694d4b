"""For `attach`, edit the chosen workloads' templates so that they print the GPU's fields.

This is the inline style. The added template actions, such as `{{ with $gpu.container }}`, are
called places. Helm checks the result. Where the style cannot work, NotInlineError says why.
"""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.inline_files import check_fits_inline
from chartgen.chart.generated.regeneration import chart_profiles
from chartgen.chart.generated.template_files import define_prefix
from chartgen.chart.inline.places import EditedTemplate, add_places
from chartgen.chart.inline.refusal import NotInlineError, check_kinds
from chartgen.chart.inline.removal import lines_with_places, remove_places
from chartgen.chart.inline.survey import survey_places
from chartgen.chart.inline.template_lines import TemplateLines
from chartgen.chart.inline.workload_text import container_lines
from chartgen.commands.attach.choosing import Choice
from chartgen.commands.attach.discovery import RenderedWorkload, Survey, workloads_in
from chartgen.commands.attach.inline_proof import PodProof, check_same_text, sample_values
from chartgen.files.programs import ProgramError
from chartgen.files.reading import KEEP_BYTES
from chartgen.helm.scratch import Attempt, ScratchChart, Trial
from chartgen.kube.kinds import builtin_kinds
from chartgen.kube.names import glob_matches
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig, nest

_LINE_KEY = "chartgenLine"


class InlineEdit:
    """Edits the templates of the `choices`.

    `texts` are the chart's templates by their paths, and `values` is its values.yaml.
    """

    def __init__(
        self,
        original: ScratchChart,
        texts: Mapping[str, str],
        values: Map,
        config: Config,
        choices: Sequence[Choice],
    ) -> None:
        self._original, self._texts, self._values = original, texts, values
        self._config, self._choices = config, choices
        self._edited: dict[str, EditedTemplate] = {}

    def edit_templates(self, draft: Draft, survey: Survey) -> None:
        """Plan the edits to the chosen templates."""
        check_fits_inline(draft, self._config)
        _check_workloads(self._choices, survey, self._texts)
        self._edited = _add_all_places(
            self._original,
            define_prefix(draft),
            self._choices,
            self._texts,
            is_minimal=self._config.is_minimal,
        )
        for name, edited in self._edited.items():
            draft.write(name, edited.text)

    def prove(
        self,
        draft: Draft,
        base_trial: Trial,
        on_disk: ScratchChart | None = None,
        vendors_dirs: Sequence[str] = (),
    ) -> ScratchChart:
        """Check the finished `draft` with Helm, and return a copy of the chart with its changes.

        With GPU access off, the chart must print what the original prints. With it on, each pod
        must be what the command `chartgen render` makes of it.

        `on_disk` is given for a chart that is attached already, and only changes its style. The
        original is then that chart without chartgen's parts.
        """
        config = self._config
        attached = (on_disk or self._original).copy().write(draft.contents())
        for template in config.templates:
            for _, field in survey_places(draft.read(template) or "").unplaced:
                raise NotInlineError(f"chartgen found no way to add to the field {field}")
        containers = self.containers()
        samples: dict[RenderedWorkload, Map] = {}
        trials = [base_trial]
        for workload in containers:
            values = merge([self._values, workload.trial.values])
            samples[workload] = sample_values(self._edited[workload.template], values)
            trials.append(workload.trial.with_values(samples[workload]))
        may_be_on = config.is_adopted or on_disk  # A newly attached chart is off by default.
        off = nest(config.path_of("enabled"), False) if may_be_on else {}
        templates = list(self._edited)
        checks = []
        for trial in _distinct_trials(trials):
            off_trial = trial.with_values(off)
            checks.append(partial(check_same_text, self._original, attached, off_trial, templates))
        # `--adopt` replaces the chart's own GPU option, and adoption.py checks those pods.
        if not config.is_adopted:
            block = dig(self._values, *config.key_path) or {}
            proof = PodProof(attached, config, chart_profiles(draft, config, vendors_dirs), block)
            for workload, (container,) in containers.items():
                checks.append(partial(proof.check, workload, container, {}))
                if samples[workload]:
                    checks.append(partial(proof.check, workload, container, samples[workload]))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            futures = [pool.submit(check) for check in checks]
            for future in futures:
                future.result()
        return attached

    def containers(self) -> dict[RenderedWorkload, list[str]]:
        """Map each chosen workload to a list of the one container that gets the GPU."""
        containers = {}
        for choice in self._choices:
            for workload in choice.members:
                containers[workload] = [_chosen_container(workload, choice.entry)]
        return containers

    def unit_tests(self) -> list[Map]:
        """Describe a helm-unittest test for each workload that renders with the default values."""
        profile = load_profiles().get(self._config.profiles[0])
        resource = profile.data.get("resourceName") if profile else ""
        tests = []
        for workload, (container,) in self.containers().items():
            if resource and not workload.trial.values:
                index = list(workload.pool.containers()).index(container)
                container_path = f"{workload.pool.rule['podSpec']}.containers[{index}]"
                tests.append(
                    {
                        "container": container,
                        "template": workload.template.removeprefix("templates/"),
                        "kind": workload.kind,
                        "settings": {".".join(self._config.path_of("enabled")): True},
                        "path": f'{container_path}.resources.limits["{resource}"]',
                    }
                )
        return tests


def _check_workloads(choices: Sequence[Choice], survey: Survey, texts: Mapping[str, str]) -> None:
    """Raise unless each chosen template has one workload, which the inline style supports."""
    for choice in choices:
        for template in choice.entry["templates"]:
            workloads = survey.in_template(template)
            if not workloads:
                raise NotInlineError(f"no values were found with which {template} renders")
            check_kinds(template, [workload.kind for workload in workloads])
            several_at_once = len({workload.trial.label for workload in workloads}) < len(workloads)
            if several_at_once or any(workload not in choice.members for workload in workloads):
                raise NotInlineError(f"{template} has several workloads")
            if lines_with_places(texts[template]):
                raise NotInlineError(f"{template} has a variable $gpu already")


def _chosen_container(workload: RenderedWorkload, entry: Map) -> str:
    """Name the container that gets the GPU, by the same rules as the style `wrap`.

    The first of these wins: the entry's `containers`, kubectl's default container, one that has a
    limit such as nvidia.com/gpu, the entry's `container` pattern, and the pod's first.
    """
    containers = workload.pool.containers()
    annotations = dig(
        workload.pool.holder, *workload.pool.rule["podMetadata"].split("."), "annotations"
    )
    candidates = list(entry.get("containers", ()))
    candidates.append(dig(annotations, "kubectl.kubernetes.io/default-container"))
    for name, container in containers.items():
        has_extended_resource = "/" in str(dig(container, "resources", "limits"))
        if has_extended_resource:
            candidates.append(name)
    candidates += [name for name in containers if glob_matches(entry.get("container", ""), name)]
    candidates += containers.keys()
    for name in candidates:
        if name in containers:
            return str(name)
    return ""


def _distinct_trials(trials: Sequence[Trial]) -> list[Trial]:
    return list({trial.key: trial for trial in trials}.values())


def _add_all_places(
    chart: ScratchChart,
    chart_name: str,
    choices: Sequence[Choice],
    texts: Mapping[str, str],
    *,
    is_minimal: bool,
) -> dict[str, EditedTemplate]:
    """Add the places to each chosen template. `chart` renders the `texts` as they are."""
    edited = {}
    for name, lines in _container_starts(chart, choices, texts).items():
        edited[name] = add_places(texts[name], chart_name, sorted(lines), is_minimal=is_minimal)
    for name, template in edited.items():
        if remove_places(template.text) != texts[name]:
            raise NotInlineError(f"detach could not restore the lines of {name}")
    return edited


def _container_starts(
    chart: ScratchChart, choices: Sequence[Choice], texts: Mapping[str, str]
) -> dict[str, set[int]]:
    """Find the lines on which each template's chosen containers start.

    This renders a copy of the chart in which each container has a key with its line number.
    """
    starts: dict[str, set[int]] = {}
    members = []
    for choice in choices:
        starts |= {name: set() for name in choice.entry["templates"]}
        members += [(member, choice.entry) for member in choice.members]
    numbered = chart.copy()
    numbered.write(
        {name: _with_line_keys(texts[name]).encode(errors=KEEP_BYTES) for name in starts}
    )
    trials = _distinct_trials([member.trial for member, _ in members])
    keys = [trial.key for trial in trials]
    results = dict(zip(keys, numbered.attempt_all(trials), strict=True))
    for member, entry in members:
        line = _rendered_line_number(results[member.trial.key], member, entry)
        if not isinstance(line, int):
            raise NotInlineError(f"{member.template} does not spell out its container")
        starts[member.template].add(line)
    return starts


def _rendered_line_number(result: Attempt, member: RenderedWorkload, entry: Map) -> object:
    """Read the chosen container's line number from a render of the numbered copy, or None."""
    if isinstance(result, ProgramError):
        return None
    for workload in workloads_in(result, builtin_kinds(), member.trial):
        if workload.template == member.template:
            return dig(workload.pool.containers().get(_chosen_container(member, entry)), _LINE_KEY)
    return None


def _with_line_keys(text: str) -> str:
    """Add a first key to each literal container in a template, with the container's line number."""
    lines, parts = TemplateLines(text), text.split("\n")
    for number in container_lines(lines):
        column = lines[number].column
        dash, rest = parts[number][:column], parts[number][column:]
        parts[number] = f"{dash}{_LINE_KEY}: {number}\n{' ' * column}{rest}"
    return "\n".join(parts)
