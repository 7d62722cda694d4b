"""Recognise a credential by what stands before it, as in `DB_PASSWORD=x` or `--api-key x`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from chartgen.kube.text_search import Span

# The patterns for names read them as lower-case words with `_` between them.
_CREDENTIAL = re.compile(
    r"(passw(or)?d|passphrase|(_|require)pass|_pwd|token"
    r"|(api|access|account|encryption|license|master|private|secret|signing)_?key"
    r"|(api|app|client|cookie|jwt|session|shared|signing)_?secret)\Z"
)
_LOOKALIKE = re.compile(
    r"(\A|_)(existing|checksum|inject|no|use|ask|allow|enable|disable|skip)_"
    r"|(\A|_)(bos|eos|pad|unk|sep|cls|mask|stop|start|end|max|new|per|first)_token"
    r"|(\A|_)(proxy|first|single|two|multi)_pass\Z|(pull|tls|cert)_secret"
)
_NO_CREDENTIAL = re.compile(
    r"(?i:true|false|yes|no|on|off|none|null|nil|empty|required|optional|str|string)|\d{1,3}|\W*"
    r"|.*(\$\(\w.*\)|\$\{.+\}|\{\{.+\}\}).*|\$[A-Z_][A-Z_\d]*|\$[a-z_]+|<.*>|\(.*\)|\{\w*\}|%\w"
    r"|[.~]?(/[a-z.][-a-z\d_.]*)+(/[-\w.]+)?|[-\w./]+\.(pem|key|crt|json|txt|ya?ml)"
    r"|(\w+://|vault:|arn:|os\.environ/).*",
    re.DOTALL,
)
_NAME = re.compile(
    r"(?<![-\w.])(?:(?P<flag>--[-\w.]+)[ \t]+(?![-=:])"
    r"""|(?P<key>[-\w.]+)(?:["']?[ \t]*=(?!=)|["']:|:(?=[ \t]))[ \t]*)"""
)
_VALUE = re.compile(
    r""""((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|((?:[^\s"'&;,]|[&;,](?![\w-]+=|\s|\Z))+)"""
)
_CODE = re.compile(r"[\w.]*[(\[{].*|[a-z_]+(\.[a-z_]+)+\)?|[a-z_]+\)|\$.*|`.*")
_LOGINS = (
    re.compile(r"""://[^/\s:@"]*:([^/\s"]+)@"""),
    re.compile(r"\bBearer +(?=[a-z]*[-A-Z\d_])([-\w.~+/]{8,}=*)"),
)


@lru_cache(maxsize=4096)
def is_credential_name(name: str) -> bool:
    """Say whether a variable, flag or key is named as one that holds a credential.

    Unless it is written as a variable is, `tlsSecret` or `secretKey` points to a Secret.
    """
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).strip("_").lower()
    if _LOOKALIKE.search(words) or name.endswith(("secretKey", "SecretKey")):
        return False
    return bool(_CREDENTIAL.search(words)) or name.endswith("SECRET")


def can_be_credential(text: str) -> bool:
    """Rule out a switch, a path, an address, and a reference such as `$(PASSWORD)`."""
    return not _NO_CREDENTIAL.fullmatch(text.strip())


@lru_cache(maxsize=4096)
def credential_spans(text: str, name: str = "") -> list[Span]:
    """Find the evident credentials in the text of a field, which is known by `name`."""
    if is_credential_name(name) and can_be_credential(text):
        return [(len(text) - len(text.lstrip()), len(text.rstrip()))]
    spans = [found.span(1) for login in _LOGINS for found in login.finditer(text)]
    spans += (span for _, span in _assignments(text))
    return [(start, end) for start, end in spans if can_be_credential(text[start:end])]


def assigned_name(text: str, span: Span) -> str:
    """Give the credential's name that a part of a text is assigned to, or an empty text."""
    return next((name for name, place in _assignments(text) if place == span), "")


def _assignments(text: str) -> Iterator[tuple[str, Span]]:
    """List where a script, a file or an address gives a value to a credential's name."""
    for found in _NAME.finditer(text):
        name = found["flag"] or found["key"]
        if is_credential_name(name) and (value := _VALUE.match(text, found.end())):
            is_code = value[3] and (value[3] == name or _CODE.fullmatch(value[3]))
            if not is_code:
                yield name, value.span(value.lastindex or 0)


def named_parts(tree: Any, name: str) -> Iterator[tuple[Any, str, Any]]:
    """List the entries of a map or a list, each with its key or index and with its name.

    A variable's value has the variable's name, and an argument has that of the flag before it.
    """
    if isinstance(tree, dict):
        for key, part in tree.items():
            is_variable = key == "value" and isinstance(tree.get("name"), str)
            yield key, tree["name"] if is_variable else str(key), part
        return
    for index, part in enumerate(tree):
        before = str(tree[index - 1]) if index else ""
        follows_flag = re.fullmatch(r"--?[-\w.]+", before) and not str(part).startswith("-")
        yield index, before if follows_flag else name, part


def named_texts(tree: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """List each text in a tree with its name. The keys of maps come under the name `key`."""
    if isinstance(tree, str):
        yield name, tree
    elif isinstance(tree, dict | list):
        for step, inner_name, part in named_parts(tree, name):
            if isinstance(step, str):
                yield "key", step
            yield from named_texts(part, inner_name)
