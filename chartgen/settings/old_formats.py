"""Open the files that earlier releases stored. `generate` migrates a chart that has them."""

from chartgen.tree.paths import Map

FIRST_API_VERSION = "chartgen/v1"
OLD_VERSIONS = (FIRST_API_VERSION, "chartgen/v2")
# The keys of chartgen.yaml and chartgen.lock that no longer mean anything.
OLD_KEYS = ("features", "exactByDefault", "globalValues", "noteWhenOff", "revision")
OLD_MOVES_FILE = "templates/chartgen/_moves.tpl"  # It was generated, but is in no lock.


def without_old_keys(data: Map) -> Map:
    """Read an old file as one of today's. A chart that had no DRA has no snapshots of it."""
    kept = {key: value for key, value in data.items() if key not in OLD_KEYS}
    features, snapshot = data.get("features"), data.get("snapshot") or {}
    if isinstance(features, list) and "dra" not in features and isinstance(snapshot, dict):
        excluded = [*(snapshot.get("exclude") or ()), {"access": "dra"}]
        kept["snapshot"] = {**snapshot, "exclude": excluded}
    return kept
