"""Share the checks of the GPU values between a chart's schema and its templates.

Helm compiles the schema on every run, even with GPU access off, and each nested rule adds to that
time. So the schema only names a key that is seldom set, and the templates check its value when GPU
access is on.
"""

import re

from chartgen.settings.chart_schema import chart_schema
from chartgen.settings.config import Config
from chartgen.settings.layer_schemas import NETWORK, SHARING_METHOD
from chartgen.settings.schema import EXTRA_KEYS, PROFILE
from chartgen.settings.schema_parts import ENV_VAR, RESOURCE_LIST, TOLERATION, VOLUME, VOLUME_MOUNT
from chartgen.tree.paths import Map

# The profile keys that people set. They stand in values.yaml, and all others in _defaults.tpl.
SHOWN_KEYS = ("runtimeClassName", "env", "volumes", "volumeMounts", "openclIcd")
# The schema keeps the profile keys that stand in values.yaml, and those that add to them.
_SELDOM_SET = {
    "targets",
    "workloadKinds",
    *(key for key in PROFILE["properties"] if EXTRA_KEYS.get(key, key) not in SHOWN_KEYS),
}
# The rules that occur several times. The table has each once, and otherwise its name.
_SHARED = {
    "toleration": TOLERATION,
    "variable": ENV_VAR,
    "volume": VOLUME,
    "mount": VOLUME_MOUNT,
    "network": NETWORK,
    "sharingMethod": SHARING_METHOD,
    "nodeLabel": PROFILE["properties"]["nodeLabels"]["items"],
    "resourceList": RESOURCE_LIST,
    "quantity": RESOURCE_LIST["properties"]["cpu"],
}
_TYPE_NAMES = {"object": "map", "array": "list", "integer": "number", "boolean": "bool"}
# The keywords that a rule takes as they are, and its names for them.
_COPIED = {
    "pattern": "pattern",
    "title": "title",
    "required": "required",
    "uniqueItems": "isUnique",
    **dict.fromkeys(("minimum", "minLength", "minItems"), "least"),
    **dict.fromkeys(("maximum", "maxLength"), "most"),
}


def templates_check_values(config: Config) -> bool:
    """Say whether the templates check any values. A small engine's schema is quick as it is."""
    is_large = bool({"targets", "deviceModels"} & set(config.features))
    return not config.schema or (is_large and not config.is_adopted)


def checked_by_schema(config: Config) -> Map:
    """Build the GPU block's schema, without what the templates check."""
    schema = chart_schema(config)
    if not templates_check_values(config):
        return schema
    profiles = {key: _without_seldom_set(each) for key, each in schema["patternProperties"].items()}
    return {**_without_seldom_set(schema), "patternProperties": profiles}


def checked_by_templates(config: Config) -> Map:
    """Build the table `allowed`, which templates/engine/settings_check.tpl reads."""
    schema = chart_schema(config)
    if config.schema:
        profiles = {
            key: _only_seldom_set(each) for key, each in schema["patternProperties"].items()
        }
        schema = {**_only_seldom_set(schema), "patternProperties": profiles}
    shared: Map = {}
    return {"gpu": _rule(schema, shared, is_open=config.is_adopted), **shared}


def _without_seldom_set(schema: Map) -> Map:
    rules: Map = {k: {} if k in _SELDOM_SET else rule for k, rule in schema["properties"].items()}
    return {**schema, "properties": rules}


def _only_seldom_set(schema: Map) -> Map:
    properties = {key: rule for key, rule in schema["properties"].items() if key in _SELDOM_SET}
    return {"type": schema["type"], "properties": properties}


def _inner(schema: Map, shared: Map) -> Map | str:
    """Give a rule, or else its name, and then put the rule in `shared`."""
    name = next((name for name, each in _SHARED.items() if each == schema), None)
    if name is None:
        return _rule(schema, shared)
    shared[name] = _rule(schema, shared)
    return name


def _rule(schema: Map, shared: Map, *, is_open: bool = False) -> Map:
    """Restate a JSON Schema in a form that a template reads easily.

    With `is_open`, unknown keys of the block and of its profiles are the maintainer's.
    """
    words = schema.get("then", schema).get("enum", ())
    declared = schema.get("type", ["string", "null"] if None in words else "string")
    types = [declared] if isinstance(declared, str) else declared
    others = schema.get("additionalProperties")
    rule = {
        "type": " ".join(_TYPE_NAMES.get(each, each) for each in types),
        "words": [word for word in words if word is not None],
        "isWhole": "integer" in types,
        "never": schema.get("not", {}).get("pattern"),
        "isClosed": others is False and not is_open,
        "items": "items" in schema and _inner(schema["items"], shared),
        "keys": {key: _inner(each, shared) for key, each in schema.get("properties", {}).items()},
        "others": others and _inner(others, shared),
    }
    for pattern, inner in schema.get("patternProperties", {}).items():
        if names := re.fullmatch(r"\^\(([-\w|]+)\)\$", pattern):
            rule["named"] = {"names": names[1].split("|"), **_rule(inner, shared, is_open=is_open)}
        else:
            rule.setdefault("keysLike", {})[pattern] = _inner(inner, shared)
    copied = {name: schema[keyword] for keyword, name in _COPIED.items() if keyword in schema}
    return {key: value for key, value in rule.items() if value} | copied
