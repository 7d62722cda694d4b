"""Find what the API server accepts in a container, but what cannot be meant."""

import re
from collections import Counter
from collections.abc import Iterator

from chartgen.chart.bugs.object_facts import containers_in, maps_in
from chartgen.chart.bugs.symptoms import Symptom, symptom_at
from chartgen.helm.program import Sourced
from chartgen.tree.paths import part_at

_HAS_EMPTY_PART = re.compile(r"[/:@]\S*|\S*[/:@]|\S*/[/:]\S*")
_TWO_FLAGS = re.compile(r"--[-\w.]+(=[-\w./:]*)? --[-\w.]+(=\S*)?")
_COMMAND_LINES = (
    ("command",),
    ("args",),
    ("livenessProbe", "exec", "command"),
    ("readinessProbe", "exec", "command"),
    ("startupProbe", "exec", "command"),
)


def container_symptoms(place: Sourced) -> Iterator[Symptom]:
    """Check the containers of an object whose fields have the right types."""
    for path, container in containers_in(place.data):
        image = container.get("image")
        if isinstance(image, str) and _HAS_EMPTY_PART.fullmatch(image):
            yield symptom_at("image-incomplete", place, (*path, "image"), image)
        for steps in _COMMAND_LINES:
            words = part_at(container, steps)
            if not isinstance(words, list):
                continue
            if None in words:
                yield symptom_at("empty-item", place, (*path, *steps))
            for word in words:
                if _TWO_FLAGS.fullmatch(str(word)):
                    yield symptom_at("items-joined", place, (*path, *steps), word)
        names = Counter(each.get("name") for each in maps_in(container.get("env")))
        for name, count in names.items():
            if name and count > 1:
                yield symptom_at("variable-twice", place, (*path, "env"), name, name=name)
