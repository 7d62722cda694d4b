"""Add GPU support to an existing chart."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chartgen.chart.attach.discovery import discover
from chartgen.chart.attach.proof import ChangedWhenOffError, prove
from chartgen.chart.attach.selection import Request, Selection, select
from chartgen.chart.edit.draft import Draft, require_chart
from chartgen.chart.edit.yaml_entry import load_values
from chartgen.chart.generate import schema_file, values_file
from chartgen.chart.generate.first_time import fitted_to_chart, generate_first_time
from chartgen.chart.generate.regeneration import refuse_hand_edits
from chartgen.chart.own_templates import templates_that_read
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.trees import Map, clone, dig
from chartgen.files.yaml import dump
from chartgen.kube.kinds import builtin_kinds
from chartgen.tools.helm import Helm, chart_metadata
from chartgen.tools.programs import ProgramError
from chartgen.values import config as config_file
from chartgen.values.config import Config
from chartgen.values.schema import gpu_schema
from chartgen.values.settings import read_values
from chartgen.values.validate import validate


def plan_attach(
    root: Path, config: Config, request: Request, helm: Helm, files: Sequence[str] = ()
) -> tuple[Draft, Selection]:
    """Plan the changes that add GPU support to a chart, and prove them with Helm.

    `files` are values that the chart needs in order to render; they are not stored.
    """
    require_chart(root)
    draft = Draft(root)
    if draft.read(config_file.FILE) is not None:
        config_file.load_config(root)  # A later version is refused by name.
        raise ChartgenError("already-attached", Place(str(root)))
    metadata = chart_metadata(root)
    _check_key_is_free(draft, config, metadata)
    values, own_kinds = _split_values(files, config)
    with tempfile.TemporaryDirectory(prefix="chartgen-") as folder:
        merged = Path(folder, "values.yaml")
        merged.write_bytes(dump(values).encode())
        given = [str(merged)] if files else []
        try:
            kinds = [*own_kinds, *builtin_kinds()]
            found = discover(helm, root, str(metadata.get("name")), given, kinds)
        except ProgramError as error:
            remedy = (
                "The chart must render first: give the values that it requires with -f, "
                "and fetch its dependencies with `helm dependency build`."
            )
            raise ProgramError(error.command, error.output, remedy) from None
        selection = select(root, found, request)
        config = replace(config, templates=selection.templates)
        settings: Map = {}
        if selection.targets:
            settings["targets"] = [{"match": match} for match in selection.targets]
        if own_kinds:
            settings["workloadKinds"] = own_kinds
        config = fitted_to_chart(draft, config, settings, {each.kind for each in selection.chosen})
        try:
            return _proven(root, config, settings, helm, selection, given), selection
        except ChangedWhenOffError:
            config = replace(config, hide_values=True)
            return _proven(root, config, settings, helm, selection, given), selection


def _proven(
    root: Path,
    config: Config,
    settings: Map,
    helm: Helm,
    selection: Selection,
    files: Sequence[str],
) -> Draft:
    draft = Draft(root)
    generate_first_time(draft, config, settings)
    refuse_hand_edits(draft)
    prove(helm, draft, config, selection.chosen, files)
    for match in selection.fragile_targets():
        said = diagnostic("target-depends-on-release", match=match, key=config.values_key)
        draft.diagnostics.append(said)
    return draft


def _split_values(files: Sequence[str], config: Config) -> tuple[Map, list[Map]]:
    """The chart's own values, and the custom kinds among the GPU values, which it must keep."""
    user = read_values(files)
    values = clone(user.merged)
    parent = dig(values, *config.key_path[:-1])
    block = parent.pop(config.key_path[-1], None) if isinstance(parent, dict) else None
    if block is not None:
        validate(block, gpu_schema(config.profiles), user.layers, config.key_path)
    return values, dig(block, "workloadKinds") or []


def _check_key_is_free(draft: Draft, config: Config, metadata: Map) -> None:
    file = draft.label(values_file.FILE)
    values_file.check_free(
        load_values(draft.read(values_file.FILE) or "", file), config.key_path, file
    )
    key = config.values_key
    users = templates_that_read(draft, config.key_path)
    if schema_file.declares(draft, config.key_path):
        users.append(schema_file.FILE)
    subcharts = [dig(d, "alias") or dig(d, "name") for d in metadata.get("dependencies") or ()]
    if key in (*subcharts, "global", "tags"):
        users.append("Chart.yaml")
    if users:
        raise ChartgenError("values-key-occupied", Place(draft.label(users[0])), key=key)
