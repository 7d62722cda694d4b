"""The warnings of names and the namespace in texts that cannot follow the release."""

import pytest

from chartgen.commands.new.from_manifests.free_text import FreeText
from chartgen.commands.new.from_manifests.index import Index
from chartgen.diagnostics import NOWHERE
from tests.commands.new.from_manifests.builders import data, thing

INPUT = "Service/db ConfigMap/cm Secret/s ServiceAccount/sa AWebhook/hook Job/job Namespace/ns"
NOT_REFERENCES = """containers initContainers ports port targetPort volumes env volumeMounts labels
    matchLabels selector nodeSelector values key metadata resources path subPath containerName
    endpoints"""


def said(text, code, namespace="shop"):
    search = FreeText(Index([*map(thing, INPUT.split())], namespace))
    notes = search.report(thing("Thing/x"), data(text), NOWHERE)
    return "".join(note.message for note in notes if note.code == code)


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("args: ['s:db']", "db at args[0], s at args[0]"),
        ("command: a cm, value: a sa", "cm at command, sa at value"),
        ("data: {a: a hook}, annotations: {a: a db}", "hook at data.a, db at annotations.a"),
        ("value: job, args: a job", "job at value"),
        ("a: job, b: a db, c: ns, value: my-db", "job at a"),
        ("env: {a: {b: job}, c: [job]}, metadata: {a: {b: job}}", "job at env.a.b"),
        (f"a: [{'s, ' * 7}]", ", ".join(f"s at a[{n}]" for n in range(6)) + " and 1 more"),
    ],
)
def test_a_name_is_noted_inside_free_text_or_as_a_whole_field(text, mentions):
    assert f"such as a URL: {mentions}. Those references" in said(text, "name-in-text")


@pytest.mark.parametrize("key", NOT_REFERENCES.split())
def test_some_fields_never_name_an_object(key):
    assert said(f"spec: {{{key}: db}}", "name-in-text") == ""


@pytest.mark.parametrize(
    ("text", "is_noted"),
    [
        ("value: shop", True),
        ("a: {namespace: shop}", True),
        ("metadata: {namespace: shop}", False),
        ("a: shop", False),
        ("a: x.shop.svc", True),
        ("a: x.shop.svcs", False),
        ("a: 'system:serviceaccount:shop:a'", True),
        ("a: 'system:serviceaccounts:shop'", True),
        ("a: --namespace=shop", True),
        ("a: 'NAMESPACES: shop'", True),
        ("a: namespace=shop-2", False),
        ("a: 'db.shop:80'", True),
        ("a: x.shop db.shop.com my_db.shop db.shop-2", False),
    ],
)
def test_the_namespace_is_noted_only_where_it_is_used_as_one(text, is_noted):
    assert bool(said(text, "namespace-in-text")) == is_noted


def test_a_shared_namespace_alone_is_not_noted():
    assert said("value: default", "namespace-in-text", "default") == ""
