"""Mask only the random parts of a rendered text, so that the rest of it can still be compared.

If two renders print `password-x7Kq` and `password-9fTz`, the result is `password-(masked)`. That is
called their "form". Another text has that form if it matches, with each mask as a wildcard.
"""

import re
from functools import cache

from chartgen.kube.names import common_prefix

MASK = "(masked)"
# A time, a UUID, a bcrypt hash or base64 counts as one token and is masked whole, since two random
# ones may share some characters by chance.
_TOKEN = re.compile(
    r"\d{4}-\d\d-\d\d(?:[ T][\d:.]+(?:Z| ?[-+][\d:]+(?: [A-Z]+)?)?(?: m=[-+][\d.]+)?)?"  # Time.
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"  # UUID.
    r"|\$2[aby]\$\d\d\$[./\w]{53}"  # bcrypt.
    r"|[A-Za-z0-9+/]{100,}+=*|[A-Za-z0-9+/]{1,99}+=+(?![^\s\"',])"  # base64, long or padded.
    r"|[A-Za-z0-9]+|.",  # A word, or any other character.
    re.DOTALL,
)
_MASKS_IN_A_ROW = re.compile(rf"{re.escape(MASK)}(?:[-+/.:_\s]*{re.escape(MASK)})+")
_PEM_BODY = re.compile(r"(-----BEGIN [A-Z ]+-----\s+)[\w+/=\s]+?(\s+-----END )")


def masked_form(one: str, other: str) -> str:
    """Return the form of two texts: what they have in common, with MASK for the rest."""
    lines = _mask_pem_bodies(one, other).split("\n")
    other_lines = _mask_pem_bodies(other, one).split("\n")
    if len(lines) == len(other_lines):
        text = "\n".join(map(_masked_line, lines, other_lines))
    else:
        text = "\n".join(_mask_middle(lines, other_lines))
    return _MASKS_IN_A_ROW.sub(MASK, text)


def has_form(text: str, form: str) -> bool:
    return bool(_pattern(form).fullmatch(text))


def masked_parts(text: str, form: str) -> list[str]:
    """List the parts of a text that its form masks, or [] if it does not have that form."""
    match = _pattern(form).fullmatch(text)
    return list(match.groups()) if match else []


@cache
def _pattern(form: str) -> re.Pattern[str]:
    """Compile a form to a pattern. A mask matches within its line, unless it is a whole line."""
    lines = []
    for line in form.split("\n"):
        if line.strip() == MASK:
            lines.append(r"((?s:.*?))")
        else:
            lines.append("(.*?)".join(map(re.escape, line.split(MASK))))
    return re.compile("\n".join(lines))


def _mask_pem_bodies(text: str, other: str) -> str:
    """Mask the whole body of each certificate or key that the `other` text lacks.

    Two generated certificates or keys may share lines, so comparing lines would mask too little.
    """

    def mask(pem: re.Match[str]) -> str:
        return pem[0] if pem[0] in other else f"{pem[1]}{MASK}{pem[2]}"

    return _PEM_BODY.sub(mask, text)


def _masked_line(one: str, other: str) -> str:
    if one == other:
        return one
    tokens, other_tokens = _TOKEN.findall(one), _TOKEN.findall(other)
    pairs = list(zip(tokens, other_tokens, strict=False))
    only_words_differ = all(a == b or (_is_word(a) and _is_word(b)) for a, b in pairs)
    if len(tokens) == len(other_tokens) and only_words_differ:
        return "".join(a if a == b else MASK for a, b in pairs)
    return "".join(_mask_middle(tokens, other_tokens))


def _is_word(text: str) -> bool:
    return len(text) > 1 or text.isalnum()


def _mask_middle(pieces: list[str], other_pieces: list[str]) -> list[str]:
    """Keep the start and the end that two lists share, with one MASK between them."""
    start = common_prefix([pieces, other_pieces])
    end = common_prefix([pieces[len(start) :][::-1], other_pieces[len(start) :][::-1]])
    return [*start, MASK, *reversed(end)]
