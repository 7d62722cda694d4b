"""Warn where a chart still holds the text of its manifests' secrets after `generate --from`."""

from chartgen.chart.edit.draft import Draft
from chartgen.chart.lock import BASE_FILE
from chartgen.chart.own_templates import own_templates
from chartgen.commands.generate.merge import Merge
from chartgen.diagnostics import Place, diagnostic
from chartgen.helm.random_text import MASK


def report_secret_copies(merge: Merge) -> None:
    """Warn of each line that holds a secret, and mask the secrets in what the merge reports."""
    draft, secrets = merge.draft, merge.secrets
    generated_lines: set[str] = set()
    for text in merge.new.values():
        generated_lines.update(line.strip() for line in text.splitlines())
    for name in _files_to_search(draft):
        text = draft.read(name) or ""
        lines = text.split("\n")
        lines_with_secrets = {text.count("\n", 0, start) for start, _ in secrets.spans(text)}
        for index in sorted(lines_with_secrets):
            # Skip the lines that chartgen writes, since a password may equal a word in them.
            if lines[index].strip() not in generated_lines:
                place = Place(draft.label(name), index + 1)
                draft.diagnostics.append(diagnostic("secret-copy-remains", place))
    for diagnostics in (draft.diagnostics, merge.conflicts, merge.faults):
        for index, unmasked in enumerate(diagnostics):
            message = secrets.hide(unmasked.message, MASK)
            remedy = secrets.hide(unmasked.remedy, MASK)
            diagnostics[index] = unmasked._replace(message=message, remedy=remedy)


def _files_to_search(draft: Draft) -> list[str]:
    values = [*draft.root.glob("values*.yaml"), *draft.root.glob("ci/*.yaml")]
    names = [path.relative_to(draft.root).as_posix() for path in sorted(values)]
    templates = [f"templates/{name}" for name in own_templates(draft)]
    return [*names, *templates, BASE_FILE]
