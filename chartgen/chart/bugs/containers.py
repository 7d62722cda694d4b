"""Find container mistakes that the API server accepts, such as an image with an empty tag."""

import re
from collections import Counter
from collections.abc import Iterator

from chartgen.chart.bugs.object_facts import containers_in, maps_in
from chartgen.chart.bugs.symptoms import Symptom, symptom_at
from chartgen.helm.program import Sourced
from chartgen.tree.paths import KeyPath, Map, dig, part_at

_HAS_EMPTY_PART = re.compile(r"[/:@]\S*|\S*[/:@]|\S*/[/:]\S*")  # /app, app: or a//b
_IMAGE = re.compile(
    r"([-\w.]+(:\d+)?/)?[a-z0-9]+([-._/]+[a-z0-9]+)*"  # A registry, and a repository.
    r"(:\w[-\w.]*)?(@\w+:\w+)?"  # A tag, and a digest.
)
_TWO_FLAGS = re.compile(r"--[-\w.]+(=[-\w./:]*)? --[-\w.]+(=\S*)?")  # "--a=1 --b" as one word.
_COMMAND_LINES = (
    ("command",),
    ("args",),
    ("livenessProbe", "exec", "command"),
    ("readinessProbe", "exec", "command"),
    ("startupProbe", "exec", "command"),
)


def container_symptoms(place: Sourced) -> Iterator[Symptom]:
    """Check the containers of an object. In a custom resource, a field may have any type."""
    for path, container in containers_in(place.data):
        image = container.get("image")
        if _HAS_EMPTY_PART.fullmatch(str(image)):
            yield symptom_at("image-incomplete", place, (*path, "image"), image)
        elif image and not (isinstance(image, str) and _IMAGE.fullmatch(image)):
            yield symptom_at("image-invalid", place, (*path, "image"), image)
        if not container.get("securityContext") and _has_restricted_neighbour(place.data, path):
            yield symptom_at("container-unrestricted", place, path, container.get("name"))
        for steps in _COMMAND_LINES:
            words = part_at(container, steps)
            if not isinstance(words, list):
                continue
            if None in words:
                yield symptom_at("empty-item", place, (*path, *steps))
            for word in words:
                if _TWO_FLAGS.fullmatch(str(word)):
                    yield symptom_at("items-joined", place, (*path, *steps), word)
        names = Counter(str(each.get("name") or "") for each in maps_in(container.get("env")))
        for name, count in names.items():
            if name and count > 1:
                yield symptom_at("variable-twice", place, (*path, "env"), name, name=name)


def _has_restricted_neighbour(manifest: Map, container_path: KeyPath) -> bool:
    """Say whether a container of the same pod is set up for the restricted Pod Security level."""
    pod_spec = part_at(manifest, container_path[:-2])
    for container in maps_in(pod_spec.get("containers")):
        context = container.get("securityContext")
        dropped = dig(context, "capabilities", "drop")
        drops_all = isinstance(dropped, list) and "ALL" in dropped
        if drops_all or dig(context, "allowPrivilegeEscalation") is False:
            return True
    return False
