"""Rewrite the tables in docs/ that come from the schema, the profiles, the kinds and the codes.

Each stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from chartgen.diagnostics.catalogue import AREAS
from chartgen.files.trees import Map
from chartgen.kube.kinds import builtin_kinds
from chartgen.values import schema
from chartgen.values.profiles import load_profiles

DOCS = Path(__file__).resolve().parent.parent / "docs"
_SECTION = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def code(*texts: str) -> str:
    return ", ".join(f"`{text}`" for text in texts if text)


def prose(text: str) -> str:
    return text.replace("*", "\\*").replace("<", "&lt;")


def type_of(rule: Map) -> str:
    if "enum" in rule:
        return code(*filter(None, rule["enum"]))
    types = [rule["type"]] if isinstance(rule["type"], str) else rule["type"]
    return " or ".join(name for name in types if name != "null")


def keys(properties: Map, defaults: Map | None = None) -> str:
    rows = [[code(k), type_of(rule), prose(rule["description"])] for k, rule in properties.items()]
    if defaults is None:
        return table(("Key", "Type", "Meaning"), rows)
    for name, row in zip(properties, rows, strict=True):
        row.insert(2, code(json.dumps(defaults[name])) if name in defaults else "unset")
    return table(("Key", "Type", "Default", "Meaning"), rows)


def vendors() -> str:
    rows = [
        (
            code(name),
            code(data.get("resourceName", "")),
            code(data.get("deviceClassName", "")),
            code(data.get("runtimeClassName", "")),
            code(*(mount["mountPath"] for mount in data.get("volumeMounts", ()))),
            code(*(label["key"] for label in data.get("nodeLabels", ()))),
        )
        for name, (data, _) in load_profiles().items()
    ]
    return table(
        ("Profile", "Resource", "DeviceClass", "Class", "Host mounts", "Node labels"), rows
    )


def kinds() -> str:
    def pool(rule: Map) -> str:
        if "each" not in rule:
            return code(rule.get("name", ""))
        return f"each of {code(rule['each'])}, by {code(rule.get('nameKey', '')) or 'key'}"

    rows = [
        (each["kind"], code(each["group"]), "; ".join(map(pool, each["pools"])))
        for each in builtin_kinds()
    ]
    return table(("Kind", "API group", "Pools"), rows)


def diagnostics() -> str:
    def text(template: str) -> str:
        return prose(re.sub(r"\{(\w+)\}", r"<\1>", template.replace("{key}", "gpu")))

    return "\n".join(
        f"## {area}\n\n"
        + table(
            ("Code", "Severity", "Says", "Remedy"),
            ((code(k), v.severity, text(v.message), text(v.remedy)) for k, v in entries.items()),
        )
        for area, entries in AREAS.items()
    )


SECTIONS: dict[str, Callable[[], str]] = {
    "settings": lambda: keys(schema.settings_schemas([]), schema.DEFAULTS),
    "target": lambda: keys(schema.target_schema([])["properties"]),
    "profile": lambda: keys(schema.PROFILE["properties"]),
    "pool": lambda: keys(schema.POOL["properties"]),
    "vendors": vendors,
    "kinds": kinds,
    "diagnostics": diagnostics,
}


def refreshed(text: str) -> str:
    return _SECTION.sub(lambda found: found[1] + SECTIONS[found[2]]() + found[3], text)


if __name__ == "__main__":
    for page in DOCS.glob("*.md"):
        page.write_text(refreshed(page.read_text("utf-8")), "utf-8")
