"""Read and remove the GPU vendor's rules in a pod's nodeSelector and node affinity.

`chartgen render --replace` and `--remove` use this to learn which GPU models a pod was kept on, and
to take those rules out. A rule is one match expression, such as `cloud.google.com/gke-accelerator
In [nvidia-l4]`.
"""

from collections.abc import Callable
from itertools import chain

from chartgen.gpu.lift.traits import VendorTraits, is_kubernetes_label
from chartgen.gpu.node_affinity import (
    NEGATIVE,
    REQUIRED,
    Term,
    required_terms,
    selector_as_term,
    values_of,
)
from chartgen.kube.names import glob_matches
from chartgen.settings.platform_parts import Destination
from chartgen.tree.paths import Map, canonical, dig, find_all, remove_at, remove_entries

_PREFERRED = ("affinity", "nodeAffinity", "preferredDuringSchedulingIgnoredDuringExecution")


def node_expressions(spec: Map) -> Term:
    """List the expressions of a pod's node selector, and then of its required node affinity."""
    expressions = selector_as_term(spec)
    for term in required_terms(spec):
        expressions += term
    return expressions


class NodeRules:
    """One pod's rules for its node, as far as they concern some GPU vendors.

    `traits` holds those vendors' node labels and GPU models. `is_marked` says that the workload has
    the annotation chartgen/gpu, so chartgen edited it earlier. `is_split` says that it may be one
    of the DaemonSets into which chartgen divided a DaemonSet, by the GPUs of the nodes.
    """

    def __init__(
        self, spec: Map, traits: VendorTraits, *, is_marked: bool, is_split: bool = False
    ) -> None:
        self._is_split = is_split
        self._traits = traits
        self._is_marked = is_marked
        self._selector = selector_as_term(spec)
        self._terms = required_terms(spec)
        self.expressions = node_expressions(spec)

    def is_generated(self, expression: Map) -> bool:
        """Guess whether chartgen, and not a person, wrote an expression of the node affinity.

        Nothing records that, so this looks for the forms that chartgen writes. Several labels can
        name a GPU model, and chartgen writes one term for each. So an expression for a model that
        appears in every term is taken to be hand-written.
        """
        traits, key = self._traits, str(expression.get("key"))
        if not self._is_marked or not any(expression in term for term in self._terms):
            return False
        if expression in traits.vendor_node_rules or expression in traits.other_node_rules:
            return True
        # The exception: a split keeps a DaemonSet off the other copies' nodes with NotIn or
        # DoesNotExist, and may repeat that in every term.
        excludes_other_copies = self._is_split and expression.get("operator") in NEGATIVE
        if all(expression in term for term in self._terms) and not excludes_other_copies:
            return False
        if key not in traits.model_labels:
            return key in traits.memory_labels
        if not is_kubernetes_label(key):
            return True
        # The label is the instance type. chartgen lists all the types that have a model, or all
        # those of one cloud, so any other list is hand-written.
        all_types = self._all_spellings(expression)
        generated_lists = [all_types]
        for pattern in traits.model_labels[key].get("valuesOn", {}).values():
            generated_lists.append({name for name in all_types if glob_matches(pattern, name)})
        return set(values_of(expression)) in generated_lists

    def asks_for_vendor(self, expression: Map) -> bool:
        """Say whether only a node of the vendor meets the expression."""
        is_positive = expression.get("operator") not in NEGATIVE
        return is_positive and expression.get("key") in self._traits.labels

    def names_a_model(self, expression: Map) -> bool:
        """Say whether an expression names a model. A hand-written instance type does not count."""
        key = str(expression.get("key"))
        if key not in self._traits.model_labels or expression.get("operator") != "In":
            return False
        return not is_kubernetes_label(key) or self.is_generated(expression)

    @property
    def has_vendor_placement(self) -> bool:
        """Whether chartgen kept the pod on the vendor's nodes."""
        vendor_node_rules = self._traits.vendor_node_rules
        return any(
            rule in vendor_node_rules and self.is_generated(rule) for rule in self.expressions
        )

    @property
    def has_model_placement(self) -> bool:
        """Whether chartgen kept the pod on some models' nodes, which implies their vendor's."""
        rules = self.expressions
        return any(self.asks_for_vendor(rule) and self.is_generated(rule) for rule in rules)

    def model_rules(self) -> Term:
        return [rule for rule in self.expressions if self.names_a_model(rule)]

    def pairs_models_with_memory(self) -> bool:
        """Say whether one affinity term has both a rule for memory and a rule for the models."""
        floors = self.memory_floors()
        for term in self._terms:
            if any(rule in floors for rule in term) and any(map(self.names_a_model, term)):
                return True
        return False

    def models(self) -> list[str]:
        """List the known models that the pod may run on. The list is empty if any model will do."""
        models: set[str] = set()
        for term in self._terms or [[]]:
            rules = [*self._selector, *term]
            allowed = [self._named_by(rule) for rule in rules if self.names_a_model(rule)]
            if not allowed:
                return []
            models |= self._with_memory(set.intersection(*allowed), rules)
        return sorted(models)

    def is_finer_than_models(self) -> bool:
        """Say whether the hand-written rules are more specific than a list of models can be.

        Such rules may name one board of a model, or pair each model with different other rules.
        """
        handwritten = [rule for rule in self.model_rules() if not self.is_generated(rule)]
        for rule in handwritten:
            if not self._all_spellings(rule) <= set(values_of(rule)):
                return True
        model_parts, other_parts = set(), set()
        for term in self._terms:
            model_parts.add(canonical([rule for rule in term if rule in handwritten]))
            other_parts.add(canonical([rule for rule in term if rule not in handwritten]))
        return len(model_parts) > 1 and len(other_parts) > 1

    def unknown_models(self) -> list[str]:
        """List the models, as their labels spell them, that the profile does not have."""
        unknown = []
        for rule in self.model_rules():
            for value in values_of(rule):
                if not self._named_by({**rule, "values": [value]}):
                    unknown.append(value)
        return list(dict.fromkeys(unknown))

    def memory_floors(self) -> Term:
        """List the expressions that ask for more than some MiB of memory on each device."""
        floors = []
        for rule in self.expressions:
            is_memory = rule.get("key") in self._traits.memory_labels
            if is_memory and rule.get("operator") == "Gt" and "".join(values_of(rule)).isdecimal():
                floors.append(rule)
        return floors

    def other_memory_rules(self) -> Term:
        """List the expressions that ask for device memory in another way, such as an exact size."""
        floors = self.memory_floors()
        rules = []
        for rule in self.expressions:
            is_memory = rule.get("key") in self._traits.memory_labels
            if is_memory and self.asks_for_vendor(rule) and rule not in floors:
                rules.append(rule)
        return rules

    def _named_by(self, expression: Map) -> set[str]:
        """Return the known models that an expression's values stand for."""
        label = self._traits.model_labels[expression["key"]]
        texts = {value.removesuffix(label.get("suffix", "")) for value in values_of(expression)}
        models = self._traits.models.items()
        return {name for name, model in models if texts & set(model.get(label["spelling"], ()))}

    def _all_spellings(self, expression: Map) -> set[str]:
        """Return every value that an expression's label has for the models that it names."""
        spelling = self._traits.model_labels[expression["key"]]["spelling"]
        values = set()
        for name in self._named_by(expression):
            values.update(self._traits.models[name][spelling])
        return values

    def _with_memory(self, models: set[str], rules: Term) -> set[str]:
        """Narrow `models` by a rule on memory, since two models can share one label value."""
        for rule in rules:
            if rule.get("key") in self._traits.memory_labels and rule.get("operator") == "In":
                return {name for name in models if self._mib_of(name) in values_of(rule)} or models
        return models

    def _mib_of(self, model: str) -> str:
        return str(self._traits.models[model].get("memory", 0) * 1024)


def remove_node_rules(
    spec: Map, is_unwanted: Callable[[Map], bool], *, preferences_too: bool
) -> None:
    """Remove expressions from the node selector and from the node affinity."""
    unwanted_labels = {rule["key"] for rule in selector_as_term(spec) if is_unwanted(rule)}
    _remove_required(spec, is_unwanted)
    remove_entries(spec, ["nodeSelector"], unwanted_labels.__contains__)
    if preferences_too:
        _remove_preferred(spec, is_unwanted)


def _remove_preferred(spec: Map, is_unwanted: Callable[[Map], bool]) -> None:
    emptied = []
    for entry in dig(spec, *_PREFERRED) or ():
        removed = remove_entries(entry, ["preference", "matchExpressions"], is_unwanted)
        if removed and "preference" not in entry:
            emptied.append(entry)
    remove_entries(spec, _PREFERRED, emptied.__contains__)


def _remove_required(spec: Map, is_unwanted: Callable[[Map], bool]) -> None:
    terms = dig(spec, *REQUIRED, "nodeSelectorTerms") or []
    # Decide on every expression before removing any, since a decision can depend on other terms.
    unwanted = [rule for rule in chain.from_iterable(required_terms(spec)) if is_unwanted(rule)]
    changed = []
    for term in terms:
        if remove_entries(term, ["matchExpressions"], unwanted.__contains__):
            changed.append(term)
    if not all(any(term.values()) for term in changed):
        remove_at(spec, *REQUIRED)  # One alternative now asks for nothing, so any node will do.
    elif changed:
        dig(spec, *REQUIRED)["nodeSelectorTerms"] = _without_needless(terms)


def _without_needless(terms: list[Map]) -> list[Map]:
    """Drop each term that repeats another term, or that only adds conditions to another term."""
    by_conditions: dict[frozenset[str], Map] = {}
    for term in terms:
        texts = []
        for key, rules in term.items():
            texts += [canonical([key, rule]) for rule in rules or ()]
        by_conditions.setdefault(frozenset(texts), term)
    needed = []
    for conditions, term in by_conditions.items():
        if not any(other and other < conditions for other in by_conditions):
            needed.append(term)
    return needed


def has_foreign_label(spec: Map, destination: Destination) -> bool:
    """Say whether a pod requires another cloud's label, and so fits no node of the destination."""

    def is_foreign(term: Term) -> bool:
        labels = [str(rule.get("key")) for rule in term if rule.get("operator") not in NEGATIVE]
        return any(destination.is_foreign_label(label) for label in labels)

    terms = required_terms(spec)
    if terms and all(is_foreign(term) for term in terms):
        return True
    return is_foreign(selector_as_term(spec))


def soft_rules(spec: Map) -> Term:
    """List the expressions that exclude or prefer nodes. A missing label never blocks these."""
    required = chain.from_iterable(required_terms(spec))
    negative = [rule for rule in required if rule.get("operator") in NEGATIVE]
    preferred = find_all(dig(spec, *_PREFERRED), "preference.matchExpressions")
    return negative + [rule for rule in preferred if isinstance(rule, dict)]
