"""Work out which kinds of workload a chart can render, so that its engine holds no others."""

import re

from chartgen.chart.edit.draft import Draft
from chartgen.chart.own_templates import own_templates
from chartgen.helm.program import is_partial
from chartgen.kube.kinds import builtin_kinds, is_core, kind_name, kinds_possible_in
from chartgen.kube.workloads import MARKER
from chartgen.settings.config import Config
from chartgen.tree.paths import Map

_KIND_LINE = re.compile(r"""(?:^|---)\s*["']?kind["']?\s*:\s*["']?(\w*)""", re.MULTILINE)
# An API group with a dot in it may be a custom resource's.
_OTHER_GROUP = re.compile(r"""apiVersion["']?\s*:\s*["']?[-\w]+\.""")


def chart_kinds(draft: Draft, config: Config) -> set[str]:
    """List the kinds that the wrapped templates and their helpers name, and those in the config.

    Where a value or a library chart decides the kind, any of Kubernetes' own may turn up, and
    any other that values.yaml names. A later kind counts only where a template spells out no
    earlier one, so that regenerating a chart gives no further workload a GPU.
    """
    texts = _texts(draft, config)
    kinds = set(config.kinds)
    if hides_its_kinds(draft, config):
        kinds.update(entry["kind"] for entry in builtin_kinds() if is_core(entry))
        texts.append(draft.read("values.yaml") or "")
    words = {word for text in texts for word in re.findall(r"\w+", text)}
    kinds.update(e["kind"] for e in builtin_kinds() if e["kind"] in words and not e.get("later"))
    for name in config.templates:
        spelt = _spelt_kinds(draft.read(name) or "")
        if all(entry.get("later") for entry in spelt):
            kinds.update(map(kind_name, spelt))
    return kinds


def entries_of(kinds: set[str]) -> list[Map]:
    """List the entries of the table that a chart with these kinds holds."""
    return [entry for entry in builtin_kinds() if is_core(entry) or kind_name(entry) in kinds]


def unusable_features(draft: Draft, config: Config) -> set[str]:
    """List the features that can have no effect on what the wrapped templates render."""
    if hides_its_kinds(draft, config):
        return set()
    texts = _texts(draft, config)
    unusable = set()
    if not any(_OTHER_GROUP.search(text) for text in texts):
        unusable.add("customKinds")
    if not any(MARKER in text for text in texts):
        unusable.add("passThrough")
    return unusable


def may_render_lists(draft: Draft, config: Config) -> bool:
    """Say whether a wrapped template may put its workloads inside a List."""
    names_one = any(re.search(r"kind\W+\w*List\b", text) for text in _texts(draft, config))
    return names_one or hides_its_kinds(draft, config)


def hides_its_kinds(draft: Draft, config: Config) -> bool:
    """Say whether some wrapped template computes a kind, or spells out no workload's."""
    for name in config.templates:
        text = draft.read(name) or ""
        if "" in _KIND_LINE.findall(text) or not _spelt_kinds(text):
            return True
    return False


def _spelt_kinds(text: str) -> list[Map]:
    """List the entries of the table whose kinds a template spells out."""
    spelt = _KIND_LINE.findall(text)
    return [entry for entry in kinds_possible_in(text, builtin_kinds()) if entry["kind"] in spelt]


def _texts(draft: Draft, config: Config) -> list[str]:
    """Read the wrapped templates, and the helpers that they may include."""
    helpers = (text for name, text in own_templates(draft).items() if is_partial(name))
    return [*(draft.read(name) or "" for name in config.templates), *helpers]
