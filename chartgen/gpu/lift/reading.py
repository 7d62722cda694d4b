"""Read the GPU settings that a pool of pods has, whoever wrote them. This changes nothing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from chartgen.gpu.apply.opencl_icd import ICD_VOLUME
from chartgen.gpu.apply.pod_edit import named
from chartgen.gpu.apply.shared_memory import SHM_VOLUME
from chartgen.gpu.lift.claims import Claim, add_up, device_claims
from chartgen.gpu.lift.marker import Mark
from chartgen.gpu.lift.node_rules import NodeRules
from chartgen.gpu.lift.traits import KnownVendors, VendorTraits
from chartgen.kube.held_devices import HIDING_VALUES, Held, claimed_classes, held_devices
from chartgen.kube.kinds import Pool
from chartgen.tree.paths import Map, dig, find_all


@dataclass
class Lifted:
    """The settings of one pool."""

    vendors: list[str]
    access: str
    is_marked: bool
    held: list[Held]
    claims: list[Claim]
    containers: list[str] = field(default_factory=list)
    counts: dict[str, str] = field(default_factory=dict)  # By container; "" is the whole pod.
    parts: list[str] = field(default_factory=list)  # The slices and shares among `held`.
    watchers: list[str] = field(default_factory=list)  # Containers that see devices, holding none.
    is_on_vendor_nodes: bool = False
    is_split: bool = False
    has_plain_pod: bool = False  # The split has a DaemonSet for the nodes without the device.
    chosen_devices: str = ""  # Where a variable names some of the node's devices.
    models: list[str] = field(default_factory=list)
    unknown_models: list[str] = field(default_factory=list)
    is_finer_than_models: bool = False
    model_labels: list[str] = field(default_factory=list)
    has_own_model_rule: bool = False  # chartgen did not write it.
    vendor_labels: list[str] = field(default_factory=list)  # All by which it asks for such nodes.
    memory: str = ""  # As chartgen asked for it.
    memory_labels: list[str] = field(default_factory=list)  # Those of the pod's own rules.
    shared_memory: str = ""
    cdi_device: str = ""
    profile_resources: list[Map] = field(default_factory=list)  # What chartgen may have added.
    shares_claim: bool = False  # All the containers that have claims have the same ones.
    has_overlapping_claims: bool = False
    entries: list[Map] = field(default_factory=list)  # Its containers' variables and mounts.
    has_icd: bool = False  # chartgen gave it the file.
    has_class: bool = False

    @property
    def has_claim_field(self) -> bool:
        """Whether the claims are in a field of the kind's own, such as NIM's draResources."""
        return self.access == "dra" and not self.claims

    @property
    def has_admin_access(self) -> bool:
        return any(claim.has_admin_access for claim in self.claims)


def read_pool(
    pool: Pool, mark: Mark | None, known: KnownVendors, sources: Mapping[str, Map]
) -> Lifted | None:
    """Read a pool's settings, or give None if it reaches no device."""
    marked = [each for each in mark.vendors if each in known.each] if mark else []
    held = held_devices(pool, known.device_profiles, claimed_classes(pool, sources))
    held = [each for each in held if each.vendor == _owner(each, held, marked, known)]
    vendors = list(dict.fromkeys([*marked, *(each.vendor for each in held)]))
    vendors = vendors or _vendor_by_host_access(pool, known)
    if not vendors:
        return None
    access = "host" if not held else "devicePlugin" if held[0].amount else "dra"
    claims = device_claims(pool, sources, known.all)
    lifted = Lifted(vendors, access, mark is not None, held, claims)
    traits = known.each[vendors[0]]
    _read_counts(lifted, pool, known.all)
    _read_containers(lifted, pool, traits)
    _read_nodes(lifted, pool, traits)
    lifted.has_class = bool(pool.spec.get("runtimeClassName"))
    if mark:
        containers = list(pool.containers().values())
        lifted.entries = [*find_all(containers, "env"), *find_all(containers, "volumeMounts")]
        lifted.has_icd = named(pool.spec, "volumes", ICD_VOLUME) is not None
        lifted.profile_resources = traits.resources if held else []
        volume = named(pool.spec, "volumes", SHM_VOLUME)
        lifted.shared_memory = dig(volume, "emptyDir", "sizeLimit") or ""
    devices = (text for key, text in pool.annotations.items() if key in traits.cdi_annotations)
    lifted.cdi_device = next((str(d) for d in devices if d not in traits.default_cdi_devices), "")
    return lifted


def _owner(device: Held, held: list[Held], marked: list[str], known: KnownVendors) -> str:
    """Of a profile and those that extend it, name the one that a device is meant to be of."""
    origin = known.origins[device.vendor]
    family = [e.vendor for e in held if e.name == device.name and known.origins[e.vendor] == origin]
    by_name = [v for v in family if device.name in known.each[v].plain_resources]
    first = [origin] if origin in (by_name or family) else []
    return next(vendor for vendor in (*marked, *first, *by_name, *family) if vendor in family)


def _vendor_by_host_access(pool: Pool, known: KnownVendors) -> list[str]:
    """Name the vendor whose devices the pod reaches without asking for one, if there is any."""
    containers = pool.containers().values()
    for vendor, traits in known.each.items():
        if traits.exposing_variables or traits.classes.patterns or traits.cdi_annotations.patterns:
            values = [v for each in containers for v in _exposing_values(each, traits)]
            has_class = pool.spec.get("runtimeClassName") in traits.classes
            # An image may set the variable itself, so the class is enough unless the pod says no.
            if any(v not in HIDING_VALUES for v in values) or (has_class and not values):
                return [vendor]
            if any(key in traits.cdi_annotations for key in pool.annotations):
                return [vendor]
    mounted = {path for each in containers for path in _device_files(pool, each, known.all)}
    # Two vendors may share a file, so the one that accounts for the most is meant.
    complete = [v for v, traits in known.each.items() if set() < traits.device_files <= mounted]
    return sorted(complete, key=lambda vendor: -len(known.each[vendor].device_files))[:1]


def _exposing_values(container: Map, traits: VendorTraits) -> list[object]:
    env = container.get("env") or ()
    return [each.get("value") for each in env if each.get("name") in traits.exposing_variables]


def _device_files(pool: Pool, container: Map, traits: VendorTraits) -> Iterator[str]:
    for mount in container.get("volumeMounts") or ():
        if path := traits.device_file_of(named(pool.spec, "volumes", mount.get("name"))):
            yield path


def _read_counts(lifted: Lifted, pool: Pool, traits: VendorTraits) -> None:
    amounts: dict[str, dict[str, Held]] = {}
    for each in lifted.held:
        if each.amount:
            amounts.setdefault(each.container, {}).setdefault(each.name, each)
    for container, by_name in amounts.items():
        counting = [
            each for each in by_name.values() if container and each.name not in traits.sizes
        ]
        vendor = min((each.vendor for each in counting), key=lifted.vendors.index, default="")
        lifted.counts[container] = add_up(
            [e.amount for e in counting if e.vendor == vendor] or ["1"]
        )
        lifted.parts += (name for name in by_name if name not in traits.whole)
    classes = (each.name for each in lifted.held if not each.amount)
    lifted.parts += dict.fromkeys(name for name in classes if name not in traits.plain_classes)
    claims = {claim.name: claim for claim in lifted.claims}
    uses = []
    for name, container_spec in pool.containers().items():
        own = [
            c for c in dig(container_spec, "resources", "claims") or () if c.get("name") in claims
        ]
        if own:
            counts = [claims[each["name"]].device_count(each.get("request")) for each in own]
            lifted.counts.setdefault(name, add_up(counts))
            uses.append(own)
    lifted.shares_claim = len(uses) > 1 and all(each == uses[0] for each in uses)
    distinct = {(each["name"], each.get("request")) for own in uses for each in own}
    lifted.has_overlapping_claims = len(distinct) < sum(map(len, uses))


def _read_containers(lifted: Lifted, pool: Pool, traits: VendorTraits) -> None:
    seeing, touched = [], []
    for name, container in pool.containers().items():
        if any(value not in HIDING_VALUES for value in _exposing_values(container, traits)) or any(
            _device_files(pool, container, traits)
        ):
            seeing.append(name)
        elif lifted.is_marked and _has_profile_entries(container, traits):
            touched.append(name)
    holding = [name for name in pool.containers() if name in lifted.counts]
    if holding:
        # chartgen numbers its claims in the order of the target's containers.
        claims = {n: str(dig(pool.containers()[n], "resources", "claims")) for n in holding}
        lifted.containers = sorted(holding, key=claims.__getitem__) if lifted.is_marked else holding
        lifted.watchers = [name for name in seeing if name not in holding]
    else:
        lifted.containers = [name for name in pool.containers() if name in (*seeing, *touched)]
        values = (v for name in seeing for v in _exposing_values(pool.containers()[name], traits))
        lifted.chosen_devices = next((str(v) for v in values if v not in (None, "all")), "")


def _has_profile_entries(container: Map, traits: VendorTraits) -> bool:
    mounts = container.get("volumeMounts") or ()
    return any(each in traits.env for each in container.get("env") or ()) or any(
        each in traits.mounts or each.get("mountPath") in traits.icd_paths for each in mounts
    )


def _read_nodes(lifted: Lifted, pool: Pool, traits: VendorTraits) -> None:
    rules = NodeRules(pool.spec, traits, is_marked=lifted.is_marked)
    if lifted.is_marked:
        lifted.is_on_vendor_nodes = rules.has_vendor_placement or (
            lifted.access == "host" and rules.has_model_placement
        )
    else:
        lifted.is_on_vendor_nodes = any(map(rules.asks_for_vendor, rules.expressions))
    lifted.vendor_labels = [e["key"] for e in rules.expressions if rules.asks_for_vendor(e)]
    floors = rules.memory_floors()
    lifted.memory_labels = [each["key"] for each in floors if not rules.is_generated(each)]
    least_mib = [int(each["values"][0]) for each in floors if rules.is_generated(each)]
    least_mib += (mib for claim in lifted.claims for mib in claim.least_mib())
    sizes = [model.get("memory", 0) for model in traits.models.values()]
    if enough := [size for size in sizes if least_mib and size * 1024 > least_mib[0]]:
        lifted.memory = f"{min(enough)}Gi"
        if not rules.pairs_models_with_memory():
            return
    products = {product for claim in lifted.claims for product in claim.products()}
    claimed = [
        name for name, each in traits.models.items() if products & {*each.get("product", ())}
    ]
    lifted.models = rules.models() or sorted(claimed)
    lifted.is_finer_than_models = rules.is_finer_than_models()
    lifted.unknown_models = rules.unknown_models()
    pins = [each for each in rules.expressions if rules.names_a_model(each)]
    lifted.model_labels = [each["key"] for each in pins]
    lifted.has_own_model_rule = bool(pins) and not any(map(rules.is_generated, pins))
