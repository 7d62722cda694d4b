"""For `attach`, build the entries of `workloads` in chartgen.yaml, which say what gets a GPU.

An entry is a set of conditions. `{templates: [templates/ray.yaml], pool: head}` matches the pod
template `head` of the workload in that file.

An entry should match under any release name and values. So it tests what is literal in the chart,
such as a label, and the workload's name only as a last resort. It also covers any workload that
other values give in place of the chosen one, such as a StatefulSet in place of a Deployment.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from chartgen.chart.workload_keys import camel_case, key_for_template, unique_keys
from chartgen.commands.attach.conditions import is_chosen
from chartgen.commands.attach.containers import container_keys
from chartgen.commands.attach.discovery import RenderedWorkload, Survey, all_versions
from chartgen.commands.attach.name_patterns import name_patterns
from chartgen.commands.attach.selection import ChoiceFlags, Selection, listing
from chartgen.diagnostics import ChartgenError, Place
from chartgen.helm.program import is_partial
from chartgen.tree.paths import Map, canonical, dig

_SPECS_SUFFIX = re.compile(r"(Group|Replica)?Specs$")  # workerGroupSpecs becomes workers.


class Choice(NamedTuple):
    """One entry of `workloads` in chartgen.yaml, and the workloads that it was made for."""

    key: str
    entry: Map
    members: list[RenderedWorkload]


class Chooser:
    """Builds the entries for the selected workloads. `texts` are the chart's templates by path."""

    def __init__(
        self, root: Path, chart_name: str, texts: Mapping[str, str], survey: Survey
    ) -> None:
        self._root, self._chart_name, self._texts = root, chart_name, texts
        self._helpers = "\n".join(text for name, text in texts.items() if is_partial(name))
        self._by_template: dict[str, list[RenderedWorkload]] = defaultdict(list)
        for workload in survey.workloads:
            self._by_template[workload.template].append(workload)

    def choices(self, selection: Selection, flags: ChoiceFlags) -> list[Choice]:
        """Make the entries for the selected workloads, in the order in which they are matched."""
        chosen = set(selection.chosen)
        by_entry: dict[str, Choice] = {}
        for group in selection.groups:
            entry = self._entry(group, chosen, flags.targets)
            choice = Choice(self._key(group[0], entry), entry, [])
            by_entry.setdefault(canonical(entry), choice).members.extend(group)
        choices = list(by_entry.values())
        for template in selection.unreached:
            key = key_for_template(template, self._chart_name)
            choices.append(Choice(key, {"templates": [template]}, []))
        # The first choice that matches wins, so the most specific go first.
        choices.sort(key=lambda choice: (-len(choice.entry), "poolsOf" in choice.entry))
        self._check_containers(selection, flags.containers)
        keys = unique_keys([choice.key for choice in choices])
        return [
            Choice(key, entry | self._containers(members, flags.containers), members)
            for key, (_, entry, members) in zip(keys, choices, strict=True)
        ]

    def _entry(
        self, group: list[RenderedWorkload], chosen: set[RenderedWorkload], targets: Sequence[str]
    ) -> Map:
        """Find the simplest entry that matches the group, and as few other workloads as it can.

        A `group` is one chosen workload, followed by those that other values give in its place.
        """
        first = group[0]
        templates = list(dict.fromkeys(workload.template for workload in group))
        others = []
        for template in templates:
            others += [
                workload for workload in self._by_template[template] if workload not in group
            ]
        unchosen = [workload for workload in others if workload not in chosen]

        stable_entries = []
        for of_object, of_pool in product(
            self._object_conditions(group), self._pool_conditions(first)
        ):
            stable_entries.append({"templates": templates, **of_object, **of_pool})
        for unwanted in (others, unchosen):
            for entry in stable_entries:
                if _matches_all(entry, group) and not _matches_any(entry, unwanted):
                    return entry

        # No such entry fits in every render, so settle for one that fits in some, or for a name.
        pool = {"pool": first.pool.name} if first.pool.name else {}
        given_names = [target.split("/")[1] for target in targets if "/" in target]
        by_name = [{"templates": templates, "name": name, **pool} for name in given_names]
        by_pattern = [
            {"templates": templates, "name": pattern, **pool} for pattern in name_patterns(first)
        ]
        always_matching = [entry for entry in by_name + by_pattern if _matches_all(entry, group)]
        for entry in (stable_entries[0] | pool, *always_matching, *by_pattern):
            if not _matches_any(entry, unchosen):
                return entry
        raise ChartgenError(
            "ambiguous-target",
            Place(str(self._root)),
            found=listing([first, *unchosen]),
            remedy=f"{first.id} differs from the others only by its name, which depends on the "
            "release. Give it a label or a template of its own.",
        )

    def _object_conditions(self, group: list[RenderedWorkload]) -> Iterator[Map]:
        """List conditions that may single out an object, using only literal template text."""
        first = group[0]
        yield {}
        for key, text in (dig(first.manifest, "metadata", "labels") or {}).items():
            if isinstance(text, str) and text and self._has_literal(first, key, text):
                yield {"labels": {key: text}}
        for name in first.pool.containers():
            if self._has_literal(first, "name", name):
                yield {"hasContainer": name}
        yield {"kinds": list(dict.fromkeys(workload.kind for workload in group))}

    def _pool_conditions(self, first: RenderedWorkload) -> Iterator[Map]:
        """List conditions that may tell a pool from the other pools of its workload."""
        list_path = first.pool.rule.get("each")
        if not first.pool.name:
            yield {}
        elif not list_path or self._has_literal(first, "[nN]ame", first.pool.name, is_pattern=True):
            yield {"pool": first.pool.name}
        if list_path:
            yield {"poolsOf": list_path}

    def _has_literal(
        self, workload: RenderedWorkload, key: str, text: str, *, is_pattern: bool = False
    ) -> bool:
        """Say whether the templates have a literal `key: text`, or pass the text to a helper."""
        template_text, literal = self._texts.get(workload.template, ""), re.escape(text)
        key = key if is_pattern else re.escape(key)
        # `key: text`, with or without quotes, or `text:` alone on a line as the key of a map.
        as_yaml_entry = (
            rf"""(?:{key}["']?:\s*["']?{literal}["']?\s*(?:[,}}#]|$)|^\s*{literal}:\s*$)"""
        )
        as_include_argument = rf'\binclude\s[^\n]*"{literal}"'
        return bool(
            re.search(as_yaml_entry, template_text + "\n" + self._helpers, re.M)
            or re.search(as_include_argument, template_text)
        )

    def _key(self, first: RenderedWorkload, entry: Map) -> str:
        """Make a choice's key from its conditions, or else from its template's name."""
        key_words = [*entry.get("labels", {}).values(), *entry.get("kinds", ())]
        key_words += [entry[key] for key in ("hasContainer", "name", "pool") if key in entry]
        if "poolsOf" in entry:
            key_words.append(_SPECS_SUFFIX.sub("s", entry["poolsOf"].split(".")[-1]))
        text = " ".join(key_words)
        if re.search("[A-Za-z]", text):
            return camel_case(text)
        return key_for_template(first.template, self._chart_name)

    def _containers(self, members: Sequence[RenderedWorkload], asked: Sequence[str]) -> Map:
        if not members:
            return {}
        chart_text = f"{self._chart_name} {self._texts.get(members[0].template)} {self._helpers}"
        return container_keys(members[0], asked, self._chart_name, chart_text)

    def _check_containers(self, selection: Selection, asked: Sequence[str]) -> None:
        """Raise if `--container` names a container that no chosen workload has."""
        present: Map = {}
        for workload in selection.chosen:
            present.update(workload.pool.containers())
        for name in asked:
            if name not in present:
                raise ChartgenError(
                    "missing-container",
                    Place(str(self._root), key="--container"),
                    workload=selection.chosen[0].id,
                    container=name,
                    found=", ".join(present),
                )


def takes(entry: Map, workload: RenderedWorkload) -> bool:
    """Say whether an entry of `workloads` matches a workload."""
    return is_chosen(entry, workload.template, workload.manifest, workload.pool)


def _matches_all(entry: Map, workloads: Sequence[RenderedWorkload]) -> bool:
    return all(takes(entry, version) for version in all_versions(workloads))


def _matches_any(entry: Map, workloads: Sequence[RenderedWorkload]) -> bool:
    return any(takes(entry, version) for version in all_versions(workloads))
