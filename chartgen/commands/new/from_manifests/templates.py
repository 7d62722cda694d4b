"""Write each object's template, and gather the values that they read."""

from collections.abc import Collection, Mapping

from chartgen.commands.new.from_manifests.free_text import FreeText
from chartgen.commands.new.from_manifests.gpu_choices import GpuChoices
from chartgen.commands.new.from_manifests.gpu_settings import GpuInput
from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.layout import Placed, is_crd, value_keys
from chartgen.commands.new.from_manifests.nodes import Action, Entries, lookup
from chartgen.commands.new.from_manifests.object_values import (
    object_values,
    placeholder_values,
    secret_keys,
)
from chartgen.commands.new.from_manifests.references import References
from chartgen.commands.new.from_manifests.values import FLAG, Values
from chartgen.commands.new.from_manifests.vendor_guards import VendorGuard, guard_vendors_parts
from chartgen.commands.new.from_manifests.workload_values import workload_values
from chartgen.commands.new.from_manifests.yaml_text import template_lines
from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.files.jinja import go_string, render_source
from chartgen.files.yaml import Document, dump
from chartgen.kube.manifests import namespace_of, object_id
from chartgen.kube.secrets import is_secret
from chartgen.tree.paths import Map, dig, ensure

STANDARD_LABELS = {
    "app.kubernetes.io/instance": "{{ .Release.Name | quote }}",
    "app.kubernetes.io/managed-by": "{{ .Release.Service }}",
    "helm.sh/chart": '{{ include "NAME.chart" . }}',
}
_PREFIX_ABOUT = (
    "Puts the release's name before each name and selector, for a second release beside the first."
)
_NAMESPACE_ABOUT = "Renders the Namespace too. Helm can only adopt it, and deletes it on uninstall."


class Templates:
    """The chart's templates and values. The templates in `literal` get no values."""

    def __init__(
        self,
        name: str,
        index: Index,
        references: References,
        layout: Mapping[int, Placed],
        gpu: GpuInput,
        choices: GpuChoices,
        literal: Collection[str] = (),
    ) -> None:
        self.files: dict[str, str] = {}
        self.values = Values()
        self.placeholders: Map = {}  # Values for the Secrets, with which the chart renders.
        self.diagnostics: list[Diagnostic] = []
        self._name = name
        self._index = index
        self._references = references
        self._layout = layout
        self._gpu = gpu
        self._choices = choices
        self._free_text = FreeText(index)
        self._scaled = {
            id(index.find(dig(target, "kind"), dig(target, "name"), namespace_of(each)))
            for each in index.objects
            if (target := dig(each, "spec", "scaleTargetRef"))
        }
        self.values.add(("prefixWithRelease",), False, _PREFIX_ABOUT, FLAG)
        secrets = (each for each in index.objects if is_secret(each) and secret_keys(each))
        references.use_secret_names({id(each): self._secret_name(each) for each in secrets})
        # A workload's own values come before those of its Service.
        for document in sorted(gpu.documents, key=lambda each: not layout[id(each.data)].key):
            file = layout[id(document.data)].file
            self.files[file] = self._text(document, has_values=file not in literal)

    def _secret_name(self, secret: Map) -> str:
        existing = lookup((*self._layout[id(secret)].values, "existingSecret"))
        own = go_string(secret["metadata"]["name"])
        return f'{existing} | default (print (include "{self._name}.prefix" .) {own}) | quote'

    def _text(self, document: Document, *, has_values: bool) -> str:
        manifest = document.data
        if is_crd(manifest):
            if dig(manifest, "spec", "conversion", "webhook"):
                self._tell("crd-names-service", document)
            return dump(manifest)
        tree = self._references.tree_of(manifest)
        self.diagnostics += self._free_text.report(manifest, tree, document.place)
        self._guard_gpu_parts(document, tree)
        condition = self._take_values(document, tree) if has_values or is_secret(manifest) else ""
        if manifest["kind"] == "Namespace" and isinstance(tree["metadata"]["name"], Action):
            condition = self.values.add(("manageNamespace",), False, _NAMESPACE_ABOUT, FLAG)
            self._tell("namespace-left-out", document)
        self._add_labels(tree)
        body = "\n".join(template_lines(tree))
        return render_source("from-manifests/object.yaml", condition=condition, body=body)

    def _take_values(self, document: Document, tree: Map) -> str:
        manifest, placed = document.data, self._layout[id(document.data)]
        self.values.describe(
            placed.values,
            " ".join(f"The {manifest['kind']} {manifest['metadata']['name']}.".split()),
        )
        if placed.key:
            has_autoscaler = id(manifest) in self._scaled
            workload_values(tree, placed, self.values, has_autoscaler=has_autoscaler)
        if is_secret(manifest) and secret_keys(manifest):
            ensure(self.placeholders, *placed.values).update(placeholder_values(manifest))
            self._tell("secret-left-out", document, path=".".join(placed.values))
        return object_values(tree, placed.values, self.values) if value_keys(manifest) else ""

    def _guard_gpu_parts(self, document: Document, tree: Map) -> None:
        manifest = document.data
        if (had := self._gpu.workloads.get(id(manifest))) is None:
            return
        key = self._choices.keys[id(manifest)]
        argument = "." if len(self._choices.workloads) == 1 else f'(list . "{key}")'
        vendor = next(iter(had.targets.values()))["vendor"][0]
        guard = VendorGuard(f'include "{self._name}.gpuVendor" {argument}', vendor, had.traits)
        guard_vendors_parts(tree, manifest, had.without_vendor, guard)
        if had.keeps_devices:
            self._tell("device-in-template", document, vendor=vendor)

    def _add_labels(self, tree: Map) -> None:
        """Add those of Helm's labels that the object does not have."""
        labels = ensure(tree, "metadata", "labels")
        if labels.keys().isdisjoint(STANDARD_LABELS):
            labels[""] = Entries(f'include "{self._name}.labels" .')
            return
        for key, text in STANDARD_LABELS.items():
            labels.setdefault(key, Action(text.replace("NAME", self._name)))

    def _tell(self, code: str, document: Document, **details: object) -> None:
        said = diagnostic(code, document.place, object=object_id(document.data), **details)
        self.diagnostics.append(said)
