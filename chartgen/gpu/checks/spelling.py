"""Guess which device resource or DeviceClass a misspelt name stands for."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import cache

from chartgen.gpu.lift.traits import VendorTraits
from chartgen.gpu.plan.shares import SLICE
from chartgen.tree.paths import find_all

# Words that are ignored when two names are compared.
_FILLERS = ("com", "io", "org", "net", "ai", "k8s", "kubernetes", "alpha")
_ANY_MIG_PROFILE = rf"([0-9]c\.)?{SLICE}([-.+][a-z.]+)?"  # Such as 1c.3g.20gb or 1g.10gb+me.
_DEFAULT_RESOURCE = "nvidia.com/gpu"


@cache
def resource_meant(name: str, traits: VendorTraits) -> str:
    """Return the known resource that `name` misspells, or "" if it is not a misspelling."""
    known = list(traits.whole.patterns)
    slices = sorted(set(find_all(list(traits.models.values()), "slices")))
    methods = list(traits.entries("sharingMethods").values())
    for resource in find_all(methods, "resourceName"):
        if "{slice}" not in resource:
            known.append(resource)
            continue
        prefix = resource.partition("{slice}")[0]
        if re.fullmatch(re.escape(prefix) + _ANY_MIG_PROFILE, name):
            return ""
        known += [prefix + size for size in slices]
    is_vendor_variant = (
        name.count(".") > 1 and name in traits.devices and not traits.has_slice([name])
    )
    if name in traits.sizes or name in traits.vendor_facts("otherResources") or is_vendor_variant:
        is_device_class = name in traits.default_classes
        return _closest(name, known) if is_device_class else ""
    if _words(name) in (["gpu"], ["gpus"]):
        return _DEFAULT_RESOURCE
    return _closest(name, known)


def class_meant(name: str, traits: VendorTraits) -> str:
    """Return the known DeviceClass that `name` misspells, or "" if it is not a misspelling."""
    if "." not in name:  # An administrator may have made such a class.
        return ""
    methods = list(traits.entries("sharingMethods").values())
    known = [*traits.default_classes, *find_all(methods, "claim.deviceClassName")]
    if f"gpu.{name}" in known:
        return f"gpu.{name}"
    return _closest(name, known)


def _closest(name: str, known: Sequence[str]) -> str:
    """Return the known name that has roughly the same words, or else nearly the same letters."""
    if name in known:
        return ""
    words = _words(name)
    alike = [other for other in known if len(words) > 1 and _has_all(_words(other), words)]
    if alike:
        return max(alike, key=lambda other: _likeness(name, other))
    matches = get_close_matches(name.lower(), known, n=1, cutoff=0.92)
    return matches[0] if matches else ""


def _likeness(name: str, other: str) -> tuple[bool, float]:
    """Rank a known name: first by having exactly the same words, and then by its letters."""
    words, other_words = _words(name), _words(other)
    letters = SequenceMatcher(None, " ".join(words), " ".join(other_words))
    return set(words) == set(other_words), letters.ratio()


def _has_all(known_words: list[str], words: list[str]) -> bool:
    """Say whether each of `words` is among `known_words`, allowing for a typo."""
    return all(get_close_matches(word, known_words, n=1, cutoff=0.8) for word in words)


def _words(name: str) -> list[str]:
    return [word for word in re.findall("[a-z0-9]+", name.lower()) if word not in _FILLERS]
