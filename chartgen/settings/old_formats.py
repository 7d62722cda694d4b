"""Read the file formats of earlier releases. `generate` migrates a chart that has them."""

from chartgen.tree.paths import Map, dig

FIRST_API_VERSION = "chartgen/v1"
OLD_VERSIONS = (FIRST_API_VERSION, "chartgen/v2")
# The keys of chartgen.yaml and chartgen.lock that no longer mean anything.
OLD_KEYS = ("features", "exactByDefault", "globalValues", "noteWhenOff", "revision")
OLD_MOVES_FILE = "templates/chartgen/_moves.tpl"  # Generated, but no chartgen.lock lists it.
# Diagnostic codes that an old `ignore` list may have. Each maps to its new code, or None if gone.
_OLD_CODES = {
    "amount-placeholder": None,
    "checksum-changes": None,
    "chosen-by-name": None,
    "claim-keeps-gpu": None,
    "count-field-zero": "count-field-differs",
    "daemonset-everywhere": "daemonset-on-every-node",
    "device-in-template": None,
    "does-not-build": "not-built",
    "feature-left-out": None,
    "foreign-label": "foreign-part",
    "host-path-on-every-node": "daemonset-on-every-node",
    "image-icds-hidden": None,
    "image-not-mapped": "wrong-image",
    "kind-passed-over": None,
    "newer-cases": None,
    "no-key-for-class": "no-key",
    "no-key-for-device": "no-key",
    "old-image": "wrong-image",
    "old-nodes": "own-nodes",
    "per-workload-ignored": None,
    "runtime-class-absent": "runtime-class-missing",
    "share-unused": "own-device-request",
    "unknown-claim": "claim-unread",
    "workload-absent": None,
}


def without_old_keys(data: Map) -> Map:
    """Convert the data of an old file to the current format.

    A chart that had no DRA has no snapshots of it, so the DRA cases are excluded.
    """
    kept = {key: value for key, value in data.items() if key not in OLD_KEYS}
    features, snapshot = data.get("features"), data.get("snapshot") or {}
    if isinstance(features, list) and "dra" not in features and isinstance(snapshot, dict):
        excluded = snapshot.get("exclude") or []
        if isinstance(excluded, list):  # The schema refuses any other type afterwards.
            kept["snapshot"] = {**snapshot, "exclude": [*excluded, {"access": "dra"}]}
    ignored = dig(data, "project", "ignore")
    if isinstance(ignored, list):
        codes = [_OLD_CODES.get(str(code), code) for code in ignored]
        kept["project"] = {**data["project"], "ignore": [code for code in codes if code]}
    return kept
