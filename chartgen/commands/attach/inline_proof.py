"""Check with Helm the templates that `attach` edited to print the GPU's fields (the inline style).

With GPU access off, the chart's output must not change. With it on, the pods must equal those of
the command `chartgen render`, which adds the same fields to plain manifests in Python.
"""

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from chartgen.chart.inline.places import EditedTemplate
from chartgen.chart.inline.refusal import NotInlineError
from chartgen.commands.attach.discovery import RenderedWorkload
from chartgen.commands.attach.proof import as_values, summary
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.programs import ProgramError
from chartgen.files.yaml import Document
from chartgen.gpu.transform import transform
from chartgen.helm.driver import BatchCase
from chartgen.helm.program import Sourced, parse_output
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.helm.volatile import Volatile, differing_paths, find_volatile, mask_volatile
from chartgen.kube.manifests import object_id
from chartgen.kube.workloads import MARKER
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import UserValues, resolve
from chartgen.tree.matching import is_same
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, clone, dig, dotted, nest, remove_at, without_nulls

_ZONE = {"matchExpressions": [{"key": "example.com/zone", "operator": "Exists"}]}
# What a user might put into each field. Some samples overlap with the vendors' profiles.
_SAMPLES: Map = {
    "env": [{"name": "NVIDIA_DRIVER_CAPABILITIES", "value": "compute"}],
    "resources": {"limits": {"memory": "1Gi"}, "requests": {"cpu": "1"}},
    "volumes": [{"name": "own", "emptyDir": {}}],
    "volumeMounts": [{"name": "own", "mountPath": "/dev/dri"}],
    "tolerations": [{"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule"}],
    "affinity": {
        "nodeAffinity": {
            "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [_ZONE]}
        }
    },
}
# The codes of the diagnostics for a pod that already asks for a device.
_HAS_ANOTHER_DEVICE = ("second-device", "own-device-request")


def check_same_text(
    before: ScratchChart, after: ScratchChart, off: Trial, templates: Sequence[str]
) -> None:
    """Raise unless the chart renders the same objects as before, and `templates` the same text.

    `off` has the values and options to render with, in which GPU access is off.
    """
    with ThreadPoolExecutor(1) as pool:
        original = pool.submit(before.text, off)
        try:
            edited = after.text(off)
        except ProgramError as error:
            if original.exception():  # The original fails too, so the edits are not the cause.
                return
            raise NotInlineError(f"Helm fails with the edited lines: {summary(error)}") from None
    if original.exception() or original.result() == edited:
        return
    texts = (original.result(), edited, before.text(off))
    old_objects, new_objects, again_objects = map(parse_output, texts)
    volatile = find_volatile(old_objects, again_objects)
    if not is_same(mask_volatile(old_objects, volatile), mask_volatile(new_objects, volatile)):
        raise NotInlineError("the GPU values or the edited lines would change its objects")
    old, new, again = (_lines(text, templates) for text in texts)
    if not _same_apart_from_random(old, new, again):
        raise NotInlineError("the edited lines would change its text while GPU access is off")


def _same_apart_from_random(old: list[str], new: list[str], old_again: list[str]) -> bool:
    """Compare two lists of lines. A line is random if two renders of the original differ in it."""
    if not len(old) == len(new) == len(old_again):
        return False
    for old_line, new_line, repeated_line in zip(old, new, old_again, strict=True):
        if old_line == repeated_line and old_line != new_line:
            return False
    return True


def _lines(output: str, templates: Sequence[str]) -> list[str]:
    """Pick the lines of Helm's output that come from these templates."""
    lines: list[str] = []
    for document in re.split(r"(?m)^---\n# Source: [^/\n]+/", output):
        if document.partition("\n")[0] in templates:
            lines += document.split("\n")
    return lines


def sample_values(edited: EditedTemplate, values: Map) -> Map:
    """Build values that add a sample to each field that the template fills from .Values.

    `values` are the chart's current values. A list keeps its current entries.
    """
    layers = []
    for path, field in edited.own_values.items():
        sample, present = _SAMPLES.get(field.key), dig(values, *path.split("."))
        if sample and (present is None or type(present) is type(sample)):
            value = [*(present or ()), *sample] if isinstance(sample, list) else sample
            layers.append(nest(path.split("."), value))
    return merge(layers)


class PodProof:
    """Compares the `attached` chart with `chartgen render`, for each vendor and `gpu.access`.

    `block` has the chart's earlier GPU values, if the chart is changing from the style `wrap`.
    """

    def __init__(
        self, attached: ScratchChart, config: Config, profiles: Mapping[str, Profile], block: Map
    ) -> None:
        self._driver = attached.driver()
        self._config, self._profiles = config, profiles
        self._block = {name: value for name, value in block.items() if value != "auto"}
        self._block.pop("perWorkload", None)

    def check(self, workload: RenderedWorkload, container: str, samples: Map) -> None:
        """Raise if the two differ for this workload. `samples` are extra values for the chart."""
        config = self._config
        accesses = ["devicePlugin", "host"]
        if not config.is_minimal:
            accesses.append("dra")
        settings: list[Map] = [
            {"enabled": True, "vendor": vendor, "access": access}
            for vendor, access in product(self._profiles, accesses)
        ]
        off: Map = {"enabled": False}
        files = (workload.template,)
        cases = [BatchCase(as_values(config, gpu), files=files) for gpu in (off, off, *settings)]
        shared = merge([workload.trial.values, samples, as_values(config, off)])
        try:
            first, second, *results = self._driver.render(shared, cases)
        except ChartgenError as error:
            # The chart may want its values in another form. If it rejects the samples even with
            # GPU access off, the edits are not the cause.
            if samples and self._fails_with(shared):
                return
            output = summary(error) if isinstance(error, ProgramError) else str(error)
            raise NotInlineError(f"Helm fails with GPU access on: {output}") from None
        assert not isinstance(first, str) and not isinstance(second, str)
        volatile = find_volatile(first, second)
        without_gpu = [rendered for rendered in first if rendered.source == workload.template]
        for gpu, result in zip(settings, results, strict=True):
            wanted = self._expected_objects(without_gpu, workload, container, gpu)
            if wanted is None:
                continue
            if problem := _difference(wanted, result, volatile):
                raise NotInlineError(
                    f"with vendor {gpu['vendor']} and access {gpu['access']}, {problem}"
                )

    def _fails_with(self, values: Map) -> bool:
        try:
            self._driver.render(values, [BatchCase({})])
        except ChartgenError:
            return True
        return False

    def _expected_objects(
        self, without_gpu: list[Sourced], workload: RenderedWorkload, container: str, gpu: Map
    ) -> list[Sourced] | None:
        """Add the GPU as `chartgen render` does. Return None where a chart must fail instead."""
        documents = [Document(clone(data), "", Place(source)) for source, data in without_gpu]
        target = {"match": f"{workload.kind}/*", "containers": [container]}
        values = {"projectOpenclIcd": not self._config.is_minimal, **self._block, **gpu}
        values["targets"] = [target]
        try:
            settings = resolve(UserValues({"gpu": values}, []), self._profiles, "gpu")
            outcome = transform(documents, settings, "gpu")
        except ChartgenError:
            return None
        if any(report.code in _HAS_ANOTHER_DEVICE for report in outcome.diagnostics):
            return None
        manifests = [document.data for document in documents]
        manifests += outcome.added_objects
        return [Sourced(workload.template, manifest) for manifest in manifests]


def _difference(wanted: list[Sourced], result: list[Sourced] | str, volatile: set[Volatile]) -> str:
    """Describe the first difference between the `wanted` objects and the chart's, or return ""."""
    if isinstance(result, str):
        return f"Helm would stop with {result}"
    got = [rendered for rendered in result if rendered.source == wanted[0].source]
    if len(got) != len(wanted):
        return f"{wanted[0].source} gives {len(got)} objects, not {len(wanted)}"
    expected = sorted(mask_volatile(wanted, volatile), key=_kind)
    actual = sorted(mask_volatile(got, volatile), key=_kind)
    for one, other in zip(expected, actual, strict=True):
        for path in differing_paths(_comparable(one.data), _comparable(other.data)):
            if "checksum" not in str(path[-1:]).lower():
                return f"{object_id(one.data)} would be wrong at {dotted(path)}"
    return ""


def _kind(rendered: Sourced) -> str:
    return str(rendered.data.get("kind"))


def _comparable(manifest: Map) -> Map:
    """Leave out nulls, and the annotation that the inline style does not add."""
    result: Map = without_nulls(manifest)
    remove_at(result, "metadata", "annotations", MARKER)
    if not dig(result, "metadata", "annotations"):
        remove_at(result, "metadata", "annotations")
    return result
