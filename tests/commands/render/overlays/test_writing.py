"""Overlays and plain files are written together, unless that would harm another overlay."""

from pathlib import Path

import pytest

from chartgen.commands.render.overlays.writing import rewrite_inputs
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import DocumentEdit, dump_all
from chartgen.gpu.results import Results
from tests.commands.render.overlays.builders import inputs_of, thing, write
from tests.support.builders import parse, read_files


@pytest.fixture(autouse=True)
def overlay(repo):
    write({"o/": {"resources": ["a.yaml"]}, "o/a.yaml": thing("a", old=1)})


def on_top(removed, *resources):
    patch = {"target": {"name": "a"}, "patch": f"- {{op: remove, path: /{removed}}}"}
    return {"resources": ["../o", *resources], "patches": [patch]}


def rewritten(*sources, classes=()):
    """Take the field `old` out of each object."""
    inputs = inputs_of(*sources)
    edits = []
    for document in inputs.documents:
        is_changed = bool(document.data.pop("old", None))
        edits.append(DocumentEdit(document, is_changed, document.data))
    return rewrite_inputs(inputs, Results(list(classes), edits, []))


@pytest.mark.parametrize(
    ("sources", "reason"), [(["o"], "no longer build"), (["o", "top"], "also be edited")]
)
def test_an_overlay_on_top_can_stop_the_edit(sources, reason):
    write({"a/": on_top("old", "gone.yaml"), "top/": on_top("old")})
    before = read_files(".")
    with pytest.raises(ChartgenError, match=f"top/kustomization.yaml includes it, .* {reason}"):
        rewritten(*sources)
    assert read_files(".") == before


def test_overlays_that_still_build_never_did_or_may_not_be_built_are_only_named():
    write({"../outside.yaml": thing("b"), "a/": on_top("old", "../../outside.yaml")})
    write({"b/": on_top("never"), "c/": {"resources": ["../o"], "images": [{"name": "a"}]}})
    write({f"{name}/": on_top("old", "gone.yaml") for name in "def"})
    done = rewritten("o")
    (note,) = done.diagnostics
    names = ", ".join(f"{name}/kustomization.yaml" for name in "abcde")
    assert note.message.partition(": ")[2] == f"{names} and 1 more."
    assert (str(note.place), done.paths) == ("o/kustomization.yaml", [Path("o/a.yaml")])


def test_an_unchanged_base_does_not_stop_the_edit_of_its_overlay():
    write({"o/a.yaml": thing("a"), "top/b.yaml": thing("b", old=1)})
    write({"top/": {"resources": ["../o", "b.yaml"]}})
    assert rewritten("o", "top")[:2] == ([Path("top/b.yaml")], [])


def test_a_class_goes_before_the_first_document_that_names_it():
    documents = [thing("x"), *(thing(name, runtimeClassName="x") for name in "bc")]
    documents[1]["worker"] = {"runtimeClassName": "y"}
    write({"plain.yaml": dump_all(documents)})
    x, y, _ = classes = [thing(name, "RuntimeClass") for name in "xyz"]
    rewritten("o", "plain.yaml", classes=classes)
    assert parse(Path("plain.yaml").read_text()) == [documents[0], y, x, *documents[1:]]
    assert parse(Path("o/a.yaml").read_text()) == [thing("a")]
