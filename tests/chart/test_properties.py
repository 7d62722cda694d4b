"""Random charts: attach then detach is the identity, and a merge loses no edit."""

import contextlib
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from chartgen import ChartgenError
from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.go_template import TemplateSyntaxError, top_level_parts
from chartgen.chart.edit.wrapping import unwrap, wrap
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.commands.detach import plan_detach
from chartgen.files.yaml import dump, load_map
from chartgen.files.yaml.editing.entries import parse_entries
from chartgen.files.yaml.editing.entry_merge import merge_text
from chartgen.settings.config import Config
from chartgen.settings.set_flag import apply_set
from chartgen.tree.merge import merge_values
from tests.support.builders import read_files, write_chart
from tests.support.sampling import examples

many = examples(150)


def joined(*pieces, most=8):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


TEMPLATE = joined(
    *("a: 1", "\n", "\n", "  ", "\r\n", "---\n", "{{ .x }}", '{{- "}}" -}}', "{{/* {{ end }} */}}"),
    *('{{ define "a" }}x{{ end }}', '{{- define "b" -}}\n{{ if 1 }}{{ end }}\n{{- end -}}'),
    *("{{define `a`}}{{end}}", "{{ range . }}{{ else }}\n{{ end }}", "{{ `\n{{ end }}` }}"),
)
VALUES = st.builds(
    lambda lines, end: "\n".join(lines) + end,
    st.lists(
        st.sampled_from(
            [
                "# c",
                "",
                "x: 1",
                "w: |\n  t",
                "z:\n- 1\n  # d",
                "a:\n   b: {}\n   # e",
                "v: [1,\n  2]",
            ]
        ),
        unique=True,
    ).filter(lambda lines: lines[-1:] != ["w: |\n  t"]),
    st.sampled_from(["", "\n", "\n\n"]),
)
SCHEMA = st.builds(
    lambda schema, indent: json.dumps(schema, indent=indent),
    st.sampled_from(
        [{}, {"properties": {}}, {"properties": {"a": {"type": "object"}}, "title": "}"}]
    ),
    st.sampled_from([None, 4, "\t"]),
)
LINES = st.none() | joined("x", "\n", "chartgen.lock\n")


@many
@given(TEMPLATE)
@example("")
def test_unwrap_undoes_wrap_and_no_define_is_left_inside(text):
    wrapped = wrap(text, "a.yaml")
    assert unwrap(wrapped) == text
    assert [part.kind for part in top_level_parts(wrapped)].count("content") == 1


@pytest.mark.slow
@examples(10)
@given(
    TEMPLATE,
    st.none() | VALUES,
    st.none() | SCHEMA,
    LINES,
    LINES,
    st.sampled_from(["gpu", "a.gpu", "a.b.gpu"]),
    st.booleans(),
)
def test_attach_then_detach_is_the_identity(template, values, schema, notes, ignore, key, crlf):
    files = {"templates/app.yaml": template, "values.yaml": values, "values.schema.json": schema}
    files |= {"templates/NOTES.txt": notes, ".helmignore": ignore}
    if crlf:
        files = {name: text and text.replace("\n", "\r\n") for name, text in files.items()}
    with tempfile.TemporaryDirectory() as folder:
        before = read_files(write_chart(folder, files))
        draft = Draft(Path(folder))
        generate_first_time(draft, Config(key, templates=("templates/app.yaml",)))
        draft.apply()
        assert read_files(folder) != before
        plan_detach(Path(folder)).apply()
        assert read_files(folder) == before


BLOCK = st.dictionaries(
    st.sampled_from("abc"),
    st.recursive(
        st.sampled_from([1, True, None, "x\ny\n", [], [1, 2]]),
        lambda inner: st.dictionaries(st.sampled_from("abc"), inner),
        max_leaves=5,
    ),
    min_size=1,
)


@pytest.mark.slow
@many
@given(BLOCK, BLOCK, BLOCK)
@example({"a": 1}, {"a": 1}, {"a": {"a": 1}})
def test_the_merged_text_reads_as_the_merged_data(mine, base, new):
    texts = [dump({"first": 1, "gpu": mine, "last": 1}), dump({"gpu": base}), dump({"gpu": new})]
    merged = merge_values(mine, base, new, only_maps=True).data
    result = merge_text(
        *(parse_entries(text, "test").children()["gpu"] for text in texts), merged, "\n"
    )
    assert load_map(result, "test") == {"first": 1, "gpu": merged, "last": 1}


@many
@given(joined(*"{}\"'`\\\n -", "{{", "}}", "/*", "*/", "end", "if", "else", "define", most=20))
def test_the_scanner_covers_any_text_or_says_why_not(text):
    with contextlib.suppress(TemplateSyntaxError):
        assert "".join(text[part.start : part.end] for part in top_level_parts(text)) == text


@many
@given(joined(*"a.=,[]{}\\0-9 ", "[0]", "null", most=16))
def test_set_gives_plain_data_or_says_why_not(text):
    values = {"a": [None, 1]}
    with contextlib.suppress(ChartgenError):
        apply_set(values, text)
        assert load_map(dump(values), "test") == values
