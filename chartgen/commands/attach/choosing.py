"""Describe the chosen workloads for chartgen.yaml, by what no release or values can change."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.chart.workload_keys import camel_case, key_for_template, unique_keys
from chartgen.commands.attach.conditions import is_chosen
from chartgen.commands.attach.containers import container_keys
from chartgen.commands.attach.discovery import Found, Survey
from chartgen.commands.attach.name_patterns import name_patterns
from chartgen.commands.attach.selection import ChoiceFlags, Selection, listing
from chartgen.diagnostics import ChartgenError, Place
from chartgen.helm.program import is_partial
from chartgen.tree.paths import Map, canonical, dig


class Choice(NamedTuple):
    """One entry of `workloads` in chartgen.yaml, and the workloads that it was made for."""

    key: str
    entry: Map
    members: list[Found]


class Chooser:
    """`texts` are the chart's templates by their paths."""

    def __init__(
        self, root: Path, chart_name: str, texts: Mapping[str, str], survey: Survey
    ) -> None:
        self._root, self._chart_name, self._texts = root, chart_name, texts
        self._helpers = "\n".join(text for name, text in texts.items() if is_partial(name))
        self._by_template: dict[str, list[Found]] = defaultdict(list)
        for each in (*survey.on, *survey.off):
            self._by_template[each.template].append(each)

    def choices(self, selection: Selection, request: ChoiceFlags) -> list[Choice]:
        chosen = set(selection.chosen)
        by_entry: dict[str, Choice] = {}
        for group in selection.groups:
            entry = self._entry(group, chosen, request.targets)
            choice = Choice(self._key(group[0], entry), entry, [])
            by_entry.setdefault(canonical(entry), choice).members.extend(group)
        choices = list(by_entry.values())
        for each in selection.unreached:
            choices.append(
                Choice(key_for_template(each, self._chart_name), {"templates": [each]}, [])
            )
        # The first choice that matches wins, so the most particular go first.
        choices.sort(key=lambda choice: (-len(choice.entry), "poolsOf" in choice.entry))
        self._check_containers(selection, request.containers)
        keys = unique_keys([choice.key for choice in choices])
        return [
            Choice(key, entry | self._containers(members, request.containers), members)
            for key, (_, entry, members) in zip(keys, choices, strict=True)
        ]

    def _entry(self, group: list[Found], chosen: set[Found], targets: Sequence[str]) -> Map:
        """Find the plainest entry that takes the group, and as little else as can be."""
        templates = list(dict.fromkeys(each.template for each in group))
        beside = [each for template in templates for each in self._by_template[template]]
        others = [each for each in beside if each not in group]
        spared = [each for each in others if each not in chosen]
        steady = [
            {"templates": templates, **of_object, **of_pool}
            for of_object in self._object_conditions(group)
            for of_pool in self._pool_conditions(group[0])
        ]
        for unwanted in (others, spared):
            for entry in steady:
                if _takes_all(entry, group) and not _takes_any(entry, unwanted):
                    return entry
        first = group[0]
        given = [target.split("/")[1] for target in targets if "/" in target]
        pool = {"pool": first.pool.name} if first.pool.name else {}
        named = [
            {"templates": templates, "name": name, **pool}
            for name in (*given, *name_patterns(first))
        ]
        lasting = [entry for entry in named if _takes_all(entry, group)]
        for entry in (steady[0] | pool, *lasting, *named[len(given) :]):
            if _takes_any(entry, [first]) and not _takes_any(entry, spared):
                return entry
        raise ChartgenError(
            "ambiguous-target",
            Place(str(self._root)),
            found=listing([first, *spared]),
            remedy=f"Only the name tells {first.id} from the others, and it depends on the "
            "release. Give it a label or a template of its own.",
        )

    def _object_conditions(self, group: list[Found]) -> Iterator[Map]:
        """List what may tell an object from others, of what the templates spell out."""
        first = group[0]
        yield {}
        for key, text in (dig(first.manifest, "metadata", "labels") or {}).items():
            if isinstance(text, str) and text and self._spells(first, key, text):
                yield {"labels": {key: text}}
        for name in first.pool.containers():
            if self._spells(first, "name", name):
                yield {"hasContainer": name}
        yield {"kinds": list(dict.fromkeys(each.kind for each in group))}

    def _pool_conditions(self, first: Found) -> Iterator[Map]:
        each = first.pool.rule.get("each")
        if not first.pool.name:
            yield {}
        elif not each or self._spells(first, "[nN]ame", first.pool.name, is_pattern=True):
            yield {"pool": first.pool.name}
        if each:
            yield {"poolsOf": each}

    def _spells(self, found: Found, key: str, text: str, *, is_pattern: bool = False) -> bool:
        """Say whether the templates spell out `key: text`, or pass the text to a helper."""
        own, word = self._texts.get(found.template, ""), re.escape(text)
        key = key if is_pattern else re.escape(key)
        pair = rf"""(?:{key}["']?:\s*["']?{word}["']?\s*(?:[,}}#]|$)|^\s*{word}:\s*$)"""
        passed = rf'\binclude\s[^\n]*"{word}"'
        return bool(re.search(pair, own + "\n" + self._helpers, re.M) or re.search(passed, own))

    def _key(self, first: Found, entry: Map) -> str:
        words = [*entry.get("labels", {}).values(), *entry.get("kinds", ())]
        words += [entry[key] for key in ("hasContainer", "name", "pool") if key in entry]
        if "poolsOf" in entry:
            words.append(re.sub(r"(Group|Replica)?Specs$", "s", entry["poolsOf"].split(".")[-1]))
        if re.search("[A-Za-z]", text := " ".join(words)):
            return camel_case(text)
        return key_for_template(first.template, self._chart_name)

    def _containers(self, members: Sequence[Found], asked: Sequence[str]) -> Map:
        if not members:
            return {}
        own_text = f"{self._chart_name} {self._texts.get(members[0].template)} {self._helpers}"
        return container_keys(members[0], asked, self._chart_name, own_text)

    def _check_containers(self, selection: Selection, asked: Sequence[str]) -> None:
        present = dict.fromkeys(name for e in selection.chosen for name in e.pool.containers())
        for name in asked:
            if name not in present:
                raise ChartgenError(
                    "missing-container",
                    Place(str(self._root), key="--container"),
                    workload=selection.chosen[0].id,
                    container=name,
                    found=", ".join(present),
                )


def takes(entry: Map, found: Found) -> bool:
    return is_chosen(entry, found.template, found.manifest, found.pool)


def _takes_all(entry: Map, found: Sequence[Found]) -> bool:
    return all(takes(entry, version) for each in found for version in each.versions)


def _takes_any(entry: Map, found: Sequence[Found]) -> bool:
    return any(takes(entry, version) for each in found for version in each.versions)
