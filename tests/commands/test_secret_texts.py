"""Which texts count as secret, and in which forms they are found."""

import json
from base64 import b64encode, encodebytes, urlsafe_b64encode
from urllib.parse import quote, quote_plus

import pytest

from chartgen.kube.secrets import SecretTexts

PASSWORD = "p@ss w/ö'rd\"<7>?"


def hidden(tree, **data):
    objects = [{"apiVersion": "v1", "kind": "Secret", "stringData": data}, tree]
    secrets = SecretTexts()
    secrets.add_secrets(objects)
    secrets.add_credentials(objects)
    return secrets.hide(tree, "*")


def variable(line):
    name, _, value = line.partition("=")
    return {"env": [{"name": name, "value": value}]}


@pytest.mark.parametrize(
    "form",
    [
        PASSWORD,
        quote(PASSWORD),
        quote(PASSWORD, safe="").replace("%2F", "%2f"),
        quote_plus(PASSWORD),
        json.dumps(PASSWORD)[1:-1].replace("<", "\\u003c"),
        PASSWORD.replace("'", "''"),
        *(b64encode(f"{'u' * n}{PASSWORD}!".encode()).decode() for n in range(3)),
        urlsafe_b64encode(PASSWORD.encode()).decode().rstrip("="),
        quote(b64encode(PASSWORD.encode()).decode(), safe=""),
        b64encode(b'{"auth": "' + b64encode(f"app:{PASSWORD}".encode()) + b'"}').decode(),
        encodebytes(f"{'-' * 50}{PASSWORD}".encode()).decode().strip(),
    ],
)
def test_a_secret_is_found_in_each_form(form):
    assert hidden({"a": f"one {form} two"}, anything=PASSWORD) == {"a": "one * two"}


@pytest.mark.parametrize(
    ("given", "left"),
    [
        ("DB_PASSWORD=abc", "*"),
        ("PGPASSWORD=123456", "*"),
        ("HF_TOKEN=hf_abcdef", "*"),
        ("AWS_SECRET_ACCESS_KEY=/K7MDENG/bPxRfiCY", "*"),
        ("WEBHOOK_SECRET=two words", "*"),
        ("URL=redis://:p@ss@cache:6379/0", "redis://:*@cache:6379/0"),
        ("URL=https://a/b?token=abc123&page=2", "https://a/b?token=*&page=2"),
        ("RUN=serve --api-key abc123 --port 80", "serve --api-key * --port 80"),
        ("OPTS=-Ddb.password=a;b,c -Xmx1g", "-Ddb.password=* -Xmx1g"),
        ('CONF={"clientSecret": "a b", "id": "c"}', '{"clientSecret": "*", "id": "c"}'),
        ("CONF=user: app\npassword: abc123\n", "user: app\npassword: *\n"),
        ("HEADER=Bearer abc123def", "Bearer *"),
    ],
)
def test_an_evident_credential_is_hidden(given, left):
    assert hidden(variable(given))["env"][0]["value"] == left


@pytest.mark.parametrize(
    "line",
    [
        "TOKENIZERS_PARALLELISM=false",
        "MAX_TOKENS=4096",
        "EOS_TOKEN=endoftext",
        "USE_TOKEN=always",
        "DB_PASSWORD=$(OTHER)",
        "PASSWORD_FILE=/run/x",
        "PRIVATE_KEY=/etc/tls/tls.key",
        "TOKEN_URL=https://login.example.com/token",
        "OPENAI_API_KEY=EMPTY",
        "TLS_SECRET=web-tls",
        "URL=postgres://app:$(DB_PASSWORD)@db:5432/app",
        'RUN=serve --max-tokens 100 --api-key "$KEY" --token=${TOKEN} --no-password db',
        "RUN=token = os.environ['T']\nlogin(token=token, api_key=args.key)",
        "DB_USER=postgres",
        "DB_PORT=5432",
        "DB_HOST=db.example.com",
        "LEVEL=warning",
    ],
)
def test_what_is_no_credential_stays(line):
    data = {"user": "postgres", "port": "5432", "host": "db.example.com", "level": "warning"}
    assert hidden(variable(line), password=PASSWORD, **data) == variable(line)


def test_an_argument_is_known_by_the_flag_before_it():
    given = {"args": ["--api-key", "abc123", "--max-tokens", "100", "--token", "--verbose"]}
    assert hidden(given) == {"args": ["--api-key", "*", *given["args"][2:]]}


def test_a_password_inside_a_secrets_file_is_secret_by_itself():
    data = {"config": "url: postgres://app:abc123@db\napiKey: def456\n"}
    assert hidden({"a": "abc123", "b": "def456"}, **data) == {"a": "*", "b": "*"}


def test_a_word_that_is_a_password_is_hidden_as_a_word():
    given = {"a": "my sunshine", "b": "sunshines"}
    assert hidden(given, password="sunshine") == {"a": "my *", "b": "sunshines"}


def test_a_password_that_also_names_things_is_hidden_only_as_the_password():
    given = {"image": "postgres:16", "url": "postgres://postgres:postgres@db"}
    assert hidden(given, password="postgres") == {**given, "url": "postgres://postgres:*@db"}
