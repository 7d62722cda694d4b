"""Plan `chartgen new` from a team's own starter: a folder of files that a new chart copies.

The copy then gets GPU support as `chartgen attach --all` would add it.
"""

import os
import textwrap
from dataclasses import replace
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.chart.generated.habits import add_readme_section
from chartgen.chart.team_texts import variables
from chartgen.commands.attach.planning import plan_attach
from chartgen.commands.attach.selection import ChoiceFlags
from chartgen.commands.new.starter import chart_name
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.folders import files_below
from chartgen.files.programs import ProgramError
from chartgen.files.reading import read_bytes
from chartgen.files.sandbox import SUFFIX, render_file
from chartgen.files.yaml import dump
from chartgen.files.yaml.editing import edit_document
from chartgen.files.yaml.editing.entries import load_values
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.helm.subcharts import add_local_dependencies
from chartgen.settings.config import Config

_HELMS_PLACEHOLDER = b"<CHARTNAME>"


def plan_from_starter(
    root: Path, config: Config, starter: Path, helm: Helm, kind: str, image: str, style: str = ""
) -> Draft:
    """Plan a chart with the starter's files, in which every workload can get a GPU."""
    name = chart_name(root)
    draft = Draft(root)
    contents = _starter_files(starter, name=name, kind=kind, image=image, **variables(config))
    for file, content in contents.items():
        draft.create(file, content)
    place = Place(str(starter / "Chart.yaml"))
    draft.write("Chart.yaml", _chart_yaml(draft.read("Chart.yaml"), name, place))
    scratch = ScratchChart(helm).write(draft.contents())
    add_local_dependencies(root.resolve(), scratch.path)
    # The scratch copy is in another folder, so make these paths absolute.
    folders = tuple(os.path.normpath(root.resolve() / folder) for folder in config.vendors_dirs)
    library = config.library and os.path.normpath(root.resolve() / config.library)
    try:
        attached = plan_attach(
            scratch.path,
            replace(config, vendors_dirs=folders, library=library),
            ChoiceFlags(everything=True),
            helm,
            style=style,
        )
    except ProgramError as error:
        output = textwrap.indent(error.output, "    ")
        remedy = "Correct the starter, so that it renders with its own values."
        raise ChartgenError(
            "chart-does-not-render", Place(str(starter)), output=output, remedy=remedy
        ) from None
    if attached.config.is_inline:
        for template in attached.config.templates:
            draft.write(template, attached.draft.read(template))
        add_readme_section(draft, attached.config)
    elif attached.why_wrapped and not config.library:
        draft.diagnostics.append(diagnostic("style-is-wrap", reason=attached.why_wrapped))
    generate_first_time(
        draft, replace(attached.config, vendors_dirs=config.vendors_dirs, library=config.library)
    )
    return draft


def _starter_files(starter: Path, /, **given: object) -> dict[str, bytes]:
    """Read a starter's files, rendering its templates and filling in <CHARTNAME>."""
    contents = {}
    for file in files_below(starter, lambda path: path.name == ".git"):
        if not file.resolve().is_relative_to(starter.resolve()):
            reason = "it is a link that leads out of the starter"
            remedy = "Put a copy in its place."
            raise ChartgenError("cannot-read", Place(str(file)), reason=reason, remedy=remedy)
        content = render_file(file, **given).encode() if file.suffix == SUFFIX else read_bytes(file)
        name = file.relative_to(starter).as_posix().removesuffix(SUFFIX)
        contents[name] = content.replace(_HELMS_PLACEHOLDER, str(given["name"]).encode())
    return contents


def _chart_yaml(text: str | None, name: str, place: Place) -> str:
    """Return the text of Chart.yaml with the new chart's name."""
    data = {"apiVersion": "v2", "name": name, "version": "0.1.0"}
    if not text:
        return dump(data)
    return edit_document(text, data | load_values(text, str(place.file)) | {"name": name}, place)
