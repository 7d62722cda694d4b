"""Edit the chosen workloads' templates in the inline style, where a marked copy shows how."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.inline_files import check_fits_inline
from chartgen.chart.generated.regeneration import chart_profiles
from chartgen.chart.generated.template_files import define_prefix
from chartgen.chart.inline.places import Placed, add_places
from chartgen.chart.inline.refusal import NotInlineError, check_kinds
from chartgen.chart.inline.removal import lines_with_places, remove_places
from chartgen.chart.inline.template_lines import TemplateLines
from chartgen.chart.inline.workload_text import container_lines
from chartgen.commands.attach.choosing import Choice
from chartgen.commands.attach.discovery import Found, Survey, workloads_in
from chartgen.commands.attach.inline_proof import (
    PodProof,
    check_same_text,
    own_fields_filled,
)
from chartgen.files.programs import ProgramError
from chartgen.files.reading import KEEP_BYTES
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.kinds import builtin_kinds
from chartgen.kube.names import glob_matches
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig, distinct, nest

_MARK = "chartgenLine"


class InlineEdit:
    """Makes some `choices` inline. `texts` are the templates, and `values` is values.yaml."""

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
        self._placed: dict[str, Placed] = {}

    def place(self, draft: Draft, survey: Survey) -> None:
        """Plan the edits to the chosen templates."""
        check_fits_inline(draft, self._config)
        _check_workloads(self._choices, survey, self._texts)
        self._placed = _place_all(
            self._original,
            define_prefix(draft),
            self._choices,
            self._texts,
            is_minimal=self._config.is_minimal,
        )
        for name, placed in self._placed.items():
            draft.write(name, placed.text)

    def prove(
        self, draft: Draft, usual: Trial, on_disk: ScratchChart | None = None
    ) -> ScratchChart:
        """Prove the finished `draft`, and give a copy that has it.

        `on_disk` is the chart that the draft changes, if that is not the original.
        """
        config = self._config
        attached = (on_disk or self._original).copy().write(draft.contents())
        if lacking := [each for each in draft.diagnostics if each.code == "field-has-no-place"]:
            raise NotInlineError(
                f"no way was found to extend {lacking[0].message.partition(' ')[0]}"
            )
        fillings = {
            found: own_fields_filled(
                self._placed[found.template], merge([self._values, found.trial.values])
            )
            for found in self.containers()
        }
        trials = [usual, *(found.trial.with_values(filling) for found, filling in fillings.items())]
        off = nest(config.path_of("enabled"), False) if config.is_adopted or on_disk else {}
        checks = [
            partial(
                check_same_text, self._original, attached, trial.with_values(off), [*self._placed]
            )
            for trial in {each.key: each for each in trials}.values()
        ]
        if not config.is_adopted:  # There the proof is that the users' pods stay the same.
            block = dig(self._values, *config.key_path) or {}
            proof = PodProof(attached, config, chart_profiles(draft, config), block)
            for found, (container,) in self.containers().items():
                checks += (
                    partial(proof.check, found, container, e)
                    for e in distinct([{}, fillings[found]])
                )
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for done in [pool.submit(check) for check in checks]:
                done.result()
        return attached

    def containers(self) -> dict[Found, list[str]]:
        return {
            found: [_chosen_container(found, choice.entry)]
            for choice in self._choices
            for found in choice.members
        }

    def unit_tests(self) -> list[Map]:
        """Describe a test for each workload that the chart gives with no values of its user's."""
        vendor = self._config.profiles[0]
        resource = (
            load_profiles()[vendor].data.get("resourceName") if vendor in load_profiles() else ""
        )
        tests = []
        for found, (container,) in self.containers().items():
            if resource and not found.trial.values:
                index = list(found.pool.containers()).index(container)
                container_path = f"{found.pool.rule['podSpec']}.containers[{index}]"
                tests.append(
                    {
                        "container": container,
                        "template": found.template.removeprefix("templates/"),
                        "kind": found.kind,
                        "settings": {".".join(self._config.path_of("enabled")): True},
                        "path": f'{container_path}.resources.limits["{resource}"]',
                    }
                )
        return tests


def _check_workloads(choices: Sequence[Choice], survey: Survey, texts: Mapping[str, str]) -> None:
    """Raise unless each chosen template has one workload that the inline style can serve."""
    for choice in choices:
        for template in choice.entry["templates"]:
            found = [each for each in (*survey.on, *survey.off) if each.template == template]
            if not found:
                raise NotInlineError(f"no values were found with which {template} renders")
            check_kinds(template, (each.kind for each in found))
            is_crowded = len({each.trial.label for each in found}) < len(found)
            if is_crowded or any(each not in choice.members for each in found):
                raise NotInlineError(f"{template} has several workloads")
            if lines_with_places(texts[template]):
                raise NotInlineError(f"{template} has a variable $gpu already")


def _chosen_container(found: Found, entry: Map) -> str:
    """Name the container that gets the GPU, as the style wrap would choose it."""
    containers = found.pool.containers()
    annotations = dig(found.pool.holder, *found.pool.rule["podMetadata"].split("."), "annotations")
    candidates = [
        *entry.get("containers", ()),
        dig(annotations, "kubectl.kubernetes.io/default-container"),
        *(n for n, each in containers.items() if "/" in str(dig(each, "resources", "limits"))),
        *(name for name in containers if glob_matches(entry.get("container", ""), name)),
        *containers,
    ]
    return next((str(name) for name in candidates if name in containers), "")


def _place_all(
    chart: ScratchChart,
    chart_name: str,
    choices: Sequence[Choice],
    texts: Mapping[str, str],
    *,
    is_minimal: bool,
) -> dict[str, Placed]:
    """Give each chosen template with its places. `chart` renders the `texts` as they are."""
    templates = [name for choice in choices for name in choice.entry["templates"]]
    marked = chart.copy().write({n: _marked(texts[n]).encode(errors=KEEP_BYTES) for n in templates})
    members = [(each, choice.entry) for choice in choices for each in choice.members]
    trials = list({each.trial.key: each.trial for each, _ in members}.values())
    results = dict(zip((each.key for each in trials), marked.attempt_all(trials), strict=True))
    starts: dict[str, set[int]] = {name: set() for name in templates}
    for member, entry in members:
        objects = results[member.trial.key]
        shown = (
            []
            if isinstance(objects, ProgramError)
            else workloads_in(objects, builtin_kinds(), member.trial)
        )
        twin = next((each for each in shown if each.template == member.template), None)
        line = twin and dig(twin.pool.containers().get(_chosen_container(member, entry)), _MARK)
        if not isinstance(line, int):
            raise NotInlineError(f"{member.template} does not spell out its container")
        starts[member.template].add(line)
    placed = {
        name: add_places(texts[name], chart_name, sorted(lines), is_minimal=is_minimal)
        for name, lines in starts.items()
    }
    for name, each in placed.items():
        if remove_places(each.text) != texts[name]:
            raise NotInlineError(f"detach could not restore the lines of {name}")
    return placed


def _marked(text: str) -> str:
    """Give each container that the template spells out a first key with the number of its line."""
    lines, parts = TemplateLines(text), text.split("\n")
    for number in container_lines(lines):
        column = lines[number].column
        dash, rest = parts[number][:column], parts[number][column:]
        parts[number] = f"{dash}{_MARK}: {number}\n{' ' * column}{rest}"
    return "\n".join(parts)
