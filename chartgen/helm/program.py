"""Render charts with the real Helm, offline."""

import contextlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.programs import ProgramError, run
from chartgen.files.reading import read_text
from chartgen.files.yaml import Document, load_documents
from chartgen.helm.defaults import KUBE_VERSION, NAMESPACE, RELEASE
from chartgen.tree.paths import Map

GENERATED_FOLDER = "templates/chartgen"
LAST_TEMPLATE = "templates/0-gpu.yaml"  # chartgen's template that Helm renders after all others.
# The minor versions to try, in order, for a chart that refuses KUBE_VERSION.
_OTHER_MINORS = (*range(33, 15, -1), *range(35, 45))
# A render is short, so Go's garbage collection and extra threads only slow Helm down.
_GO_SETTINGS = {"GOGC": "800", "GOMAXPROCS": "1"}


class Sourced(NamedTuple):
    """A rendered object and its template's path in the chart."""

    source: str
    data: Map


class Helm:
    """Runs `helm template` for one Kubernetes version and set of APIs.

    `on_run` is called before each render.
    """

    def __init__(
        self,
        program: str | Path | None = None,
        kube_version: str | None = None,
        api_versions: Sequence[str] = (),
        on_run: Callable[[], None] = lambda: None,
    ) -> None:
        self._on_run = on_run
        self.program = str(program or os.environ.get("HELM_BIN") or "helm")
        self.kube_version = kube_version
        self.api_versions = tuple(api_versions)

    def for_chart(self, chart: Path) -> "Helm":
        """Return a Helm with a Kubernetes version that the chart allows, unless one was given."""
        return self.for_constraint(chart_metadata(chart).get("kubeVersion"))

    def for_cluster(self, kube_version: str, api_versions: Sequence[str]) -> "Helm":
        """Return a Helm with these further APIs, and with `kube_version` unless that is empty."""
        apis = (*self.api_versions, *api_versions)
        return Helm(self.program, kube_version or self.kube_version, apis, self._on_run)

    def for_constraint(self, constraint: object) -> "Helm":
        """Return a Helm whose version meets a Chart.yaml's `kubeVersion`, unless one was given."""
        if self.kube_version or not constraint:
            return self
        empty_chart = {
            "apiVersion": "v2",
            "name": "a",
            "version": "1.0.0",
            "kubeVersion": constraint,
        }
        versions = [KUBE_VERSION]
        versions += [f"1.{minor}.0" for minor in _OTHER_MINORS]
        versions += re.findall(r"\d+\.\d+\.\d+", str(constraint))
        with tempfile.TemporaryDirectory(prefix="chartgen-") as folder:
            Path(folder, "Chart.yaml").write_text(json.dumps(empty_chart), "utf-8")
            for version in versions:
                helm = Helm(self.program, version, self.api_versions, self._on_run)
                with contextlib.suppress(ProgramError):
                    helm.template(Path(folder))
                    return helm
        return self

    def template(
        self,
        chart: Path,
        files: Sequence[str | Path] = (),
        values: Map | None = None,
        release: str = RELEASE,
        *,
        namespace: str = NAMESPACE,
        is_upgrade: bool = False,
        with_crds: bool = False,
    ) -> str:
        """Render the chart's manifests. `values` is merged over the values `files`."""
        command = [self.program, "template", release, str(chart.absolute())]
        command += ["--namespace", namespace, "--kube-version", self.kube_version or KUBE_VERSION]
        command += [f"--api-versions={api}" for api in self.api_versions]
        if is_upgrade:
            command.append("--is-upgrade")
        if with_crds:
            command.append("--include-crds")
        for file in files:
            path = str(Path(file).absolute())
            # Helm reads --values as CSV, so a path with a comma or a quote must be quoted.
            quoted = '"{}"'.format(path.replace('"', '""'))
            command += ["--values", quoted if re.search('[,"]', path) else path]
        if values:
            command += ["--values", "-"]
        self._on_run()
        output = run(
            command,
            # Without the newline, Helm 4.2.0 drops input that is a multiple of 4,096 bytes long.
            stdin=f"{json.dumps(values or {}, ensure_ascii=False)}\n".encode(),
            env=_GO_SETTINGS,
            if_missing="Install Helm 3 or 4, or name it with --helm or $HELM_BIN.",
        )
        return output.decode(errors="replace")


def parse_output(text: str) -> list[Sourced]:
    """Parse the output of `helm template` into objects, each with its template's path."""
    objects = []
    source = ""
    for document in load_documents(text, "helm template"):
        source = source_of(document) or source
        if isinstance(document.data, dict):
            objects.append(Sourced(source, document.data))
    return objects


def source_of(document: Document) -> str:
    """Read the path of a document's template from Helm's `# Source:` comment."""
    comment = re.search(r"^# Source: [^/]*/(.*?)\r?$", document.preamble, re.MULTILINE)
    return comment[1] if comment else ""


def error_code(error: ProgramError) -> str | None:
    """Return the chartgen code behind a failed render, if there is one."""
    if raised := re.search(r"chartgen error\[([a-z-]+)\]", error.output):
        return raised[1]
    return "invalid-values" if "specifications of the schema" in error.output else None


def chart_metadata(chart: Path) -> Map:
    """Read a chart's Chart.yaml."""
    file = chart / "Chart.yaml"
    return first_map(read_text(file), str(file))


def first_map(text: str, label: str) -> Map:
    """Parse YAML, and return the first document that is a map, or else {}."""
    for document in load_documents(text, label):
        if isinstance(document.data, dict):
            return document.data
    return {}


def copy_chart(chart: Path, destination: Path, leave_out: Iterable[Path] = ()) -> Path:
    """Make a writable copy of a chart. Symbolic links are followed, as Helm follows them."""
    unwanted = {path.resolve() for path in leave_out}

    def ignore(folder: str, names: list[str]) -> list[str]:
        return [".git", *(name for name in names if Path(folder, name).resolve() in unwanted)]

    try:
        shutil.copytree(chart, destination, ignore=ignore, copy_function=shutil.copyfile)
        for folder, _, _ in os.walk(destination):
            Path(folder).chmod(0o700)
    except shutil.Error as error:
        source, _, reason = error.args[0][0]
        raise ChartgenError("cannot-read", Place(source), reason=reason) from None
    except OSError as error:
        raise ChartgenError("cannot-read", Place(str(chart)), reason=error) from None
    return destination


def is_generated(path: str) -> bool:
    """Say whether a path in a chart is that of one of chartgen's templates."""
    return path == LAST_TEMPLATE or path.startswith(f"{GENERATED_FOLDER}/")


def is_partial(name: str) -> bool:
    """Say whether Helm only parses this template, and does not render it."""
    return name.rpartition("/")[2].startswith("_")
