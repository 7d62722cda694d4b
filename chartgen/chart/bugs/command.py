"""Write the `helm template` command that shows a bug."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.program import Helm
from chartgen.helm.scratch import Trial
from chartgen.settings.set_flag import escaped_key
from chartgen.tree.paths import Map

_SAFE_FOR_SET = re.compile(r"(?!(true|false|null)$)[A-Za-z/][-\w./]*", re.ASCII | re.IGNORECASE)


def helm_command(chart: str, helm: Helm, files: Sequence[str], trial: Trial, show_only: str) -> str:
    """Write the command that renders with the values `files` and a trial's values and options.

    `show_only` is the one template to print, or "" for all. The result is quoted for a shell.
    """
    if chart.startswith("-"):
        chart = f"./{chart}"
    words = ["helm", "template", trial.release, chart]
    words += ["--namespace", trial.namespace, "--kube-version", helm.kube_version or KUBE_VERSION]
    words += [f"--api-versions={api}" for api in (*helm.api_versions, *trial.api_versions)]
    if trial.is_upgrade:
        words.append("--is-upgrade")
    for file in files:
        words += ["--values", file]
    words += _set_flags(trial.values, "")
    if show_only and show_only.isprintable():
        words += ["--show-only", show_only]
    return shlex.join(words)


def _set_flags(values: Map, prefix: str) -> Iterator[str]:
    for key, value in values.items():
        path = prefix + escaped_key(key)
        if isinstance(value, dict) and value and all(map(_is_printable_key, value)):
            yield from _set_flags(value, f"{path}.")
        elif _works_with_set(value):
            text = value if isinstance(value, str) else json.dumps(value)
            yield from ("--set", f"{path}={text}")
        else:
            yield from ("--set-json", f"{path}={json.dumps(value, separators=(',', ':'))}")


def _is_printable_key(key: str) -> bool:
    return bool(key) and key.isprintable()


def _works_with_set(value: Any) -> bool:
    """Say whether `--set` can pass a value.

    A number needs `--set-json`, since `--set` would give it another type than a values file does.
    """
    is_word = isinstance(value, str) and _SAFE_FOR_SET.fullmatch(value)
    return bool(is_word) or isinstance(value, bool | None)
