"""Read what a pod's node selector and node affinity ask of a vendor, and take that out."""

from collections.abc import Callable
from typing import Any

from chartgen.gpu.lift.traits import VendorTraits, is_standard
from chartgen.gpu.node_affinity import (
    NEGATIVE,
    REQUIRED,
    Term,
    own_terms,
    selector_as_term,
    values_of,
)
from chartgen.kube.names import glob_matches
from chartgen.settings.platform_parts import Destination
from chartgen.tree.paths import Map, canonical, dig, find_all, remove_at, remove_entries

_PREFERRED = ("affinity", "nodeAffinity", "preferredDuringSchedulingIgnoredDuringExecution")


class NodeRules:
    """One pod's rules for its node, as far as they concern the vendors of `traits`."""

    def __init__(
        self, spec: Map, traits: VendorTraits, *, is_marked: bool, is_split: bool = False
    ) -> None:
        self._is_split = is_split
        self._traits = traits
        self._is_marked = is_marked
        self._selector = selector_as_term(spec)
        self._terms = own_terms(spec)
        self.expressions = [*self._selector, *(each for term in self._terms for each in term)]

    def is_generated(self, expression: Map) -> bool:
        """Say whether chartgen wrote an expression of the node affinity.

        It writes models as alternatives, so one that every term asks for is the pod's own.
        """
        traits, key = self._traits, str(expression.get("key"))
        if not self._is_marked or not any(expression in term for term in self._terms):
            return False
        if expression in traits.on_its_nodes or expression in traits.off_its_nodes:
            return True
        parts_a_split = self._is_split and expression.get("operator") in NEGATIVE
        if all(expression in term for term in self._terms) and not parts_a_split:
            return False
        if key not in traits.model_labels:
            return key in traits.memory_labels
        label = traits.model_labels[key]
        whole = {
            t for name in self._named_by(expression) for t in traits.models[name][label["spelling"]]
        }
        on_one_cloud = (
            {t for t in whole if glob_matches(p, t)} for p in label.get("valuesOn", {}).values()
        )
        return not is_standard(key) or set(values_of(expression)) in (whole, *on_one_cloud)

    def asks_for_vendor(self, expression: Map) -> bool:
        """Say whether only a node of the vendor meets the expression."""
        is_positive = expression.get("operator") not in NEGATIVE
        return is_positive and expression.get("key") in self._traits.labels

    def names_a_model(self, expression: Map) -> bool:
        """Say whether an expression names a model. The pod's own instance type does not count."""
        key = str(expression.get("key"))
        if key not in self._traits.model_labels or expression.get("operator") != "In":
            return False
        return not is_standard(key) or self.is_generated(expression)

    @property
    def has_vendor_placement(self) -> bool:
        """Whether chartgen kept the pod on the vendor's nodes."""
        return any(
            e in self._traits.on_its_nodes and self.is_generated(e) for e in self.expressions
        )

    @property
    def has_model_placement(self) -> bool:
        """Whether chartgen kept the pod on some models' nodes, which implies their vendor's."""
        return any(self.asks_for_vendor(e) and self.is_generated(e) for e in self.expressions)

    def pairs_models_with_memory(self) -> bool:
        """Say whether a rule for memory stands beside one for the models, and not in its place."""
        floors = self.memory_floors()
        return any(
            any(map(self.names_a_model, term))
            for term in self._terms
            if any(e in floors for e in term)
        )

    def models(self) -> list[str]:
        """List the known models that the pod may run on; none if it may run on any."""
        found: set[str] = set()
        for term in self._terms or [[]]:
            expressions = [*self._selector, *term]
            pins = [self._named_by(each) for each in expressions if self.names_a_model(each)]
            if not pins:
                return []
            found |= self._with_memory(set.intersection(*pins), expressions)
        return sorted(found)

    def is_finer_than_models(self) -> bool:
        """Say whether the pod's own rules ask for more than a list of models can.

        They may name one board of a model, or pair each model with other rules.
        """
        pins = [e for e in self.expressions if self.names_a_model(e) and not self.is_generated(e)]
        for pin in pins:
            spelling = self._traits.model_labels[pin["key"]]["spelling"]
            texts = {t for name in self._named_by(pin) for t in self._traits.models[name][spelling]}
            if not texts <= set(values_of(pin)):
                return True
        rests = {canonical([e for e in term if e not in pins]) for term in self._terms}
        chosen = {canonical([e for e in term if e in pins]) for term in self._terms}
        return len(rests) > 1 and len(chosen) > 1

    def unknown_models(self) -> list[str]:
        """List the models, as their labels spell them, that the profile does not have."""
        pins = (each for each in self.expressions if self.names_a_model(each))
        singles = ({**pin, "values": [value]} for pin in pins for value in values_of(pin))
        return list(dict.fromkeys(e["values"][0] for e in singles if not self._named_by(e)))

    def memory_floors(self) -> Term:
        """List the expressions that ask for more than some MiB of memory on each device."""
        return [
            each
            for each in self.expressions
            if each.get("key") in self._traits.memory_labels
            and each.get("operator") == "Gt"
            and "".join(values_of(each)).isdecimal()
        ]

    def _named_by(self, expression: Map) -> set[str]:
        label = self._traits.model_labels[expression["key"]]
        texts = {each.removesuffix(label.get("suffix", "")) for each in values_of(expression)}
        models = self._traits.models.items()
        return {name for name, model in models if texts & set(model.get(label["spelling"], ()))}

    def _with_memory(self, models: set[str], expressions: Term) -> set[str]:
        """Tell models apart that one label spells alike, by a label of their memory."""
        for each in expressions:
            if each.get("key") in self._traits.memory_labels and each.get("operator") == "In":
                mib = {m: str(self._traits.models[m].get("memory", 0) * 1024) for m in models}
                return {name for name in models if mib[name] in values_of(each)} or models
        return models


def remove_node_rules(
    spec: Map, is_unwanted: Callable[[Map], bool], *, preferences_too: bool
) -> None:
    """Remove expressions from the node selector and from the node affinity."""
    selected = {each["key"] for each in selector_as_term(spec) if is_unwanted(each)}
    _remove_required(spec, is_unwanted)
    remove_entries(spec, ["nodeSelector"], selected.__contains__)
    preferred = dig(spec, *_PREFERRED) if preferences_too else None
    emptied = [
        entry
        for entry in (preferred if isinstance(preferred, list) else ())
        if remove_entries(entry, ["preference", "matchExpressions"], _of_maps(is_unwanted))
        and "preference" not in entry
    ]
    if emptied:
        remove_entries(spec, _PREFERRED, emptied.__contains__)


def _remove_required(spec: Map, is_unwanted: Callable[[Map], bool]) -> None:
    terms = dig(spec, *REQUIRED, "nodeSelectorTerms") or []
    # Judge them all first, since the verdict on one can depend on the other terms.
    unwanted = [each for term in own_terms(spec) for each in term if is_unwanted(each)]
    changed = [t for t in terms if remove_entries(t, ["matchExpressions"], unwanted.__contains__)]
    if not all(any(term.values()) for term in changed):
        remove_at(spec, *REQUIRED)  # One alternative now asks for nothing, so any node will do.
    elif changed:
        dig(spec, *REQUIRED)["nodeSelectorTerms"] = _without_needless(terms)


def _without_needless(terms: list[Map]) -> list[Map]:
    """Drop each term that repeats another, or that asks for all that another does and more."""
    by_wishes: dict[frozenset[str], Map] = {}
    for term in terms:
        wishes = (canonical([key, each]) for key in term for each in term[key] or ())
        by_wishes.setdefault(frozenset(wishes), term)
    return [
        term
        for wishes, term in by_wishes.items()
        if not any(other and other < wishes for other in by_wishes)
    ]


def foreign_labels(spec: Map, destination: Destination) -> list[str]:
    """List the labels of other clouds that keep a pod off every node of a platform."""

    def foreign(term: Term) -> list[str]:
        keys = (str(each.get("key")) for each in term if each.get("operator") not in NEGATIVE)
        return [key for key in keys if destination.is_foreign_label(key)]

    by_term = [foreign(term) for term in own_terms(spec)]
    in_terms = [key for keys in by_term for key in keys] if all(by_term) else []
    return list(dict.fromkeys([*foreign(selector_as_term(spec)), *in_terms]))


def soft_rules(spec: Map) -> Term:
    """List the expressions that keep a pod off nodes or only prefer some, and so never stop it."""
    negative = [
        each for term in own_terms(spec) for each in term if each.get("operator") in NEGATIVE
    ]
    preferred = find_all(dig(spec, *_PREFERRED), "preference.matchExpressions")
    return [*negative, *(each for each in preferred if isinstance(each, dict))]


def _of_maps(predicate: Callable[[Map], bool]) -> Callable[[Any], bool]:
    return lambda entry: isinstance(entry, dict) and predicate(entry)
