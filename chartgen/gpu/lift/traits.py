"""Collect the names and fields that show which GPU vendor a pod was written for, on any platform.

For NVIDIA, these include the resource nvidia.com/gpu and the variable NVIDIA_VISIBLE_DEVICES.
`chartgen render --replace` needs them to know what to remove, and `lint` to know what to check.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import translate
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from chartgen.files.yaml import load_map
from chartgen.gpu.apply.opencl_icd import ICD_FOLDER
from chartgen.gpu.node_affinity import with_any_label, with_no_label
from chartgen.settings.profiles import Profile
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map, dig, distinct, find_all

_TRACES = Path(__file__).with_name("traces.yaml")


@cache
def _traces() -> dict[str, Map]:
    return load_map(_TRACES.read_text("utf-8"), _TRACES.name)


class Patterns:
    """Names, in which * stands for any text. Ask with `name in patterns`."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = list(dict.fromkeys(patterns))
        self._names = set(self.patterns)

    @cached_property
    def _wild(self) -> re.Pattern[str] | None:
        """One expression for the names with a *. Compiling it is slow, and most are never used."""
        wild = [translate(pattern) for pattern in self.patterns if "*" in pattern]
        return re.compile("|".join(wild)) if wild else None

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str):
            return False
        return name in self._names or bool(self._wild and self._wild.match(name))


class VendorTraits:
    """Every name and field that one vendor, or several, can put in a pod.

    `profiles` are the vendors' profiles, both as shipped and with the user's values applied.
    `traces` are the vendors' entries in traces.yaml, which lists what else people write by hand.
    `variants` has the profiles, followed by each platform's overrides.
    """

    def __init__(self, profiles: Sequence[Mapping[str, Any]], traces: Sequence[Map]) -> None:
        self.profiles = profiles
        self.traces = traces
        self._is_named_cache: dict[str, bool] = {}
        self.variants = list(profiles)
        for profile in profiles:
            self.variants += [change or {} for change in (profile.get("platforms") or {}).values()]

        # These ask for whole devices.
        self.default_resources = self._values("resourceName")
        self.default_classes = self._values("deviceClassName")
        self.whole = Patterns([*self.default_resources, *self.vendor_facts("whole")])
        # Resources that give the size of a share of a device, and not a number of devices.
        self.sizes = Patterns(self.vendor_facts("sizes"))
        device_names = [*self.default_resources, *self.default_classes, *self._lists("deviceNames")]
        self.devices = Patterns([*device_names, *self.sizes.patterns])
        # RuntimeClasses. (`default_classes` are DeviceClasses.)
        self.profile_classes = self._values("runtimeClassName")
        self.classes = Patterns([*self.profile_classes, *self.vendor_facts("classes")])
        self.env = self._lists("env")
        self.variables = {variable["name"] for variable in self.env}
        self.host_access_only = set(self._lists("hostAccessOnly"))
        # Variables such as NVIDIA_VISIBLE_DEVICES, by which the runtime exposes a node's devices.
        self.exposing_variables = self.variables & self.host_access_only
        self.counterparts = _merged(trace.get("counterparts", {}) for trace in traces)
        # Variables such as CUDA_VISIBLE_DEVICES, by which a program picks among those it sees.
        self.device_choosing_variables = self.vendor_facts("pickers")
        self.volumes = self._lists("volumes")
        self.mounts = self._lists("volumeMounts")
        host_paths = (str(dig(volume, "hostPath", "path")) for volume in self.volumes)
        self.device_files = {path for path in host_paths if path.startswith("/dev/")}
        files = (icd.get("filename") for icd in self._values("openclIcd"))
        self.icd_paths = {f"{ICD_FOLDER}/{name}" for name in files if name}
        keys = self._values("cdiAnnotation")
        self.cdi_annotations = Patterns(key.replace("{container}", "*") for key in keys)
        self.default_cdi_devices = self._values("hostCdiDevice")
        self.tag_suffixes = self._values("imageTagSuffix")
        self.resources = self._values("resources")

        # A platform's toleration, such as AKS's sku=gpu, is for all vendors, so it is listed apart.
        self.platform_tolerations = list(self._platform_tolerations())
        shared = [toleration for _, toleration in self.platform_tolerations]
        self.tolerations = [entry for entry in self._lists("tolerations") if entry not in shared]
        keys = [toleration["key"] for toleration in self.tolerations if toleration.get("key")]
        self.taints = Patterns([*keys, *self.vendor_facts("labels")])

        labels = self._lists("nodeLabels")
        self.vendor_node_rules = [term[0] for term in with_any_label(labels)]
        self.other_node_rules = with_no_label(labels)
        self.model_labels = {label["key"]: label for label in self._lists("modelLabels")}
        memory_keys = {label.get("memoryKey") for label in self.model_labels.values()}
        self.memory_labels = memory_keys - {None}
        self.models = _merged(self._values("models"))
        keys = [label["key"] for label in labels]
        keys += [*self.model_labels, *self.memory_labels]
        vendor_keys = [key for key in keys if not is_kubernetes_label(key)]
        self.labels = Patterns([*vendor_keys, *self.vendor_facts("labels")])

    def vendor_facts(self, key: str) -> list[Any]:
        """List what traces.yaml says of each of the vendors under a key."""
        return find_all(list(self.traces), key)

    def has_slice(self, resources: Iterable[str]) -> bool:
        """Say whether one of these resources stands for a slice of a device, as MIG cuts them."""
        methods = self.entries("sharingMethods").values()
        names = [method.get("resourceName", "") for method in methods]
        slices = Patterns(name.replace("{slice}", "*") for name in names if "{slice}" in name)
        return any(resource in slices for resource in resources)

    def entries(self, key: str) -> dict[str, Map]:
        """Return the profiles' `networks` or `sharingMethods` by name. The user's changes win."""
        entries = {}
        for variant in (*self.variants, *self.profiles):
            for name, entry in (variant.get(key) or {}).items():
                if entry:
                    entries[name] = entry
        return entries

    def models_of_products(self, products: set[str]) -> list[str]:
        """List, in sorted order, the models that have one of these product names."""
        models = self.models.items()
        return sorted(name for name, model in models if products & set(model.get("product", ())))

    def device_file_of(self, volume: Any) -> str:
        """Return the vendor's device file, or folder of them, that a volume reaches; else ""."""
        path = f"{dig(volume, 'hostPath', 'path')}/"
        for device_file in self.device_files:
            if path.startswith(f"{device_file}/"):
                return device_file
        return ""

    def is_named_in(self, text: str) -> bool:
        """Say whether a text mentions the vendor. Answers are cached, since texts repeat."""
        if text not in self._is_named_cache:
            self._is_named_cache[text] = bool(self._words.search(text.lower()))
        return self._is_named_cache[text]

    def names_a_resource(self, text: str) -> bool:
        """Say whether a text has the name of a device's resource or class, or nearly so."""
        return any(stem in text for stem in self._resource_stems)

    @cached_property
    def _resource_stems(self) -> set[str]:
        """The devices' names, cut off two letters after the slash: nvidia.com/gp."""
        names = [name for name in self.devices.patterns if "." in name]
        return {re.sub(r"(?<=/[^*]{2}).*", "", name.removeprefix("gpu.")) for name in names}

    def runs(self, image: str) -> bool:
        """Say whether an image that is built for another vendor runs on this vendor's GPUs too."""
        return bool(_any_of(self.vendor_facts("runs")).search(image))

    @cached_property
    def shared_words(self) -> re.Pattern[str]:
        """A pattern for another vendor's lower-case terms that apply to this one too, like nccl."""
        return _any_of(self.vendor_facts("shares"))

    @cached_property
    def _words(self) -> re.Pattern[str]:
        resources = [re.escape(name.lower()) for name in self.devices.patterns if "/" in name]
        return _any_of([*self.vendor_facts("words"), *resources])

    @cached_property
    def images(self) -> re.Pattern[str]:
        """A pattern for lower-case image names that are built for the vendor and do not name it."""
        return _any_of(self.vendor_facts("images"))

    def _platform_tolerations(self) -> Iterator[tuple[str, Map]]:
        """Yield (platform, toleration) for each platform toleration of a profile or a model."""
        for profile in self.profiles:
            for platform, change in (profile.get("platforms") or {}).items():
                for toleration in dig(change, "tolerations") or ():
                    yield platform, toleration
        for models in self._values("models"):
            for model in models.values():
                for platform, tolerations in (dig(model, "tolerationsOn") or {}).items():
                    for toleration in tolerations:
                        yield platform, toleration

    def _values(self, key: str) -> list[Any]:
        """List the distinct values that a key has in `self.variants`."""
        return distinct(variant[key] for variant in self.variants if variant.get(key))

    def _lists(self, key: str) -> list[Any]:
        """List the distinct entries of the lists that a key has in `self.variants`."""
        return distinct(chain.from_iterable(self._values(key)))


class KnownVendors:
    """The traits of each vendor, and of all of them together."""

    def __init__(self, shipped: Mapping[str, Profile], resolved: Mapping[str, ProfileData]) -> None:
        self.by_vendor: dict[str, VendorTraits] = {}
        for name, profile in sorted(shipped.items()):
            trace = _traces().get(profile.origin, {})
            self.by_vendor[name] = VendorTraits([profile.data, resolved.get(name, {})], [trace])
        # For each vendor, the name of the profile at the base of its `extends` chain.
        self.origins = {name: profile.origin for name, profile in shipped.items()}
        self._together: dict[tuple[str, ...], VendorTraits] = {}
        self.all = self.of(self.by_vendor)
        # For `held_devices`. It has the shipped names too, even if the user's values replace them.
        self.device_profiles = {
            name: {"deviceNames": traits.devices.patterns}
            for name, traits in self.by_vendor.items()
        }

    def of(self, vendors: Iterable[str]) -> VendorTraits:
        """Return the traits of these vendors together."""
        names = tuple(vendors)
        if names not in self._together:
            profiles: list[Mapping[str, Any]] = []
            traces: list[Map] = []
            for name in names:
                profiles += self.by_vendor[name].profiles
                traces += self.by_vendor[name].traces
            self._together[names] = VendorTraits(profiles, traces)
        return self._together[names]


def is_kubernetes_label(label: str) -> bool:
    """Say whether a node label is one of Kubernetes' own, such as the instance type."""
    domain = label.partition("/")[0]
    return domain.removeprefix("beta.") in ("kubernetes.io", "node.kubernetes.io")


def _merged(maps: Iterable[Map]) -> Map:
    merged: Map = {}
    for entries in maps:
        merged |= entries
    return merged


def _any_of(expressions: Sequence[str]) -> re.Pattern[str]:
    """Join regular expressions. Spaces in them are only for reading."""
    return re.compile("|".join(expressions) or "(?!)", re.VERBOSE)
