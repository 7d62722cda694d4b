"""Make the short keys by which a chart's users name its workloads, as in `perWorkload.server`."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from chartgen.kube.kinds import kind_names

# A kind such as StatefulSet or CronJob stays one word.
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])(?!Set\b|Job\b)")


def key_for_template(template: str, chart_name: str = "") -> str:
    """Name a workload after its template: `argocd-server/deployment.yaml` gives `argocdServer`.

    Kinds and the words of the chart's name are left out, as long as some word remains.
    """
    path = PurePosixPath(template.removeprefix("templates/"))
    words = _words(" ".join((*path.parent.parts, path.stem)))
    kinds = {kind.lower() for kind in kind_names()}
    without_kinds = [word for word in dict.fromkeys(words) if word not in kinds]
    chart_words = _words(chart_name)
    chart_names = (*chart_words, "".join(chart_words))
    distinctive = [word for word in without_kinds if word not in chart_names]
    return camel_case(" ".join(distinctive or without_kinds or chart_words or words))


def camel_case(text: str) -> str:
    """Join the words of a text into a camelCase key that starts with a letter."""
    words = _words(text)
    capitalized = [word.capitalize() for word in words[1:]]
    key = "".join(words[:1] + capitalized)
    return key if key[:1].isalpha() else f"workload{key}"


def unique_keys(keys: Sequence[str]) -> list[str]:
    """Number the keys that repeat: server, server2."""
    taken: set[str] = set()
    numbers: Counter[str] = Counter()
    result = []
    for key in keys:
        unique = key
        while unique in taken:
            numbers[key] += 1
            unique = f"{key}{numbers[key] + 1}"
        taken.add(unique)
        result.append(unique)
    return result


def _words(text: str) -> list[str]:
    spaced_text = _CAMEL_CASE_BOUNDARY.sub(" ", text)
    return re.findall(r"[a-z0-9]+", spaced_text.lower())
