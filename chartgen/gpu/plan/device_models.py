"""Turn `deviceModels` and `deviceMemory` into node affinity terms, and a CEL selector for DRA.

Each cloud names a GPU model in its own way: an L4 is `nvidia-l4` in GKE's node label, and `l4` in
AWS's. So a vendor's profile lists these labels under `modelLabels`, each with a `spelling` such as
`gke`. Under that key, each of the profile's `models` lists its values for the label.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from chartgen.gpu.node_affinity import Term
from chartgen.gpu.plan.fragment import Nodes
from chartgen.gpu.plan.request import Request
from chartgen.gpu.run import Run, as_list
from chartgen.gpu.suggestions import suggest_by_start
from chartgen.kube.names import glob_matches
from chartgen.tree.paths import Map, dig

_SIZE = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,6})?) ?([gm])i?b?")
# A device reports less than it is sold with: a 24 GB L4 has 22888 MiB, or 953 for each GB.
_LEAST_MIB_FOR_A_GB = 940


class _Criteria(NamedTuple):
    """What a device must be to meet `deviceModels` and `deviceMemory`."""

    models: Map  # All the models in the profile.
    chosen: list[str]  # The names of those that meet the settings.
    above_mib: int  # The memory that a device must exceed, or 0 if the settings name models.
    asks_for_memory: bool
    has_suffix: bool  # The sharing method adds a suffix to the model's name in a node label.


class Models(NamedTuple):
    """The models that a pod accepts, and how node rules or a DRA claim select them."""

    names: Sequence[str] = ()
    nodes: Nodes = Nodes()
    expression: str = ""  # In CEL, for a DRA claim.


def choose_models(run: Run, request: Request, share: Map) -> Models:
    """Find the models that the settings ask for, by their names or their memory."""
    wanted_names = request.setting("deviceModels") or []
    memory = request.setting("deviceMemory")
    if not wanted_names and memory in (None, ""):
        return Models()
    models = request.profile.get("models", {})
    check_model_names(run, request, wanted_names)
    least_mib = 0.0 if memory in (None, "") else mebibytes(str(memory))
    if least_mib is None:
        raise run.error("invalid-size", setting="deviceMemory", example="24Gi or 80Gi")
    least_gb = least_mib / 1024
    named = [name for name in sorted(models) if not wanted_names or is_named(name, wanted_names)]
    chosen = [name for name in named if models[name].get("memory", 0) >= least_gb]
    # If only memory is set, select by a memory threshold where possible, so that models missing
    # from the profile match too.
    above_mib = _threshold(models, chosen) if chosen and not wanted_names else 0
    # Slices come in sizes between the models' sizes, so use the requested size as the threshold.
    if above_mib and _claims_slices(request):
        above_mib = int(least_gb * _LEAST_MIB_FOR_A_GB)
    criteria = _Criteria(models, chosen, above_mib, bool(least_gb), bool(share.get("addsSuffix")))
    result = Models(chosen, _node_rules(run, request, criteria), _cel_selector(criteria))
    selection = result.expression if request.access == "dra" else result.nodes.terms
    if not selection:
        sizes = (f"{name} ({models[name].get('memory', 0)}GB)" for name in named or sorted(models))
        choices = ", ".join(sizes) or "none"
        raise run.error("no-such-device", workload=request.id, vendor=request.vendor, found=choices)
    return result


def tolerations_of(run: Run, request: Request, names: Sequence[str]) -> list[Map]:
    """List the tolerations that all these models need on the platform, as for Arm nodes."""
    if not names:
        return []
    models = request.profile.get("models", {})
    by_model = [dig(models, name, "tolerationsOn", run.platform) or [] for name in names]
    common = by_model[0]
    for tolerations in by_model:
        common = [toleration for toleration in common if toleration in tolerations]
    return common


def _node_rules(run: Run, request: Request, criteria: _Criteria) -> Nodes:
    if key := request.setting("deviceModelLabel") or request.profile.get("deviceModelLabel"):
        return _nodes_by_one_label(run, request, key, criteria)
    terms: list[Term] = []
    for label in request.profile.get("modelLabels", ()):
        if run.platform not in label.get("skipOn", ()):
            terms += _terms(label, criteria, run.platform)
    return Nodes(terms)


def _cel_selector(criteria: _Criteria) -> str:
    """Write the CEL expression by which a DRA claim selects the devices."""
    if criteria.above_mib:
        least = f"quantity('{criteria.above_mib}Mi')"
        return f"device.capacity[device.driver].memory.isGreaterThan({least})"
    products = []
    for name in criteria.chosen:
        products.extend(criteria.models[name].get("product", ()))
    if not products:
        return ""
    listed = json.dumps(products, separators=(",", ":"), ensure_ascii=False)
    return f"device.attributes[device.driver].productName.replace(' ', '-') in {listed}"


def _claims_slices(request: Request) -> bool:
    """Say whether the DRA claim is for a sharing method's DeviceClass, such as MIG slices."""
    methods = request.profile.get("sharingMethods", {}).values()
    classes = [dig(method, "claim", "deviceClassName") for method in methods]
    return request.access == "dra" and request.profile["deviceClassName"] in classes


def is_named(model: str, wanted_names: list[str]) -> bool:
    """Say whether one of the names is the model, or its family: a100 stands for a100-40gb too."""
    return any(f"{model.lower()}-".startswith(f"{wanted.lower()}-") for wanted in wanted_names)


def check_model_names(run: Run, request: Request, wanted_names: list[str]) -> None:
    """Raise if a name is no model of the workload's vendors."""
    vendors = as_list(request.setting("vendor"))
    for wanted in wanted_names:
        owners = []
        for vendor, profile in sorted(run.profiles.items()):
            if any(is_named(model, [wanted]) for model in profile.get("models", ())):
                owners.append(vendor)
        if not set(owners).isdisjoint(vendors):
            continue
        known: list[str] = []
        for vendor in vendors:
            known.extend(run.profiles.get(vendor, {}).get("models", ()))
        advice = f"It is a model of {owners[0]}. " if owners else ""
        advice += suggest_by_start(wanted, sorted(known))
        raise run.error("unknown-model", model=wanted, vendor=", ".join(vendors), advice=advice)


def mebibytes(size: str) -> float | None:
    """Read an amount of device memory, or return None if `size` is not one.

    Devices are sold in binary units, so 80GB means 80Gi, and 512MB means 512Mi.
    """
    match = _SIZE.fullmatch(size.lower())
    if match is None:
        return None
    return float(match[1]) * (1024 if match[2] == "g" else 1)


def _threshold(models: Map, chosen: list[str]) -> int:
    """Give a number of MiB that every chosen model exceeds, and no other model does."""
    smallest: int = min(models[name].get("memory", 0) for name in chosen)
    others = [models[name].get("memory", 0) for name in models if name not in chosen]
    return max(smallest * _LEAST_MIB_FOR_A_GB, max(others, default=0) * 1024)


def _nodes_by_one_label(run: Run, request: Request, key: str, criteria: _Criteria) -> Nodes:
    """Select the models by the node label `key` alone.

    A single value becomes a nodeSelector, which is all that Kueue and Autopilot understand.
    """
    labels = {label["key"]: label for label in request.profile.get("modelLabels", ())}
    if key not in labels:
        available = ", ".join(labels) or "none"
        raise run.error("unknown-model-label", label=key, vendor=request.vendor, found=available)
    by_size = sorted(criteria.chosen, key=lambda name: criteria.models[name].get("memory", 0))
    bare_label = dict(labels[key])
    bare_label.pop("memoryKey", None)
    suffix = bare_label.pop("suffix", "")
    terms = _terms(bare_label, criteria._replace(chosen=by_size), run.platform)
    if not terms:
        return Nodes()
    values = terms[0][0]["values"]  # Without a memoryKey, there is one term of one expression.
    if criteria.has_suffix:
        values = [value + suffix for value in values]
    if len(values) > 1 and request.profile.get("needsModel"):
        run.report(
            "model-chosen", workload=request.id, model=values[0], others=", ".join(values[1:])
        )
        values = values[:1]
    selector = {key: values[0]} if len(values) == 1 else {}
    return Nodes([[_is_in(key, values)]], selector)


def _terms(label: Map, criteria: _Criteria, platform: str) -> list[Term]:
    """List the node affinity terms that find the chosen models by one node label."""
    memory_key = label.get("memoryKey")
    if criteria.above_mib and memory_key:
        return [[_is_above(memory_key, criteria.above_mib)]]
    models, spelling = criteria.models, label["spelling"]
    pattern = label.get("valuesOn", {}).get(platform, "*")
    values_of_others: set[str] = set()
    for name in models:
        if name not in criteria.chosen:
            values_of_others.update(models[name].get(spelling, ()))
    # Label values that are also used for nodes with only a fraction of a device.
    values_of_parts = label.get("partsToo", ()) if criteria.asks_for_memory else ()

    unique: list[str] = []  # The values that only chosen models have.
    # For a value that several models share, such as AWS's a100: the chosen models' sizes in MiB.
    sizes: dict[str, list[str]] = {}
    for name in criteria.chosen:
        for value in models[name].get(spelling, ()):
            may_be_a_fraction = value in values_of_parts and not memory_key
            if not glob_matches(pattern, value) or may_be_a_fraction:
                continue
            if value not in values_of_others:
                unique += (value, value + label.get("suffix", ""))
            elif memory_key:
                sizes.setdefault(value, []).append(str(models[name].get("memory", 0) * 1024))

    terms = []
    if unique:
        term = [_is_in(label["key"], list(dict.fromkeys(unique)))]
        # Only the memory tells a part of a device from a whole one.
        if memory_key and set(unique) & set(values_of_parts):
            smallest = min(models[name].get("memory", 0) for name in criteria.chosen)
            term.append(_is_above(memory_key, smallest * _LEAST_MIB_FOR_A_GB))
        terms.append(term)
    for value, mib in sorted(sizes.items()):
        terms.append([_is_in(label["key"], [value]), _is_in(str(memory_key), mib)])
    return terms


def _is_above(key: str, number: int) -> Map:
    return {"key": key, "operator": "Gt", "values": [str(number)]}


def _is_in(key: str, values: list[str]) -> Map:
    return {"key": key, "operator": "In", "values": values}
