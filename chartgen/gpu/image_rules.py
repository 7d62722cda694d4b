"""Find a GPU vendor's build of an image, by the `imageRules` in the vendor's profile.

For example, a rule of AMD's maps vllm/vllm-openai to vllm/vllm-openai-rocm. A * in a rule's `tag`
and `newTag` stands for the version.
"""

import re
from collections.abc import Iterator, Sequence

from chartgen.kube.names import literal_pattern
from chartgen.tree.paths import Map

_HUB = "docker.io/"  # An image name means the same with and without this prefix.
_NUMERIC_VERSION = re.compile(r"v?[0-9]{1,9}(\.[0-9]{1,9}){0,2}")
_NEWEST_TAGS = ("latest", "stable", "release")


def rules_about(image: str, rules: Sequence[Map]) -> Iterator[Map]:
    """Yield the rules for an image's name, whatever its tag."""
    name = split_image(image)[0].removeprefix(_HUB)
    return (rule for rule in rules if rule["name"].removeprefix(_HUB) == name)


def split_image(image: str) -> tuple[str, str, str]:
    """Split an image into its name, its tag ("latest" if it has none) and its @digest or ""."""
    tagged_name, at, digest = image.partition("@")
    name, colon, tag = tagged_name.rpartition(":")
    if not colon or not tag or "/" in tag:  # A colon before a slash is a registry's port.
        name, tag = tagged_name, "latest"
    return name, tag, at + digest


def mapped(image: str, rules: Sequence[Map]) -> str:
    """Rewrite an image by the first matching rule. Return "" if none matches or it has a digest."""
    name, tag, digest = split_image(image)
    if digest:
        return ""
    for rule in rules_about(image, rules):
        version = _version_in(tag, rule.get("tag", ""))
        if version is not None and _is_at_least(version, rule.get("firstVersion", "")):
            new_name = rule.get("newName") or rule["name"]
            # Some container runtimes need the registry to be spelt out.
            if name.startswith(_HUB) and not _has_registry(new_name):
                new_name = _HUB + new_name
            new_tag = rule["newTag"].replace("*", version) if "newTag" in rule else tag
            return f"{new_name}:{new_tag}"
    return ""


def as_replacement(rule: Map) -> Map:
    """Convert a rule to a regular expression and a replacement, which a template can apply."""
    name, new_name = rule["name"].removeprefix(_HUB), rule.get("newName") or rule["name"]
    hub = "" if _has_registry(name) else f"(?P<hub>{literal_pattern(_HUB)})?"
    tag = rule.get("tag") or "*"
    version = "(?P<version>[^-/@]+)" if rule.get("tag") else "(?P<version>[^/@]+)"
    pattern = version.join(map(literal_pattern, tag.split("*")))
    new_tag = str(rule.get("newTag", tag)).replace("*", "${version}")
    new_hub = "${hub}" if hub and not _has_registry(new_name) else ""
    replacement = {
        "from": f"^{hub}{literal_pattern(name)}:{pattern}$",
        "to": f"{new_hub}{new_name}:{new_tag}",
    }
    if "firstVersion" in rule:
        replacement["since"] = rule["firstVersion"]
    return replacement


def _has_registry(name: str) -> bool:
    """Say whether a name starts with a host, by the rule that container runtimes follow."""
    first, slash, _ = name.partition("/")
    return bool(slash) and ("." in first or ":" in first or first == "localhost")


def is_already_mapped(image: str, rules: Sequence[Map]) -> bool:
    """Say whether an image has the `newTag` of a rule that changes only the tag.

    `rules` must be the rules for this image's name.
    """
    tag = split_image(image)[1]
    same_name = (rule for rule in rules if "newName" not in rule)
    return any(_version_in(tag, rule["newTag"]) is not None for rule in same_name)


def reversed_rules(rules: Sequence[Map]) -> list[Map]:
    """Return the rules that undo `rules`. A rule that maps any tag to a fixed tag is left out."""
    result = []
    for rule in rules:
        names = {"name": rule.get("newName", rule["name"]), "newName": rule["name"]}
        if "newTag" not in rule:
            result.append(names)
        elif "tag" in rule and ("*" in rule["tag"]) == ("*" in rule["newTag"]):
            result.append({**names, "tag": rule["newTag"], "newTag": rule["tag"]})
    return result


def counterpart_advice(rule: Map) -> str:
    """Write the sentence that suggests a rule's new image."""
    counterpart = f"{rule.get('newName', rule['name'])}:{rule.get('newTag', rule.get('tag', '*'))}"
    first = f", from version {rule['firstVersion']} on" if "firstVersion" in rule else ""
    return f"The nearest is {counterpart.replace('*', 'VERSION')}{first}."


def _version_in(tag: str, pattern: str) -> str | None:
    """Give the text that the pattern's * matches, which has no hyphen, or None for no match."""
    regex = re.escape(pattern).replace(r"\*", "([^-]+)")
    match = re.fullmatch(regex or "(.*)", tag)  # An empty pattern matches the whole of any tag.
    return None if match is None else "".join(match.groups())


def _is_at_least(version: str, first: str) -> bool:
    """Say whether `version` is `first` or later. A tag such as `latest` always is."""
    if not first or version in _NEWEST_TAGS:
        return True
    if not _NUMERIC_VERSION.fullmatch(version):
        return False
    return _version_numbers(version) >= _version_numbers(first)


def _version_numbers(version: str) -> list[int]:
    """Give the major, minor and patch numbers, with 0 for a missing minor or patch."""
    numbers = [int(digits) for digits in re.findall(r"[0-9]+", version)]
    return [*numbers, 0, 0][:3]
