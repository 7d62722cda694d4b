"""Precompute the pod fields for the GPU values that a chart's templates cannot work out themselves.

For example, only chartgen's Python code knows what a value of `deviceShare` adds to a pod. So a
maintainer lists the values that users may give under `offers` in chartgen.yaml, and `generate`
stores their results in the chart.

The result for one exact set of values is an "offer". It is a list of rows. Each row has the fields
that a pod gains, and the conditions under which it does, such as the vendor and the platform.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from chartgen.chart.compile.fragment_fields import fragment_fields
from chartgen.chart.compile.rows import Situation, as_rows, changed_fields
from chartgen.chart.compile.vendors import cluster_facts, vendor_situations
from chartgen.chart.compile.workloads import custom_kinds, target_selector
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml.compact import flow
from chartgen.gpu.plan.networks import NO_NETWORK
from chartgen.gpu.plan.planning import plan
from chartgen.gpu.plan.request import Request
from chartgen.gpu.run import Run, as_list
from chartgen.settings.chart_schema import COMPILED_ROW, POD_SETTINGS, VENDOR_TABLES
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import UserValues, resolve
from chartgen.tree.paths import Map, canonical, without_nulls

# Placeholders for a profile that lacks these keys. The user may still set the keys, so a missing
# one must not fail here. The chart checks them instead.
_PLACEHOLDERS = {"resourceName": "example.com/device", "deviceClassName": "device.example.com"}
OFF_WORDS = {"fastNetwork": NO_NETWORK}  # Like an empty value, these need no offer.
EXISTING_MODELS = "ownModels"  # The GPU models that a pod's existing node rules name.
_LATER_CONTAINER = "{container}"  # The chart replaces this with the container's name.


def pod_settings(values: Map) -> Iterator[Map]:
    """List each set of settings that a pod can get: the common ones, and each workload's."""
    common = {k: v for k, v in values.items() if k not in ("perWorkload", "targets", COMPILED_ROW)}
    overrides = values.get("targets")
    if not overrides:
        per_workload = values.get("perWorkload") or {}
        overrides = [{}, *per_workload.values()]
    for override in without_nulls(overrides):
        settings = {**common, **(override or {})}
        if settings.get("access") == "host":
            settings.pop("count", None)
        yield settings


def needs_offer(values: Map, vendors: Sequence[str]) -> bool:
    """Say whether any setting in the GPU values needs an offer."""
    for settings in pod_settings(values):
        if any(_settings_to_offer(settings, vendor) for vendor in vendors):
            return True
    return False


def _settings_to_offer(settings: Map, vendor: str) -> Map:
    """Pick the settings that need an offer, as the chart's helper does."""
    names = (*POD_SETTINGS, EXISTING_MODELS)
    offered = {name: settings[name] for name in names if is_set(name, settings.get(name))}
    for name, table in _tables_of(settings, vendor).items():
        offered[f"{vendor}.{name}"] = table
    return offered


def is_set(name: str, value: Any) -> bool:
    """Say whether a setting's value is neither empty nor off."""
    return value is not False and value not in (None, "", [], OFF_WORDS.get(name))


def _tables_of(settings: Map, vendor: str) -> Map:
    """Pick the values under a vendor's name that need an offer, such as `nvidia.models`.

    Empty `imageRules` need no offer, since they only turn off the chart's usual rules.
    """
    vendor_values = settings.get(vendor) or {}
    tables = {name: vendor_values[name] for name in VENDOR_TABLES if name in vendor_values}
    if not tables.get("imageRules"):
        tables.pop("imageRules", None)
    return tables


class OfferCompiler:
    """Compiles offers for a chart with this GPU `block` in values.yaml, and these `kinds`.

    Each kind is given as group/Kind. With a `platform`, the rows are for that platform alone.
    """

    def __init__(
        self,
        config: Config,
        profiles: Mapping[str, Profile],
        block: Map,
        kinds: Sequence[str],
        platform: str | None = None,
    ) -> None:
        self._config, self._profiles, self._block, self._kinds = config, profiles, block, kinds
        self.platforms = cluster_facts(config)["platform"] if platform is None else [platform]
        self._offers: dict[str, Map] = {}
        self._first_error: ChartgenError | None = None

    @property
    def offers(self) -> list[Map]:
        """The offers so far. Each has the settings that it is for, and its rows."""
        return list(self._offers.values())

    def add(self, values: Map, vendors: Sequence[str] = ()) -> None:
        """Compile the offers that these GPU values need, for the `vendors` or every vendor.

        Raises ChartgenError if a pod's settings fail in every cluster.
        """
        for name, row in _chart_rows(values):
            offered = {name: without_nulls(values[name])}
            self._add_rows(offered, {name: values[name]}, [{"isOffered": True, **row}])
        for settings in pod_settings(values):
            self._first_error, has_rows = None, False
            for vendor in vendors or self._config.profiles:
                if offered := _settings_to_offer(settings, vendor):
                    rows = self._rows(settings, vendor)
                    self._add_rows(offered, _summary(offered, settings), rows)
                    has_rows = has_rows or bool(rows)
            if self._first_error and not has_rows:
                raise self._first_error

    def _add_rows(self, offered: Map, summary: Map, rows: list[Map]) -> None:
        if rows:
            empty_offer = {"settings": offered, "summary": flow(summary), "rows": []}
            offer = self._offers.setdefault(canonical([offered, summary]), empty_offer)
            offer["rows"] += [row for row in rows if row not in offer["rows"]]

    def _rows(self, settings: Map, vendor: str) -> list[Map]:
        profile, tables = self._profiles[vendor], _tables_of(settings, vendor)
        all_values = {**cluster_facts(self._config), **self._pod_facts(settings, vendor)}
        rows = []
        if tables:  # Tables may also change the vendor's basic fields, which decide the access.
            defaults = vendor_situations(self._config, vendor, profile, self._block, {})
            with_tables = vendor_situations(self._config, vendor, profile, self._block, tables)
            changes = []
            for old, new in zip(defaults, with_tables, strict=True):
                changes.append(Situation(new.facts, changed_fields(old.fields, new.fields)))
            rows += as_rows(changes, all_values)
        return rows + as_rows(self._situations(settings, vendor), all_values)

    def _pod_facts(self, settings: Map, vendor: str) -> dict[str, list[Any]]:
        """List what else affects a pod's fields, such as its `access`, with the possible values."""
        facts: dict[str, list[Any]] = {"access": ["devicePlugin", "host"]}
        if not self._config.is_minimal:
            facts["access"].append("dra")
        # Only the first error is reported, so the requested access goes first.
        facts["access"].sort(key=lambda access: access != settings.get("access"))
        vendors = as_list(settings.get("vendor") or vendor)
        if len(vendors) > 1 and vendor in vendors:
            facts["vendors"] = [vendor, ",".join(vendors)]
        if settings.get("queueName"):
            facts["kind"] = list(self._kinds)
        if settings.get("deviceShare") or settings.get("sharingMethod"):
            facts["isFirstContainer"] = [True, False]
        return facts

    def _situations(self, settings: Map, vendor: str) -> Iterator[Situation]:
        """Plan what a pod gains for each platform and set of pod facts. Skip those that fail."""
        pod_facts = self._pod_facts(settings, vendor)
        for platform in self.platforms:
            run = self._run(settings, vendor, platform)
            for values in product(*pod_facts.values()):
                facts = {"vendor": vendor, "platform": platform}
                facts.update(zip(pod_facts, values, strict=True))
                request = _request(run, settings, facts)
                try:
                    fragment = plan(run, request)
                except ChartgenError as error:
                    self._first_error = self._first_error or error
                    continue
                if settings.get("queueName") and not fragment.workload_fields:
                    refusal = run.error("kind-has-no-queue", workload=facts["kind"])
                    self._first_error = self._first_error or refusal
                    continue
                fields = fragment_fields(fragment, can_split="apps/DaemonSet" in self._kinds)
                yield Situation(facts | _assumed_facts(request), {"isOffered": True, **fields})

    def _run(self, settings: Map, vendor: str, platform: str) -> Run:
        """Resolve the settings for one platform, with placeholders in the vendor's profile."""
        values = {name: settings.get(name) for name in POD_SETTINGS}
        values |= {name: settings.get(name) or {} for name in self._config.profiles}
        user = UserValues({"gpu": {**values, "clusterPlatform": platform}}, [])
        run = Run(resolve(user, self._profiles, "gpu"), self._config.values_key)
        profile: Any = run.profiles[vendor]
        for name, placeholder in _PLACEHOLDERS.items():
            profile[name] = profile.get(name) or placeholder
        profile["noHostAccess"] = ""
        return run


def _chart_rows(values: Map) -> Iterator[tuple[str, Map]]:
    """Build the row for each setting that concerns the whole chart."""
    if targets := values.get("targets"):
        yield "targets", {"targets": [target_selector(target) for target in without_nulls(targets)]}
    if kinds := values.get("workloadKinds"):
        yield "workloadKinds", {"customKinds": custom_kinds(kinds)}


def _request(run: Run, settings: Map, facts: Map) -> Request:
    vendor = facts["vendor"]
    request = Request(
        id="the workload",
        vendor=vendor,
        profile=run.profiles[vendor],
        settings=run.settings,
        access=facts["access"],
        target={"vendor": str(facts.get("vendors", vendor)).split(",")},
        kind=facts.get("kind", ""),
        own_models=settings.get(EXISTING_MODELS) or (),
        later_container="" if facts.get("isFirstContainer", True) else _LATER_CONTAINER,
    )
    if request.access != "host":
        request = replace(request, count=settings.get("count"))
    return request


def _assumed_facts(request: Request) -> Map:
    """Return the extra facts that a Fragment depends on, with their values in this request."""
    facts: Map = {}
    has_network = request.setting("fastNetwork") not in (None, "", NO_NETWORK)
    if has_network and not request.setting("networkAdapters"):
        facts["devices"] = request.devices
    if request.access == "dra" and request.setting("deviceMemory"):
        facts["deviceClassName"] = request.profile["deviceClassName"]
    return facts


def _summary(offered: Map, settings: Map) -> Map:
    """Pick the settings that a user must give, for the message that lists the offers."""
    summary = {name: value for name, value in offered.items() if name != EXISTING_MODELS}
    if summary.get("fastNetwork") and settings.get("count"):
        summary["count"] = settings["count"]
    return summary
