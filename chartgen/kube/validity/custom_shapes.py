"""Read the shapes of custom kinds from their CustomResourceDefinitions."""

from collections.abc import Iterable
from typing import Any

from chartgen.kube.validity.table import Shape
from chartgen.tree.paths import Map, dig, find_all

_SCALARS = {"string": "string", "integer": "int64", "number": "number", "boolean": "boolean"}


def custom_schemas(objects: Iterable[Map]) -> dict[tuple[str, str], Any]:
    """Give the schema of each served version, by its apiVersion and kind."""
    return {
        (f"{dig(crd, 'spec', 'group')}/{version.get('name')}", str(kind)): schema
        for crd in objects
        if crd.get("kind") == "CustomResourceDefinition"
        for kind in find_all(crd, "spec.names.kind")
        for version in find_all(crd, "spec.versions")
        if dig(version, "served") and (schema := dig(version, "schema", "openAPIV3Schema"))
    }


def object_shape(schema: Any, metadata: Shape) -> Shape:
    """Give the shape of a whole object, which has the usual fields whatever its schema says."""
    shape = _shape_of(schema)
    if shape.sort != "struct":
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
    sort = str(schema.get("type"))
    if sort == "array":
        return Shape("list", item=_shape_of(schema.get("items")))
    if sort == "object":
        return _struct_of(schema)
    choices = schema.get("enum")
    return Shape(_SCALARS.get(sort, "any"), choices=choices if isinstance(choices, list) else [])


def _struct_of(schema: Map) -> Shape:
    properties = schema["properties"] if isinstance(schema.get("properties"), dict) else {}
    shape = Shape("struct", fields={key: _shape_of(each) for key, each in properties.items()})
    if further := schema.get("additionalProperties"):
        shape.item = _shape_of(further)
    elif schema.get("x-kubernetes-preserve-unknown-fields"):
        shape.item = Shape("any")
    for key in find_all(schema, "required"):
        own = properties.get(str(key))
        if dig(own, "default") is None and not dig(own, "nullable"):
            shape.required.append(str(key))
    return shape
