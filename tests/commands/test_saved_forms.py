"""Each kind of file gives the same result however it was saved, and stops at the limits."""

import json
import resource
import shutil
import sys

import pytest

from chartgen.files.yaml import dump
from tests.support.builders import (
    comparable,
    main_container,
    parse,
    workload,
    write_chart,
    write_files,
)
from tests.support.snapshots import FEW_AXES
from tests.support.tools import CHARTGEN, EXAMPLES, chartgen, refused, run
from tests.support.turns import in_turn

DEPLOYMENT = EXAMPLES / "deployment.yaml"
TEXT = "é 日本 😀 a/b"
FORMS = {
    "bom": lambda data: dump(data).encode("utf-8-sig"),
    "crlf": lambda data: dump(data).replace("\n", "\r\n").encode(),
    "cr": lambda data: f"# A comment.\n{dump(data)}".replace("\n", "\r").encode(),
    "powershell": lambda data: dump(data).replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be-without-a-mark": lambda data: dump(data).encode("utf-16-be"),
    "json-with-tabs": lambda data: json.dumps(data, indent="\t").replace("/", "\\/").encode(),
    "json-on-one-line": lambda data: json.dumps(
        data, separators=(",", ":"), ensure_ascii=False
    ).encode(),
    "empty-documents": lambda data: (
        f"%YAML 1.1\n---\n# None.\n---\n{dump(data)}...\n---\n".encode()
    ),
    "merge-key": lambda data: f"<<: &all {json.dumps(data, ensure_ascii=False)}\n".encode(),
}
ENV = [{"name": "A", "value": TEXT}]
# For each kind: its file's name, its data, and the command that reads it.
KINDS = {
    "manifest": ("a b.yaml", workload(container={"env": ENV}), lambda path: ["render", path]),
    "values": (
        "a b.yaml",
        {"gpu": {"nvidia": {"env": ENV}}},
        lambda path: ["render", DEPLOYMENT, "-f", path],
    ),
    "profile": (
        "nvidia.yaml",
        {"env": ENV},
        lambda path: ["render", DEPLOYMENT, "--vendors-dir", path.parent],
    ),
    "config": (
        "chartgen.yaml",
        {"apiVersion": "chartgen/v1", "snapshot": {"axes": {**FEW_AXES, "gpu.amd.image": [TEXT]}}},
        lambda path: [
            "snapshot",
            shutil.copy(DEPLOYMENT, path.parent),
            "--list",
            "--format",
            "json",
        ],
    ),
    "fleet": (
        "a b.yaml",
        parse((EXAMPLES / "fleets/nodes.yaml").read_text())[0],
        lambda path: ["fit", DEPLOYMENT, "--fleet", path, "--format", "json"],
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_same_result(tmp_path, kind, form):
    name, data, command = KINDS[kind]
    path = tmp_path / "my földer" / name
    results = []
    for content in (dump(data), FORMS[form](data)):
        write_files(path.parent, {name: content})
        results.append(parse(chartgen(*command(path)).out))
    assert results[0] == results[1]
    assert kind == "fleet" or TEXT in str(results[0])


def test_lists_and_json_streams():
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "s"}}
    bare = {key: value for key, value in workload().items() if key not in ("apiVersion", "kind")}
    forms = [
        json.dumps(service) + "\n" + json.dumps(workload()),
        dump({"apiVersion": "v1", "kind": "List", "items": [service, workload()]}),
        dump({"apiVersion": "apps/v1", "kind": "DeploymentList", "items": [bare]})
        + "---"
        + dump(service),
    ]
    expected = comparable(
        parse(chartgen("render", stdin=dump(service) + "---\n" + dump(workload())).out)
    )
    assert [comparable(parse(chartgen("render", stdin=each).out)) for each in forms] == [
        expected
    ] * 3


def test_an_alias_does_not_share_a_change():
    text = dump(workload(containers=[])).replace(
        "containers: []", "containers: [&c {name: a, image: app:1, env: []}, {<<: *c, name: b}]"
    )
    (changed,) = parse(
        chartgen("render", "--vendor", "amd", "--set", "gpu.amd.env[0].name=A", stdin=text).out
    )
    assert main_container(changed)["env"] == [{"name": "A"}]
    assert changed["spec"]["template"]["spec"]["containers"][1] == {
        "name": "b",
        "image": "app:1",
        "env": [],
    }


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
OVER_THE_LIMIT = {
    "size": (lambda: b"# " + b"x" * 2**26, "64 MiB"),
    "flow-nesting": (lambda: b"a: " + b"[" * 5_000_000, "nesting 100"),
    "block-nesting": (lambda: b"- " * 1_000_000, "nesting 100"),
    "json-nesting": (lambda: b'{"a":' * 200_000 + b"1" + b"}" * 200_000, "nesting 100"),
    "nesting-by-alias": (
        lambda: (
            "a0: &a0 []\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 200))
        ).encode(),
        "nesting 100",
    ),
    "aliases": (LAUGHS.encode, "aliases"),
    "aliases-of-long-text": (
        lambda: b"a: &a " + b"x" * 2**20 + b"\nb: [" + b"*a, " * 5000 + b"]",
        "aliases",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "kind"), in_turn(OVER_THE_LIMIT, ["manifest", "values"]))
def test_limits_stop_at_once_within_a_gibibyte(tmp_path, kind, limit):
    """The caps on memory and processor time make a run that does not stop die instead."""

    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    content, words = OVER_THE_LIMIT[limit]
    path = write_files(tmp_path, {"big.yaml": content()}) / "big.yaml"
    done = run(*CHARTGEN, *KINDS[kind][2](path), expect=2, preexec_fn=capped)
    path.unlink()
    assert "limit-exceeded" in done.err and words in done.err and done.out == ""


@pytest.mark.slow
@pytest.mark.parametrize("limit", OVER_THE_LIMIT)
def test_the_limits_hold_for_every_command_that_reads_manifests_or_a_chart(tmp_path, limit):
    content, words = OVER_THE_LIMIT[limit]
    chart = write_chart(tmp_path / "chart", {"values.yaml": content()})
    big = chart / "values.yaml"
    for command in (
        ["lint", big],
        ["render", "--replace", "--in-place", big],
        ["new", tmp_path / "new", "--from", big],
        ["values", chart],
    ):
        assert words in refused("limit-exceeded", *command)
    big.unlink()


@pytest.mark.slow
def test_input_that_needs_more_memory_than_there_is_stops_with_a_message(tmp_path):
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (2**27, 2**27))

    path = write_files(tmp_path, {"big.yaml": b"a: [" + b"[]," * 2**22 + b"]"}) / "big.yaml"
    said = run(*CHARTGEN, "render", path, expect=2, preexec_fn=capped).err
    assert "[limit-exceeded]" in said and "Traceback" not in said


@pytest.mark.slow
def test_without_the_c_library_the_result_is_the_same():
    text = dump(workload(container={"env": ENV, "args": ["on", "0644", "a\nb\n", "x " * 99, ""]}))
    text += "---\n{apiVersion: v1, kind: Secret, data: &a {url: https://x}, stringData: *a}\n"
    without = (
        "import sys; sys.modules['_ruamel_yaml'] = None; from chartgen.cli import main; main()"
    )
    fallback = run(sys.executable, "-c", without, "render", stdin=text).out
    assert parse(fallback) == parse(chartgen("render", stdin=text).out)
    assert (
        "invalid-yaml" in run(sys.executable, "-c", without, "render", stdin="a: [", expect=2).err
    )
