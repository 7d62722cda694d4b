"""Give a copy of a stored chart fewer cases, since `generate` and `snapshot` render each of them.

With FUZZ above 1, the chart keeps them all.
"""

import json
import re
from contextlib import contextmanager
from itertools import combinations, product

import pytest

from chartgen.commands.snapshot import suite
from chartgen.settings.platforms import platform_names
from tests.support.tools import HELMS, ROUNDS, chartgen

# The values of each setting in the matrix, apart from its default.
_OTHER_VALUES = {
    "access": ["host", "devicePlugin", "dra"],
    "placement": ["gpuNodes", "any"],
    "createRuntimeClass": [True],
    "cdiDevice": ["nvidia.com/gpu=all"],
    "projectOpenclIcd": [False],
}


def vary_one_setting_at_a_time(folder):
    """Keep the cases that change one setting, and those with a CDI device, which needs `access`."""
    pairs = [pair for pair in combinations(_OTHER_VALUES, 2) if pair != ("access", "cdiDevice")]
    _exclude(folder, [{name: _OTHER_VALUES[name] for name in pair} for pair in pairs])


def vary_only(folder, *kept, without=()):
    """Keep each vendor's default case, and its cases for these access modes and platforms.

    The vendors in `without` get no case.
    """
    values = {**_OTHER_VALUES, "clusterPlatform": platform_names()}
    entries = [{name: [v for v in values[name] if v not in kept]} for name in values]
    if without:
        entries.append({"vendor": list(without)})
    _exclude(folder, entries)


@contextmanager
def detecting_no_platform():
    """Leave out the cases in which a chart detects its platform, which chartgen.yaml cannot do."""
    with pytest.MonkeyPatch.context() as patch:
        if ROUNDS == 1:
            patch.setattr(suite, "detected_cases", lambda config, baseline: ())
        yield


def migrate(*arguments, expect=0):
    """Run `generate` without the cases of detected platforms, and give its messages."""
    with detecting_no_platform():
        return chartgen("generate", *arguments, expect=expect).err


def _exclude(folder, entries):
    """Add `snapshot.exclude` to chartgen.yaml, and take the same cases out of the snapshots."""
    if ROUNDS > 1:
        return
    file, entry = folder / "chartgen.yaml", f"exclude: {json.dumps(entries)}"
    text = file.read_text() if file.exists() else "apiVersion: chartgen/v2\n"
    text = re.sub(r"  exclude: \[\{.*\n", "", text)  # From an earlier call.
    if "\nsnapshot:\n" in text:
        text = text.replace("\nsnapshot:\n", f"\nsnapshot:\n  {entry}\n")
    elif "\nsnapshot: {" in text:
        text = text.replace("\nsnapshot: {", f"\nsnapshot: {{{entry}, ")
    else:
        text += f"snapshot:\n  {entry}\n"
    file.write_text(text)
    for file in folder.glob("snapshots/changes/*.yaml"):
        file.write_text(_without_cases(file.read_text(), entries))


def _without_cases(text, entries):
    """Take the excluded cases out of the list in a snapshot file. The rest of the file stays.

    Each line of that list stands for a product, as in `access=auto|dra, placement=auto|any`.
    """
    head, found, rest = text.partition("\ncases:\n")
    lines = re.match(r"(?:  - access=.*\n)*", rest)[0]
    kept = []
    for line in lines.splitlines():
        axes = dict(each.split("=") for each in line.removeprefix("  - ").split(", "))
        for labels in product(*(each.split("|") for each in axes.values())):
            case = dict(zip(axes, labels, strict=True))
            if not any(_matches(case, entry) for entry in entries):
                kept.append("  - " + ", ".join(map("=".join, case.items())) + "\n")
    return head + found + "".join(dict.fromkeys(kept)) + rest.removeprefix(lines)


def _matches(case, entry):
    return all(case.get(name) in map(_label, values) for name, values in entry.items())


def _label(value):
    return re.sub("[/=]", "_", json.dumps(value).strip('"'))


def values_for(helm, all_values):
    """Give one Helm its share of the values, and all with a null, which Helms merge differently."""
    share = all_values[HELMS.index(helm.version) :: len(HELMS)]
    return [gpu for gpu in all_values if gpu in share or "null" in json.dumps(gpu) or ROUNDS > 1]
