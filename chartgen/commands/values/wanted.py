"""Work out what a chart's objects should look like once they have GPU access.

This changes Helm's output as the command `chartgen render` would. `chartgen values` then searches
for values with which the chart prints the same objects itself.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chartgen.commands.values.renders import ObjectKey
from chartgen.diagnostics import ChartgenError, Diagnostic, Place
from chartgen.files.yaml import Document
from chartgen.gpu.apply.dra import CLAIM
from chartgen.gpu.checks.outcome import with_findings
from chartgen.gpu.lift.moving import move_documents
from chartgen.gpu.rendering import Mode
from chartgen.gpu.results import Results, results_of
from chartgen.gpu.run import Run, as_list
from chartgen.gpu.transform import transform
from chartgen.kube.held_devices import claim_source, class_names, is_device_of
from chartgen.kube.kinds import pools_of
from chartgen.kube.manifests import name_of, object_id
from chartgen.kube.workloads import Workload
from chartgen.settings.profiles import Profile
from chartgen.settings.project import NO_PROJECT, Project
from chartgen.settings.types import Settings
from chartgen.tree.paths import Map, clone, dig, leaves

# These codes mean that the chart already asks for a device, which adding would leave in place. The
# request is then run again, as a replacement.
_HAS_DEVICE = ("second-device", "own-device-request")


class GpuRequest(NamedTuple):
    """The GPU access that the user asks for."""

    settings: Settings
    key: str
    profiles: Mapping[str, Profile]
    vendors: list[str]  # The vendors that the user named.
    mode: Mode = "add"
    claim_template: str = ""  # An existing ResourceClaimTemplate to use, in place of a new one.
    can_add_objects: bool = False  # True if there is a file to write new objects to.
    project: Project = NO_PROJECT


class Wanted(NamedTuple):
    """The chart's workloads with the requested GPU access, and the new objects that they need."""

    workloads: dict[ObjectKey, Workload]  # Every workload, changed or not.
    changed: list[tuple[ObjectKey, Workload]]
    new_objects: list[Map]
    diagnostics: list[Diagnostic]


def wanted_of(
    objects: Mapping[ObjectKey, Map], repository_claims: Sequence[Map], request: GpuRequest
) -> Wanted:
    """Return the chart's objects as they would be with GPU access added, replaced or removed."""
    results = _transformed(objects, repository_claims, request, request.mode)
    if request.mode == "add" and any(report.code in _HAS_DEVICE for report in results.diagnostics):
        results = _transformed(objects, repository_claims, request, "replace")
    run = Run(request.settings, request.key)
    results = with_findings(results, run, request.profiles, lints_all=False)
    workloads, changed, new_objects = {}, [], list(results.classes)
    for object_key, result in zip(objects, results.documents, strict=False):
        if pools := pools_of(result.data or {}, run.kinds):
            workload = Workload(result.data, pools, result.document)
            if result.after:
                raise ChartgenError(
                    "daemonset-cannot-split", workload.place, workload=workload.id, key=request.key
                )
            workloads[object_key] = workload
            if result.is_changed:
                changed.append((object_key, workload))
        new_objects.extend(result.before)
    existing = set(map(object_id, repository_claims))
    new_objects = [manifest for manifest in new_objects if object_id(manifest) not in existing]
    if request.claim_template:
        _check_template([*objects.values(), *repository_claims], request)
        new_objects = [
            manifest for manifest in new_objects if manifest["kind"] != "ResourceClaimTemplate"
        ]
        for _, workload in changed:
            _use_template(workload, request.claim_template)
    diagnostics = [report for report in results.diagnostics if report.code != "object-removed"]
    return Wanted(workloads, changed, new_objects, diagnostics)


def _transformed(
    objects: Mapping[ObjectKey, Map],
    repository_claims: Sequence[Map],
    request: GpuRequest,
    mode: Mode,
) -> Results:
    """Transform copies of the objects, together with the claim templates that they name."""
    documents = []
    claim_names = set()
    for (template, _, _), manifest in objects.items():
        documents.append(Document({"kind": "", **clone(manifest)}, "", Place(template)))
        for path, leaf in leaves(manifest):
            if "resourceClaims" in path:
                claim_names.add(str(leaf))
    for manifest in repository_claims:
        if name_of(manifest) in claim_names:
            documents.append(Document(clone(manifest), "", Place()))
    if mode == "add":
        return results_of(documents, transform(documents, request.settings, request.key))
    vendors = request.vendors
    if request.mode == "add":  # The user asked for a vendor, even if that is the default one.
        vendors = as_list(request.settings.block["vendor"])
    return move_documents(
        documents, request.settings, request.key, request.profiles, vendors, None, goal=mode
    )


def _check_template(objects: Sequence[Map], request: GpuRequest) -> None:
    """Refuse the --claim-template if it is among `objects`, and is for another vendor."""
    claim = {"resourceClaimTemplateName": request.claim_template}
    _, devices = claim_source(claim, {object_id(manifest): manifest for manifest in objects})
    classes: list[str] = []
    for device_request in devices.get("requests", ()):
        classes += class_names(device_request)
    if not classes or not (request.vendors or request.mode == "add"):
        return
    for vendor in as_list(request.settings.block["vendor"]):
        if not any(is_device_of(name, request.settings.profiles[vendor]) for name in classes):
            problem = f"this template asks for {classes[0]}, which is not a device of {vendor}"
            remedy = "Name a template for that vendor, or choose the vendor of this one."
            raise ChartgenError(
                "invalid-option", Place("--claim-template"), problem=problem, remedy=remedy
            )


def _use_template(workload: Workload, name: str) -> None:
    """Point the claims that chartgen added to a workload at an existing claim template."""
    for pool in workload.pools:
        for claim in pool.spec.get("resourceClaims") or ():
            if str(dig(claim, "name")).startswith(CLAIM):
                claim["resourceClaimTemplateName"] = name
