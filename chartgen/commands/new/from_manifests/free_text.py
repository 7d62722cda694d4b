"""For `new --from`, warn of object names and the namespace inside strings, such as a URL.

The chart cannot template those, so they stay as they are under another release name or namespace.
"""

import re
from collections.abc import Iterator

from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.references import SHARED_NAMESPACES, keeps_its_name
from chartgen.diagnostics import Diagnostic, Place, abridged, diagnostic
from chartgen.kube.manifests import object_id
from chartgen.tree.paths import KeyPath, Map, dotted, leaves

_WORD = re.compile(r"[-a-z0-9]+")
_NAMED_IN_TEXT = ("Service", "ConfigMap", "Secret", "ServiceAccount")
_TEXT_FIELDS = {"args", "command", "value", "data", "annotations"}
# In these keys and their children, a text that equals an object's name is not a reference.
_NOT_REFERENCES = {"containers", "initContainers", "ports", "port", "targetPort", "volumes", "env"}
_NOT_REFERENCES |= {
    "volumeMounts",
    "labels",
    "matchLabels",
    "selector",
    "nodeSelector",
    "values",
    "key",
}
_NOT_REFERENCES |= {"metadata", "resources", "path", "subPath", "containerName", "endpoints"}
_MOST_LISTED = 6


class FreeText:
    """Searches an object's strings, once its known references have been templated."""

    def __init__(self, index: Index) -> None:
        self._names: set[str] = set()  # The names that free text is likely to mention.
        self._all_names: set[str] = set()
        for manifest in index.objects:
            if keeps_its_name(manifest):
                continue
            kind, name = manifest["kind"], manifest["metadata"]["name"]
            self._all_names.add(name)
            if kind in _NAMED_IN_TEXT or "Webhook" in kind:
                self._names.add(name)
        self._namespace = index.namespace
        main = re.escape(index.namespace)
        # A namespace often has its application's name, so match it only where it is used as one.
        self._namespace_pattern = re.compile(
            rf"\.{main}\.svc\b|(?:serviceaccounts?:|namespaces?[=:] *){main}(?![-\w])",
            re.IGNORECASE,
        )
        # The `db` of a host name such as db.shop, in the namespace shop.
        self._short_host = re.compile(rf"(?<![-\w])([-a-z0-9]+)\.{main}(?![-\w.])")

    def report(self, manifest: Map, tree: Map, place: Place) -> Iterator[Diagnostic]:
        """Warn of the names and the namespace left in `tree`, the templated copy of `manifest`."""
        texts = [(path, leaf) for path, leaf in leaves(tree) if isinstance(leaf, str)]
        paths = [dotted(path) for path, text in texts if self._has_namespace(path, text)]
        if paths:
            details = {"namespace": self._namespace, "paths": abridged(paths, _MOST_LISTED)}
            yield diagnostic("namespace-in-text", place, object=object_id(manifest), **details)
        mentions = []
        for path, text in texts:
            mentions += [f"{name} at {dotted(path)}" for name in self._names_in(path, text)]
        if mentions:
            listed = abridged(mentions, _MOST_LISTED)
            yield diagnostic("name-in-text", place, object=object_id(manifest), names=listed)

    def _names_in(self, path: KeyPath, text: str) -> list[str]:
        """List the object names in a free text. Any other field must equal a name as a whole."""
        if _TEXT_FIELDS & set(path):
            if mentioned := self._names.intersection(_WORD.findall(text)):
                return sorted(mentioned)
            return [text] if text in self._all_names else []
        keys = [step for step in path if isinstance(step, str)]
        is_reference = _NOT_REFERENCES.isdisjoint(keys[-2:]) and keys[0] != "metadata"
        return [text] if is_reference and text in self._all_names else []

    def _has_namespace(self, path: KeyPath, text: str) -> bool:
        if self._namespace not in text:
            return False
        if text == self._namespace:
            is_shared = text in SHARED_NAMESPACES
            return not is_shared and path[-1] in ("value", "namespace") and path[0] != "metadata"
        hosts = self._short_host.findall(text)
        return bool(self._namespace_pattern.search(text)) or not self._names.isdisjoint(hosts)
