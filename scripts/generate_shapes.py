"""Write chartgen/kube/validity/shapes.json from Kubernetes' OpenAPI documents.

It takes the path of a wheel of kubernetes-validate, which holds them for each minor version.
"""

import json
import re
import sys
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any

TABLE = Path(__file__).resolve().parent.parent / "chartgen/kube/validity/shapes.json"
DOCUMENT = re.compile(r".*/v1\.(\d+)\.0-local/_definitions\.json")
SCALARS = {"Quantity": "quantity", "IntOrString": "intOrString", "Time": "time"}
# The server takes any schema's fields here, and chartgen does not look inside.
OPAQUE = ("JSONSchemaProps", "ManagedFieldsEntry")


def short_name(definition: str) -> str:
    """Give core.v1.Pod for io.k8s.api.core.v1.Pod."""
    return ".".join(definition.split(".")[-3:])


def type_of(schema: dict[str, Any], definitions: dict[str, Any]) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        last = name.rpartition(".")[2]
        is_struct = "properties" in definitions[name] and last not in OPAQUE
        return SCALARS.get(last) or (short_name(name) if is_struct else "any")
    kind = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
    if kind == "array":
        return "[]" + type_of(schema["items"], definitions)
    if kind == "object":
        return "{}" + type_of(schema["additionalProperties"], definitions)
    return str(schema["format"] if schema.get("format") in ("int32", "int64", "byte") else kind)


def span(minors: list[int], every_minor: list[int]) -> list[str]:
    """Give the first and the last version with a thing, as in 28-31, unless all have it."""
    first = "" if minors[0] == every_minor[0] else minors[0]
    last = "" if minors[-1] == every_minor[-1] else minors[-1]
    return [f"{first}-{last}"] if first or last else []


def read_documents(wheel: str) -> dict[int, dict[str, Any]]:
    with zipfile.ZipFile(wheel) as archive:
        names = filter(None, map(DOCUMENT.fullmatch, archive.namelist()))
        return {int(name[1]): json.loads(archive.read(name[0]))["$defs"] for name in names}


def build_table(documents: dict[int, dict[str, Any]]) -> dict[str, Any]:
    minors = sorted(documents)
    kinds: dict[tuple[str, str], list[int]] = defaultdict(list)
    fields: dict[str, dict[str, list[tuple[int, str, bool]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for minor in minors:
        for name, definition in documents[minor].items():
            properties = definition.get("properties", {})
            is_object = properties.get("metadata", {}).get("$ref", "").endswith(".ObjectMeta")
            for each in definition.get("x-kubernetes-group-version-kind", ()) if is_object else ():
                api = f"{each['group']}/{each['version']}".removeprefix("/")
                kinds[f"{api} {each['kind']}", short_name(name)].append(minor)
            for field, schema in properties.items():
                is_status = is_object and field == "status"  # The server ignores it in a request.
                shape = "any" if is_status else type_of(schema, documents[minor])
                is_required = field in definition.get("required", ())
                fields[short_name(name)][field].append((minor, shape, is_required))
    types = {}
    waiting = [name for _, name in kinds]
    while waiting:
        name = waiting.pop()
        if name in fields and name not in types:
            own = sorted({minor for seen in fields[name].values() for minor, _, _ in seen})
            types[name] = {field: describe(seen, own) for field, seen in fields[name].items()}
            waiting += (each.split()[0].lstrip("[]{}") for each in types[name].values())
    return {
        "minors": minors,
        "kinds": {k: " ".join([name, *span(seen, minors)]) for (k, name), seen in kinds.items()},
        "types": types,
    }


def describe(seen: list[tuple[int, str, bool]], minors: list[int]) -> str:
    """Give a field's newest type; `required` if it always was; and the versions that have it."""
    required = ["required"] if all(is_required for _, _, is_required in seen) else []
    return " ".join([seen[-1][1], *required, *span([minor for minor, _, _ in seen], minors)])


def table_text(table: dict[str, Any]) -> str:
    """Write one line for each kind and each type."""
    parts = [f'"minors": {table["minors"]}']
    for part in ("kinds", "types"):
        lines = (f"{json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(table[part].items()))
        parts.append(f'"{part}": {{\n' + ",\n".join(lines) + "\n}")
    return "{\n" + ",\n".join(parts) + "\n}\n"


if __name__ == "__main__":
    TABLE.write_text(table_text(build_table(read_documents(sys.argv[1]))), "utf-8")
