"""Make the templates that `chartgen new` wrote print the GPU's fields.

A helper puts those fields into the variable `$gpu`, and this module adds the actions that print
them ("places"). The templates' layout is known, so unlike `attach` it runs no Helm to find the
container or to check the result.
"""

import re
from collections.abc import Sequence

from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.go_template import syntax_errors_in
from chartgen.chart.generated.template_files import define_prefix
from chartgen.chart.inline.moved_fields import edited_fields, with_movable_fields
from chartgen.chart.inline.places import add_places
from chartgen.chart.inline.refusal import NotInlineError, check_kinds
from chartgen.chart.inline.removal import remove_places
from chartgen.chart.inline.template_lines import TemplateLines
from chartgen.chart.inline.workload_text import container_lines
from chartgen.settings.config import Config
from chartgen.tree.paths import Map, find_all


def update_places(draft: Draft, config: Config, lifts: Sequence[Map] = ()) -> None:
    """Remove the places that each workload's template has, and add them afresh.

    A template may have GPU fields that were copied from its manifest. Its entry in `lifts` then
    lists the edits that remove those fields when the values ask for another GPU.
    """
    by_template = {f"templates/{lift['file']}": lift for lift in lifts}
    for workload in config.workloads.values():
        for template in workload["templates"]:
            text = remove_places(draft.read(template) or "")
            check_kinds(template, re.findall(r"(?m)^kind: *(\w+)", text))
            with syntax_errors_in(draft.label(template)):
                text = _with_places(draft, config, text, workload, by_template.get(template))
            draft.write(template, text)


def _with_places(draft: Draft, config: Config, text: str, workload: Map, lift: Map | None) -> str:
    container_names = workload.get("containers") or []
    container = _container_line(text, container_names)
    if container is None:
        raise NotInlineError(f"{workload['templates'][0]} does not spell out its container")
    text = add_places(text, define_prefix(draft), [container], is_minimal=config.is_minimal).text
    if lift is None:
        return text
    fields = filter(None, edited_fields(lift, _lifted_container(lift)))
    container = _container_line(text, container_names)  # The new lines have moved it.
    assert container is not None
    return with_movable_fields(text, container, fields)


def _container_line(text: str, names: list[str]) -> int | None:
    """Find the line on which the container `names[0]` starts, or with no names the first one."""
    lines = TemplateLines(text)
    starts = container_lines(lines)
    if not names:
        return starts[0] if starts else None
    name_line = rf"name: *[\"']?{re.escape(names[0])}[\"']? *(#.*)?$"
    for start in starts:
        for number in lines.keys_of_item(start):
            line = lines[number]
            if re.match(name_line, line.text[line.column :]):
                return start
    return None


def _lifted_container(lift: Map) -> str:
    """Name the container that has the GPU in the manifests."""
    names = find_all(lift, "rows.carries.containers")
    return str(names[0]) if names else ""


def check_lifts(lifts: Sequence[Map]) -> None:
    """Raise unless actions in the workloads' own templates can make the edits in `lifts`."""
    for lift in lifts:
        workload = f"{lift['kind']}/{lift['name']}"
        if any(row.get("drops") for row in (lift["whenOff"], *lift["rows"])):
            raise NotInlineError(f"the GPU of {workload} comes with other objects")
        if None in edited_fields(lift, _lifted_container(lift)):
            raise NotInlineError(f"{workload} has GPU lines outside its main container")
    if len({lift["vendor"] for lift in lifts}) > 1:
        raise NotInlineError("its workloads have GPUs of several vendors")
