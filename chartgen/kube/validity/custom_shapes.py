"""Turn the OpenAPI schema of a CRD into a `Shape`: the field types to check its objects by."""

from collections.abc import Iterable
from typing import Any

from chartgen.kube.validity.table import Shape
from chartgen.tree.paths import Map, dig, find_all

_SCALARS = {"string": "string", "integer": "int64", "number": "number", "boolean": "boolean"}


def custom_schemas(objects: Iterable[Map]) -> dict[tuple[str, str], Any]:
    """Collect the schema of each served version of each CRD, by its apiVersion and kind."""
    schemas = {}
    for crd in objects:
        if crd.get("kind") != "CustomResourceDefinition":
            continue
        group = dig(crd, "spec", "group")
        for kind in find_all(crd, "spec.names.kind"):
            for version in find_all(crd, "spec.versions"):
                schema = dig(version, "schema", "openAPIV3Schema")
                if schema and dig(version, "served"):
                    schemas[f"{group}/{version.get('name')}", str(kind)] = schema
    return schemas


def object_shape(schema: Any, metadata: Shape) -> Shape:
    """Build an object's shape. apiVersion, kind, metadata and status need not be in its schema."""
    shape = _shape_of(schema)
    if shape.type != "struct":
        shape = Shape("struct", item=Shape("any"))
    shape.fields |= dict.fromkeys(("apiVersion", "kind", "status"), Shape("any"))
    shape.fields["metadata"] = metadata
    shape.required = [key for key in shape.required if key != "status"]
    return shape


def _shape_of(schema: Any) -> Shape:
    if not isinstance(schema, dict) or schema.get("x-kubernetes-embedded-resource"):
        return Shape("any")
    if schema.get("x-kubernetes-int-or-string"):
        return Shape("intOrString")
    schema_type = str(schema.get("type"))
    if schema_type == "array":
        return Shape("list", item=_shape_of(schema.get("items")))
    if schema_type == "object":
        return _struct_of(schema)
    shape = Shape(_SCALARS.get(schema_type, "any"))
    if isinstance(schema.get("enum"), list):
        shape.choices = schema["enum"]
    return shape


def _struct_of(schema: Map) -> Shape:
    properties = schema["properties"] if isinstance(schema.get("properties"), dict) else {}
    shape = Shape("struct", fields={key: _shape_of(each) for key, each in properties.items()})
    if additional := schema.get("additionalProperties"):
        shape.item = _shape_of(additional)
    elif schema.get("x-kubernetes-preserve-unknown-fields"):
        shape.item = Shape("any")
    for key in find_all(schema, "required"):
        field_schema = properties.get(str(key))
        if dig(field_schema, "default") is None and not dig(field_schema, "nullable"):
            shape.required.append(str(key))
    return shape
