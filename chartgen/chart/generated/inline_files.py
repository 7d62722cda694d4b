"""Write the helpers for a chart whose templates print the GPU fields themselves: the inline style.

A workload's template gets those fields from the helper `_gpu.tpl`, in the variable `$gpu`. An
action that prints one, such as `{{ with $gpu.resources }}`, is called a "place".

The helpers look the fields up in `_table.tpl`, YAML data that is also written here. A chart gets
only the helpers that its settings need.
"""

import re
from collections.abc import Mapping

from chartgen.chart.compile.offers import OFF_WORDS
from chartgen.chart.compile.table import chart_entries, shared_entries, table_text
from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import lift_table
from chartgen.chart.generated.chart_kinds import kind_entries
from chartgen.chart.generated.own_places import check_lifts, update_places
from chartgen.chart.generated.shared_lines import own_notes
from chartgen.chart.generated.template_files import (
    as_generated_files,
    bundled_template,
    compile_offers,
    makes_classes,
)
from chartgen.chart.generated.values_template import fields_in_values
from chartgen.chart.inline.moved_fields import movable_fields
from chartgen.chart.inline.refusal import NotInlineError
from chartgen.chart.inline.survey import survey_places
from chartgen.chart.lock import gpu_objects
from chartgen.chart.own_templates import own_templates
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.settings import config as config_file
from chartgen.settings.chart_schema import CHART_SETTINGS, COMPILED_ROW, POD_SETTINGS, VENDOR_TABLES
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.tree.paths import Map, leaves

_REGISTRY_OR_SUFFIX = re.compile(r"\$\{hub\}|-\w+$")
# The defines that work out what a pod gains, in order. A chart runs those that its files define.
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
    """Build the helper templates and the table. `block` is the GPU block of values.yaml."""
    every_profile = {**config.available_profiles(draft.root), **profiles}
    shared = shared_entries(config, profiles, every_profile, {}, "")
    vendors = {}
    for row in shared["rows"]:
        if len(row["when"]) == 1:  # The vendor is its only condition.
            vendors[row["when"]["vendor"][0]] = _vendor_fields(row, draft, config)
    kinds = [entry for entry in kind_entries(draft, config) if entry["kind"] != "DaemonSet"]
    block = without_usual(block, vendors)
    offers = compile_offers(draft, config, profiles, block, kinds)
    lifts = _lift_table(draft, config, profiles, block)
    if config.is_from_manifests:
        update_places(draft, config, lifts.get("lifts", ()))
    maintainer_texts = own_templates(draft).values()
    is_needed = {
        "_gpu.tpl": True,
        "_gpu_pod.tpl": True,
        "_gpu_objects.tpl": not config.is_minimal,
        "_gpu_offers.tpl": bool(offers or lifts) or not config.is_minimal,
        "_gpu_lift.tpl": bool(lifts),
        "_gpu_images.tpl": any("imageRules" in path for path, _ in leaves([vendors, offers])),
        "_gpu_aliases.tpl": bool(config.aliases or config.value_aliases),
        "_engine.tpl": any("/chartgen/_engine.tpl" in own_notes(text) for text in maintainer_texts),
    }
    texts = {
        name: bundled_template(f"inline/{name}", draft)
        for name, needed in is_needed.items()
        if needed
    }
    if lifts:
        texts["_path_edits.tpl"] = bundled_template("gpu/_path_edits.tpl", draft)
        texts[lift_table.NAME] = table_text(lifts)
    chart_table = chart_entries(config, [])
    takes_offers = is_needed["_gpu_offers.tpl"]
    with_gpu_lines = {lift["file"] for lift in lifts.get("lifts", ())}
    table = {
        "valuesKey": config.values_key,
        "workloads": _workloads(draft, config, with_gpu_lines),
        "hasLifts": bool(lifts),
        "isAdopted": chart_table["isAdopted"],
        "aliases": chart_table["aliases"],
        "vendors": vendors,
        "rows": [row for row in shared["rows"] if len(row["when"]) > 1],
        "offers": offers,
        "platformsByApi": shared["platformsByApi"],
        "anyDevice": shared["anyDevice"],
        "keys": _keys(shared["keys"], config, takes_offers=takes_offers),
        "offWords": OFF_WORDS if takes_offers else {},
        "choices": shared["choices"],
        "steps": [step for step in _STEPS if _is_defined(step, texts)],
    }
    return as_generated_files({**texts, "_table.tpl": table_text(table, is_inline=True)})


def _is_defined(step: str, texts: Mapping[str, str]) -> bool:
    return any(f'.gpu.{step}" }}}}' in text for text in texts.values())


def _lift_table(draft: Draft, config: Config, profiles: Mapping[str, Profile], block: Map) -> Map:
    """Compile the data for removing any GPU fields that were copied from manifests."""
    if not gpu_objects(draft):
        return {}
    table = lift_table.compile_lifts(draft, config, profiles, block)
    check_lifts(table["lifts"])
    return table


def without_usual(block: Map, vendors: Mapping[str, Map]) -> Map:
    """Return the block without the vendors' fields that equal the table's defaults."""
    changed = dict(block)
    for name, defaults in vendors.items():
        fields = block.get(name)
        if isinstance(fields, dict):
            changed[name] = {key: fields[key] for key in fields if fields[key] != defaults.get(key)}
    return changed


def _vendor_fields(row: Map, draft: Draft, config: Config) -> Map:
    """Return a vendor's fields. A minimal chart keeps only the rules for images that it names."""
    fields = {name: value for name, value in row.items() if name != "when"}
    if not config.is_minimal:
        return fields
    rules = fields.pop("imageRules", None)
    if rules:
        text = "\n".join([draft.read("values.yaml") or "", *own_templates(draft).values()])
        used_rules = [rule for rule in rules if _image_name(rule) in text]
        if used_rules:
            fields["imageRules"] = used_rules
    return fields


def _image_name(rule: Map) -> str:
    """Return the name of a rule's target image, without its registry, tag and last suffix."""
    repository: str = rule["to"].rpartition(":")[0]
    return _REGISTRY_OR_SUFFIX.sub("", repository).rpartition("/")[2]


def _workloads(draft: Draft, config: Config, with_gpu_lines: set[str]) -> Map:
    """Map each template to its workload key and places. Warn of each field that has no place."""
    entries: Map = {}
    for key, workload in config.workloads.items():
        for template in workload["templates"]:
            text = draft.read(template) or ""
            file = template.removeprefix("templates/")
            places, fields_without_place = survey_places(text)
            if "container" not in places:
                raise ChartgenError("no-places", Place(draft.label(template)))
            for line, field in fields_without_place:
                place = Place(draft.label(template), line)
                draft.diagnostics.append(diagnostic("field-has-no-place", place, field=field))
            entries[file] = {"key": key, "places": places}
            if file in with_gpu_lines:
                entries[file] |= {"hasGpuLines": True, "movable": movable_fields(text)}
    return entries


def _keys(keys: Map, config: Config, *, takes_offers: bool) -> Map:
    """Return the table's lists of values keys, without those that this chart cannot take."""
    left_out = {*CHART_SETTINGS, "containers"}
    if not takes_offers:
        left_out |= {*POD_SETTINGS, *VENDOR_TABLES, COMPILED_ROW} - {"imageRules"}
        keys = {**keys, "needOffer": []}
    lists = {}
    for name, listed in keys.items():
        lists[name] = [key for key in listed if key not in left_out]
    lists |= {"perWorkload": config.per_workload, "inValues": list(fields_in_values(config))}
    return {name: listed for name, listed in lists.items() if listed}


def check_fits_inline(draft: Draft, config: Config) -> None:
    """Raise if the chart has something that only the other style, `wrap`, supports."""
    listed = [name for workload in config.workloads.values() for name in workload["templates"]]
    reasons = {
        "it uses a library": config.library,
        "it has a RuntimeClass of its own": any(map(makes_classes, own_templates(draft).values())),
        "it hashes all of its values, so the GPU block must be hidden": config.hide_values,
        "it offers targets or workloadKinds": any(
            offer.keys() & set(CHART_SETTINGS) for offer in config.offers
        ),
        "it has a custom kind of workload": config.workload_kinds
        or any("pool" in workload for workload in config.workloads.values()),
        "a template has several workloads": len(listed) > len(set(listed)),
        "a template has no entry under workloads": set(config.templates) - set(listed),
        "several containers get the GPU": any(
            len(workload.get("containers") or ()) > 1 for workload in config.workloads.values()
        ),
    }
    for reason, applies in reasons.items():
        if applies:
            raise NotInlineError(reason, Place(draft.label(config_file.FILE), key="style"))
