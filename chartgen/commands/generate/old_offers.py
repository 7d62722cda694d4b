"""Work out the offers that a chart in an older format needs, so that its users' values still work.

In the present format, a chart's users can set some GPU values only if those are compiled into the
chart. Each such set of values is an "offer", and is listed in chartgen.yaml.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from chartgen.chart.compile.offers import needs_offer
from chartgen.chart.edit.config_text import with_lines
from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.chart_kinds import kind_entries
from chartgen.chart.generated.template_files import compile_offers
from chartgen.diagnostics import ChartgenError
from chartgen.files.jinja import render_source
from chartgen.settings import config as config_file
from chartgen.settings.chart_schema import CHART_SETTINGS, POD_SETTINGS, VENDOR_TABLES
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig, distinct, leaves


def needed_offers(
    draft: Draft, config: Config, profiles: Mapping[str, Profile], block: Map, cases: list[Map]
) -> list[Map]:
    """List the offers that these cases need, leaving out any that cannot be compiled."""
    blocks = [dig(values, *config.key_path) for values in cases]
    offers = []
    for offer in distinct(_offer_in(settings, config.profiles) for settings in blocks):
        if not offer:
            continue
        try:
            alone = replace(config, offers=(offer,))
            compile_offers(draft, alone, profiles, block, kind_entries(draft, config))
        except ChartgenError:
            continue
        has_chart_setting = any(offer.get(name) for name in CHART_SETTINGS)
        if has_chart_setting or needs_offer(merge([block, offer]), config.profiles):
            offers.append(offer)
    return offers


def _offer_in(settings: Any, vendors: Sequence[str]) -> Map:
    """Pick the GPU settings that a chart now accepts only as part of an offer."""
    if not isinstance(settings, dict):
        return {}
    offer = dict(_offer_entries(settings, vendors))
    if not offer:
        return {}
    # The number of network adapters depends on the count of GPUs.
    has_network = any("fastNetwork" in path for path, _ in leaves(offer))
    if has_network and settings.get("count"):
        offer["count"] = settings["count"]
    if isinstance(settings.get("vendor"), list):
        offer["vendor"] = settings["vendor"]
    return offer


def _offer_entries(settings: Map, vendors: Sequence[str]) -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if name in (*POD_SETTINGS, *CHART_SETTINGS):
            yield name, value
        elif name == "perWorkload" and isinstance(value, dict):
            offers = {key: _offer_in(overrides, vendors) for key, overrides in value.items()}
            if any(offers.values()):
                yield name, {key: offer for key, offer in offers.items() if offer}
        elif name in vendors and isinstance(value, dict):
            tables = {key: table for key, table in value.items() if key in VENDOR_TABLES}
            if tables:
                yield name, tables


def add_offers(draft: Draft, offers: list[Map]) -> None:
    """Append the offers to chartgen.yaml."""
    lines = render_source("chartgen-offers.yaml", config=Config(offers=tuple(offers))).splitlines()
    text = draft.read(config_file.FILE) or ""
    draft.write(config_file.FILE, with_lines(text, draft.label(config_file.FILE), lines))
