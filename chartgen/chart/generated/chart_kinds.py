"""Work out which kinds of workload a chart can render, so that it gets code only for those."""

import re

from chartgen.chart.edit.draft import Draft
from chartgen.chart.own_templates import own_templates
from chartgen.helm.program import is_partial
from chartgen.kube.kinds import builtin_kinds, is_core, kind_name, kinds_possible_in
from chartgen.settings.config import Config
from chartgen.tree.paths import Map

_KIND_LINE = re.compile(r"""(?:^|---)\s*["']?kind["']?\s*:\s*["']?(\w*)""", re.MULTILINE)


def chart_kinds(draft: Draft, config: Config) -> set[str]:
    """List the kinds that the config, the templates that it lists, or their helpers name.

    If a value or a library chart decides a kind, also list all of Kubernetes' own workload kinds,
    and each custom kind that values.yaml names.
    """
    texts = _texts(draft, config)
    kinds = set(config.kinds)
    if hides_its_kinds(draft, config):
        kinds.update(entry["kind"] for entry in builtin_kinds() if is_core(entry))
        texts.append(draft.read("values.yaml") or "")
    text = "\n".join(texts)
    identifiers = set(re.findall(r"\w+", text))
    for entry in builtin_kinds():
        if entry["kind"] in identifiers and (is_core(entry) or entry["group"] in text):
            kinds.add(kind_name(entry))
    return kinds


def kind_entries(draft: Draft, config: Config) -> list[Map]:
    """List the entries that say where this chart's workloads keep their pods."""
    kinds = chart_kinds(draft, config)
    builtin = [entry for entry in builtin_kinds() if kind_name(entry) in kinds]
    return [*config.workload_kinds, *builtin]


def hides_its_kinds(draft: Draft, config: Config) -> bool:
    """Say whether a template in chartgen.yaml computes its kind, or names no kind of workload."""
    for name in config.templates:
        text = draft.read(name) or ""
        has_computed_kind = "" in _KIND_LINE.findall(text)
        if has_computed_kind or not _literal_kinds(text):
            return True
    return False


def _literal_kinds(text: str) -> list[Map]:
    """List the built-in kinds that a template's `kind:` lines name."""
    names = _KIND_LINE.findall(text)
    return [entry for entry in kinds_possible_in(text, builtin_kinds()) if entry["kind"] in names]


def _texts(draft: Draft, config: Config) -> list[str]:
    """Read the templates that chartgen.yaml lists, and the helpers that they may include."""
    helpers = [text for name, text in own_templates(draft).items() if is_partial(name)]
    wrapped = [draft.read(name) or "" for name in config.templates]
    return wrapped + helpers
