"""Compile what `render --replace` does to GPU lines that stand in a chart's own templates.

The real lift runs once for each situation that the chart offers. Its rows then say which lines go,
and which settings those lines stood for. templates/gpu/_lift.tpl applies them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from chartgen.chart.compile.lift_trials import Change, Outcome, PoolKey, Trials
from chartgen.chart.compile.offers import OWN_MODELS, OfferCompiler, is_set, pod_settings
from chartgen.chart.compile.rows import Situation, as_rows
from chartgen.diagnostics import NOWHERE, ChartgenError
from chartgen.files.yaml import Document
from chartgen.kube.manifests import name_of
from chartgen.settings.chart_schema import MINIMAL_CHOICES, POD_SETTINGS
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.tree.paths import Map, canonical, distinct

_SEVERAL = "several vendors"  # The fact `vendor`, for any list but the one that the pod has.
# A value that asks for nothing, and so needs no offer, but takes away what a pod has.
_OFF_VALUES: Map = {
    "deviceModels": [],
    "deviceShare": "",
    "fastNetwork": "none",
    "queueName": "",
    "shareClaim": False,
    "adminAccess": False,
}
_IN_LISTS = ("edits", "drops", "says")  # A pod gets the entries of every row that holds.


class LiftCompiler:
    """Compiles the lift of some `objects`, which are given by their templates' names.

    The settings that a lift carries over may need offers, which `offers` then gains.
    """

    def __init__(
        self,
        objects: Mapping[str, Map],
        config: Config,
        profiles: Mapping[str, Profile],
        known: Mapping[str, Profile],
        offers: OfferCompiler,
    ) -> None:
        self._config, self._profiles, self._offers = config, profiles, offers
        self._objects = objects
        documents = {file: Document(each, "", NOWHERE) for file, each in objects.items()}
        self._trials = Trials(documents, {**known, **profiles})
        self._refusals: dict[str, str] = {}  # By the values that `offers` was given.

    def pools(self, all_values: Sequence[Map], *, is_complete: bool = True) -> list[Map]:
        """Give an entry for each pool with a GPU, with rows for each of these sets of GPU values.

        Unless it `is_complete`, it has no rows for values that ask for nothing.
        """
        off_names = self._off_names()
        wishes = [each for values in all_values for each in pod_settings(values)]
        if is_complete:
            wishes += [{}, *({name: _OFF_VALUES[name]} for name in off_names)]
        situations: dict[PoolKey, list[Situation]] = {key: [] for key in self._trials.choices}
        for wish in distinct(wishes):
            for key, situation in self._situations(wish, _asked(wish, off_names)):
                situations[key].append(situation)
        when_off = self._trials.outcomes(Change(is_off=True))
        return [
            {
                **self._describe(key),
                "canTurnOff": off_names,
                "compiledFor": {
                    fact: distinct(each.facts[fact] for each in found)
                    for fact in ("vendor", "platform", "asks")
                },
                "whenOff": _joined(_fields(when_off[key])),
                "rows": _rows(found),
            }
            for key, found in situations.items()
        ]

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

    def _off_names(self) -> list[str]:
        """List the settings with which an empty value changes some pod."""
        usual = self._trials.outcomes(Change())
        return [
            name
            for name, value in _OFF_VALUES.items()
            if self._trials.outcomes(Change(settings={name: value})) != usual
        ]

    def _situations(self, wish: Map, asked: Map) -> Iterator[tuple[PoolKey, Situation]]:
        """Lift the pods for each vendor, platform and way to ask for a device."""
        ways = list(self._ways())
        for vendors, platform, way in product(self._vendors(), self._offers.platforms, ways):
            change = Change(vendors, platform, {**asked, **way})
            for key, outcome in self._trials.outcomes(change).items():
                own = self._trials.vendor_of(key)
                vendor = _SEVERAL if len(vendors) > 1 else ",".join(vendors) or own
                if not vendors and "," not in own:
                    continue  # Its own vendor has a turn by name.
                facts = {
                    "asks": asked,
                    "vendor": vendor,
                    "platform": platform,
                    "access": way["access"],
                    "hasCount": "count" in way,
                    "hasContainers": "containers" in way,
                }
                outcome.error = outcome.error or self._offer_carried(key, wish, outcome)
                yield key, Situation(facts, _fields(outcome))

    def _vendors(self) -> list[tuple[str, ...]]:
        """List each vendor; none, for a pod that keeps a list of them; and one other list."""
        vendors: list[tuple[str, ...]] = [(name,) for name in self._profiles]
        owns = {self._trials.vendor_of(key) for key in self._trials.choices}
        if any("," in own for own in owns):
            vendors.append(())
        has_daemonset = any(each["kind"] == "DaemonSet" for each in self._objects.values())
        if has_daemonset and len(self._profiles) > 1:
            # Vendors that no pod has stand best for all the others.
            by_use = sorted(self._profiles, key=lambda name: name in ",".join(owns).split(","))
            vendors.append(tuple(by_use[:2]))
        return vendors

    def _ways(self) -> Iterator[Map]:
        """List the sets of plain settings that change what the lift takes out."""
        accesses = MINIMAL_CHOICES["access"] + ([] if self._config.is_minimal else ["dra"])
        choices = self._trials.choices.values()
        has_choice = any(len(choice.pool.containers()) > 1 for choice in choices)
        containers: list[Map] = [{}, {"containers": ["other"]}] if has_choice else [{}]
        counts: list[Map] = [{}, {"count": 1}]
        for access, count, chosen in product(accesses, counts, containers):
            yield {"access": access, **count, **chosen}

    def _offer_carried(self, key: PoolKey, wish: Map, outcome: Outcome) -> str:
        """Compile the offer that a pod needs after its lift, and give the reason if that fails."""
        if self._config.is_minimal and outcome.carries.get("access") == "dra":
            return "a minimal chart cannot write claims."
        settings = {**outcome.carries, **wish, "vendor": outcome.vendors}
        if not any(is_set(name, settings.get(name)) for name in POD_SETTINGS):
            outcome.carries.pop(OWN_MODELS, None)
            return ""
        settings.setdefault("count", self._describe(key)["count"] or None)
        settings.pop("containers", None)
        if (text := canonical(settings)) not in self._refusals:
            try:
                self._offers.add(settings, outcome.vendors)
                self._refusals[text] = ""
            except ChartgenError as error:
                self._refusals[text] = error.diagnostic.message
        return self._refusals[text]


def _asked(settings: Map, off_names: Sequence[str]) -> Map:
    """Pick the settings that a pod's rows depend on, as _lift.tpl does."""
    asked = {}
    for name in POD_SETTINGS:
        value = settings.get(name)
        if is_set(name, value) or (name in off_names and value is not None):
            asked[name] = value
    return asked


def _fields(outcome: Outcome) -> Map:
    """Make each entry of an outcome a field, so that a row can hold what situations share."""
    if outcome.error:
        return {"error": outcome.error}
    fields: Map = {}
    for part in _IN_LISTS:
        fields |= {f"{part} {canonical(each)}": each for each in getattr(outcome, part)}
    for part, entries in (("carries", outcome.carries), ("leavesOut", outcome.leaves_out)):
        fields |= {f"{part} {name}": value for name, value in entries.items()}
    flags = {"hadDevice": outcome.had_device, "keepsDevices": outcome.keeps_devices}
    return fields | {name: True for name, is_true in flags.items() if is_true}


def _joined(fields: Map) -> Map:
    """Put the fields that `_fields` made back into their lists and maps."""
    row: Map = {}
    for field, value in fields.items():
        part, _, name = field.partition(" ")
        if part in _IN_LISTS:
            row.setdefault(part, []).append(value)
        elif name:
            row.setdefault(part, {})[name] = value
        else:
            row[part] = value
    return row


def _rows(situations: list[Situation]) -> list[Map]:
    situations = list({canonical(each.facts): each for each in situations}.values())
    all_values: dict[str, list[Any]] = {
        fact: distinct(each.facts[fact] for each in situations) for fact in situations[0].facts
    }
    return [_joined(row) for row in as_rows(situations, all_values)]
