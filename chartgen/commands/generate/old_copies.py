"""Name the copies of the manifests' secrets that a merge leaves in a chart, and print none."""

from chartgen.chart.edit.draft import Draft
from chartgen.chart.lock import BASE_FILE
from chartgen.chart.own_templates import own_templates
from chartgen.commands.generate.merge import Merge
from chartgen.diagnostics import Place, diagnostic
from chartgen.helm.random_text import MASK


def name_old_copies(merge: Merge) -> None:
    """Warn of each line that holds a secret, and mask the secrets in what the merge reports."""
    draft, secrets = merge.draft, merge.secrets
    fresh = {line.strip() for text in merge.new.values() for line in text.splitlines()}
    for name in _files(draft):
        text = draft.read(name) or ""
        lines = text.split("\n")
        for index in sorted({text.count("\n", 0, start) for start, _ in secrets.spans(text)}):
            if lines[index].strip() not in fresh:  # A password may be one of chartgen's words.
                place = Place(draft.label(name), index + 1)
                draft.diagnostics.append(diagnostic("secret-copy-remains", place))
    for said in (draft.diagnostics, merge.conflicts, merge.faults):
        said[:] = (
            each._replace(
                message=secrets.hide(each.message, MASK), remedy=secrets.hide(each.remedy, MASK)
            )
            for each in said
        )


def _files(draft: Draft) -> list[str]:
    values = [*draft.root.glob("values*.yaml"), *draft.root.glob("ci/*.yaml")]
    names = [path.relative_to(draft.root).as_posix() for path in sorted(values)]
    return [*names, *(f"templates/{name}" for name in own_templates(draft)), BASE_FILE]
