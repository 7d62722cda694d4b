"""Recognise a credential by the name before it, as in `DB_PASSWORD=x` or `--api-key x`.

chartgen needs this to keep credentials out of what it stores or prints. `credential_spans` finds
only the evident ones, since hiding harmless text would spoil the output. `may_name_a_secret` and
`may_hold_credential` accept doubtful ones too, for callers that lose little by a false alarm.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from chartgen.kube.text_search import Span

_KINDS_OF_KEY = "api|access|account|encryption|license|master|private|secret|signing"
# The next two patterns match a name in snake_case.
_CREDENTIAL = re.compile(
    r"(passw(or)?d|passphrase|(_|require)pass|_pwd|token"
    rf"|({_KINDS_OF_KEY})_?key"
    r"|(api|app|client|cookie|jwt|session|shared|signing)_?secret)\Z"
)
# Names that look like a credential's but are not, such as `existing_password` and `eos_token`.
_LOOKALIKE = re.compile(
    r"(\A|_)(existing|checksum|inject|no|use|ask|allow|enable|disable|skip)_"
    r"|(\A|_)(bos|eos|pad|unk|sep|cls|mask|stop|start|end|max|new|per|first)_token"
    r"|(\A|_)(proxy|first|single|two|multi)_pass\Z|(pull|tls|cert)_secret"
)
_HARMLESS_VALUE = re.compile(
    # A keyword, a small number or punctuation.
    r"(?i:true|false|yes|no|on|off|none|null|nil|empty|required|optional|str|string)|\d{1,3}|\W*"
    # A variable or a placeholder.
    r"|.*(\$\(\w.*\)|\$\{.+\}|\{\{.+\}\}).*|\$[A-Z_][A-Z_\d]*|\$[a-z_]+|<.*>|\(.*\)|\{\w*\}|%\w"
    # A path or a file name.
    r"|[.~]?(/[a-z.][-a-z\d_.]*)+(/[-\w.]+)?|[-\w./]+\.(pem|key|crt|json|txt|ya?ml)"
    # An address, or a reference to a store of secrets.
    r"|(\w+://|vault:|arn:|os\.environ/).*",
    re.DOTALL,
)
# What precedes a value: `--flag `, `key=`, `key: ` or `"key":`.
_ASSIGNED_NAME = re.compile(
    r"(?<![-\w.])(?:(?P<flag>--[-\w.]+)[ \t]+(?![-=:])"
    r"""|(?P<key>[-\w.]+)(?:["']?[ \t]*=(?!=)|["']:|:(?=[ \t]))[ \t]*)"""
)
# A value in double quotes (group 1), in single quotes (2), or unquoted (3).
_ASSIGNED_VALUE = re.compile(
    r""""((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|((?:[^\s"'&;,]|[&;,](?![\w-]+=|\s|\Z))+)"""
)
# Code that only fetches a value, such as getenv("X"), config.token or $TOKEN.
_CODE_EXPRESSION = re.compile(r"[\w.]*[(\[{].*|[a-z_]+(\.[a-z_]+)+\)?|[a-z_]+\)|\$.*|`.*")
_URL_PASSWORD = re.compile(r"""://[^/\s:@"]*:([^/\s"]+)@""")
_BEARER_TOKEN = re.compile(r"\bBearer +(?=[a-z]*[-A-Z\d_])([-\w.~+/]{8,}=*)")
_DOUBTFUL_NAME = re.compile(
    rf"passw|passphrase|secret|token|credential|auth|({_KINDS_OF_KEY}).?key", re.IGNORECASE
)
# A URL with any password, or an assignment such as sig=x.
_DOUBTFUL_TEXT = re.compile(
    r"://[^/\s]*:[^/\s]*@|(passw|pwd|secret|token|key|sig)\w*=", re.IGNORECASE
)


def may_name_a_secret(name: str) -> bool:
    """Say whether a key suggests, even faintly, that something secret is at or below it."""
    return is_credential_name(name) or bool(_DOUBTFUL_NAME.search(name))


def may_hold_credential(text: str) -> bool:
    """Say whether a text suggests, even faintly, that a part of it is a credential."""
    return bool(_DOUBTFUL_TEXT.search(text) or credential_spans(text))


@lru_cache(maxsize=4096)
def is_credential_name(name: str) -> bool:
    """Say whether the name of a variable, flag or key suggests that it holds a credential.

    Names such as `tlsSecret` and `secretKey` refer to a Secret instead, unless they are spelt like
    an environment variable.
    """
    snake_case = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).strip("_").lower()
    if _LOOKALIKE.search(snake_case) or name.endswith(("secretKey", "SecretKey")):
        return False
    return bool(_CREDENTIAL.search(snake_case)) or name.endswith("SECRET")


def can_be_credential(text: str) -> bool:
    """Say whether a value could be a credential.

    A boolean, a path, an address or a reference such as `$(PASSWORD)` cannot.
    """
    return not _HARMLESS_VALUE.fullmatch(text.strip())


@lru_cache(maxsize=4096)
def credential_spans(text: str, name: str = "") -> list[Span]:
    """Find the spans of the evident credentials in the text of the field `name`."""
    if is_credential_name(name) and can_be_credential(text):
        return [(len(text) - len(text.lstrip()), len(text.rstrip()))]
    spans = []
    for pattern in (_URL_PASSWORD, _BEARER_TOKEN):
        spans += [match.span(1) for match in pattern.finditer(text)]
    spans += [span for _, span in _assignments(text)]
    return [(start, end) for start, end in spans if can_be_credential(text[start:end])]


def assigned_name(text: str, span: Span) -> str:
    """Return the credential name to which a span of the text is assigned, or "" if none."""
    return next((name for name, value_span in _assignments(text) if value_span == span), "")


def _assignments(text: str) -> Iterator[tuple[str, Span]]:
    """List the assignments to credential names in a script, file or URL, as name and value span."""
    for match in _ASSIGNED_NAME.finditer(text):
        name = match["flag"] or match["key"]
        if not is_credential_name(name):
            continue
        value = _ASSIGNED_VALUE.match(text, match.end())
        if not value:
            continue
        unquoted = value[3]
        is_code = unquoted and (unquoted == name or _CODE_EXPRESSION.fullmatch(unquoted))
        if not is_code:
            yield name, value.span(value.lastindex or 0)


def named_parts(tree: Any, name: str) -> Iterator[tuple[Any, str, Any]]:
    """List the entries of a map or a list, each as its key or index, its name and its value.

    An environment variable's value is named after the variable, and an argument after its flag.
    """
    if isinstance(tree, dict):
        for key, child in tree.items():
            is_variable = key == "value" and isinstance(tree.get("name"), str)
            yield key, tree["name"] if is_variable else str(key), child
        return
    for index, child in enumerate(tree):
        before = str(tree[index - 1]) if index else ""
        follows_flag = re.fullmatch(r"--?[-\w.]+", before) and not str(child).startswith("-")
        yield index, before if follows_flag else name, child


def named_texts(tree: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """List each text in a tree with its name. The keys of maps come under the name `key`."""
    if isinstance(tree, str):
        yield name, tree
    elif isinstance(tree, dict | list):
        for step, inner_name, child in named_parts(tree, name):
            if isinstance(step, str):
                yield "key", step
            yield from named_texts(child, inner_name)


def without_url_logins(text: str) -> str:
    """Remove the user name and the password from each URL in a text."""
    return re.sub(r"(?<=://)[^/\s]*@", "", text)
