"""For `new --from`, write each manifest as a Helm template, and gather the values that it reads.

A `tree` is a copy of a manifest in which pieces of Go template replace some of the fields.
"""

from collections.abc import Collection, Mapping, Sequence

from chartgen.commands.new.from_manifests import usual_names
from chartgen.commands.new.from_manifests.credential_values import require_credentials
from chartgen.commands.new.from_manifests.free_text import FreeText
from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.layout import ObjectLayout, is_crd
from chartgen.commands.new.from_manifests.nodes import Action, Entries, ValuePath, action, lookup
from chartgen.commands.new.from_manifests.object_values import (
    object_values,
    placeholder_values,
    secret_keys,
)
from chartgen.commands.new.from_manifests.references import References, keeps_its_name
from chartgen.commands.new.from_manifests.service_accounts import KEY as ACCOUNT_KEY
from chartgen.commands.new.from_manifests.service_accounts import name_pipeline, offer_account
from chartgen.commands.new.from_manifests.values import FLAG, TEXT, Values
from chartgen.commands.new.from_manifests.workload_values import workload_values
from chartgen.commands.new.from_manifests.yaml_text import template_lines
from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.files.jinja import render_source
from chartgen.files.yaml import Document, dump
from chartgen.kube.kinds import Pool, builtin_kinds, pools_of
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
    """Builds the chart's templates in `files`, and their `values`, as it is constructed.

    In the files named in `literal`, fields stay as they are instead of becoming values.
    """

    def __init__(
        self,
        name: str,
        index: Index,
        references: References,
        layout: Mapping[int, ObjectLayout],
        documents: Sequence[Document],
        literal: Collection[str],
    ) -> None:
        self.files: dict[str, str] = {}
        self.values = Values(name, usual_names.app_name(index, layout))
        self.placeholders: Map = {}  # Values for the Secrets, with which the chart renders.
        self.diagnostics: list[Diagnostic] = []
        self._name = name
        self._index = index
        self._references = references
        self._layout = layout
        self._taken = {object_layout.file for object_layout in layout.values()}
        self._paths = {object_layout.values for object_layout in layout.values()}
        self._free_text = FreeText(index)
        self._scaled = _autoscaled_ids(index)
        self.values.add(("prefixWithRelease",), False, _PREFIX_ABOUT, FLAG)
        if self.values.app_name:
            usual_names.name_values(self.values)
            references.use_app_name(self.values.app_name)
        self._add_globals()
        self._ports: dict[int, tuple[int, Action]] = {}
        names = {}
        for manifest in index.objects:
            object_layout, number = layout[id(manifest)], usual_names.only_port(manifest)
            if number and object_layout.file not in literal:
                self._ports[id(manifest)] = number, usual_names.port_node(object_layout.values)
            if pipeline := self._name_pipeline(manifest):
                names[id(manifest)] = pipeline
        references.use_ports(self._ports)
        references.use_names(names)
        # Write the workloads first, so that their values precede their Services' in values.yaml.
        for document in sorted(documents, key=lambda document: not layout[id(document.data)].key):
            file = layout[id(document.data)].file
            self.files[file] = self._text(document, has_values=file not in literal)
        self._offer_ingress()

    def _offer_ingress(self) -> None:
        """Add an optional Ingress, if the input has none, for the Service of the only workload."""
        objects = self._index.objects
        has_ingress = any(manifest["kind"] == "Ingress" for manifest in objects)
        if not self.values.app_name or has_ingress or usual_names.INGRESS_FILE in self.files:
            return
        for manifest in objects:
            if id(manifest) in self._ports and self._layout[id(manifest)].values == ("service",):
                text = usual_names.offer_ingress(manifest, self._index, self.values)
                self.files[usual_names.INGRESS_FILE] = text

    def _add_globals(self) -> None:
        about = "A registry for every image, in place of its own."
        if any(object_layout.key for object_layout in self._layout.values()):
            self.values.add(("global", "imageRegistry"), "", about, TEXT)
            self.values.open_group(("global",), {"additionalProperties": True})

    def _name_pipeline(self, manifest: Map) -> str:
        """Return the pipeline for an object's name if the values can replace it, or else ""."""
        path = self._layout[id(manifest)].values
        if is_secret(manifest) and secret_keys(manifest):
            key = "existingSecret"
        elif manifest["kind"] == "ServiceAccount" and path and not keeps_its_name(manifest):
            key = "name"
        else:
            return ""
        return name_pipeline(self.values, path, key, manifest["metadata"]["name"])

    def _text(self, document: Document, *, has_values: bool) -> str:
        """Write an object's template."""
        manifest = document.data
        if is_crd(manifest):
            if dig(manifest, "spec", "conversion", "webhook"):
                self._report("crd-names-service", document)
            return dump(manifest)
        tree = self._references.tree_of(manifest)
        self.diagnostics += self._free_text.report(manifest, tree, document.place)
        require_credentials(tree, self.values, self.placeholders)
        # Add Helm's labels first, since a bare Pod's labels are then extended by `podLabels`.
        self._add_labels(tree)
        if manifest["kind"] == "ServiceAccount" and (name := self._name_pipeline(manifest)):
            tree["metadata"]["name"] = action(name)
        # Other templates read the value that replaces a name, so even a literal object needs it.
        has_values = has_values or bool(self._name_pipeline(manifest))
        condition = self._take_values(document, tree) if has_values else ""
        if manifest["kind"] == "Namespace" and isinstance(tree["metadata"]["name"], Action):
            condition = self.values.add(("manageNamespace",), False, _NAMESPACE_ABOUT, FLAG)
            self._report("namespace-left-out", document)
        return _object_text(tree, condition)

    def _take_values(self, document: Document, tree: Map) -> str:
        """Move an object's fields into values. Return the condition for rendering it, or ""."""
        manifest, object_layout = document.data, self._layout[id(document.data)]
        self.values.describe(
            object_layout.values,
            " ".join(f"The {manifest['kind']} {manifest['metadata']['name']}.".split()),
        )
        if object_layout.key:
            pools = pools_of(tree, builtin_kinds())
            has_autoscaler = id(manifest) in self._scaled
            workload_values(tree, object_layout, self.values, has_autoscaler=has_autoscaler)
            self._offer_account(manifest, tree, pools)
        if is_secret(manifest) and secret_keys(manifest):
            ensure(self.placeholders, *object_layout.values).update(placeholder_values(manifest))
            self._report("secret-left-out", document, path=".".join(object_layout.values))
        if id(manifest) in self._ports:
            usual_names.port_value(
                tree, object_layout.values, self.values, self._ports[id(manifest)][0]
            )
        skips_object_values = object_layout.key or not object_layout.values
        return "" if skips_object_values else object_values(tree, object_layout.values, self.values)

    def _offer_account(self, manifest: Map, tree: Map, pools: list[Pool]) -> None:
        """Add an optional ServiceAccount for a workload, if its `serviceAccount` key is free."""
        object_layout, name = self._layout[id(manifest)], manifest["metadata"]["name"]
        path = (*object_layout.values, ACCOUNT_KEY)
        if path in self._paths:
            return
        offered = offer_account(tree, name, pools, object_layout.values, self.values)
        if not offered:
            return
        account, condition = offered
        self._add_labels(account)
        stem = "templates/"
        if object_layout.values:  # One of several workloads, so name the file after it.
            stem = object_layout.file.removesuffix(".yaml") + "-"
        file, number = f"{stem}serviceaccount.yaml", 1
        while file in self._taken:
            number += 1
            file = f"{stem}serviceaccount{number}.yaml"
        self.files[file] = _object_text(account, condition, path)

    def _add_labels(self, tree: Map) -> None:
        """Add each of Helm's standard labels that the object lacks."""
        labels = ensure(tree, "metadata", "labels")
        if labels.keys().isdisjoint(STANDARD_LABELS):
            labels[""] = Entries(f'include "{self._name}.labels" .')
            return
        for key, text in STANDARD_LABELS.items():
            labels.setdefault(key, Action(text.replace("NAME", self._name)))

    def _report(self, code: str, document: Document, **details: object) -> None:
        name = object_id(document.data)
        self.diagnostics.append(diagnostic(code, document.place, object=name, **details))


def _autoscaled_ids(index: Index) -> set[int]:
    """Return the ids of the objects that an autoscaler targets."""
    ids = set()
    for manifest in index.objects:
        if target := dig(manifest, "spec", "scaleTargetRef"):
            workload = index.find(dig(target, "kind"), dig(target, "name"), namespace_of(manifest))
            ids.add(id(workload))
    return ids


def _object_text(tree: Map, condition: str, account: ValuePath = ()) -> str:
    """Write a template. `account` is the values path of a ServiceAccount that is optional."""
    where = ".".join(account)
    return render_source(
        "from-manifests/object.yaml",
        condition=condition,
        body="\n".join(template_lines(tree)),
        annotations=lookup((*account, "annotations")) if account else "",
        unused_annotations=f"{where}.annotations needs {where}.create=true.",
    )
