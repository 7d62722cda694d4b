"""Only the random parts of a text are masked."""

import pytest

from chartgen.helm.random_text import has_form, masked_form, masked_parts


def pem(body):
    return f"-----BEGIN RSA KEY-----\n{body}\n-----END RSA KEY-----"


def short(text):
    return text.replace("(masked)", "*")


@pytest.mark.parametrize(
    ("one", "other", "form"),
    [
        ("a x1 b y1 c", "a x2 b y2 c", "a * b * c"),
        ("a 1 b 2", "a 3 b 4", "a * b *"),
        ("1= b 2", "3= b 4", "* b *"),
        ("a 1 b,c d", "a 2 b;c d", "a *c d"),
        ("1 b x d e", "2 b ! d e", "* d e"),
        ("1 b ! d e", "2 b x d e", "* d e"),
        ("1 b", "2 b c", "*"),
        ("a a", "a a a", "a a*"),
        ("a\n1\nb\n2", "a\n3\nb\n4", "a\n*\nb\n*"),
        ("a\n1\n2\nb\nc", "a\n3\nb\nc", "a\n*\nb\nc"),
        ("<1-1+1/1.1:1_1 1,1>", "<2-2+2/2.2:2_2 2,2>", "<*,*>"),
        ("on 2024-01-02 and 1", "on 2024-01-03 and 2", "on * and *"),
        ("<2024-01-02T10:00:01Z>", "<2024-01-02T10:00:02Z>", "<*>"),
        ("<2024-01-02T10:00:01-05:00>", "<2024-01-02T10:00:02-05:00>", "<*>"),
        (
            "<2024-01-02 10:00:01.1 +0000 UTC m=+0.1>",
            "<2024-01-02 10:00:01.2 +0000 UTC m=+0.1>",
            "<*>",
        ),
        (f"<{'a' * 8}-1111-2222-3333-{'b' * 12}>", f"<{'a' * 8}-1111-4444-3333-{'b' * 12}>", "<*>"),
        *[(f"u:$2{v}$10$a.{'b' * 51}", f"u:$2{v}$10$a.{'c' * 51}", "u:*") for v in "aby"],
        *[(f"a/b+c=={end}", f"a/b+d=={end}", f"*{end}") for end in ("", " ", '"', "'", ",")],
        ("a/b=c", "a/d=c", "a/*=c"),
        (f"a/{'b' * 98}", f"a/{'c' * 98}", "*"),
        (f"a/{'b' * 97}", f"a/{'c' * 97}", "a/*"),
        (f"a/{'b' * 97}=", f"a/{'c' * 97}=", "*"),
        (pem("same\na+/=\nsame"), pem("same\nb+/=\nsame"), pem("*")),
        (f"{pem('kept')}\n{pem('a')}", f"{pem('kept')}\n{pem('b')}", f"{pem('kept')}\n{pem('*')}"),
    ],
)
def test_the_form_of_two_texts(one, other, form):
    found = masked_form(one, other)
    assert short(found) == form
    assert has_form(one, found) and has_form(other, found)


@pytest.mark.parametrize(
    ("text", "form", "parts"),
    [
        ("a.1-2-3", "a.(masked)-(masked)", ["1", "2-3"]),
        ("ab1", "a.(masked)", []),
        ("a", "a(masked)", [""]),
        ("a1b!", "a(masked)b", []),
        ("a1\n2", "a(masked)", []),
        ("a\n1\n2\nb", "a\n  (masked)\nb", ["1\n2"]),
    ],
)
def test_a_mask_spans_lines_only_if_it_is_a_whole_line(text, form, parts):
    assert (masked_parts(text, form), has_form(text, form)) == (parts, bool(parts))
