"""Rewrite the tables in docs/ that come from data, such as the schema, the profiles and the codes.

Each stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import click

from chartgen.cli import COMMANDS, main
from chartgen.diagnostics.catalogue import AREAS
from chartgen.files.yaml.editing.json_members import format_json
from chartgen.kube.kinds import builtin_kinds
from chartgen.settings import schema
from chartgen.settings.config import SCHEMA as CONFIG_SCHEMA
from chartgen.settings.layer_schemas import NETWORK, SHARING_METHOD
from chartgen.settings.platforms import changes_in_words, platforms
from chartgen.settings.profiles import FILE_SCHEMA, load_profiles
from chartgen.settings.schema_parts import optional_record
from chartgen.tree.paths import Map, clone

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
        for name, (data, *_) in load_profiles().items()
    ]
    return table(
        ("Profile", "Resource", "DeviceClass", "Class", "Host mounts", "Node labels"), rows
    )


def models() -> str:
    def spellings(model: Map) -> str:
        return code(*(name for name in model if name not in ("memory", "slices")))

    rows = [
        (code(vendor), code(name), str(model["memory"]), spellings(model))
        for vendor, (data, *_) in load_profiles().items()
        for name, model in data.get("models", {}).items()
    ]
    return table(("Profile", "Model", "GB", "Spellings"), rows)


def model_labels() -> str:
    rows = [
        (
            code(vendor),
            code(label["spelling"]),
            code(label["key"]),
            code(label.get("memoryKey", "")),
            code(*label.get("skipOn", ())),
        )
        for vendor, (data, *_) in load_profiles().items()
        for label in data.get("modelLabels", ())
    ]
    return table(("Profile", "Spelling", "Label", "Memory label", "Not used on"), rows)


def image_rules() -> str:
    rows = [
        (
            code(vendor),
            code(f"{rule['name']}:{rule['tag']}"),
            code(f"{rule.get('newName', '')}:{rule.get('newTag', '*')}".removeprefix(":")),
            rule.get("firstVersion", ""),
        )
        for vendor, (data, *_) in load_profiles().items()
        for rule in data.get("imageRules", ())
    ]
    return table(("Profile", "Image", "Becomes, or gets the tag", "From"), rows)


def platform_changes() -> str:
    profiles = load_profiles()

    def changes(platform: str) -> str:
        each = ((name, changes_in_words(data, platform)) for name, (data, *_) in profiles.items())
        return " ".join(f"For {name}, {words}." for name, words in each if words) or "Nothing."

    rows = [(code(name), p["about"], prose(changes(name))) for name, p in platforms().items()]
    return table(("Platform", "Is", "Changes"), rows)


def platform_signs() -> str:
    def labels(signs: Map) -> str:
        absent = signs.get("withoutClass")
        condition = f", with no RuntimeClass {code(absent)}" if absent else ""
        return code(*signs.get("nodeLabels", ())) + condition

    rows = [
        (code(name), code(*signs.get("apiVersions", ())), labels(signs))
        for name, signs in platforms().items()
    ]
    return table(("Platform", "An API", "A node label that starts with"), rows)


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


def commands() -> str:
    def page(name: str) -> str:
        context = click.Context(
            main, info_name="chartgen", terminal_width=110, **main.context_settings
        )
        command = main.get_command(context, name)
        assert command
        text = command.get_help(click.Context(command, context, name))
        return f"## {name}\n\n```text\n{text}\n```\n"

    return "\n".join(map(page, COMMANDS))


SECTIONS: dict[str, Callable[[], str]] = {
    "settings": lambda: keys(schema.settings_schemas([]), schema.DEFAULTS),
    "target": lambda: keys(schema.target_schema([])["properties"]),
    "profile": lambda: keys(schema.PROFILE["properties"]),
    "network": lambda: keys(NETWORK["properties"]),
    "sharing_method": lambda: keys(
        {k: v for k, v in SHARING_METHOD["properties"].items() if k not in NETWORK["properties"]}
    ),
    "pool": lambda: keys(schema.POOL["properties"]),
    "vendors": vendors,
    "models": models,
    "image_rules": image_rules,
    "model_labels": model_labels,
    "platform_changes": platform_changes,
    "platform_signs": platform_signs,
    "kinds": kinds,
    "diagnostics": diagnostics,
    "commands": commands,
}


def editor_schemas() -> dict[str, str]:
    """Give the texts of the files in schemas/, with which an editor completes keys."""
    config = clone(CONFIG_SCHEMA)
    config["properties"]["project"]["properties"]["gpu"] = optional_record({}) | {
        "properties": schema.settings_schemas([])
        | dict.fromkeys(("vendor", "clusterPlatform", "targets"), True),
        "additionalProperties": schema.PROFILE,
    }
    files = {"chartgen.schema.json": config, "profile.schema.json": FILE_SCHEMA}
    version = {"$schema": "http://json-schema.org/draft-07/schema#"}
    return {name: format_json(version | each) + "\n" for name, each in files.items()}


def refreshed(text: str) -> str:
    return _SECTION.sub(lambda found: found[1] + SECTIONS[found[2]]() + found[3], text)


if __name__ == "__main__":
    for page in DOCS.rglob("*.md"):
        page.write_text(refreshed(page.read_text("utf-8")), "utf-8")
    for file_name, content in editor_schemas().items():
        (DOCS.with_name("schemas") / file_name).write_text(content, "utf-8")
