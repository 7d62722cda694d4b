"""Read which GPUs a pod template asks for, and how, whoever wrote it. This changes nothing.

A pod holds a device through a limit, a DRA claim or an annotation. It can also see the node's
devices without holding any, for example through a hostPath mount.
"""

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
    """The GPU settings that one pod template (a `Pool`) has, as read from its fields."""

    vendors: list[str]
    access: str
    is_marked: bool  # The annotation chartgen/gpu shows that chartgen wrote these settings.
    device_requests: list[Held]
    claims: list[Claim]
    containers: list[str] = field(default_factory=list)
    counts: dict[str, str] = field(default_factory=dict)  # By container name; "" is the pod.
    parts: list[str] = field(default_factory=list)  # The requested slices or shares.
    watchers: list[str] = field(default_factory=list)  # Containers that see devices, holding none.
    is_on_vendor_nodes: bool = False
    # chartgen split this DaemonSet into one for each vendor.
    is_split: bool = False
    # The split includes a DaemonSet for the nodes without the device.
    serves_other_nodes: bool = False
    # The value of a variable that selects only some of the node's devices.
    chosen_devices: str = ""
    models: list[str] = field(default_factory=list)
    unknown_models: list[str] = field(default_factory=list)
    # The node rules are more specific than a list of models can be.
    is_finer_than_models: bool = False
    model_labels: list[str] = field(default_factory=list)
    has_handwritten_model_rule: bool = False  # The pod has a hand-written node rule for the model.
    # The label keys by which the pod requires the vendor's nodes.
    vendor_labels: list[str] = field(default_factory=list)
    memory: str = ""  # The least device memory, read from a rule that chartgen wrote.
    # The label keys of hand-written rules for device memory.
    memory_labels: list[str] = field(default_factory=list)
    shared_memory: str = ""
    cdi_device: str = ""
    profile_resources: list[Map] = field(default_factory=list)  # What chartgen may have added.
    shares_claim: bool = False  # All the containers that have claims have the same ones.
    has_overlapping_claims: bool = False
    entries: list[Map] = field(default_factory=list)  # A marked pod's variables and mounts.
    has_icd: bool = False  # chartgen mounted the OpenCL ICD file.
    has_class: bool = False  # The pod names a RuntimeClass.

    @property
    def has_claim_field(self) -> bool:
        """Whether the claims are in a custom resource's field, such as NIM's draResources."""
        return self.access == "dra" and not self.claims

    @property
    def has_admin_access(self) -> bool:
        return any(claim.has_admin_access for claim in self.claims)


def read_pool(
    pool: Pool, mark: Mark | None, known: KnownVendors, sources: Mapping[str, Map]
) -> Lifted | None:
    """Read a pod template's GPU settings, or return None if it shows no sign of a GPU vendor.

    `mark` is its entry in the annotation chartgen/gpu, if an earlier `render` wrote one. `sources`
    has the ResourceClaims and their templates, by Kind/name.
    """
    marked = []
    if mark:
        marked = [vendor for vendor in mark.vendors if vendor in known.by_vendor]
    matches = held_devices(pool, known.device_profiles, claimed_classes(pool, sources))
    held = [device for device in matches if device.vendor == _owner(device, matches, marked, known)]
    holding = [device.vendor for device in held]
    vendors = list(dict.fromkeys(marked + holding)) or _vendor_by_host_access(pool, known)
    if not vendors:
        return None
    claims = device_claims(pool, sources, known.all)
    lifted = Lifted(vendors, _access_of(held), mark is not None, held, claims)
    traits = known.by_vendor[vendors[0]]
    _read_limits(lifted, known.all)
    _read_claims(lifted, pool, known.all)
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
    for key, device in pool.annotations.items():
        if key in traits.cdi_annotations and device not in traits.default_cdi_devices:
            lifted.cdi_device = str(device)
            break
    return lifted


def _access_of(held: list[Held]) -> str:
    if not held:
        return "host"
    return "devicePlugin" if held[0].amount else "dra"


def _owner(device: Held, matches: list[Held], marked: list[str], known: KnownVendors) -> str:
    """Choose a device's vendor, when both a profile and profiles that extend it match the device.

    Prefer a vendor in the mark, then a profile with exactly this resource name, then the base.
    """
    origin = known.origins[device.vendor]
    family = []
    for match in matches:
        if match.name == device.name and known.origins[match.vendor] == origin:
            family.append(match.vendor)
    for vendor in marked:
        if vendor in family:
            return vendor
    exact = [
        vendor for vendor in family if device.name in known.by_vendor[vendor].default_resources
    ]
    candidates = exact or family
    return origin if origin in candidates else candidates[0]


def _vendor_by_host_access(pool: Pool, known: KnownVendors) -> list[str]:
    """Name the vendor whose devices the pod reaches without asking for one, if there is any."""
    for vendor, traits in known.by_vendor.items():
        if _runtime_exposes_devices(pool, traits):
            return [vendor]
    mounted: set[str] = set()
    for container in pool.containers().values():
        mounted.update(_device_files(pool, container, known.all))
    # Two vendors may share a device file, so choose the vendor with the most mounted files.
    best, most = [], 0
    for vendor, traits in known.by_vendor.items():
        if traits.device_files <= mounted and len(traits.device_files) > most:
            best, most = [vendor], len(traits.device_files)
    return best


def _runtime_exposes_devices(pool: Pool, traits: VendorTraits) -> bool:
    """Say whether a variable, a RuntimeClass or a CDI annotation shows a pod the node's devices."""
    ways = traits.exposing_variables, traits.classes.patterns, traits.cdi_annotations.patterns
    if not any(ways):
        return False
    values = []
    for container in pool.containers().values():
        values += _exposing_values(container, traits)
    if any(value not in HIDING_VALUES for value in values):
        return True
    # The image may set the variable, so the RuntimeClass is enough unless the pod overrides it.
    if pool.spec.get("runtimeClassName") in traits.classes and not values:
        return True
    return any(key in traits.cdi_annotations for key in pool.annotations)


def _exposing_values(container: Map, traits: VendorTraits) -> list[object]:
    """List a container's values of variables such as NVIDIA_VISIBLE_DEVICES."""
    env = container.get("env") or ()
    return [
        variable.get("value")
        for variable in env
        if variable.get("name") in traits.exposing_variables
    ]


def _device_files(pool: Pool, container: Map, traits: VendorTraits) -> Iterator[str]:
    for mount in container.get("volumeMounts") or ():
        if path := traits.device_file_of(named(pool.spec, "volumes", mount.get("name"))):
            yield path


def _read_limits(lifted: Lifted, traits: VendorTraits) -> None:
    """Read the device counts, and any slices or shares, from the pod's limits and annotations."""
    by_container: dict[str, dict[str, Held]] = {}
    for held in lifted.device_requests:
        if held.amount:
            by_container.setdefault(held.container, {}).setdefault(held.name, held)
    for container, by_name in by_container.items():
        counted = [held for held in by_name.values() if container and held.name not in traits.sizes]
        # If the container holds devices of several vendors, count only the first vendor's.
        vendor = min((held.vendor for held in counted), key=lifted.vendors.index, default="")
        amounts = [held.amount for held in counted if held.vendor == vendor]
        lifted.counts[container] = add_up(amounts or ["1"])
        lifted.parts += [name for name in by_name if name not in traits.whole]


def _read_claims(lifted: Lifted, pool: Pool, traits: VendorTraits) -> None:
    """Read the device counts, any slices or shares, and which containers share a DRA claim."""
    classes = [held.name for held in lifted.device_requests if not held.amount]
    lifted.parts += dict.fromkeys(name for name in classes if name not in traits.default_classes)
    claims = {claim.name: claim for claim in lifted.claims}
    uses_by_container = []
    requests = []
    for name, container in pool.containers().items():
        listed = dig(container, "resources", "claims") or ()
        uses = [use for use in listed if use.get("name") in claims]
        if uses:
            counts = [claims[use["name"]].device_count(use.get("request")) for use in uses]
            lifted.counts.setdefault(name, add_up(counts))
            uses_by_container.append(uses)
            requests += [(use["name"], use.get("request")) for use in uses]
    if len(uses_by_container) > 1:
        lifted.shares_claim = all(uses == uses_by_container[0] for uses in uses_by_container)
    lifted.has_overlapping_claims = len(set(requests)) < len(requests)


def _read_containers(lifted: Lifted, pool: Pool, traits: VendorTraits) -> None:
    """Read which containers hold devices, and which see the node's without holding any."""
    containers = pool.containers()
    seeing, edited = [], []
    for name, container in containers.items():
        values = _exposing_values(container, traits)
        is_exposed = any(value not in HIDING_VALUES for value in values)
        if is_exposed or any(_device_files(pool, container, traits)):
            seeing.append(name)
        elif lifted.is_marked and _has_profile_entries(container, traits):
            edited.append(name)
    holding = [name for name in containers if name in lifted.counts]
    if holding:
        if lifted.is_marked:
            # chartgen numbers its claims in the order of the target's containers.
            holding.sort(key=lambda name: str(dig(containers[name], "resources", "claims")))
        lifted.containers = holding
        lifted.watchers = [name for name in seeing if name not in holding]
    else:
        lifted.containers = [name for name in containers if name in seeing or name in edited]
        lifted.chosen_devices = _chosen_devices([containers[name] for name in seeing], traits)


def _chosen_devices(containers: list[Map], traits: VendorTraits) -> str:
    """Return the first value of an exposing variable that names only some devices, or ""."""
    for container in containers:
        for value in _exposing_values(container, traits):
            if value not in (None, "all"):
                return str(value)
    return ""


def _has_profile_entries(container: Map, traits: VendorTraits) -> bool:
    """Say whether a container has a variable or a mount that the profile adds."""
    if any(variable in traits.env for variable in container.get("env") or ()):
        return True
    return any(
        mount in traits.mounts or mount.get("mountPath") in traits.icd_paths
        for mount in container.get("volumeMounts") or ()
    )


def _read_nodes(lifted: Lifted, pool: Pool, traits: VendorTraits) -> None:
    """Read the placement, device memory and models that the node rules and claims ask for."""
    rules = NodeRules(pool.spec, traits, is_marked=lifted.is_marked)
    vendor_rules = [rule for rule in rules.expressions if rules.asks_for_vendor(rule)]
    lifted.vendor_labels = [rule["key"] for rule in vendor_rules]
    if lifted.is_marked:
        lifted.is_on_vendor_nodes = rules.has_vendor_placement or (
            lifted.access == "host" and rules.has_model_placement
        )
    else:
        lifted.is_on_vendor_nodes = bool(vendor_rules)
    _read_memory(lifted, rules, traits)
    if not lifted.memory or rules.pairs_models_with_memory():
        _read_models(lifted, rules, traits)
    if not lifted.model_labels:  # Beside a model, an exact amount only tells two models apart.
        lifted.memory_labels += [rule["key"] for rule in rules.other_memory_rules()]


def _read_memory(lifted: Lifted, rules: NodeRules, traits: VendorTraits) -> None:
    least_mib = []
    for floor in rules.memory_floors():
        if rules.is_generated(floor):
            least_mib.append(int(floor["values"][0]))
        else:
            lifted.memory_labels.append(floor["key"])
    for claim in lifted.claims:
        least_mib += claim.least_mib()
    if not least_mib:
        return
    sizes = [model.get("memory", 0) for model in traits.models.values()]
    large_enough = [size for size in sizes if size * 1024 > least_mib[0]]
    if large_enough:
        lifted.memory = f"{min(large_enough)}Gi"


def _read_models(lifted: Lifted, rules: NodeRules, traits: VendorTraits) -> None:
    products: set[str] = set()
    for claim in lifted.claims:
        products.update(claim.products())
    lifted.models = rules.models() or traits.models_of_products(products)
    lifted.is_finer_than_models = rules.is_finer_than_models()
    lifted.unknown_models = rules.unknown_models()
    model_rules = rules.model_rules()
    lifted.model_labels = [rule["key"] for rule in model_rules]
    lifted.has_handwritten_model_rule = bool(model_rules) and not any(
        map(rules.is_generated, model_rules)
    )
