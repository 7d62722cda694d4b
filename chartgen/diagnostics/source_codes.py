"""Diagnostics of `new --from`, which makes a chart from manifests."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "object-repeated": Wording(
        "error",
        "{object} is defined twice, here and at {first}, and a chart can hold only one.",
        "Leave one out. If one is a kustomize patch, pipe in the built objects: `kustomize build "
        "DIR | chartgen new CHART --from -`.",
    ),
    "chart-unproven": Wording(
        "error",
        "the chart would not reproduce the input, so it was not written: {problem}.",
        "Correct that field, or leave the object out and add its template by hand.",
    ),
    "kustomization-ignored": Wording(
        "warning",
        "this folder has a kustomization, which chartgen does not apply.",
        "To apply it, run `kustomize build DIR | chartgen new CHART --from -`.",
    ),
    "namespace-in-text": Wording(
        "warning",
        "{object} has the namespace {namespace} inside a longer string, at {paths}. That string "
        "stays the same if you install the chart in another namespace.",
        "Change that text when you install in another namespace.",
    ),
    "crd-names-service": Wording(
        "warning",
        "{object} names the Service of its conversion webhook, and Helm does not template the "
        "files in crds/.",
        "If you install in another namespace, edit the Service's namespace in the CRD's file. If "
        "you set prefixWithRelease=true, edit the Service's name there.",
    ),
    "hook-keeps-gpu": Wording(
        "warning",
        "{object} is a Helm hook, so the chart's GPU settings do not change the GPU that it asks "
        "for.",
        "When you change the vendor, change the GPU resources in the hook's template by hand.",
    ),
    "cannot-move": Wording(
        "error",
        "this chart cannot change the GPU of {workload} as the values ask: {problem}",
        "Run `chartgen values` with these values. Or change the manifests with `chartgen render "
        "--replace`, and then run `chartgen generate --from`.",
    ),
    "gpu-line-changed": Wording(
        "error",
        "the values change {entry} of {workload}, but the GPU setting {setting} still comes from "
        "what the original manifests had there.",
        "Set {key}.{setting} to match your change.",
    ),
    "kept-literal": Wording(
        "note",
        "{object} cannot be configured through the chart's values. chartgen tried to template it, "
        "but {where} then differed from the manifest.",
        "To change the object, edit its template.",
    ),
    "made-by-the-cluster": Wording(
        "note",
        "these objects are left out of the chart, because the cluster creates them: {objects}.",
        "",
    ),
    "namespace-left-out": Wording(
        "note",
        "{object} is rendered only with manageNamespace=true, since the namespace must exist "
        "before Helm can install.",
        "Install with --create-namespace.",
    ),
    "secret-left-out": Wording(
        "note",
        "the data of {object} is not in the chart.",
        "When you install, give the data under {path}.data, or set {path}.existingSecret.",
    ),
    "secret-copy-left-out": Wording(
        "warning",
        "the annotation {annotation} of {object} holds a Secret's data, so it is not in the chart.",
        "If you need it, add it to the template, and take its text from a value.",
    ),
    "credential-left-out": Wording(
        "note",
        "{object} holds credentials, which are not in the chart.",
        "When you install, give {values}.",
    ),
    "secret-copy-remains": Wording(
        "warning",
        "this line contains a copy of a secret from the manifests.",
        "Make the line read the secret from the chart's values. If the file was ever committed, "
        "rotate the secret.",
    ),
    "name-in-text": Wording(
        "note",
        "{object} seems to mention other objects in places that chartgen cannot rewrite, such as a "
        "URL: {names}. Those references break if the value prefixWithRelease or existingSecret "
        "renames the objects.",
        "If you set either value, correct the name yourself, in the values or in the template.",
    ),
}
