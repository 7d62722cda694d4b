"""Check the entries of `workloads` in chartgen.yaml against the chart's templates."""

import re

from chartgen.chart.edit.draft import Draft
from chartgen.chart.lock import gpu_objects
from chartgen.chart.own_templates import own_templates
from chartgen.chart.workload_keys import key_for_template
from chartgen.diagnostics import ChartgenError, Place, diagnostic, nearest
from chartgen.files.yaml.compact import flow
from chartgen.settings import config as config_file
from chartgen.settings.config import Config
from chartgen.tree.paths import Map

_LIST_ITEM_NAME = re.compile(r"- name: *[\"']?([-\w]+)")


def check_workloads(config: Config, place: Place) -> None:
    """Refuse a workload whose template is not listed under `templates`."""
    wrapped = set(config.templates)
    for key, workload in config.workloads.items():
        for template in workload["templates"]:
            if template not in wrapped:
                problem = f"the workload {key} names {template}, which is not among templates"
                remedy = "List it there too, or correct it here."
                raise ChartgenError("invalid-config", place, problem=problem, remedy=remedy)


def check_containers(draft: Draft, config: Config, place: Place) -> None:
    """Refuse a container name that the chart never mentions and that looks like a typo."""
    for key, workload in config.workloads.items():
        container = workload.get("container", "*")
        if "*" in container or "Chart.yaml" in draft.created():
            continue
        texts = [
            *own_templates(draft).values(),
            draft.read("values.yaml"),
            draft.read("Chart.yaml"),
        ]
        text = "\n".join(draft.read(name) or "" for name in workload["templates"])
        guess = nearest(container, _LIST_ITEM_NAME.findall(text))
        chart_words = set(re.findall(r"\w+", " ".join(filter(None, texts))))
        # A template may build the name from pieces, so accept it if the chart has all its words.
        if guess and not chart_words.issuperset(re.findall(r"\w+", container)):
            problem = f"the workload {key} has no container '{container}'"
            raise ChartgenError(
                "invalid-config", place, problem=problem, remedy=f"Did you mean '{guess}'?"
            )


def warn_of_unselected_templates(draft: Draft, config: Config, block: Map) -> None:
    """Warn of a wrapped template in which no workload is selected."""
    selected = {
        template for workload in config.workloads.values() for template in workload["templates"]
    }
    droppable = gpu_objects(draft)  # These are wrapped so that other GPU values can remove them.
    if not selected or block.get("targets"):
        return
    for template in config.templates:
        if template not in selected and template.removeprefix("templates/") not in droppable:
            entry = f"{key_for_template(template)}: {flow({'templates': [template]})}"
            place = Place(draft.label(config_file.FILE), key="workloads")
            draft.diagnostics.append(
                diagnostic("never-chosen", place, template=template, entry=entry)
            )
