"""Precompute how a chart made from manifests removes their GPU fields when its values change.

If a template has `nvidia.com/gpu: 2` and a user sets `gpu.vendor=amd`, the NVIDIA fields must go.
Reading such fields as settings and removing them is called a "lift". Helm cannot do that, so it
runs here, for each vendor, platform and setting that the chart supports.

The result is a list of rows for each pod template (`pool` in the code). A row has conditions, such
as the vendor, and the edits to make when they hold. templates/gpu/_lift.tpl applies the rows.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from chartgen.chart.compile.lift_trials import Change, Outcome, PoolKey, Trials
from chartgen.chart.compile.offers import EXISTING_MODELS, OfferCompiler, is_set, pod_settings
from chartgen.chart.compile.rows import Situation, as_rows
from chartgen.diagnostics import NOWHERE, ChartgenError
from chartgen.files.yaml import Document
from chartgen.kube.manifests import name_of
from chartgen.settings.chart_schema import MINIMAL_CHOICES, POD_SETTINGS
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.tree.paths import Map, canonical, distinct

_SEVERAL_VENDORS = "several vendors"  # In a condition, any vendor list but the pod's current one.
# The value that turns each setting off. It adds nothing to a pod, but needs rows here because it
# removes fields.
_OFF_VALUES: Map = {
    "deviceModels": [],
    "deviceShare": "",
    "fastNetwork": "none",
    "queueName": "",
    "shareClaim": False,
    "adminAccess": False,
}
_LIST_FIELDS = ("edits", "drops", "says")  # A pod gets the entries of every matching row.


class LiftCompiler:
    """Compiles the lift of `objects`, which are keyed by their files under templates/.

    A pod's fields may stand for a setting such as `deviceShare`, which a chart can apply only if
    its result was precomputed. Such a result, an "offer", is added to `offers`.
    """

    def __init__(
        self,
        objects: Mapping[str, Map],
        config: Config,
        profiles: Mapping[str, Profile],
        all_profiles: Mapping[str, Profile],
        offers: OfferCompiler,
    ) -> None:
        self._config, self._profiles, self._offers = config, profiles, offers
        self._objects = objects
        documents = {file: Document(data, "", NOWHERE) for file, data in objects.items()}
        self._trials = Trials(documents, {**all_profiles, **profiles})
        self._offer_errors: dict[str, str] = {}  # By the settings tried. "" means success.

    def pools(self, all_values: Sequence[Map], *, is_complete: bool = True) -> list[Map]:
        """Build a table entry for each pool with a GPU, with rows for each set of GPU values.

        With `is_complete`, there are also rows for empty values, and for each setting turned off.
        """
        off_names = self._settings_to_turn_off()
        all_settings: list[Map] = []
        for values in all_values:
            all_settings += pod_settings(values)
        if is_complete:
            all_settings.append({})
            all_settings += [{name: _OFF_VALUES[name]} for name in off_names]
        by_pool: dict[PoolKey, list[Situation]] = {key: [] for key in self._trials.choices}
        groups: dict[str, list[Map]] = {}
        for settings in distinct(all_settings):
            groups.setdefault(canonical(_row_settings(settings, off_names)), []).append(settings)
        for group in groups.values():
            for key, situation in self._situations(group, _row_settings(group[0], off_names)):
                by_pool[key].append(situation)
        when_off = self._trials.outcomes(Change(is_off=True))
        entries = []
        for key, situations in by_pool.items():
            entry = self._describe(key)
            entry["canTurnOff"] = off_names
            entry["compiledFor"] = _fact_values(situations, ("vendor", "platform", "asks"))
            entry["whenOff"] = _nested(_flat_fields(when_off[key]))
            entry["rows"] = _rows(situations)
            entries.append(entry)
        return entries

    def _describe(self, key: PoolKey) -> Map:
        manifest, target = self._objects[key.file], self._trials.choices[key].target
        return {
            "file": key.file,
            "kind": manifest["kind"],
            "name": name_of(manifest),
            "pool": key.pool,
            "vendor": self._trials.vendor_of(key),
            "count": target.get("count") or self._trials.counts.get(key, 0),
        }

    def _settings_to_turn_off(self) -> list[str]:
        """List the settings that change some pod when they are turned off."""
        unchanged = self._trials.outcomes(Change())
        return [
            name
            for name, value in _OFF_VALUES.items()
            if self._trials.outcomes(Change(settings={name: value})) != unchanged
        ]

    def _situations(
        self, all_settings: list[Map], asked: Map
    ) -> Iterator[tuple[PoolKey, Situation]]:
        """Lift the pods for each vendor, platform and way to ask for a device.

        `asked` is the part of the settings that the lift reads. All of `all_settings` have it.
        """
        requests = list(self._device_requests())
        for vendors, platform, request in product(
            self._vendors(), self._offers.platforms, requests
        ):
            change = Change(vendors, platform, {**asked, **request})
            for key, outcome in self._trials.outcomes(change).items():
                if len(vendors) > 1:
                    vendor = _SEVERAL_VENDORS
                elif vendors:
                    vendor = vendors[0]
                else:
                    vendor = self._trials.vendor_of(key)
                    if "," not in vendor:
                        continue  # A single vendor is covered when the loop reaches its name.
                facts = {
                    "asks": asked,
                    "vendor": vendor,
                    "platform": platform,
                    "access": request["access"],
                    "hasCount": "count" in request,
                    "hasContainers": "containers" in request,
                }
                offered = self._with_offers(key, all_settings, outcome)
                yield key, Situation(facts, _flat_fields(offered))

    def _with_offers(self, key: PoolKey, all_settings: list[Map], outcome: Outcome) -> Outcome:
        """Compile the offer for each set of settings, and return the outcome for their one row.

        The row has an error only if every set fails. A set that fails alone gets no offer, and the
        chart stops for that reason.
        """
        tried = []
        for settings in all_settings:
            copy = replace(outcome, carries=dict(outcome.carries))
            copy.error = outcome.error or self._add_offer(key, settings, copy)
            tried.append(copy)
        working = [each for each in tried if not each.error]
        return (working or tried)[-1]

    def _vendors(self) -> list[tuple[str, ...]]:
        """List the values of `vendor` to try.

        Each vendor is tried alone. The empty tuple lets a pod with several vendors keep them. For a
        DaemonSet, one pair of vendors represents every other list.
        """
        vendors: list[tuple[str, ...]] = [(name,) for name in self._profiles]
        pool_vendors = {self._trials.vendor_of(key) for key in self._trials.choices}
        if any("," in names for names in pool_vendors):
            vendors.append(())
        has_daemonset = any(data["kind"] == "DaemonSet" for data in self._objects.values())
        if has_daemonset and len(self._profiles) > 1:
            # Vendors that no pod uses are the best stand-ins for all the others.
            in_use = ",".join(pool_vendors).split(",")
            unused_first = sorted(self._profiles, key=lambda name: name in in_use)
            vendors.append(tuple(unused_first[:2]))
        return vendors

    def _device_requests(self) -> Iterator[Map]:
        """List the combinations of `access`, `count` and `containers` that change the lift."""
        accesses = list(MINIMAL_CHOICES["access"])
        if not self._config.is_minimal:
            accesses.append("dra")
        counts: list[Map] = [{}, {"count": 1}]
        containers: list[Map] = [{}]
        if any(len(choice.pool.containers()) > 1 for choice in self._trials.choices.values()):
            containers.append({"containers": ["other"]})
        for access, count, container_setting in product(accesses, counts, containers):
            yield {"access": access, **count, **container_setting}

    def _add_offer(self, key: PoolKey, user_settings: Map, outcome: Outcome) -> str:
        """Compile the offer that a pod needs after its lift. Return the error message, or ""."""
        if self._config.is_minimal and outcome.carries.get("access") == "dra":
            return "a minimal chart cannot write claims."
        settings = {**outcome.carries, **user_settings, "vendor": outcome.vendors}
        if not any(is_set(name, settings.get(name)) for name in POD_SETTINGS):
            outcome.carries.pop(EXISTING_MODELS, None)
            return ""
        settings.setdefault("count", self._describe(key)["count"] or None)
        settings.pop("containers", None)
        cache_key = canonical(settings)
        if cache_key not in self._offer_errors:
            try:
                self._offers.add(settings, outcome.vendors)
                self._offer_errors[cache_key] = ""
            except ChartgenError as error:
                self._offer_errors[cache_key] = error.diagnostic.message
        return self._offer_errors[cache_key]


def _row_settings(settings: Map, off_names: Sequence[str]) -> Map:
    """Pick the settings that a pod's rows depend on, as _lift.tpl does."""
    asked = {}
    for name in POD_SETTINGS:
        value = settings.get(name)
        if is_set(name, value) or (name in off_names and value is not None):
            asked[name] = value
    return asked


def _flat_fields(outcome: Outcome) -> Map:
    """Flatten an outcome to one field for each entry, so that situations can share entries."""
    if outcome.error:
        return {"error": outcome.error}
    fields: Map = {}
    lists: tuple[list[Any], ...] = (outcome.edits, outcome.drops, outcome.warnings)
    for section, entries in zip(_LIST_FIELDS, lists, strict=True):
        for entry in entries:
            fields[f"{section} {canonical(entry)}"] = entry
    for section, settings in (("carries", outcome.carries), ("leavesOut", outcome.leaves_out)):
        for name, value in settings.items():
            fields[f"{section} {name}"] = value
    if outcome.had_device:
        fields["hadDevice"] = True
    if outcome.keeps_devices:
        fields["keepsDevices"] = True
    return fields


def _nested(fields: Map) -> Map:
    """Put the fields that `_flat_fields` made back into their lists and maps."""
    row: Map = {}
    for field, value in fields.items():
        section, _, name = field.partition(" ")
        if section in _LIST_FIELDS:
            row.setdefault(section, []).append(value)
        elif name:
            row.setdefault(section, {})[name] = value
        else:
            row[section] = value
    return row


def _rows(situations: list[Situation]) -> list[Map]:
    by_facts = {canonical(situation.facts): situation for situation in situations}
    unique = list(by_facts.values())
    all_values = _fact_values(unique, unique[0].facts)
    return [_nested(row) for row in as_rows(unique, all_values)]


def _fact_values(situations: list[Situation], facts: Iterable[str]) -> dict[str, list[Any]]:
    """List the values that each of these facts has in the situations."""
    return {fact: distinct(situation.facts[fact] for situation in situations) for fact in facts}
