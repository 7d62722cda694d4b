"""Prove with Helm that the inline style leaves a chart's text alone, and gives `render`'s pods."""

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from chartgen.chart.inline.places import Placed
from chartgen.chart.inline.refusal import NotInlineError
from chartgen.commands.attach.discovery import Found
from chartgen.commands.attach.proof import summary
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.programs import ProgramError
from chartgen.files.yaml import Document
from chartgen.gpu.rendering import added_objects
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
# What a user might put into each field. Some of it is what the vendors' profiles have too.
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
_HAS_ANOTHER_DEVICE = ("second-device", "own-device-request")


def check_same_text(
    before: ScratchChart, after: ScratchChart, off: Trial, templates: Sequence[str]
) -> None:
    """Raise unless the chart gives what it gave, and these templates the very same text."""
    with ThreadPoolExecutor(1) as pool:
        original = pool.submit(before.text, off)
        try:
            edited = after.text(off)
        except ProgramError as error:
            if original.exception():  # These values do not suit the chart.
                return
            raise NotInlineError(f"Helm fails with the edited lines: {summary(error)}") from None
    if original.exception() or original.result() == edited:
        return
    texts = (original.result(), edited, before.text(off))
    old_objects, new_objects, again_objects = map(parse_output, texts)
    volatile = find_volatile(old_objects, again_objects)
    if not is_same(mask_volatile(old_objects, volatile), mask_volatile(new_objects, volatile)):
        raise NotInlineError("the GPU values or the edited lines would change its objects")
    old, new, again = (_lines(each, templates) for each in texts)
    is_alike = len(old) == len(new) == len(again)
    if not (is_alike and all(a == b or a != c for a, b, c in zip(old, new, again, strict=True))):
        raise NotInlineError("the edited lines would change its text while GPU access is off")


def _lines(output: str, templates: Sequence[str]) -> list[str]:
    documents = re.split(r"(?m)^---\n# Source: [^/\n]+/", output)
    own = (each for each in documents if each.partition("\n")[0] in templates)
    return [line for each in own for line in each.split("\n")]


def own_fields_filled(placed: Placed, values: Map) -> Map:
    """Give values that fill each of a template's own fields, beside what `values` has in them."""
    layers = []
    for path, field in placed.own_values.items():
        sample, present = _SAMPLES.get(field.key), dig(values, *path.split("."))
        if sample and (present is None or type(present) is type(sample)):
            value = [*(present or ()), *sample] if isinstance(sample, list) else sample
            layers.append(nest(path.split("."), value))
    return merge(layers)


class PodProof:
    """Compares the `attached` chart with `render`, for each vendor and access.

    `block` has the GPU values that the chart had before, if it had the style wrap.
    """

    def __init__(
        self, attached: ScratchChart, config: Config, profiles: Mapping[str, Profile], block: Map
    ) -> None:
        self._driver = attached.driver()
        self._config, self._profiles = config, profiles
        self._block = {name: each for name, each in block.items() if each != "auto"}
        self._block.pop("perWorkload", None)

    def check(self, found: Found, container: str, filling: Map) -> None:
        """Check a workload, with these values in its own fields."""
        accesses = ["devicePlugin", "host", *([] if self._config.is_minimal else ["dra"])]
        settings: list[Map] = [
            {"enabled": True, "vendor": vendor, "access": access}
            for vendor, access in product(self._profiles, accesses)
        ]
        off: Map = {"enabled": False}
        files = (found.template,)
        cases = [BatchCase(self._as_values(each), files=files) for each in (off, off, *settings)]
        try:
            first, second, *results = self._driver.render(
                merge([found.trial.values, filling, self._as_values(off)]), cases
            )
        except ChartgenError as error:
            if filling and self._fails_anyway(found, filling):
                return
            output = summary(error) if isinstance(error, ProgramError) else str(error)
            raise NotInlineError(f"Helm fails with GPU access on: {output}") from None
        assert not isinstance(first, str) and not isinstance(second, str)
        volatile = find_volatile(first, second)
        plain = [each for each in first if each.source == found.template]
        for gpu, result in zip(settings, results, strict=True):
            wanted = self._rendered(plain, found, container, gpu)
            if wanted is not None and (problem := _difference(wanted, result, volatile)):
                raise NotInlineError(
                    f"with vendor {gpu['vendor']} and access {gpu['access']}, {problem}"
                )

    def _fails_anyway(self, found: Found, filling: Map) -> bool:
        """Say whether the chart refuses the samples, since it wants its values in another form."""
        values = merge([found.trial.values, filling, self._as_values({"enabled": False})])
        try:
            self._driver.render(values, [BatchCase({})])
        except ChartgenError:
            return True
        return False

    def _as_values(self, settings: Map) -> Map:
        return merge(nest(self._config.path_of(name), value) for name, value in settings.items())

    def _rendered(
        self, plain: list[Sourced], found: Found, container: str, gpu: Map
    ) -> list[Sourced] | None:
        """Give what `render` makes of a template's objects, or None if a chart must stop."""
        documents = [Document(clone(data), "", Place(source)) for source, data in plain]
        target = {"match": f"{found.kind}/*", "containers": [container]}
        values = {"projectOpenclIcd": not self._config.is_minimal, **self._block, **gpu}
        values["targets"] = [target]
        try:
            settings = resolve(UserValues({"gpu": values}, []), self._profiles, "gpu")
            outcome = transform(documents, settings, "gpu")
        except ChartgenError:
            return None
        if any(each.code in _HAS_ANOTHER_DEVICE for each in outcome.diagnostics):
            return None
        objects = [*(each.data for each in documents), *added_objects(outcome)]
        return [Sourced(found.template, each) for each in objects]


def _difference(wanted: list[Sourced], result: list[Sourced] | str, volatile: set[Volatile]) -> str:
    if isinstance(result, str):
        return f"Helm would stop with {result}"
    got = [each for each in result if each.source == wanted[0].source]
    if len(got) != len(wanted):
        return f"{wanted[0].source} gives {len(got)} objects, not {len(wanted)}"
    sides = (
        sorted(mask_volatile(side, volatile), key=lambda o: str(o.data.get("kind")))
        for side in (wanted, got)
    )
    for one, other in zip(*sides, strict=True):
        for path in differing_paths(_plain(one.data), _plain(other.data)):
            if "checksum" not in str(path[-1:]).lower():
                return f"{object_id(one.data)} would be wrong at {dotted(path)}"
    return ""


def _plain(manifest: Map) -> Map:
    """Leave out nulls, and the annotation that only `render` and the style wrap add."""
    plain: Map = without_nulls(manifest)
    remove_at(plain, "metadata", "annotations", MARKER)
    if not dig(plain, "metadata", "annotations"):
        remove_at(plain, "metadata", "annotations")
    return plain
