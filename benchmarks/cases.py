"""What is timed. Each benchmark makes its inputs in a folder and gives rows of the table."""

import itertools
import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.repository import overlay_rows, repository_rows
from benchmarks.timing import Cost, in_process, once, row, side_by_side
from chartgen import render
from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.commands.snapshot.suite import Suite
from chartgen.files.yaml import dump, dump_all, load_documents, load_map
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.program import Helm
from chartgen.kube.manifests import all_objects
from chartgen.kube.validity.judge import Judge
from chartgen.kube.validity.table import require_minor
from chartgen.settings.config import Config
from chartgen.tree.paths import clone

ROOT = Path(__file__).resolve().parent.parent
CHARTGEN = Path(sys.executable).with_name("chartgen")
HELMS = {f"Helm {version}": ROOT / f".tools/helm{version}/bin/helm" for version in (3, 4)}
HELM = HELMS["Helm 3"]
KUSTOMIZE = ROOT / ".tools/clients/bin/kustomize"
STYLES = ("inline", "wrap")
EXAMPLE = ROOT / "examples/deployment.yaml"


def one_workload(folder: Path) -> Iterator[str]:
    once([CHARTGEN, "new", folder / "app"])
    values = folder / "values.yaml"
    values.write_text("gpu:\n  count: 2\n  nvidia:\n    resourceName: nvidia.com/gpu.shared\n")
    helm, flags, file = side_by_side(
        41,
        [HELM, "template", folder / "app"],
        [CHARTGEN, "render", EXAMPLE, "--vendor", "nvidia", "--count", "2"],
        [CHARTGEN, "render", EXAMPLE, "-f", values],
    )
    yield row("`render`, flags only", flags, "`helm template`, new chart", helm, "at most 1.5")
    yield row("`render`, values file", file, "the same", helm, "at most 3.5")


def _workloads(path: Path, count: int) -> Path:
    text = EXAMPLE.read_text()
    path.write_text("---\n".join(text.replace("inference", f"app-{n}") for n in range(count)))
    return path


def many_workloads(folder: Path) -> Iterator[str]:
    """The ICD is off, because a patch cannot add a ConfigMap for each workload."""
    settings = {"gpu": {"projectOpenclIcd": False}}
    (patch,) = render(EXAMPLE.read_text(), settings).objects
    pod = patch["spec"]["template"]["spec"]
    del pod["containers"][0]["image"]
    patch["spec"] = {"template": {"spec": pod}}
    small, large = _workloads(folder / "a.yaml", 1000), _workloads(folder / "b.yaml", 10_000)
    patches = [{"target": {"kind": "Deployment"}, "patch": dump(patch)}]
    (folder / "kustomization.yaml").write_text(
        dump({"resources": [small.name], "patches": patches})
    )
    command = [str(CHARTGEN), "render", "--target", "*", "--set", "gpu.projectOpenclIcd=false"]
    kustomize, thousand, more = side_by_side(
        3, [KUSTOMIZE, "build", folder], [*command, small], [*command, large]
    )
    yield row(
        "`render`, 1,000 workloads", thousand, "`kustomize build`", kustomize, "3 times faster"
    )
    work = f"`render`, 10,000 workloads, {more.peak_mib:.0f} MiB"
    yield row(work, more, "1,000", thousand, "at most 12, under 400 MiB")


def moved_workloads(folder: Path) -> Iterator[str]:
    """Each workload holds two GPUs, pins a model, and has something for `lint` to report."""
    text = (ROOT / "examples/gke-deployment.yaml").read_text()
    small, large = folder / "a.yaml", folder / "b.yaml"
    for path, count in ((small, 1000), (large, 10_000)):
        path.write_text("---\n".join(text.replace("server", f"app-{n}") for n in range(count)))
    plain: list[str | Path] = [CHARTGEN, "render", "--target", "*", small]
    for name, words in {
        "`lint`": ["lint"],
        "`render --replace`": ["render", "--replace", "--vendor", "amd"],
    }.items():
        command = [str(CHARTGEN), *words]
        base, thousand, more = side_by_side(3, plain, [*command, small], [*command, large])
        yield row(f"{name}, 1,000 workloads", thousand, "plain `render`", base, "at most 2")
        yield row(f"{name}, 10,000 workloads", more, "1,000", thousand, "at most 12")


def many_variables(folder: Path) -> Iterator[str]:
    commands: list[list[str | Path]] = []
    for count in (4000, 40_000):
        (manifest,) = render(EXAMPLE.read_text(), {"gpu": {"projectOpenclIcd": False}}).objects
        variables = manifest["spec"]["template"]["spec"]["containers"][0]["env"]
        variables += ({"name": f"NAME_{n}", "value": "text"} for n in range(count))
        (folder / f"{count}.yaml").write_text(dump(manifest))
        commands.append([CHARTGEN, "render", folder / f"{count}.yaml", "--replace", "--count", "2"])
    few, many = side_by_side(5, *commands)
    yield row("`render --replace`, 40,000 variables", many, "4,000", few, "at most 12")


def attached_chart(folder: Path) -> Iterator[str]:
    before = folder / "before"
    once([HELM, "create", before])
    for style in STYLES:
        after = shutil.copytree(before, folder / style)
        once([CHARTGEN, "attach", after, "--style", style, "--helm", HELM])
        for name, helm in HELMS.items():
            plain, off, on = side_by_side(
                51,
                [helm, "template", before],
                [helm, "template", after],
                [helm, "template", after, "--set", "gpu.enabled=true"],
            )
            yield row(f"{name}, {style}, off", off, "`helm create` chart", plain, "at most 1.05")
            yield row(f"{name}, {style}, on", on, "the same", plain, "at most 1.15")


def attaching(folder: Path) -> Iterator[str]:
    chart = folder / "app"
    once([HELM, "create", chart])
    script = 'rm -rf "$1.copy" && cp -r "$1" "$1.copy" && exec "$0" attach "$1.copy" "$2" "$3"'
    for style in STYLES:
        flags = [f"--style={style}", f"--helm={HELM}"]
        attach, helm = side_by_side(
            11, ["sh", "-c", script, CHARTGEN, chart, *flags], [HELM, "template", chart]
        )
        yield row(f"`attach`, {style}", attach, "`helm template`", helm, "at most 6")


def on_a_library(folder: Path) -> Iterator[str]:
    own, shared = folder / "own", folder / "charts/app-0"
    once([CHARTGEN, "new", folder / "gpu-library", "--as-library"])
    once([HELM, "create", own])
    shutil.copytree(own, shared)
    once([CHARTGEN, "attach", own, "--style", "wrap", "--helm", HELM])
    once([CHARTGEN, "attach", shared, "--library", folder / "gpu-library", "--helm", HELM])
    for number in range(1, 50):
        shutil.copytree(shared, folder / f"charts/app-{number}")
    check: list[str | Path] = [CHARTGEN, "generate", "--check"]
    one, fifty = side_by_side(7, [*check, shared], [*check, folder / "charts"])
    yield row("`generate --check`, 50 charts on a library", fifty, "one", one, "at most 5")
    once([HELM, "dependency", "update", "--skip-refresh", shared])
    for (name, helm), state in itertools.product(HELMS.items(), ("off", "on")):
        command = [str(helm), "template", "--set", f"gpu.enabled={str(state == 'on').lower()}"]
        base, cost = side_by_side(51, [*command, own], [*command, shared])
        yield row(f"{name}, on a library, {state}", cost, "without one", base, "at most 1.1")


def _chart_of(root: Path, texts: list[str]) -> Path:
    """Write a chart with these templates, and choose the workloads of each in chartgen.yaml."""
    templates = tuple(f"templates/app-{n}.yaml" for n in range(len(texts)))
    (root / "templates").mkdir(parents=True)
    (root / "Chart.yaml").write_text("apiVersion: v2\nname: many\nversion: 1.0.0\n")
    for name, text in zip(templates, texts, strict=True):
        (root / name).write_text(text)
    choices = {f"app{n}": {"templates": [name]} for n, name in enumerate(templates)}
    draft = Draft(root)
    generate_first_time(draft, Config(templates=templates, workloads=choices))
    draft.apply()
    return root


def _one_template(count: int) -> list[str]:
    workload = EXAMPLE.read_text().replace("inference", "app-{{ . }}")
    return [f"{{{{- range until {count} }}}}\n---\n{workload}{{{{- end }}}}\n"]


def _a_template_each(count: int) -> list[str]:
    return [EXAMPLE.read_text().replace("inference", f"app-{n}") for n in range(count)]


def large_chart(folder: Path) -> Iterator[str]:
    """Ten times the workloads may take ten times as long, and a fifth more for noise."""
    for layout, texts in {
        "one template": _one_template,
        "a template each": _a_template_each,
    }.items():
        charts = [_chart_of(folder / layout / str(count), texts(count)) for count in (100, 1000)]
        for name, helm in HELMS.items():
            command = [str(helm), "template", "--set", "gpu.enabled=true"]
            few, many = side_by_side(5, [*command, charts[0]], [*command, charts[1]])
            yield row(f"{name}, on, 1,000 workloads, {layout}", many, "100", few, "at most 12")


def chart_from_manifests(folder: Path) -> Iterator[str]:
    """Each application has a Deployment with a GPU, a Service, a Secret and a ConfigMap."""
    config = "{apiVersion: v1, kind: ConfigMap, metadata: {name: server}, data: {a: b}}\n"
    text = f"{(ROOT / 'examples/app/server.yaml').read_text()}---\n{config}"
    script = 'rm -rf "$1" && "$0" new "$1" --from "$1.yaml" --helm "$2"'
    commands: list[list[str | Path]] = []
    for count in (50, 500):
        chart = folder / f"chart-{count}"
        applications = (text.replace("server", f"app-{n}") for n in range(count))
        chart.with_suffix(".yaml").write_text("---\n".join(applications))
        commands.append(["sh", "-c", script, CHARTGEN, chart, HELM])
    small = folder / "chart-50"
    once(commands[0])
    template: list[str | Path] = [
        HELM,
        "template",
        small,
        "-f",
        small / "ci/placeholder-values.yaml",
    ]
    few, many, helm = side_by_side(3, *commands, template)
    yield row("`new --from`, 200 objects", few, "`helm template` of the result", helm, "at most 20")
    yield row("`new --from`, 2,000 objects", many, "200", few, "at most 12")


def values_for_a_chart(folder: Path) -> Iterator[str]:
    chart = folder / "app"
    once([HELM, "create", chart])
    command: list[str | Path] = [CHARTGEN, "values", chart, "--platform", "eks", "--helm", HELM]
    values, helm = side_by_side(11, command, [HELM, "template", chart])
    yield row("`values`, `helm create` chart", values, "`helm template`", helm, "at most 15")


def snapshots(folder: Path) -> Iterator[str]:
    chart = folder / "app"
    once([CHARTGEN, "new", chart])
    manifest = Path(shutil.copy(EXAMPLE, folder))
    (folder / "chartgen.yaml").write_text(
        "apiVersion: chartgen/v3\nprofiles: [nvidia, amd, custom]"
    )
    of_manifest = [str(CHARTGEN), "snapshot", str(manifest)]
    of_chart = [str(CHARTGEN), "snapshot", str(chart), "--helm", str(HELM), "--jobs", "2"]
    for command in (of_manifest, of_chart):
        once([*command, "--update"])
    suite = Suite(chart, helm=Helm(HELM))
    suite.found = suite.recorded().found or suite.found
    seconds, cases = 0.0, suite.matrix.cases
    for case in cases:
        values = json.dumps(case.values.get("gpu", {}))
        command = [str(HELM), "template", str(chart), "--set-json", f"gpu={values}"]
        seconds += once(command if case.values else command[:-2], may_fail=True).seconds
    loop, beside = Cost(seconds, 0), f"{len(cases)} runs of `helm template`"
    in_process, batched = side_by_side(5, of_manifest, of_chart)
    yield row("`snapshot`, manifest", in_process, beside, loop, "10 times faster")
    yield row("`snapshot`, chart, two jobs", batched, "the same", loop, "8 times faster")


def _repeated_chart(root: Path, copies: int) -> Path:
    """Write a `helm create` chart with so many more copies of its templates and its values."""
    once([HELM, "create", root])
    values = load_map((root / "values.yaml").read_text(), "values.yaml")
    helpers = root / "templates/_helpers.tpl"
    for file, number in itertools.product([helpers, *root.glob("templates/*.yaml")], range(copies)):
        text = file.read_text().replace(".Values.", f".Values.part{number}.")
        text = text.replace(f'"{root.name}.', f'"part{number}.')
        text = text.replace("default .Chart.Name", f'default "part{number}"')
        file.with_stem(f"{file.stem}-{number}").write_text(text)
    parts = {f"part{number}": clone(values) for number in range(copies)}
    (root / "values.yaml").write_text(dump(values | parts))
    return root


def finding_bugs(folder: Path) -> Iterator[str]:
    for name, copies, target in (
        ("`helm create` chart", 0, "at most 30"),
        ("1,000 branches", 24, "within a minute"),
    ):
        chart = _repeated_chart(folder / f"app{copies}", copies)
        lint, helm = side_by_side(
            3, [CHARTGEN, "lint", chart, "--helm", HELM], [HELM, "template", chart]
        )
        yield row(f"`lint`, {name}", lint, "`helm template`", helm, target)


def judging(_: Path) -> Iterator[str]:
    """Both run in this process, since no command does only one of them."""
    example = EXAMPLE.read_text()
    text = "---\n".join(example.replace("inference", f"app-{n}") for n in range(1000))
    objects = all_objects(load_documents(text, ""))
    judge = Judge(require_minor(KUBE_VERSION))
    reading = in_process(lambda: load_documents(text, ""))
    checking = in_process(lambda: [judge.problems(each) for each in objects])
    yield row("judging 1,000 objects", checking, "reading them", reading, "faster")


def searching(folder: Path) -> Iterator[str]:
    small, large = _repeated_chart(folder / "small", 0), _repeated_chart(folder / "large", 20)
    script = 'rm -rf "$1/snapshots" && exec "$0" snapshot "$1" --update --helm "$2"'
    for name, chart in (("`helm create` chart", small), ("21 times its templates", large)):
        update, helm = side_by_side(
            3, ["sh", "-c", script, CHARTGEN, chart, HELM], [HELM, "template", chart]
        )
        work = f"first `snapshot --update`, {name}, {update.peak_mib:.0f} MiB"
        yield row(work, update, "`helm template`", helm, "at most 100, under 500 MiB")


def _fleet(path: Path, count: int) -> Path:
    """As on real nodes, the memory differs a little from one to the next."""
    nodes = [
        {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {
                "name": f"node-{n}",
                "labels": {"zone": "abc"[n % 3], "nvidia.com/gpu.present": str(n % 4 == 0).lower()},
            },
            "status": {
                "allocatable": {
                    "cpu": "8",
                    "memory": f"{2**26 + n}Ki",
                    "nvidia.com/gpu": int(n % 4 == 0),
                }
            },
        }
        for n in range(count)
    ]
    path.write_text(dump({"apiVersion": "v1", "kind": "List", "items": nodes}))
    return path


def fit(folder: Path) -> Iterator[str]:
    settings = {"placement": "gpuNodes", "createRuntimeClass": True, "targets": [{"match": "*"}]}
    manifests = folder / "workloads.yaml"
    manifests.write_text(
        dump_all(render(_workloads(manifests, 20).read_text(), {"gpu": settings}).objects)
    )
    command = [str(CHARTGEN), "fit", str(manifests), "--fleet"]
    small, large = _fleet(folder / "a.yaml", 500), _fleet(folder / "b.yaml", 5000)
    few, many = side_by_side(3, [*command, small], [*command, large])
    yield row("`fit`, 5,000 nodes, 20 workloads", many, "500 nodes", few, "at most 10")


def repository(folder: Path) -> Iterator[str]:
    return repository_rows(folder, CHARTGEN, HELM, KUSTOMIZE)


def overlays(folder: Path) -> Iterator[str]:
    return overlay_rows(folder, CHARTGEN, KUSTOMIZE)


BENCHMARKS = {
    "render": one_workload,
    "scale": many_workloads,
    "move": moved_workloads,
    "variables": many_variables,
    "chart": attached_chart,
    "attach": attaching,
    "library": on_a_library,
    "large": large_chart,
    "from": chart_from_manifests,
    "values": values_for_a_chart,
    "snapshot": snapshots,
    "search": searching,
    "bugs": finding_bugs,
    "judge": judging,
    "fit": fit,
    "repository": repository,
    "overlays": overlays,
}
