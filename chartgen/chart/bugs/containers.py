"""Find what the API server accepts in a container, but what cannot be meant."""

import re
from collections import Counter
from collections.abc import Iterator

from chartgen.chart.bugs.object_facts import containers_in, maps_in
from chartgen.chart.bugs.symptoms import Symptom, without_indexes
from chartgen.diagnostics import diagnostic
from chartgen.kube.manifests import object_id
from chartgen.tree.paths import KeyPath, Map, dotted, part_at

_HAS_EMPTY_PART = re.compile(r"[/:@]\S*|\S*[/:@]|\S*/[/:]\S*")
_TWO_FLAGS = re.compile(r"--[-\w.]+(=[-\w./:]*)? --[-\w.]+(=\S*)?")
_COMMAND_LINES = (
    ("command",),
    ("args",),
    ("livenessProbe", "exec", "command"),
    ("readinessProbe", "exec", "command"),
    ("startupProbe", "exec", "command"),
)


def container_symptoms(manifest: Map, file: str) -> Iterator[Symptom]:
    """Check the containers of an object whose fields have the right types."""

    def symptom(code: str, path: KeyPath, blamed: str | None) -> Symptom:
        finding = diagnostic(code, object=object_id(manifest), field=dotted(path), name=blamed)
        variable = blamed if code == "variable-twice" else ""
        return Symptom(finding, file, (code, file, without_indexes(path), variable), path, blamed)

    for path, container in containers_in(manifest):
        image = container.get("image")
        if isinstance(image, str) and _HAS_EMPTY_PART.fullmatch(image):
            yield symptom("image-incomplete", (*path, "image"), image)
        for steps in _COMMAND_LINES:
            words = part_at(container, steps)
            if not isinstance(words, list):
                continue
            if None in words:
                yield symptom("empty-item", (*path, *steps), None)
            for word in words:
                if _TWO_FLAGS.fullmatch(str(word)):
                    yield symptom("items-joined", (*path, *steps), word)
        names = Counter(each.get("name") for each in maps_in(container.get("env")))
        for name, count in names.items():
            if name and count > 1:
                yield symptom("variable-twice", (*path, "env"), name)
