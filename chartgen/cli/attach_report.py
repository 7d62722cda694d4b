"""Write the report that `chartgen attach` prints: which workloads can get a GPU, and which not."""

from collections.abc import Iterator

from chartgen.commands.attach.choosing import takes
from chartgen.commands.attach.planning import Attachment
from chartgen.files.yaml.compact import flow
from chartgen.tree.paths import dig


def describe(attachment: Attachment) -> str:
    """Write the report: the style of the edit, and then each section that has any lines."""
    sections = {
        "With GPU access off, the objects are the same as before. Turning it on changes": _chosen,
        "Left out": _left_out,
        "With placement gpuNodes or access host, each GPU node needs a label": _label_advice,
        "To keep existing pods unchanged, these settings start as": _emptied_settings,
        "chartgen now does what these lines did, so they are gone": _removed_lines,
    }
    text = ""
    if attachment.config.is_inline:
        text += "\nThe style is inline: the new lines in the templates are yours to edit."
    elif attachment.why_wrapped:
        text += f"\nThe style is wrap, because {attachment.why_wrapped}."
    for title, list_lines in sections.items():
        lines = list(list_lines(attachment))
        if lines:
            text += f"\n{title}:\n  " + "\n  ".join(lines)
    if attachment.config.is_adopted and not attachment.old_lines:
        text += "\nThe chart keeps all its own GPU lines, since none was proved to be redundant."
    return text


def _chosen(attachment: Attachment) -> Iterator[str]:
    """Yield a line for each workload that gets a GPU, with its containers and its template."""
    for key, selector, workloads in attachment.choices:
        prefix = f"{key}: " if attachment.config.per_workload else ""
        if not workloads:
            template = selector["templates"][0]
            kind = attachment.survey.unreached[template]
            yield f"{prefix}the {kind} in {template}, which is off by default and was not tried"
        for workload in workloads:
            line = f"{prefix}{workload.id}"
            if names := attachment.containers.get(workload):
                noun = "container" if len(names) == 1 else "containers"
                line += f", {noun} {' and '.join(names)}"
            line += f", in {workload.template}"
            if workload in attachment.survey.off:
                line += f", with {workload.trial.label}"
            yield line


def _left_out(attachment: Attachment) -> Iterator[str]:
    """Yield a line for each workload or container that gets no GPU, with the reason."""
    survey = attachment.survey
    chosen = set()
    for choice in attachment.choices:
        chosen.update(choice.members)
    selectors = attachment.config.workloads.values()
    for workload in survey.workloads:
        if workload in chosen or any(takes(selector, workload) for selector in selectors):
            continue
        where = f"{workload.id} in {workload.template}"
        if workload.subchart:
            yield (
                f"{workload.id} is in the subchart {workload.subchart}. `chartgen values CHART "
                f"--target {workload.id}` prints the values that give it a GPU."
            )
        elif workload in survey.off:
            yield f"{where} is off by default; {workload.trial.label} turns it on."
        else:
            yield f"{where} was not chosen."
    for workload, names in attachment.containers.items():
        if workload not in chosen or not names:
            continue
        for container in workload.pool.spec.get("containers") or ():
            name = dig(container, "name")
            if name not in names:
                yield f"The container {name} of {workload.id} gets no GPU. --container chooses it."
    for template, kind in survey.unreached.items():
        if template not in attachment.config.templates:
            yield f"The {kind} in {template} is off by default. Give values for it with -f."
    for template, name in survey.unknown:
        yield (
            f"{name} in {template} holds containers, but chartgen does not know its kind. "
            f"Describe it under {attachment.config.values_key}.workloadKinds in a -f file."
        )


def _label_advice(attachment: Attachment) -> Iterator[str]:
    profiles = attachment.config.available_profiles(attachment.draft.root)
    for name in attachment.config.profiles:
        if name not in profiles:
            continue
        if advice := profiles[name].data.get("nodeLabelAdvice"):
            yield f"{name}: {' '.join(advice.split())}"


def _emptied_settings(attachment: Attachment) -> Iterator[str]:
    for key, value in attachment.emptied.items():
        yield f"{attachment.config.values_key}.{key}: {flow(value)}"


def _removed_lines(attachment: Attachment) -> Iterator[str]:
    for lines in attachment.old_lines:
        # chartgen added a line at the top of the template, so subtract 1 for the original numbers.
        yield f"{lines.template}: lines {lines.first - 1} to {lines.last - 1}"
