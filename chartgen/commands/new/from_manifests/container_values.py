"""Turn a container's image, variables and resources into values."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from chartgen.commands.new.from_manifests.nodes import (
    Action,
    Block,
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

_IMAGE = re.compile(r"(?P<name>[-\w.:/]+?)(?::(?P<tag>[-\w.]+))?(?:@(?P<digest>[\w:]+))?", re.ASCII)
_VARIABLE = ("- name: {{ $name | quote }}", "  value: {{ $value | quote }}")


def container_values(container: Map, path: ValuePath, values: Values, *, is_main: bool) -> None:
    """The main container is offered all the values, and another only those that it has."""
    take_image = _image_values if values.is_exact else _image_parts
    take_image(container, (*path, "image"), values)
    if is_main and container.get("args"):
        values.collection(container, "args", (*path, "args"), "The container's arguments.", [])
    _env_values(container, path, values, is_main=is_main)
    if is_main or container.get("resources"):
        about = "The container's requests and limits."
        if values.is_exact and any(
            "/" in str(p[-1]) for p, _ in leaves(container.get("resources") or {}) if p
        ):
            about += " For another number of GPUs, set gpu.count."
        values.collection(container, "resources", (*path, "resources"), about, {})


def _image_values(container: Map, path: ValuePath, values: Values) -> None:
    image = container.get("image")
    if not isinstance(image, str) or not is_portable(image):
        return
    found = _IMAGE.fullmatch(image)
    name, tag, digest = found.groups("") if found else (image, "", "")
    if tag and digest:  # Apart from its digest, a changed tag would have no effect.
        tag, digest = f"{tag}@{digest}", ""
    values.describe(path, "The container's image.")
    values.add((*path, "repository"), name, "", TEXT)
    values.add((*path, "tag"), tag, "", TEXT)
    values.add((*path, "digest"), digest, "As in sha256:0123. It pins the image.", TEXT)
    pinned = f' "pinned" {go_string(digest)}' if digest else ""
    arguments = f'(dict "root" . "image" {lookup(path)}{pinned})'
    container["image"] = action(f'include "{values.chart}.image" {arguments}')
    about = "Always, IfNotPresent or Never."
    values.optional_text(container, "imagePullPolicy", (*path, "pullPolicy"), about)
    move_after(container, "imagePullPolicy", "image")


def _image_parts(container: Map, path: ValuePath, values: Values) -> None:
    """Offer only the parts that the image has, in a chart that is not exact."""
    image = container.get("image")
    parts = _IMAGE.fullmatch(image) if isinstance(image, str) else None
    if parts is None:
        return
    text = f"{{{{ {values.add((*path, 'repository'), parts['name'], '', TEXT)} }}}}"
    if parts["tag"]:
        # Apart from its digest, a changed tag would have no effect.
        pinned = "@".join(filter(None, (parts["tag"], parts["digest"])))
        text += f":{{{{ {values.add((*path, 'tag'), pinned, '', TEXT)} }}}}"
    else:
        text += f"{{{{ with {values.add((*path, 'tag'), '', '', TEXT)} }}}}:{{{{ . }}}}"
        if parts["digest"]:
            digest = values.add((*path, "digest"), parts["digest"], "A tag wins over it.", TEXT)
            text += f"{{{{ else }}}}@{{{{ {digest} }}}}"
        text += "{{ end }}"
    container["image"] = Action(f'"{text}"')
    values.scalar(container, "imagePullPolicy", (*path, "pullPolicy"), "")
    values.describe(path, "The container's image.", is_closed=True)


def _env_values(container: Map, path: ValuePath, values: Values, *, is_main: bool) -> None:
    """Each variable keeps its line, since a change of order would restart the pods."""
    env = container.get("env") or [] if values.is_exact else container.get("env", [])
    if not isinstance(env, list):
        return
    for variable in _with_plain_values(env):
        values.scalar(variable, "value", (*path, "env", variable["name"]), "")
    if values.is_exact:
        _more_variables(container, path, values, is_main=is_main)
        return
    further = " Add others under extraEnv." if is_main else ""
    values.describe((*path, "env"), f"The container's variables, as text.{further}", is_closed=True)
    if is_main and (env or "env" not in container):
        about = "Further variables, as a list of name and value."
        extra = values.add((*path, "extraEnv"), [], about, {"type": "array"})
        if env:
            env.append(Guarded(f"with {extra}", Entries("toYaml .")))
        else:
            container["env"] = Guarded(f"with {extra}", Block("toYaml ."))


def _more_variables(container: Map, path: ValuePath, values: Values, *, is_main: bool) -> None:
    """Let `env` take new names, which follow the container's own in the order of the alphabet."""
    env = container.get("env") or []
    if not (env or is_main):
        return
    names = [each["name"] for each in env if isinstance(dig(each, "name"), str)]
    own = [name for name in names if values.has((*path, "env", name))]
    about = (
        "The container's variables, as text. A new name adds one. To remove one, edit the template."
    )
    values.describe((*path, "env"), about, is_closed=True)
    rule = {"additionalProperties": TEXT, **without_names(n for n in names if n not in own)}
    values.open_group((*path, "env"), rule)
    conditions = [lookup((*path, "env"))]
    others = " ".join(["omit", conditions[0], *map(go_string, own)]) if own else conditions[0]
    loop = (f"{{{{- range $name, $value := {others} }}}}", *_VARIABLE, "{{- end }}")
    more: list[Any] = [Lines(loop)]
    if is_main:
        about = "Further variables, as a list. These can have valueFrom."
        conditions.append(values.add((*path, "extraEnv"), [], about, values.list_schema("env")))
        more.append(Guarded(f"with {conditions[1]}", Entries("toYaml .")))
    condition = f"or {' '.join(conditions)}"
    if container.get("env") is None:
        container["env"] = Guarded(f"if {condition}", more)
    else:
        container["env"] = extended(env, more, condition)


def _with_plain_values(env: list[Any]) -> Iterator[Map]:
    named = [each for each in env if isinstance(dig(each, "name"), str)]
    uses = Counter(each["name"] for each in named)
    for each in named:
        name = each["name"]
        if uses[name] == 1 and isinstance(each.get("value"), str) and is_portable({name: ""}):
            yield each
