from base64 import b64encode, urlsafe_b64encode

import pytest

from chartgen.kube.text_search import TextSearch, merge_spans, replace_spans

SEARCH = TextSearch(["abc", "wxyz", "wxyz-12", "a b/c", "it's", 'é"\\\n\r\t', "???>>>"], ["word"])


def encoded(text, times=1):
    for _ in range(times):
        text = b64encode(text.encode()).decode()
    return text


WRAPPED = encoded("-" * 43 + "wxyz" + "-" * 10)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("abc", "#"),
        ("abc d", "abc d"),
        ("1wxyz2 wxyz-12 wxyz", "1#2 # #"),
        ("word-word, sword word1.", "#-#, sword word1."),
        ("%20=a+b%2Fc&a%20b%2fc", "%20=#&#"),
        ("<%C3%A9%22%5C%0A%0D%09>", "<#>"),
        (r"<\u00E9\"\\\n\r\t> a b\/c", "<#> #"),
        ("'it''s'", "'#'"),
        (f"<{encoded('wxyz')}> {encoded('other')}", f"<#> {encoded('other')}"),
        *((f"<{'A' * count}{encoded('wxyz')}>", "<#>") for count in (1, 2, 3)),
        ("<d3h5eg>", "<#>"),
        (f"<{urlsafe_b64encode(b'???>>>').decode()}>", "<#>"),
        (f"<{WRAPPED[:60]}\r\n  {WRAPPED[60:]}>", "<#>"),
        (f"<{encoded('-' * 41 + 'wxyz')}\n>", "<#\n>"),
        (encoded("wxyz", 3), "#"),
        (encoded("wxyz", 4), encoded("wxyz", 4)),
        ("%252577xyz %25252577xyz", "# %25252577xyz"),
    ],
)
def test_a_known_text_is_found_under_up_to_three_encodings(text, expected):
    assert replace_spans(text, SEARCH.spans(text), lambda _: "#") == expected


def test_spans_merge_where_they_overlap_and_not_where_they_touch():
    assert merge_spans([(6, 8), (0, 5), (1, 2), (4, 6)]) == [(0, 6), (6, 8)]
