"""Find the fields that only work on another platform, such as an EKS node label on GKE.

chartgen reports these fields, and does not change them.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.gpu.node_affinity import NEGATIVE, values_of
from chartgen.gpu.run import Run
from chartgen.kube.kinds import pools_of
from chartgen.kube.manifests import group_of, object_id
from chartgen.settings.platform_parts import Destination, Foreign
from chartgen.tree.paths import KeyPath, Map, dig, find_all, part_at, path_to

# For each category: its name in messages, and the diagnostic code, which sets the severity.
_CATEGORIES = {
    "labels": ("the label", "foreign-part"),
    "instanceTypes": ("the instance type", "foreign-part"),
    "zones": ("the zone or region", "foreign-part"),
    "resources": ("the resource", "foreign-part"),
    "storageClasses": ("the storage class", "foreign-part"),
    "csiDrivers": ("the CSI driver", "foreign-part"),
    "hostPaths": ("the host path", "foreign-part"),
    "apiGroups": ("the API group", "foreign-part"),
    "metrics": ("the metric", "foreign-part"),
    "ingressClasses": ("the class", "foreign-setting"),
    "annotations": ("the annotation or label", "foreign-setting"),
    "variables": ("the variable", "foreign-setting"),
    "folders": ("a path like", "foreign-setting"),
    "addresses": ("an address like", "foreign-address"),
}
# A path in a variable or a command is looked up among the platforms' host paths.
_LISTED_AS = {"folders": "hostPaths"}
_CATEGORY_BY_KEY = {
    "storageClassName": "storageClasses",
    "storageClass": "storageClasses",
    "driver": "csiDrivers",
    "provisioner": "csiDrivers",
    "ingressClassName": "ingressClasses",
    "gatewayClassName": "ingressClasses",
    "loadBalancerClass": "ingressClasses",
    "kubernetes.io/ingress.class": "ingressClasses",
    "topologyKey": "labels",
    "instanceType": "instanceTypes",
}
_CATEGORY_BY_LABEL = {"instance-type": "instanceTypes", "zone": "zones", "region": "zones"}
_PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
_URL_OR_IMAGE = re.compile(r"(?<![\w.<>${}-])[\w.<>${}-]+(?:://|\.[a-z]+/)[^\s\"']*")
_ENV_ASSIGNMENT = re.compile(r"[A-Z_]+=[^/]*$")
_ABSOLUTE_PATH = re.compile(r"(?<![\w./])/[\w./-]+")


class Part(NamedTuple):
    """A name in a manifest that may belong to a platform. `category` is a key of `_CATEGORIES`."""

    category: str
    name: str
    path: KeyPath


def foreign_parts(
    manifest: Map, run: Run, classes: Collection[str]
) -> Iterator[tuple[Diagnostic, KeyPath]]:
    """Yield a diagnostic and a path for each field that belongs to another platform.

    `classes` are the StorageClasses in the input, which exist wherever it is applied.
    """
    if not run.destination.has_foreign_parts:
        return
    for part in _object_parts(manifest, run.destination):
        foreign = run.destination.foreign(_LISTED_AS.get(part.category, part.category), part.name)
        if not foreign:
            continue
        if part.category == "storageClasses":
            if part.name in classes:
                continue
            if foreign.role == "disk" and _is_mounted_by_many(manifest, part):
                foreign = foreign._replace(role="files")
        yield _diagnostic(part, foreign, _subject(manifest, part.path, run), run), part.path


def _is_mounted_by_many(manifest: Map, storage_class: Part) -> bool:
    """Say whether several nodes are to mount a claim, which most disks do not allow."""
    modes = find_all(part_at(manifest, storage_class.path[:-1]), "accessModes")
    return "ReadOnlyMany" in modes or "ReadWriteMany" in modes


def _object_parts(manifest: Map, destination: Destination) -> Iterator[Part]:
    """Yield each part that may belong to a platform. A Secret's data and a status are not read."""
    yield Part("apiGroups", group_of(manifest), ("apiVersion",))
    if manifest["kind"] == "CustomResourceDefinition":
        return
    unread = ("status", "data", "stringData") if manifest["kind"] == "Secret" else ("status",)
    fields = {key: value for key, value in manifest.items() if key not in unread}
    yield from _tree_parts(fields, (), destination)


def _tree_parts(tree: Any, path: KeyPath, destination: Destination) -> Iterator[Part]:
    children = tree.items() if isinstance(tree, dict) else enumerate(tree)
    for step, value in children:
        here = (*path, step)
        if isinstance(value, str):
            yield from _text_parts(value, here)
        elif step == "nodeSelectorTerms" and isinstance(value, list):
            yield from _affinity_parts(value, here, destination)
        elif isinstance(value, dict | list) and step != _PREFERRED:
            yield from _collection_parts(step, value, here)
            yield from _tree_parts(value, here, destination)


def _text_parts(text: str, path: KeyPath) -> Iterator[Part]:
    key = path[-1]
    is_argument = len(path) > 1 and path[-2] in ("command", "args")
    if key == "metricName" or path[-2:] == ("metric", "name"):
        yield Part("metrics", text, path)
    elif key in _CATEGORY_BY_KEY:
        yield Part(_CATEGORY_BY_KEY[str(key)], text, path)
    elif is_argument and _ENV_ASSIGNMENT.match(text):
        yield Part("variables", text.partition("=")[0], path)  # As after mpirun's -x.
    elif "/" in text:
        for address in _URL_OR_IMAGE.findall(text):
            yield Part("addresses", address, path)
        if key not in ("path", "mountPath"):
            for folder in _ABSOLUTE_PATH.findall(text):
                yield Part("folders", folder, path)


def _collection_parts(key: str | int, value: Any, path: KeyPath) -> Iterator[Part]:
    """Yield the parts that the map or the list under one key names."""
    if isinstance(value, list):
        if key == "env":
            for index, variable in enumerate(value):
                yield Part("variables", str(dig(variable, "name")), (*path, index))
        elif key == "coveredResources":
            for index, resource in enumerate(value):
                yield Part("resources", str(resource), (*path, index))
    elif key in ("nodeSelector", "nodeLabels"):
        for label, text in value.items():
            yield from _label_parts(label, [str(text)], (*path, label))
    elif key in ("limits", "requests", "annotations", "labels"):
        category = "resources" if key in ("limits", "requests") else "annotations"
        for name in value:
            if value[name] not in (0, "0"):
                yield Part(category, name, (*path, name))
    elif key == "hostPath":
        yield Part("hostPaths", str(value.get("path")), (*path, "path"))


def _label_parts(label: str, values: list[str], path: KeyPath) -> list[Part]:
    """List the values of a label for an instance type, zone or region, or else the label itself."""
    _, domain, name = label.rpartition("kubernetes.io/")
    if domain and name in _CATEGORY_BY_LABEL:
        return [Part(_CATEGORY_BY_LABEL[name], value, path) for value in values]
    return [Part("labels", label, path)]


def _affinity_parts(terms: list[Any], path: KeyPath, destination: Destination) -> Iterator[Part]:
    """Yield the foreign parts of a node affinity, if every term has a foreign part.

    A node has to meet only one term, so one usable term is enough.
    """
    by_term = [_term_parts(term, (*path, index), destination) for index, term in enumerate(terms)]
    if all(by_term):
        for parts in by_term:
            yield from parts


def _term_parts(term: Any, path: KeyPath, destination: Destination) -> list[Part]:
    """List a part for each expression whose values are all foreign. A node needs only one value."""
    expressions = dig(term, "matchExpressions")
    if not isinstance(expressions, list):
        return []
    foreign = []
    for index, expression in enumerate(expressions):
        if not isinstance(expression, dict) or expression.get("operator") in NEGATIVE:
            continue
        here = (*path, "matchExpressions", index)
        parts = _label_parts(str(expression.get("key")), values_of(expression), here)
        if all(destination.foreign(part.category, part.name) for part in parts):
            foreign += parts[:1]
    return foreign


def _subject(manifest: Map, path: KeyPath, run: Run) -> str:
    """Name the object for a message, with the pod template's name if the path lies in one."""
    for pool in pools_of(manifest, run.kinds):
        start = path_to(pool.spec, manifest)
        if pool.name and start and path[: len(start)] == start:
            return f"{object_id(manifest)}/{pool.name}"
    return object_id(manifest)


def _diagnostic(part: Part, foreign: Foreign, subject: str, run: Run) -> Diagnostic:
    what, code = _CATEGORIES[part.category]
    platform = run.destination.name
    # An address may hold a credential, so show only the pattern that it matched.
    name = foreign.pattern if part.category in ("addresses", "folders") else part.name
    advice = _advice(part, foreign, run)
    if not advice and part.category == "labels":
        advice = "Remove that rule or use this platform's label, or the pods stay Pending."
    return diagnostic(
        code,
        run.place,
        workload=subject,
        platform=platform,
        owner=foreign.owner or "other clusters",
        what=f"{what} {name}",
        advice=advice or f"{platform} has no counterpart, so remove it or do without.",
    )


def _advice(part: Part, foreign: Foreign, run: Run) -> str:
    """Say what to do about a foreign part, or return "" if only the general advice applies."""
    platform = run.destination.name
    if foreign.role == "network" and run.settings.get("fastNetwork"):
        return "It belongs to the old network, and chartgen does not change it. Edit or remove it."
    if foreign.role == "network":
        return f"It belongs to a fast network. To change that, set {run.key}.fastNetwork=auto."
    if part.category == "instanceTypes":
        return _instance_type_advice(part.name, run)
    if foreign.role == "model":
        return ""
    if part.category == "zones":
        return f"Name a zone or region of {platform}, or remove that rule."
    counterpart = run.destination.counterpart(part.category, foreign.role)
    if not counterpart:
        return ""
    if run.destination.owns(_LISTED_AS.get(part.category, part.category), counterpart):
        return f"Its counterpart on {platform} is {counterpart}."
    return f"Remove it. On {platform}, that job is done by {counterpart}."


def _instance_type_advice(instance_type: str, run: Run) -> str:
    if run.settings.get("deviceModels"):
        return "Remove that rule, since the model now chooses the nodes."
    for profile in run.profiles.values():
        for name, model in profile.get("models", {}).items():
            if instance_type in model.get("instanceType", ()):
                return f"Remove that rule, and set {run.key}.deviceModels={{{name}}}."
    return f"Name an instance type of {run.destination.name}."
