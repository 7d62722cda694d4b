"""Replace each secret text outside a Secret with a dummy, as `new --from` reads manifests.

A dummy names the chart value that will supply the real text: `dummy-api-dbPassword-text` stands for
`credentials.api.dbPassword`. The code that builds the chart never sees the real text.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from chartgen.chart.workload_keys import camel_case
from chartgen.diagnostics import ChartgenError, Diagnostic, abridged, diagnostic
from chartgen.files.yaml import Document
from chartgen.kube.credentials import assigned_name
from chartgen.kube.manifests import name_of, namespace_of, object_id
from chartgen.kube.secrets import SecretTexts, is_secret
from chartgen.kube.text_search import Span
from chartgen.tree.paths import Map, dotted, leaves, part_at

KEY = "credentials"
DUMMY = re.compile(r"dummy-(?P<object>\w+)-(?P<key>\w+)-(?P<type>text|number)")
_MOST_LISTED = 10


def put_dummies(documents: Sequence[Document], secrets: SecretTexts) -> Iterator[Diagnostic]:
    """Replace credentials with dummies, and report the values that each object then needs."""
    texts: dict[tuple[str, str], str] = {}  # The secret text for each (object, key).
    for document in documents:
        manifest = document.data
        searched = {"metadata": manifest["metadata"]} if is_secret(manifest) else manifest
        scope = _values_key(name_of(manifest))
        hidden = secrets.hide(searched, partial(_dummy, texts, scope))
        if hidden == searched:
            continue
        _check_replaceable(hidden, document)
        _mark_numbers(hidden, searched)
        manifest.update(hidden)
        paths = dict.fromkeys(".".join(value_path(dummy)) for dummy in DUMMY.finditer(str(hidden)))
        details = {"object": object_id(manifest), "values": abridged(list(paths), _MOST_LISTED)}
        yield diagnostic("credential-left-out", document.place, **details)


def value_path(dummy: re.Match[str]) -> tuple[str, str, str]:
    return KEY, dummy["object"], dummy["key"]


def _dummy(texts: dict[tuple[str, str], str], scope: str, name: str, text: str, span: Span) -> str:
    """Name a dummy after its variable, flag or key. Add a number if that name is taken."""
    secret = text[slice(*span)]
    if secret != text.strip():
        name = assigned_name(text, span) or f"{name} secret"
    key, number = _values_key(name), 1
    while texts.setdefault((scope, key), secret) != secret:
        number += 1
        key = f"{_values_key(name)}{number}"
    return f"dummy-{scope}-{key}-text"


def _values_key(name: str) -> str:
    """Convert a name such as DB_PASSWORD to camelCase."""
    return camel_case(re.sub(r"[A-Z]{2,}", lambda capitals: f" {capitals[0].lower()}", name))


def _mark_numbers(hidden: Map, original: Map) -> None:
    """End a dummy in `-number` if it replaced a number, so that the template does not quote it."""
    for (path, new), (_, old) in zip(list(leaves(hidden)), leaves(original), strict=True):
        if isinstance(old, int) and new != old:
            part_at(hidden, path[:-1])[path[-1]] = new.removesuffix("text") + "number"


def _check_replaceable(hidden: Map, document: Document) -> None:
    """Refuse a secret where no value can replace it: in a name, a namespace, a key or a CRD."""
    is_crd = hidden.get("kind") == "CustomResourceDefinition"
    is_in_name = DUMMY.search(f"{name_of(hidden)} {namespace_of(hidden)}")
    if is_crd or is_in_name or any(DUMMY.search(dotted(path)) for path, _ in leaves(hidden)):
        problem = f"this {document.data['kind']} has a secret text in its name, a key or a schema"
        remedy = "Remove the secret from there, since the chart would have to store it."
        raise ChartgenError("invalid-manifest", document.place, problem=problem, remedy=remedy)
