"""Small sets of snapshots, and attached charts with few cases, since each costs a run of Helm."""

from chartgen.commands.snapshot.normalise import sort_objects
from chartgen.commands.snapshot.results import Outcome, SnapshotSet
from chartgen.commands.snapshot.store.compact_store import file_text, files_of
from chartgen.commands.snapshot.store.folder import parse_set
from chartgen.files.yaml import dump
from chartgen.tree.paths import canonical
from tests.support.builders import write_chart
from tests.support.snapshots import configure
from tests.support.tools import chartgen

# A minimal chart has no other axis with a choice, and no cases for platforms.
MINIMAL_AXES = {"gpu.access": ["auto", "host"], "gpu.placement": ["auto"], "gpu.cdiDevice": [""]}


def minimal_chart(root, files=None, vendor="nvidia"):
    """Write and attach a chart whose matrix has five cases."""
    chartgen("attach", write_chart(root, files), "--minimal", "--profile", vendor)
    configure(root, axes=MINIMAL_AXES)
    return root


def thing(name="a", kind="ConfigMap", **fields):
    return {"kind": kind, "metadata": {"name": name}, **fields}


def vendor_copy(vendor, **fields):
    """One vendor's copy of the DaemonSet `a`."""
    selector = {"matchLabels": {"chartgen/gpu-vendor": vendor}}
    return thing(f"a-{vendor}", "DaemonSet", spec={"selector": selector}, **fields)


def outcome(*manifests):
    return Outcome(sort_objects(map(canonical, manifests)))


def snapshots(cases, **fields):
    """Build a set. Each case is given as an object, a list of them, an error's code, or None."""
    outcomes = {}
    for case, given in cases.items():
        if isinstance(given, str):
            outcomes[case] = Outcome(error=given)
        elif isinstance(given, dict):
            outcomes[case] = outcome(given)
        else:
            outcomes[case] = None if given is None else outcome(*given)
    return SnapshotSet(cases=outcomes, **fields)


def stored(cases, **fields):
    """Build a set as it is read from its files."""
    files = files_of(snapshots(cases, **fields))
    return parse_set({name: file_text(name, data).encode() for name, data in files.items()}, "s")


def chart_with_settings(root, files=None, **config):
    """Write a chart and its chartgen.yaml, without running Helm."""
    text = dump({"apiVersion": "chartgen/v3", **config})
    return write_chart(root, {"chartgen.yaml": text, **(files or {})})


def config_map(value, name="c"):
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\ndata:\n  a: {value}\n"
