"""Add or remove chartgen's lines in the maintainer's templates, as chartgen.yaml says.

Which lines those are depends on the chart's `style`. With `wrap`, they are two lines around a
workload's template. With `inline`, they are actions that print the GPU's fields, called "places".
"""

from collections.abc import Sequence

from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.go_template import syntax_errors_in
from chartgen.chart.edit.wrapping import is_wrapped, unwrap, wrap
from chartgen.chart.generated.inline_files import check_fits_inline
from chartgen.chart.inline.removal import edited_places, has_places, remove_places
from chartgen.chart.own_templates import own_templates
from chartgen.diagnostics import ChartgenError, Place
from chartgen.settings import config as config_file
from chartgen.settings.config import Config


def update_templates(draft: Draft, config: Config) -> None:
    """Give the listed templates the chart's style, and undo chartgen's edits in all others.

    In the inline style this keeps the existing places, and adds none.
    """
    if config.is_inline:
        check_fits_inline(draft, config)
        take_out_places(draft, but=config.templates)
        update_wraps(draft, ())
    else:
        take_out_places(draft)
        update_wraps(draft, config.templates)


def take_out_places(draft: Draft, but: Sequence[str] = ()) -> None:
    """Remove the places from every template that is not in `but`. Raise if a place was edited."""
    for name, text in own_templates(draft).items():
        is_inline_workload = has_places(text) and "$gpu.container" in text
        if is_inline_workload and f"templates/{name}" not in but:
            if edited := edited_places(text):
                place = Place(draft.label(f"templates/{name}"), edited[0])
                raise ChartgenError("place-edited", place, lines=", ".join(map(str, edited)))
            draft.write(f"templates/{name}", remove_places(text))


def update_wraps(draft: Draft, templates: Sequence[str]) -> None:
    """Wrap these templates, and unwrap all others.

    The closing line names its own file. So a copy of a wrapped template, if left as it is, would
    render the original in place of itself.
    """
    wrapped = [
        f"templates/{name}" for name, text in own_templates(draft).items() if is_wrapped(text)
    ]
    for name in dict.fromkeys([*templates, *wrapped]):
        text = draft.read(name)
        if text is None:
            raise ChartgenError(
                "invalid-config",
                Place(draft.label(config_file.FILE), key="templates"),
                problem=f"{name} does not exist",
                remedy="Correct the path, or remove it from the list.",
            )
        with syntax_errors_in(draft.label(name)):
            text = unwrap(text)
            if name in templates:
                text = wrap(text, name.removeprefix("templates/"))
        draft.write(name, text)
