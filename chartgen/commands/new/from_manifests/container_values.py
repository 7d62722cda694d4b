"""For `new --from`, turn a container's image, arguments, variables and resources into values."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from chartgen.commands.new.from_manifests.nodes import (
    Entries,
    Guarded,
    Lines,
    ValuePath,
    action,
    extended,
    lookup,
    move_after,
)
from chartgen.commands.new.from_manifests.values import TEXT, Values, is_portable, without_names
from chartgen.files.jinja import go_string
from chartgen.tree.paths import Map, dig, leaves

# Stricter than `split_image`, so that a text such as ${IMAGE:-app} stays in one piece.
_IMAGE = re.compile(r"(?P<name>[-\w.:/]+?)(?::(?P<tag>[-\w.]+))?(?:@(?P<digest>[\w:]+))?", re.ASCII)
_VARIABLE = ("- name: {{ $name | quote }}", "  value: {{ $value | quote }}")


def container_values(container: Map, path: ValuePath, values: Values, *, is_main: bool) -> None:
    """Move a container's fields into values. The main one also gets values for fields it lacks."""
    _image_values(container, (*path, "image"), values)
    if is_main and container.get("args"):
        values.collection(container, "args", (*path, "args"), "The container's arguments.", [])
    _env_values(container, path, values)
    _more_variables(container, path, values, is_main=is_main)
    if is_main or container.get("resources"):
        about = "The container's requests and limits."
        resources = container.get("resources") or {}
        has_extended_resource = any(keys and "/" in str(keys[-1]) for keys, _ in leaves(resources))
        if has_extended_resource:
            about += " For another number of GPUs, set gpu.count."
        values.collection(container, "resources", (*path, "resources"), about, {})


def _image_values(container: Map, path: ValuePath, values: Values) -> None:
    image = container.get("image")
    if not isinstance(image, str) or not is_portable(image):
        return
    match = _IMAGE.fullmatch(image)
    name, tag, digest = match.groups("") if match else (image, "", "")
    # A separate digest would override a changed tag, so keep the digest in the tag.
    if tag and digest:
        tag, digest = f"{tag}@{digest}", ""
    values.describe(path, "The container's image.")
    values.add((*path, "repository"), name, "Its name, without the tag.", TEXT)
    values.add((*path, "tag"), tag, "Its tag.", TEXT)
    values.add((*path, "digest"), digest, "As in sha256:0123. It pins the image.", TEXT)
    pinned = f' "pinned" {go_string(digest)}' if digest else ""
    arguments = f'(dict "root" . "image" {lookup(path)}{pinned})'
    container["image"] = action(f'include "{values.chart}.image" {arguments}')
    about = "Always, IfNotPresent or Never."
    values.optional_text(container, "imagePullPolicy", (*path, "pullPolicy"), about)
    move_after(container, "imagePullPolicy", "image")


def _env_values(container: Map, path: ValuePath, values: Values) -> None:
    """Move each variable's literal text into the chart's values, under `env.NAME`.

    The variables keep their order in the template, or the pods would restart.
    """
    for variable in _literal_variables(container.get("env") or []):
        about = f"The variable {variable['name']}."
        values.scalar(variable, "value", (*path, "env", variable["name"]), about)


def _more_variables(container: Map, path: ValuePath, values: Values, *, is_main: bool) -> None:
    """Let users add variables to the `env` value. They are rendered last, in alphabetical order."""
    env = container.get("env") or []
    if not (env or is_main):
        return
    names = [variable["name"] for variable in env if isinstance(dig(variable, "name"), str)]
    in_values = [name for name in names if values.has((*path, "env", name))]
    about = (
        "The container's variables, as text. A new name adds one. To remove one, edit the template."
    )
    values.describe((*path, "env"), about, is_closed=True)
    in_template = [name for name in names if name not in in_values]
    rule = {"additionalProperties": TEXT, **without_names(in_template)}
    values.open_group((*path, "env"), rule)
    env_value = lookup((*path, "env"))
    added = env_value
    if in_values:  # The template already prints these, in their original order.
        added = " ".join(["omit", env_value, *map(go_string, in_values)])
    loop = (f"{{{{- range $name, $value := {added} }}}}", *_VARIABLE, "{{- end }}")
    conditions = [env_value]
    more: list[Any] = [Lines(loop)]
    if is_main:
        about = "Further variables, as a list. These can have valueFrom."
        extra_env = values.add((*path, "extraEnv"), [], about, values.list_schema("env"))
        conditions.append(extra_env)
        more.append(Guarded(f"with {extra_env}", Entries("toYaml .")))
    condition = f"or {' '.join(conditions)}"
    if container.get("env") is None:
        container["env"] = Guarded(f"if {condition}", more)
    else:
        container["env"] = extended(env, more, condition)


def _literal_variables(env: list[Any]) -> Iterator[Map]:
    """List the variables that have a literal value and a unique name that can be a values key."""
    named = [variable for variable in env if isinstance(dig(variable, "name"), str)]
    uses = Counter(variable["name"] for variable in named)
    for variable in named:
        name = variable["name"]
        if uses[name] == 1 and isinstance(variable.get("value"), str) and is_portable({name: ""}):
            yield variable
