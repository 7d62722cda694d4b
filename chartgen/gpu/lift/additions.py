"""Keep what a user added to an object that chartgen made, when `--replace` makes it again.

An example is the ConfigMap with the ICD file, which tells OpenCL where the vendor's driver is.
"""

from collections.abc import Mapping

from chartgen.diagnostics import abridged
from chartgen.gpu.run import Run
from chartgen.kube.manifests import object_id
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map, dig

_MOST_LISTED = 10


def with_additions(new: Map, old: Map, profiles: Mapping[str, ProfileData]) -> Map:
    """Return the object that is to replace `old`, with the fields and keys that only `old` has."""
    metadata = {**old["metadata"], **new["metadata"]}
    for key in ("labels", "annotations"):
        entries = {**(old["metadata"].get(key) or {}), **(new["metadata"].get(key) or {})}
        if entries:
            metadata[key] = entries
    result = {**old, **new, "metadata": metadata}
    if user_data := _user_data(old, profiles):
        result["data"] = {**user_data, **new["data"]}
    return result


def report_lost_keys(run: Run, removed: Map) -> None:
    """Warn that the keys which a user added to a ConfigMap are removed with it."""
    keys = [*_user_data(removed, run.profiles), *(removed.get("binaryData") or ())]
    if keys:
        what = f"the keys that you added ({abridged(keys, _MOST_LISTED)}), since it is removed"
        advice = "If you need them, put them into a ConfigMap of your own."
        run.report("not-carried-over", workload=object_id(removed), what=what, advice=advice)


def _user_data(manifest: Map, profiles: Mapping[str, ProfileData]) -> Map:
    """Return the data that a user added to a ConfigMap: everything but the ICD files.

    If there is only one key, it is the file that chartgen wrote.
    """
    data = manifest.get("data")
    if not isinstance(data, dict) or len(data) == 1:
        return {}
    files = [dig(profile, "openclIcd", "filename") for profile in profiles.values()]
    return {key: text for key, text in data.items() if key not in files}
