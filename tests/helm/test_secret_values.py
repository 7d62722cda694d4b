"""What of the user's values is kept out of messages and of suggested values."""

import pytest

from chartgen.helm.secret_values import Secrets


@pytest.mark.parametrize(
    "values",
    [
        {"masterKey": "hunter22"},
        {"db_pass": "hunter22"},
        {"DB_PWD": "hunter22"},
        {"auth": {"anything": "hunter22"}},
        {"apiKeys": ["hunter22"]},
        {"extraEnv": [{"name": "A", "value": "hunter22"}]},
        {"url": "redis://app:hunter22@cache"},
        {"header": "Bearer hunter22"},
        {"flags": ["--api-key", "hunter22"]},
        {"config": "user: app\npassword: hunter22\n"},
    ],
    ids=str,
)
def test_a_secret_is_hidden_as_written_and_in_base64(values):
    secrets = Secrets(values)
    assert secrets.hidden("bad xhunter22x, aHVudGVyMjI=") == "bad x(hidden)x, (hidden)"
    assert secrets.are_in(values, apart_from=[])


def test_a_text_with_a_doubtful_credential_is_hidden_whole():
    url = "https://example.com/blob?sig=abc"
    assert Secrets({"url": url}).hidden(f"bad {url}") == "bad (hidden)"


def test_names_and_rules_for_nodes_are_not_secret():
    values = {
        "image": "example.com/app",
        "auth": {"secretName": "my-login", "tolerations": [{"key": "dedicated"}]},
    }
    assert not Secrets(values).are_in(values, apart_from=[])


def is_secret(values, text="abc", rendered=()):
    return Secrets(values, rendered).are_in([text], apart_from=[])


FREE_TEXT = "env envs envVar extraEnvVars environment environmentVariables envVariables envRaw "
FREE_TEXT += "extraArgs command options volumeAttributes parameters"
SCHEDULING = "tolerations nodeSelector affinity limits requests resourceClaims"


@pytest.mark.parametrize("key", FREE_TEXT.split())
def test_free_text_is_secret_if_its_key_ends_in_such_a_word(key):
    assert is_secret({key: {"a": "abc"}})
    assert not is_secret({f"{key}Mode": {"a": "abc"}})


@pytest.mark.parametrize("key", SCHEDULING.split())
def test_only_what_is_below_a_scheduling_key_is_public(key):
    assert not is_secret({"env": {key: {"a": "abc"}}})
    assert is_secret({"env": {key: "abc"}})


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ({"name": "abc"}, "abc", False),
        ({"secretName": "abc"}, "abc", False),
        ({"mountPath": "abc"}, "abc", False),
        ({"valueFrom": {"a": "abc"}}, "abc", False),
        ({"name": {"a": "abc"}}, "abc", True),
        ({"a": 12}, 12, True),
        ({"a": ""}, "", False),
        ({"a": True}, True, False),
        ({"a": "abcde"}, "-abcde-", False),
        ({"a": "abcdef"}, "-abcdef-", True),
    ],
    ids=str,
)
def test_which_parts_of_a_variable_are_secret(entry, text, expected):
    assert is_secret({"env": [entry]}, text) == expected


def test_a_value_is_secret_if_a_secret_holds_it():
    secret = {"apiVersion": "v1", "kind": "Secret", "stringData": {"a": "abc"}}
    assert is_secret({"colour": "abc"}, rendered=[secret])
    assert not is_secret({"colour": "abc"})


def test_a_text_that_is_known_anyway_does_not_count():
    assert not Secrets({"env": "abc"}).are_in({"a": "abc"}, apart_from={"b": ["abc"]})
