"""`chartgen render --explain`: show which file or flag set each GPU setting."""

from collections.abc import Mapping

from chartgen.cli.output import say
from chartgen.files.yaml.compact import flow
from chartgen.gpu.lift.marker import read_marks
from chartgen.gpu.results import Results
from chartgen.kube.manifests import objects_in
from chartgen.kube.workloads import MARKER
from chartgen.settings.origins import origins
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import UserValues
from chartgen.tree.paths import dig


def explain(results: Results, user: UserValues, profiles: Mapping[str, Profile], key: str) -> None:
    """Print the settings, and the profile of each vendor that some workload now has."""
    vendors: set[str] = set()
    for document in results.documents:
        for manifest in objects_in(document.data):
            marks = read_marks(dig(manifest, "metadata", "annotations", MARKER))
            for mark in marks.values():
                vendors.update(mark.vendors)
    assert results.settings is not None
    for origin in origins(results.settings, user, profiles, key, sorted(vendors)):
        say(f"{origin.key}: {flow(origin.value)}  # from {origin.layer}")
