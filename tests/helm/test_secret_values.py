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
