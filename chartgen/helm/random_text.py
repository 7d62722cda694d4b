"""Mask the part in which two renders of a text differ, and no more."""

import re
from functools import cache
from itertools import takewhile

MASK = "(masked)"
# Parts of these agree by chance, so each is one word: a time, a UUID, a bcrypt hash and base64.
_WORD = re.compile(
    r"\d{4}-\d\d-\d\d(?:[ T][\d:.]+(?:Z| ?[-+][\d:]+(?: [A-Z]+)?)?(?: m=[-+][\d.]+)?)?"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|\$2[aby]\$\d\d\$[./\w]{53}"
    r"|[A-Za-z0-9+/]{100,}+=*|[A-Za-z0-9+/]{1,99}+=+(?![^\s\"',])"
    r"|[A-Za-z0-9]+|.",
    re.DOTALL,
)
_MASKS_IN_A_ROW = re.compile(rf"{re.escape(MASK)}(?:[-+/.:_\s]*{re.escape(MASK)})+")
_PEM_BODY = re.compile(r"(-----BEGIN [A-Z ]+-----\s+)[\w+/=\s]+?(\s+-----END )")


def masked_form(one: str, other: str) -> str:
    """Give what both texts say, with MASK for the rest."""
    ones, others = _without_new_keys(one, other)
    if len(ones) == len(others):
        text = "\n".join(map(_masked_line, ones, others))
    else:
        text = "\n".join(_between_common_ends(ones, others))
    return _MASKS_IN_A_ROW.sub(MASK, text)


def has_form(text: str, form: str) -> bool:
    return bool(_pattern(form).fullmatch(text))


def masked_parts(text: str, form: str) -> list[str]:
    """Give what a text has where its form has masks, or nothing if it has another form."""
    found = _pattern(form).fullmatch(text)
    return list(found.groups()) if found else []


@cache
def _pattern(form: str) -> re.Pattern[str]:
    """A mask stays within its line, unless it stands for whole lines."""
    lines = (
        r"((?s:.*?))" if line.strip() == MASK else "(.*?)".join(map(re.escape, line.split(MASK)))
        for line in form.split("\n")
    )
    return re.compile("\n".join(lines))


def _without_new_keys(one: str, other: str) -> tuple[list[str], list[str]]:
    """Two generated certificates or keys share some lines, by design or by chance."""

    def mask(text: str, twin: str) -> list[str]:
        return _PEM_BODY.sub(
            lambda pem: pem[0] if pem[0] in twin else f"{pem[1]}{MASK}{pem[2]}", text
        ).split("\n")

    return mask(one, other), mask(other, one)


def _masked_line(one: str, other: str) -> str:
    if one == other:
        return one
    ones, others = _WORD.findall(one), _WORD.findall(other)
    pairs = list(zip(ones, others, strict=False))
    if len(ones) == len(others) and all(a == b or (_is_word(a) and _is_word(b)) for a, b in pairs):
        return "".join(a if a == b else MASK for a, b in pairs)
    return "".join(_between_common_ends(ones, others))


def _is_word(text: str) -> bool:
    return len(text) > 1 or text.isalnum()


def _between_common_ends(ones: list[str], others: list[str]) -> list[str]:
    def common(first: list[str], second: list[str]) -> list[str]:
        pairs = zip(first, second, strict=False)
        return [each for each, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]

    start = common(ones, others)
    end = common(ones[len(start) :][::-1], others[len(start) :][::-1])
    return [*start, MASK, *reversed(end)]
