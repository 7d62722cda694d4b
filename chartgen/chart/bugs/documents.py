"""Find the faults, or symptoms, that one YAML document of Helm's output shows by itself.

These are invalid fields, repeated keys, and text that was printed by mistake, such as `<no value>`.
Most documents recur across renders, so results are cached. Each `_MAY_...` pattern is a quick test
of a whole document, which spares most documents the exact test of every field.
"""

import base64
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple
from xml.parsers import expat

from chartgen.chart.bugs.containers import container_symptoms
from chartgen.chart.bugs.failures import broken_yaml
from chartgen.chart.bugs.lines import key_paths_by_line
from chartgen.chart.bugs.symptoms import Symptom, symptom_at, without_indexes
from chartgen.chart.search.samples import SAMPLE_PREFIX
from chartgen.diagnostics import ChartgenError, diagnostic
from chartgen.files.yaml import Document, load_documents
from chartgen.helm.program import Sourced
from chartgen.kube.manifests import object_id, objects_in
from chartgen.kube.validity.judge import Judge, worded
from chartgen.kube.validity.problems import Problem
from chartgen.tree.paths import ABSENT, KeyPath, Map, dig, dotted, leaves, part_at

# What Go prints for a value that is missing, or that has another type than the template expects.
_STRAY_TEXT = re.compile(
    r"<no value>|%![a-z]?\([^)\n]{0,40}\)?|<nil>|(?<![\w.$-])map\[(?:\]|[-\w./]+:)"
    r"|(?<![\w.+/])\d(?:\.\d+)?e\+(?:0[6-9]|1\d)\b"  # A large number.
    r"|(?<==)\[[-\w./]+(?: [-\w./]+)+\]$"  # A list, as the value of a flag.
)
_MAY_HAVE_STRAY_TEXT = re.compile(r"no value|%!|<nil>|map\[|e\+[01]|=\[")
# Two flags joined by trimming or indentation, or the items `x` and `x2` that `probes.py` made.
_RUN_TOGETHER = re.compile(r"""--\S*[\w"'] ?- ["']?--\w.*|(?P<first>\S{3,}?)-? (?P=first)2?""")
_MAY_RUN_TOGETHER = re.compile(r"""[\w"']- |\d\]|\n( *)- -.*\n\1 +- -""")
_MAY_HAVE_STRAY_QUOTE = re.compile(r'(?m)^[^"\n]+" *$')
_STRAY_QUOTE = re.compile(r'[^"\n]*[^"\\\n]"')
_FILE_NAME = re.compile(r".*\.(ya?ml|json|xml)")
# A file with any of these may be a template itself, or use YAML's tags, so only its program knows.
_NOT_PLAIN_DATA = re.compile(r"\{\{|\{%|<%|%\{|\$|(^|\s)!|(^|\s)//|@@|\[\[")
_SOURCE = re.compile(r"(?m)^---\n# Source: [^/\n]*/(.*)\n")


class RenderedDocument(NamedTuple):
    """One document of Helm's output."""

    file: str
    text: str


class Verdict(NamedTuple):
    """The objects in one document, and what is wrong with them."""

    objects: list[Map]  # Only those whose fields have the right types, which other checks rely on.
    symptoms: list[Symptom]
    is_incomplete: bool = False  # Whether `objects` leaves out an invalid part of the document.


def documents_in(output: str) -> list[RenderedDocument]:
    """Split the output of `helm template` at its `# Source:` comments."""
    parts = _SOURCE.split(output)
    files, texts = parts[1::2], parts[2::2]
    return [RenderedDocument(file, text.strip()) for file, text in zip(files, texts, strict=True)]


class DocumentJudge:
    """Checks one document at a time, without regard to the rest of the release."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self.check = cache(self._check)

    def _check(self, rendered: RenderedDocument) -> Verdict:
        file = rendered.file
        try:
            documents = load_documents(rendered.text + "\n", "")
        except ChartgenError as error:
            symptom = broken_yaml(file, error.diagnostic.message.rstrip("."))
            return Verdict([], [symptom], is_incomplete=True)
        objects: list[Map] = []
        symptoms: list[Symptom] = []
        is_incomplete = False
        for document in documents:
            if not document.data:
                continue
            symptoms += _repeated_keys(document, rendered)
            if missing := _missing_from_object(document.data):
                finding = diagnostic("not-an-object", lack=missing)
                symptoms.append(Symptom(finding, file, (finding.code, file), blamed=document.data))
                is_incomplete = True
                continue
            for manifest in objects_in(document.data):
                problems = self._problems(manifest)
                symptoms += [_as_symptom(problem, manifest, file) for problem in problems]
                if manifest["kind"] == "Secret" or _MAY_HAVE_STRAY_TEXT.search(rendered.text):
                    symptoms += _stray_texts(manifest, file)
                if _MAY_RUN_TOGETHER.search(rendered.text):
                    symptoms += _items_run_together(manifest, file)
                if _MAY_HAVE_STRAY_QUOTE.search(rendered.text):
                    symptoms += _stray_quotes(manifest, file)
                if manifest["kind"] in ("ConfigMap", "Secret"):
                    symptoms += _broken_files(manifest, file)
                if any(problem.code == "wrong-type" for problem in problems):
                    is_incomplete = True
                else:
                    objects.append(manifest)
                    symptoms += container_symptoms(Sourced(file, manifest))
        return Verdict(objects, symptoms, is_incomplete)

    def _problems(self, manifest: Map) -> list[Problem]:
        problems = self._judge.problems(manifest)
        return [problem for problem in problems if not _is_empty_label_list(problem, manifest)]


def _missing_from_object(data: Any) -> str:
    """Name what a document, or an item of a List, lacks to be an object. Return "" if nothing."""
    if not isinstance(data, dict):
        return "fields"
    for key in ("apiVersion", "kind"):
        value = data.get(key)
        if not (value and isinstance(value, str)):
            return key
    if data["kind"].endswith("List") and isinstance(data.get("items"), list):
        for item in data["items"]:
            if item is not None and (missing := _missing_from_object(item)):
                return missing
    return ""


def _is_empty_label_list(problem: Problem, manifest: Map) -> bool:
    """Say whether the problem is `labels: []`, which is harmless since Helm rewrites the labels."""
    return problem.path == ("metadata", "labels") and manifest["metadata"]["labels"] == []


def _as_symptom(problem: Problem, manifest: Map, file: str) -> Symptom:
    path = problem.path
    blamed = path[-1] if problem.is_about_key else part_at(manifest, path)
    if blamed is ABSENT:
        blamed = None
    # Only the start of the complaint is used, since the rest may vary with the values.
    complaint = problem.complaint[:4]
    field = (*_stable_path(path), _variable_at(manifest, path))
    identity = (problem.code, file, manifest["kind"], field, complaint)
    return Symptom(worded(problem, manifest), file, identity, path, blamed, problem=problem)


def _variable_at(manifest: Map, path: KeyPath) -> str:
    """Name the environment variable at a path, if it is in capitals, as a template's own are."""
    if path[-3:-2] != ("env",):  # The path must end like env[0].value.
        return ""
    name = str(dig(part_at(manifest, path[:-1]), "name"))
    is_made_up_copy = name.endswith("2")
    return name if name.isupper() and not is_made_up_copy else ""


def _stable_path(path: KeyPath) -> KeyPath:
    """Drop the steps that vary with the values: list indexes, and a last key that is made up."""
    steps = without_indexes(path)
    if steps and str(steps[-1]).startswith((SAMPLE_PREFIX, "sample")):
        return steps[:-1]
    return steps


def _repeated_keys(document: Document, rendered: RenderedDocument) -> Iterator[Symptom]:
    if not document.duplicates:
        return
    paths = key_paths_by_line(rendered.text)
    for duplicate in document.duplicates:
        path = paths.get(duplicate.place.line or 0) or (duplicate.name,)
        finding = diagnostic("key-twice", field=dotted(path))
        is_second_object = path == ("apiVersion",) and len(document.duplicates) > 2
        if is_second_object:
            finding = finding._replace(remedy="Print a `---` line between two objects.")
        elif not duplicate.differs:
            finding = finding._replace(severity="warning")
        identity = (finding.code, rendered.file, _stable_path(path))
        yield Symptom(finding, rendered.file, identity, path, duplicate.name)
        if is_second_object:
            return  # That explains the other keys too.


def _stray_texts(manifest: Map, file: str) -> Iterator[Symptom]:
    """Find Go's placeholders, such as `<no value>`, in an object's strings."""
    if manifest["kind"] == "CustomResourceDefinition":
        return
    for path, value in leaves(manifest):
        is_encoded = manifest["kind"] == "Secret" and path[0] == "data"
        text = _decoded(value) if is_encoded else value
        if not isinstance(text, str):
            continue
        match = _STRAY_TEXT.search(text)
        if not match:
            continue
        stray = match[0]
        if stray[0].isdigit() and "\n" in text:
            continue  # This may be a YAML or JSON file, in which 1e+06 is a valid number.
        placeholder = _as_example(stray)
        finding = diagnostic(
            "stray-text", object=object_id(manifest), field=dotted(path), text=placeholder
        )
        yield Symptom(
            finding, file, (finding.code, file, _stable_path(path), placeholder), path, stray
        )


def _as_example(stray: str) -> str:
    """Write a stray text without the part that varies with the values."""
    if stray[0].isdigit():
        return "1e+06"
    if stray[0] == "[":
        return "[a b]"
    return re.split(r"[=(]|(?<=map)\[", stray)[0]


def _items_run_together(manifest: Map, file: str) -> Iterator[Symptom]:
    """Find list items that are meant to be two, and were printed as one."""
    for path, value in leaves(manifest):
        if isinstance(path[-1], int) and _RUN_TOGETHER.fullmatch(str(value)):
            finding = diagnostic(
                "items-joined", object=object_id(manifest), field=dotted(path[:-1])
            )
            yield Symptom(finding, file, (finding.code, file, _stable_path(path)), path)


def _stray_quotes(manifest: Map, file: str) -> Iterator[Symptom]:
    """Find the texts that end in a quote which nothing opened."""
    for path, value in leaves(manifest):
        if isinstance(value, str) and _STRAY_QUOTE.fullmatch(value):
            yield symptom_at("stray-quote", Sourced(file, manifest), path)


def _broken_files(manifest: Map, file: str) -> Iterator[Symptom]:
    """Find the YAML, JSON and XML files in a ConfigMap or a Secret that cannot be parsed."""
    field = "stringData" if manifest["kind"] == "Secret" else "data"
    files = manifest.get(field)
    if not isinstance(files, dict):
        return
    for name, text in files.items():
        if not (isinstance(text, str) and _FILE_NAME.fullmatch(str(name))):
            continue
        if not _can_be_parsed(name, text):
            finding = diagnostic("broken-file", object=object_id(manifest), name=name)
            yield Symptom(finding, file, (finding.code, file, name), (field, name))


def _can_be_parsed(name: str, text: str) -> bool:
    try:
        if name.endswith(".xml"):
            expat.ParserCreate().Parse(text.strip() or "<empty/>", True)
        elif not _NOT_PLAIN_DATA.search(text):
            load_documents(text, "")
    except (ChartgenError, expat.ExpatError):
        return False
    return True


def _decoded(value: Any) -> str:
    try:
        return base64.b64decode(str(value)).decode()
    except ValueError:
        return ""
