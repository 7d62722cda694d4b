"""Choose the helper's files for a chart in the inline style, and write its table."""

import re
from collections.abc import Mapping

from chartgen.chart.compile.offers import OFF_WORDS
from chartgen.chart.compile.table import chart_part, shared_part, table_text
from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import lift_table
from chartgen.chart.generated.chart_kinds import kind_entries
from chartgen.chart.generated.own_places import check_lifts, update_places
from chartgen.chart.generated.shared_lines import own_notes
from chartgen.chart.generated.template_files import (
    compile_offers,
    in_folder,
    makes_classes,
    source_text,
)
from chartgen.chart.generated.values_template import fields_in_values
from chartgen.chart.inline.moved_fields import movable_fields
from chartgen.chart.inline.refusal import NotInlineError
from chartgen.chart.inline.survey import survey_places
from chartgen.chart.own_templates import own_templates
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.settings import config as config_file
from chartgen.settings.chart_schema import CHART_SETTINGS, COMPILED_ROW, POD_SETTINGS, VENDOR_TABLES
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.tree.paths import Map

# The defines that work out a pod's gains, in order. A chart has those of the files that it gets.
_STEPS = (
    "takeOffer",
    "leaveOut",
    "addFields",
    "useCounterpart",
    "addOfferFields",
    "addResources",
    "keepStrategy",
    "addClaim",
    "addOpenclIcd",
    "addVolumes",
    "addAffinity",
    "if-this-is-forbidden-set-verifyRuntimeClass=false",
    "createClass",
    "place",
)


def inline_files(
    draft: Draft, config: Config, profiles: Mapping[str, Profile], block: Map
) -> dict[str, str]:
    """Give the helper and the table. `block` is the GPU block of values.yaml."""
    every_profile = {**config.available_profiles(draft.root), **profiles}
    shared = shared_part(config, profiles, every_profile, {}, "")
    vendors = {row["when"]["vendor"][0]: row for row in shared["rows"] if len(row["when"]) == 1}
    vendors = {name: _own_row(row, draft, config) for name, row in vendors.items()}
    kinds = [each for each in kind_entries(draft, config) if each["kind"] != "DaemonSet"]
    block = without_usual(block, vendors)
    offers = compile_offers(draft, config, profiles, block, kinds)
    lifts = _lift_table(draft, config, profiles, block)
    if config.is_from_manifests:
        update_places(draft, config, lifts.get("lifts", ()))
    own_texts = own_templates(draft).values()
    is_needed = {
        "_gpu.tpl": True,
        "_gpu_pod.tpl": True,
        "_gpu_objects.tpl": not config.is_minimal,
        "_gpu_offers.tpl": bool(offers or lifts) or not config.is_minimal,
        "_gpu_lift.tpl": bool(lifts),
        "_gpu_images.tpl": any("imageRules" in row for row in vendors.values()),
        "_gpu_aliases.tpl": bool(config.aliases or config.value_aliases),
        "_engine.tpl": any("/chartgen/_engine.tpl" in own_notes(text) for text in own_texts),
    }
    texts = {
        name: source_text(f"inline/{name}", draft) for name, needed in is_needed.items() if needed
    }
    if lifts:
        texts["_path_edits.tpl"] = source_text("gpu/_path_edits.tpl", draft)
        texts[lift_table.NAME] = table_text(lifts)
    own = chart_part(config, [])
    takes_offers = is_needed["_gpu_offers.tpl"]
    table = {
        "valuesKey": config.values_key,
        "workloads": _workloads(draft, config, {each["file"] for each in lifts.get("lifts", ())}),
        "hasLifts": bool(lifts),
        "isAdopted": own["isAdopted"],
        "aliases": own["aliases"],
        "vendors": vendors,
        "rows": [row for row in shared["rows"] if len(row["when"]) > 1],
        "offers": offers,
        "platformsByApi": shared["platformsByApi"],
        "anyDevice": shared["anyDevice"],
        "keys": _keys(shared["keys"], config, takes_offers=takes_offers),
        "offWords": OFF_WORDS if takes_offers else {},
        "choices": shared["choices"],
        "steps": [
            step for step in _STEPS if any(f'.gpu.{step}" }}}}' in t for t in texts.values())
        ],
    }
    return in_folder({**texts, "_table.tpl": table_text(table, is_inline=True)})


def _lift_table(draft: Draft, config: Config, profiles: Mapping[str, Profile], block: Map) -> Map:
    """Compile how the templates' own GPU lines give way to other values, if they have any."""
    if not lift_table.gpu_objects(draft):
        return {}
    table = lift_table.compile_lifts(draft, config, profiles, block)
    check_lifts(table["lifts"])
    return table


def without_usual(block: Map, vendors: Mapping[str, Map]) -> Map:
    """Leave out each vendor's field that is as the table has it, since nobody has set that."""
    changed = dict(block)
    for name, usual in vendors.items():
        if isinstance(block.get(name), dict):
            changed[name] = {k: v for k, v in block[name].items() if v != usual.get(k)}
    return changed


def _own_row(row: Map, draft: Draft, config: Config) -> Map:
    """Give a vendor's row. A minimal chart has image rules only for the images that it names."""
    fields = {name: value for name, value in row.items() if name != "when"}
    if config.is_minimal and (rules := fields.pop("imageRules", None)):
        text = "\n".join([draft.read("values.yaml") or "", *own_templates(draft).values()])
        names = (
            (rule, re.sub(r"\$\{hub\}|-\w+$", "", rule["to"].rpartition(":")[0])) for rule in rules
        )
        if named := [rule for rule, name in names if name.rpartition("/")[2] in text]:
            fields["imageRules"] = named
    return fields


def _workloads(draft: Draft, config: Config, with_gpu_lines: set[str]) -> Map:
    """Give each template's key and places, and warn of a field that has lost its place."""
    entries: Map = {}
    for key, choice in config.workloads.items():
        for template in choice["templates"]:
            text, file = draft.read(template) or "", template.removeprefix("templates/")
            places, lacking = survey_places(text)
            if "container" not in places:
                raise ChartgenError("no-places", Place(draft.label(template)))
            for line, field in lacking:
                place = Place(draft.label(template), line)
                draft.diagnostics.append(diagnostic("field-has-no-place", place, field=field))
            entries[file] = {"key": key, "places": places}
            if file in with_gpu_lines:
                entries[file] |= {"hasGpuLines": True, "movable": movable_fields(text)}
    return entries


def _keys(keys: Map, config: Config, *, takes_offers: bool) -> Map:
    left_out = {*CHART_SETTINGS, "containers"}
    if not takes_offers:
        left_out |= {*POD_SETTINGS, *VENDOR_TABLES, COMPILED_ROW} - {"imageRules"}
        keys = {**keys, "needOffer": []}
    lists = {name: [key for key in each if key not in left_out] for name, each in keys.items()}
    lists |= {"perWorkload": config.per_workload, "inValues": list(fields_in_values(config))}
    return {name: each for name, each in lists.items() if each}


def check_fits_inline(draft: Draft, config: Config) -> None:
    """Refuse a chart with a part or a setting that only the style wrap can serve."""
    listed = [name for choice in config.workloads.values() for name in choice["templates"]]
    reasons = {
        "it uses a library": config.library,
        "it has a RuntimeClass of its own": any(map(makes_classes, own_templates(draft).values())),
        "it hashes all of its values, so the GPU block must be hidden": config.hide_values,
        "it offers targets or workloadKinds": any(
            o.keys() & set(CHART_SETTINGS) for o in config.offers
        ),
        "it has a custom kind of workload": config.workload_kinds
        or any("pool" in choice for choice in config.workloads.values()),
        "a template has several workloads": len(listed) > len(set(listed)),
        "a template has no entry under workloads": set(config.templates) - set(listed),
        "several containers get the GPU": any(
            len(choice.get("containers") or ()) > 1 for choice in config.workloads.values()
        ),
    }
    for reason, holds in reasons.items():
        if holds:
            raise NotInlineError(reason, Place(draft.label(config_file.FILE), key="style"))
