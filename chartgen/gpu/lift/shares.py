"""Find the share of a GPU that a pod asks for, such as a MIG slice, and ask for a whole GPU.

`--replace` and `--remove` do this first, so that their later steps see only whole GPUs. A vendor's
`sharingMethods` list the fields to look for, such as the resource nvidia.com/mig-{slice}.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from chartgen.gpu.lift.claims import Claim
from chartgen.gpu.lift.node_rules import node_expressions, remove_node_rules
from chartgen.gpu.lift.traits import VendorTraits
from chartgen.gpu.node_affinity import values_of
from chartgen.gpu.plan.shares import PLACEHOLDER
from chartgen.kube.kinds import Pool, steps
from chartgen.kube.quantities import parse_quantity
from chartgen.tree.paths import Map, dig, ensure, leaves, remove_at, remove_entries

# The values of a sharing method's placeholders, such as {"slice": "1g.5gb"} for mig-{slice}.
Placeholders = dict[str, str]
_SIDES = ("limits", "requests")


class Share(NamedTuple):
    """A pod's share of a device: the sharing method, and the values of its placeholders."""

    name: str
    method: Map
    placeholders: Placeholders
    models: Sequence[str] = ()  # The models that the pod's product label rule names.

    @property
    def text(self) -> str:
        """The share as a value of `deviceShare`, or "" if the node decides its size."""
        placeholders = self.placeholders
        if "slice" in placeholders:
            return placeholders["slice"]
        if placeholders.get("mib", "").isdecimal():
            mib = int(placeholders["mib"])
            return f"{mib}Mi" if mib % 1024 else f"{mib // 1024}Gi"
        if placeholders.get("percent", "").isdecimal() and int(placeholders["percent"]) < 100:
            return f"{int(placeholders['percent']) / 100:g}"
        if placeholders.get("clients", "").isdecimal() and int(placeholders["clients"]) > 1:
            return f"{round(1 / int(placeholders['clients']), 4):g}"
        return placeholders.get("fraction", "")


def read_share(pool: Pool, claims: Sequence[Claim], traits: VendorTraits) -> Share | None:
    """Find the sharing method whose fields the pod has."""
    fields = _PodFields(pool, pool.containers().values())
    for name, method in _methods(traits):
        if method.get("productLabel"):
            if share := _share_by_product(name, method, fields, traits):
                return share
            continue
        if method.get("claim"):
            placeholders = _match_claims(method["claim"], claims)
        else:
            placeholders = fields.match(method)
        if placeholders is not None:
            return Share(name, method, placeholders)
    return None


def has_unequal_shares(pool: Pool, share: Share, holders: Sequence[str]) -> bool:
    """Say whether the limits of the containers named `holders` ask for different shares."""
    matches = []
    for name, container in pool.containers().items():
        if name in holders:
            matches.append(_PodFields(pool, [container]).match(share.method))
    return any(placeholders != matches[0] for placeholders in matches)


def make_whole(pool: Pool, share: Share, resource: str) -> None:
    """Remove a share's fields from a pod, and ask for the whole-device `resource` instead."""
    method, containers = share.method, pool.containers()
    for container in containers.values():
        for side in _SIDES:
            for name in list(dig(container, "resources", side) or ()):
                if name != resource and _match(method.get("resourceName"), name) is not None:
                    amounts = container["resources"][side]
                    amounts[resource] = amounts.pop(name)
            remove_entries(container, ["resources", side], method.get("limits", {}).__contains__)
        for key in ("env", "volumeMounts"):
            _remove_by_name(container, key, method)
    _remove_by_name(pool.spec, "volumes", method)
    if method.get("hasNoResource") and containers:
        named_container = containers.get(share.placeholders.get("container", ""))
        holder = named_container or next(iter(containers.values()))
        ensure(holder, "resources", "limits")[resource] = 1
    if path := pool.rule.get("podMetadata"):
        for key, field in (("podAnnotations", "annotations"), ("podLabels", "labels")):
            remove_entries(pool.holder, [*steps(path), field], method.get(key, {}).__contains__)
    labels = {*method.get("nodeSelector", ()), method.get("productLabel")}
    remove_node_rules(pool.spec, lambda rule: rule.get("key") in labels, preferences_too=False)
    for key in ("schedulerName", "hostIPC"):
        if key in method and pool.spec.get(key) == method[key]:
            del pool.spec[key]


def _remove_by_name(parent: Map, key: str, method: Map) -> None:
    """Remove from a list, such as `env`, the entries that a sharing method adds to it."""
    names = [entry.get("name") for entry in method.get(key) or ()]
    remove_entries(parent, [key], lambda entry: dig(entry, "name") in names)


def make_claim_whole(devices: Map, share: Share, device_class: str) -> None:
    """Remove a share's fields from a claim's `devices`, in place, and ask for `device_class`."""
    wanted = share.method["claim"]
    for request in devices["requests"]:
        exactly = request.get("exactly") or request
        if exactly.get("deviceClassName") == wanted.get("deviceClassName"):
            exactly["deviceClassName"] = device_class
        remove_entries(
            exactly, ["selectors"], lambda selector: _match_selector(wanted, selector) is not None
        )
        remove_at(exactly, "capacity")
    if "opaque" in wanted:
        remove_at(devices, "config")


@cache
def _methods(traits: VendorTraits) -> list[tuple[str, Map]]:
    """List the sharing methods as (name, method). Methods that set `resourceName` come first."""
    methods = traits.entries("sharingMethods").items()
    return sorted(methods, key=lambda item: not item[1].get("resourceName"))


class _PodFields:
    """A pod's limits, annotations and node rules, arranged as a sharing method has them."""

    def __init__(self, pool: Pool, containers: Iterable[Map]) -> None:
        self.rules = node_expressions(pool.spec)
        limits = {}
        for container in containers:
            for side in _SIDES:
                amounts = dig(container, "resources", side) or {}
                limits.update({name: amount for name, amount in amounts.items() if amount})
        selector = {}
        for rule in self.rules:
            if rule.get("operator") == "In" and len(values_of(rule)) == 1:
                selector[str(rule.get("key"))] = values_of(rule)[0]
        self._fields: dict[str, Mapping[str, Any]] = {
            "limits": limits,
            "podAnnotations": pool.annotations,
            "nodeSelector": selector,
        }

    def match(self, method: Map) -> Placeholders | None:
        """Read a method's placeholders from the pod, or return None if the pod does not use it."""
        matches = []
        if pattern := method.get("resourceName"):
            matches.append(self._match_resource(pattern))
        for key, pod_values in self._fields.items():
            for name, text in method.get(key, {}).items():
                if name in pod_values or not PLACEHOLDER.search(str(text)):
                    matches.append(_match(text, pod_values.get(name)))
        return _joined(matches)

    def _match_resource(self, pattern: str) -> Placeholders | None:
        for name in self._fields["limits"]:
            placeholders = _match(pattern, name)
            if placeholders is not None:
                return placeholders
        return None


def _share_by_product(
    name: str, method: Map, fields: _PodFields, traits: VendorTraits
) -> Share | None:
    """Read a share from a rule on the node's product label, whose values end in a suffix."""
    matches = []
    for rule in fields.rules:
        if rule.get("key") == method["productLabel"] and rule.get("operator") == "In":
            for value in values_of(rule):
                if placeholders := _match("{product}" + method["productSuffix"], value):
                    matches.append(placeholders)
    if len({placeholders.get("slice") for placeholders in matches}) != 1:
        return None
    models = traits.models_of_products({placeholders["product"] for placeholders in matches})
    return Share(name, method, matches[0], models)


def _match_claims(wanted: Map, claims: Sequence[Claim]) -> Placeholders | None:
    """Read a method's placeholders from the claims. All requests must give the same values."""
    matches = []
    for claim in claims:
        for request in claim.requests.values():
            matches.append(_joined(list(_match_request(wanted, request, claim.devices))))
    if matches and all(placeholders == matches[0] for placeholders in matches):
        return matches[0]
    return None


def _match_request(wanted: Map, request: Map, devices: Map) -> Iterator[Placeholders | None]:
    """Yield the match of each field that a method sets in a claim's request."""
    if "deviceClassName" in wanted:
        yield _match(wanted["deviceClassName"], request.get("deviceClassName"))
    if "selector" in wanted:
        matches = (_match_selector(wanted, selector) for selector in request.get("selectors") or ())
        yield next(filter(None, matches), None)
    config = next(iter(devices.get("config") or ()), None)
    claim_values = {"capacity": request.get("capacity"), "opaque": dig(config, "opaque")}
    fields = {key: wanted[key] for key in claim_values if key in wanted}
    if not fields:
        return
    for path, text in leaves(fields):
        value = dig(claim_values, *map(str, path))
        if str(text).endswith("Mi") and (size := parse_quantity(value)):
            value = f"{size // 2**20}Mi"
        if value is not None or not PLACEHOLDER.search(str(text)):
            yield _match(text, value)


def _match_selector(wanted: Map, selector: Map) -> Placeholders | None:
    expression = str(dig(selector, "cel", "expression")).replace('"', "'")
    return _match(wanted.get("selector"), expression)


def _joined(matches: list[Placeholders | None]) -> Placeholders | None:
    """Merge the matches of several fields. Return None if the list is empty or a match failed."""
    if not matches:
        return None
    joined: Placeholders = {}
    for placeholders in matches:
        if placeholders is None:
            return None
        joined |= placeholders
    return joined


def _match(pattern: Any, value: Any) -> Placeholders | None:
    """Return the placeholders' values that turn a pattern such as mig-{slice} into `value`."""
    if pattern is None or value is None:
        return None
    match = _regex(str(pattern)).fullmatch(str(value))
    return match.groupdict() if match else None


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    # `split` returns the leading text, then three items for each placeholder: its optional #, its
    # name, and the text after it.
    parts = PLACEHOLDER.split(pattern)
    regex = re.escape(parts[0])
    for word, text in zip(parts[2::3], parts[3::3], strict=True):
        regex += f"(?P<{word}>.+?){re.escape(text)}"
    return re.compile(regex)
