"""Check popular custom resources, such as ServiceMonitor, when their CRD is not at hand.

common_kinds.yaml outlines their fields.
"""

from functools import cache
from pathlib import Path
from typing import Any

from chartgen.files.yaml import load_map
from chartgen.kube.validity.problems import Problem
from chartgen.kube.validity.server_check import ServerCheck
from chartgen.kube.validity.table import Shape
from chartgen.tree.paths import Map, dig, leaves

_FILE = Path(__file__).with_name("common_kinds.yaml")


def common_kind_problems(manifest: Map) -> list[Problem]:
    """List the fields of the wrong type, and the unknown fields that are certainly mistakes.

    An unknown field may just be newer than the outline. So it counts only if it is directly in a
    selector, or if the outline has that name at another level.
    """
    outline = dig(_outlines(), str(manifest.get("apiVersion")), str(manifest.get("kind")), "spec")
    if not outline or manifest.get("spec") is None:
        return []
    server = ServerCheck(only_shapes=True)
    server.check(manifest["spec"], _shape_of(outline), ("spec",))
    names = {step for path, _ in leaves(outline) for step in path}

    def is_certain(problem: Problem) -> bool:
        if problem.code != "unknown-field" or problem.path[-2] == "selector":
            return True
        return problem.path[-1] in names

    return [problem for problem in server.problems if is_certain(problem)]


def _shape_of(outline: Any) -> Shape:
    if isinstance(outline, dict):
        return Shape("struct", fields={key: _shape_of(each) for key, each in outline.items()})
    if isinstance(outline, list):
        return Shape("list", item=_shape_of(outline[0]))
    if outline == "labels":
        return Shape("map", item=Shape("string"))
    return Shape(outline)


@cache
def _outlines() -> Map:
    return load_map(_FILE.read_text("utf-8"), _FILE.name)
