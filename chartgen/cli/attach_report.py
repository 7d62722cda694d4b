"""What `attach` says that it did, and what it left out."""

from collections.abc import Iterator

from chartgen.commands.attach.choosing import takes
from chartgen.commands.attach.planning import Attachment
from chartgen.files.yaml.compact import flow
from chartgen.tree.paths import dig


def describe(done: Attachment) -> str:
    sections = {
        "With GPU access off, the objects are the same as before. Turning it on changes": _chosen(
            done
        ),
        "Left out": _left_out(done),
        "With placement gpuNodes or access host, pods go by a label on their node": _labels(done),
        "So that the present users' pods stay the same, these start as follows": _emptied(done),
        "chartgen now does what these lines did, so they are gone": _old_lines(done),
    }
    listed = {title: "".join(f"\n  {line}" for line in lines) for title, lines in sections.items()}
    text = "".join(f"\n{title}:{lines}" for title, lines in listed.items() if lines)
    if done.config.is_inline:
        text = f"\nThe style is inline: the new lines in the templates are yours to edit.{text}"
    elif done.why_wrapped:
        text = f"\nThe style is wrap, because {done.why_wrapped}.{text}"
    if done.config.is_adopted and not done.old_lines:
        text += "\nNo lines of the chart's own GPU block could be shown to be needless."
    return text


def _chosen(done: Attachment) -> Iterator[str]:
    for key, entry, members in done.choices:
        prefix = f"{key}: " if done.config.per_workload else ""
        if not members:
            template = entry["templates"][0]
            kind = done.survey.unreached[template]
            yield f"{prefix}the {kind} in {template}, which is off by default and was not tried"
        for each in members:
            names = done.containers.get(each, [])
            containers = (
                f", container{'s' * (len(names) > 1)} {' and '.join(names)}" if names else ""
            )
            when = f", with {each.trial.label}" if each in done.survey.off else ""
            yield f"{prefix}{each.id}{containers}, in {each.template}{when}"


def _left_out(done: Attachment) -> Iterator[str]:
    survey, chosen = done.survey, {each for choice in done.choices for each in choice.members}
    entries = done.config.workloads.values()
    for each in (each for each in (*survey.on, *survey.off) if each not in chosen):
        if any(takes(entry, each) for entry in entries):
            continue
        if each.subchart:
            yield (
                f"{each.id} is in the subchart {each.subchart}. "
                f"`chartgen values CHART --target {each.id}` prints the values that give it a GPU."
            )
        elif each in survey.off:
            yield f"{each.id} in {each.template} is off by default; {each.trial.label} turns it on."
        else:
            yield f"{each.id} in {each.template} was not chosen."
    for each, names in done.containers.items():
        main = [dig(container, "name") for container in each.pool.spec.get("containers") or ()]
        for name in main if each in chosen and names else ():
            if name not in names:
                yield f"The container {name} of {each.id} gets no GPU. --container chooses it."
    for template, kind in survey.unreached.items():
        if template not in done.config.templates:
            yield f"The {kind} in {template} is off by default. Give values for it with -f."
    for template, name in survey.unknown:
        yield (
            f"{name} in {template} holds containers, but chartgen does not know its kind. "
            f"Describe it under {done.config.values_key}.workloadKinds in a -f file."
        )


def _labels(done: Attachment) -> Iterator[str]:
    profiles = done.config.available_profiles(done.draft.root)
    for name in (name for name in done.config.profiles if name in profiles):
        if advice := profiles[name].data.get("nodeLabelAdvice"):
            yield f"{name}: {' '.join(advice.split())}"


def _emptied(done: Attachment) -> Iterator[str]:
    return (f"{done.config.values_key}.{key}: {flow(value)}" for key, value in done.emptied.items())


def _old_lines(done: Attachment) -> Iterator[str]:
    """The numbers count the line that wraps the template, which the chart did not have."""
    return (
        f"{each.template}: lines {each.first - 1} to {each.last - 1}" for each in done.old_lines
    )
