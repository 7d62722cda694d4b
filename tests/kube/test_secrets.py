import pytest

from chartgen.kube.secrets import SecretTexts, is_secret, secret_texts

CERTIFICATE = f"-----BEGIN CERTIFICATE-----\n{'C' * 40}\n-----END CERTIFICATE-----\n"


def secret(annotations=None, **data):
    metadata = {"name": "my-app-1", "namespace": "my-shop-1", "annotations": annotations}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}


def holding(*objects, made_up=()):
    texts = SecretTexts()
    texts.add_secrets(objects, made_up)
    return texts


def test_only_the_core_kind_is_a_secret_in_any_case():
    kinds = [("v1", "secret"), ("example.com/v1", "Secret"), ("v1", "ConfigMap")]
    assert [is_secret({"apiVersion": a, "kind": k}) for a, k in kinds] == [True, False, False]


def test_the_values_of_secrets_are_decoded_where_they_can_be():
    manifest = secret(a="YQ==", b=None, c={}, d=[], e=" ", f=0) | {"data": {"a": "Yg==", "b": "c"}}
    assert secret_texts([manifest, secret(a="d") | {"kind": "Other"}]) == {"YQ==", "0", "b", "c"}


SETTINGS = ["dbName", "namespace", "USER", "host", "port", "database", "region"]
CREDENTIALS = ["PASSx", "pw", "pwd", "secrets", "tokens", "a.key", "auth", "credentials"]
COMMON = ["A" + "a" * 13, "A" * 14, "123456", "10.20.30", "a-1_b"]
RARE = ["a" * 15, "A" * 15, "1234567", "a-1_bc", "aBcdef"]


@pytest.mark.parametrize(
    ("keys", "values", "is_hidden"),
    [
        (SETTINGS, ["x-1234"], False),
        (["hosts", "a"], RARE, True),
        (["a", "keys", "author", "pwx"], [*COMMON, "y-app-1", "my-shop"], False),
        (CREDENTIALS, ["hunter", "/a/b/cd", "y-app-1"], True),
        (["password"], ["true", "my-app-1"], False),
        (["tls.key"], [CERTIFICATE * 2], False),
    ],
)
def test_a_secrets_entry_is_hidden_unless_it_is_only_there_for_convenience(keys, values, is_hidden):
    for key in keys:
        for value in values:
            hidden = holding(secret(**{key: f"{value}\n"})).hide(f"<{value}>", "#")
            assert (key, hidden) == (key, "<#>" if is_hidden else f"<{value}>")


def test_the_lines_of_a_private_key_are_hidden_and_those_of_its_certificate_are_not():
    texts = holding(secret(a=f"{CERTIFICATE} {'K' * 40}=\r\n{'L' * 39}\n"))
    lines = ["C" * 40, "K" * 40 + "=", "L" * 39]
    assert texts.hide(lines, "#") == [lines[0], "#", lines[2]]


def test_a_password_in_a_url_is_hidden_alone_unless_it_is_made_up():
    manifest = secret(host="db://a:p%40ss-1@b", a="sample-1", password="sample-2")
    texts = holding(manifest, made_up=["sample-1", "sample-2"])
    assert texts.hide("p@ss-1 sample-1 sample-2", "#") == "# sample-1 sample-2"


@pytest.mark.parametrize("field", ["kind", "apiVersion", "image", "user", "postgres"])
def test_a_word_that_is_also_public_is_hidden_only_as_the_credential(field):
    texts = SecretTexts(["postgres"])
    assert texts.hide("postgres postgresql", "#") == "# postgresql"
    texts.add_credentials([{field: "" if field == "postgres" else "a_postgres:1"}])
    tree = {"a": "postgres", "password": ["postgres", "other"], "args": ["--token", "postgres"]}
    assert texts.hide(tree, "#") == {**tree, "password": ["#", "other"], "args": ["--token", "#"]}


def test_credentials_are_not_read_from_crds_or_undecoded_data():
    texts, entry = SecretTexts(), {"password": "x-1234"}
    crd = {"kind": "CustomResourceDefinition", "spec": entry}
    texts.add_credentials([crd, secret(**entry) | {"data": entry}])
    assert texts.count() == 0
    texts.add_credentials([{"data": entry, "user": "aB1234", "token": "aB1234"}])
    assert texts.hide("x-1234 aB1234", "#") == "# #"


def test_texts_and_names_add_up():
    first, second = SecretTexts(["a-1234", "b-1234"]), SecretTexts(["c-1234", "d-1234"])
    assert first.hide("b-1234", "#") == "#"
    first.add_names(["b-1234"])
    second.add_names(["d-1234"])
    assert first.hide("b-1234", "#") == "b-1234"
    assert (first | second).hide("a-1234 b-1234 c-1234 d-1234", "#") == "# b-1234 # d-1234"
    assert (first | second).count() == 6


def test_keys_and_long_numbers_are_hidden_too():
    texts = SecretTexts(["1234567", "123456", "True"])
    tree = {"1234567": [1234567, 123456, 7654321, 91234567, True]}
    assert texts.hide(tree, "#") == {"#": ["#", 123456, 7654321, 91234567, True]}
    assert texts.hide({"a": "-1234567"}, lambda *given: str(given)) == {
        "a": "-('a', '-1234567', (1, 8))"
    }


def test_the_annotations_that_copy_a_secret_are_listed():
    whole = {
        "kubectl.kubernetes.io/last-applied-configuration": "x",
        "kapp.k14s.io/original": "x",
        "objectset.rio.cattle.io/applied": "x",
        "banzaicloud.com/last-applied": "x",
        "openshift.io/token-secret.value": "x",
        "data": '{"data" : 1}',
        "stringData": '{"stringData":1}',
    }
    copies = {"short": "admin", "long": "my-db-host", "known": "x-1234", "token": "public"}
    others = {"part": "admins", "name": "admin", "Namespaces": "admin", "null": None}
    others |= {"app": "my-app-1", "shop": "my-shop-1"}
    data = {"user": "admin", "host": "db-hos", "a": "my-app-1", "b": "my-shop-1"}
    texts = SecretTexts(["x-1234", "public"])
    texts.add_names(["public"])

    def listed(manifest):
        return [key for _, key in texts.annotations_in(manifest)]

    assert listed(secret(whole | copies | others, **data)) == [*whole, *copies]
    assert listed(secret(dict.fromkeys(whole))) == []
    assert listed(secret({"a": "<db-host>"}, host="db-host\n")) == ["a"]
    nested = {"kind": "Job", "spec": [{"metadata": {"annotations": whole | copies}}]}
    assert listed(nested) == ["known", "token"]
