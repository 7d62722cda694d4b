"""`chartgen render --explain`"""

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
    manifests = (each for result in results.documents for each in objects_in(result.data))
    marks = (read_marks(dig(each, "metadata", "annotations", MARKER)) for each in manifests)
    vendors = {vendor for pools in marks for mark in pools.values() for vendor in mark.vendors}
    if results.settings:
        for each in origins(results.settings, user, profiles, key, sorted(vendors)):
            say(f"{each.key}: {flow(each.value)}  # from {each.layer}")
