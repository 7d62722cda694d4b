"""Read the part of a device that a pod holds, and make the pod ask for a whole one instead."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from chartgen.gpu.lift.claims import Claim
from chartgen.gpu.lift.node_rules import remove_node_rules
from chartgen.gpu.lift.traits import VendorTraits
from chartgen.gpu.node_affinity import own_terms, selector_as_term, values_of
from chartgen.gpu.plan.shares import PLACEHOLDER
from chartgen.kube.kinds import Pool, steps
from chartgen.kube.quantities import parse_quantity
from chartgen.tree.paths import Map, clone, dig, ensure, leaves, remove_at, remove_entries

Words = dict[str, str]
_SIDES = ("limits", "requests")


class Share(NamedTuple):
    """A pod's share: the name of its method, that method's layer, and the words of its fields."""

    name: str
    method: Map
    words: Words
    models: Sequence[str] = ()  # Those that its product label names.

    @property
    def text(self) -> str:
        """The share as `deviceShare` would say it, or "" if its size is the node's affair."""
        words = self.words
        if "slice" in words:
            return words["slice"]
        if words.get("mib", "").isdecimal():
            mib = int(words["mib"])
            return f"{mib}Mi" if mib % 1024 else f"{mib // 1024}Gi"
        if words.get("percent", "").isdecimal() and int(words["percent"]) < 100:
            return f"{int(words['percent']) / 100:g}"
        if words.get("clients", "").isdecimal() and int(words["clients"]) > 1:
            return f"{round(1 / int(words['clients']), 4):g}"
        return words.get("fraction", "")


def read_share(pool: Pool, claims: Sequence[Claim], traits: VendorTraits) -> Share | None:
    """Find the method whose fields the pod has. One with a resource of its own is tried first."""
    shown = _Shown(pool, claims)
    for name, method in _methods(traits):
        if method.get("productLabel"):
            share = _by_product(name, method, shown, traits)
        else:
            words = (
                _of_claims(method["claim"], claims) if method.get("claim") else shown.read(method)
            )
            share = None if words is None else Share(name, method, words)
        if share:
            return share
    return None


def make_whole(pool: Pool, share: Share, resource: str) -> None:
    """Take a share's fields out of a pod, and give each of its devices the name `resource`."""
    method, containers = share.method, pool.containers()
    for container in containers.values():
        for side in _SIDES:
            for name in list(dig(container, "resources", side) or ()):
                if name != resource and _read(method.get("resourceName"), name) is not None:
                    amounts = container["resources"][side]
                    amounts[resource] = amounts.pop(name)
            remove_entries(container, ["resources", side], method.get("limits", {}).__contains__)
    if method.get("hasNoResource") and containers:
        holder = containers.get(share.words.get("container", "")) or next(iter(containers.values()))
        ensure(holder, "resources", "limits")[resource] = 1
    if path := pool.rule.get("podMetadata"):
        for key, field in (("podAnnotations", "annotations"), ("podLabels", "labels")):
            remove_entries(pool.holder, [*steps(path), field], method.get(key, {}).__contains__)
    labels = {*method.get("nodeSelector", ()), method.get("productLabel")}
    remove_node_rules(pool.spec, lambda each: each.get("key") in labels, preferences_too=False)
    for key in ("schedulerName", "hostIPC"):
        if key in method and pool.spec.get(key) == method[key]:
            del pool.spec[key]


def make_claim_whole(devices: Map, share: Share, device_class: str) -> None:
    """Do the same to a copy of what a claim asks for."""
    wanted = share.method["claim"]
    for request in devices["requests"]:
        exactly = request.get("exactly") or request
        if exactly.get("deviceClassName") == wanted.get("deviceClassName"):
            exactly["deviceClassName"] = device_class
        remove_entries(exactly, ["selectors"], lambda s: _selects(wanted, s) is not None)
        remove_at(exactly, "capacity")
    if "opaque" in wanted:
        remove_at(devices, "config")


@cache
def _methods(traits: VendorTraits) -> list[tuple[str, Map]]:
    methods = traits.entries("sharingMethods").items()
    return sorted(clone(list(methods)), key=lambda each: not each[1].get("resourceName"))


class _Shown:
    """What a pod shows, in the form of a method's fields."""

    def __init__(self, pool: Pool, claims: Sequence[Claim]) -> None:
        self.rules = [*selector_as_term(pool.spec), *(e for t in own_terms(pool.spec) for e in t)]
        sides = (dig(c, "resources", s) or {} for c in pool.containers().values() for s in _SIDES)
        single = (e for e in self.rules if e.get("operator") == "In" and len(values_of(e)) == 1)
        self._fields: dict[str, Mapping[str, Any]] = {
            "limits": {name: amount for each in sides for name, amount in each.items() if amount},
            "podAnnotations": pool.annotations,
            "nodeSelector": {str(each.get("key")): values_of(each)[0] for each in single},
        }

    def read(self, method: Map) -> Words | None:
        """Give the words of a method's fields, or None if the pod does not use the method."""
        found = []
        if pattern := method.get("resourceName"):
            named = (_read(pattern, name) for name in self._fields["limits"])
            found.append(next((each for each in named if each is not None), None))
        for key, own in self._fields.items():
            for name, text in method.get(key, {}).items():
                if name in own or not PLACEHOLDER.search(str(text)):
                    found.append(_read(text, own.get(name)))
        return _joined(found)


def _by_product(name: str, method: Map, shown: _Shown, traits: VendorTraits) -> Share | None:
    rules = (e for e in shown.rules if e.get("key") == method["productLabel"])
    values = (v for each in rules if each.get("operator") == "In" for v in values_of(each))
    found = list(filter(None, (_read("{product}" + method["productSuffix"], v) for v in values)))
    if len({each.get("slice") for each in found}) != 1:
        return None
    products = {each["product"] for each in found}
    models = [k for k, each in traits.models.items() if products & set(each.get("product", ()))]
    return Share(name, method, found[0], sorted(models))


def _of_claims(wanted: Map, claims: Sequence[Claim]) -> Words | None:
    requests = [each for claim in claims for each in claim.requests.values()]
    found = [_joined(list(_in_request(wanted, each, claims[0].devices))) for each in requests]
    return found[0] if found and all(each == found[0] for each in found) else None


def _in_request(wanted: Map, request: Map, devices: Map) -> Iterator[Words | None]:
    if "deviceClassName" in wanted:
        yield _read(wanted["deviceClassName"], request.get("deviceClassName"))
    if "selector" in wanted:
        found = (_selects(wanted, each) for each in request.get("selectors") or ())
        yield next(filter(None, found), None)
    config = next(iter(devices.get("config") or ()), None)
    own = {"capacity": request.get("capacity"), "opaque": dig(config, "opaque")}
    fields = {key: wanted[key] for key in own if key in wanted}
    for path, text in leaves(fields) if fields else ():
        value = dig(own, *map(str, path))
        if str(text).endswith("Mi") and (size := parse_quantity(value)):
            value = f"{size // 2**20}Mi"
        if value is not None or not PLACEHOLDER.search(str(text)):
            yield _read(text, value)


def _selects(wanted: Map, selector: Map) -> Words | None:
    return _read(wanted.get("selector"), str(dig(selector, "cel", "expression")).replace('"', "'"))


def _joined(found: list[Words | None]) -> Words | None:
    if not found or None in found:
        return None
    return {word: text for each in found for word, text in (each or {}).items()}


def _read(pattern: Any, value: Any) -> Words | None:
    """Give the words by which a field such as mig-{slice} becomes this value, or None."""
    found = None if pattern is None or value is None else _regex(str(pattern)).fullmatch(str(value))
    return found.groupdict() if found else None


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    parts = PLACEHOLDER.split(pattern)  # Text, then for each placeholder its #, its word and text.
    groups = (
        f"(?P<{word}>.+?){re.escape(text)}"
        for word, text in zip(parts[2::3], parts[3::3], strict=True)
    )
    return re.compile(re.escape(parts[0]) + "".join(groups))
