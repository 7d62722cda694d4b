"""List the kinds of cluster (platforms) that chartgen knows, such as `eks`, and recognise them.

A platform changes what a GPU pod needs, such as its RuntimeClass. platforms.yaml has the APIs and
node labels by which each is recognised. Each vendor's profile has the changes.
"""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from chartgen.files.yaml import load_map
from chartgen.tree.paths import Map, dig

AUTO = "auto"
_TABLE = Path(__file__).with_name("platforms.yaml")


@cache
def platforms() -> dict[str, Map]:
    return load_map(_TABLE.read_text("utf-8"), _TABLE.name)


def platform_names() -> list[str]:
    return sorted(platforms())


def recognise(
    api_versions: Collection[str], node_labels: Collection[str], runtime_classes: Collection[str]
) -> str:
    """Name the platform of a cluster with these APIs, label keys and RuntimeClasses, or give ""."""
    for name, signs in platforms().items():
        label_prefixes = tuple(signs.get("nodeLabels", ()))
        has_api = any(api in api_versions for api in signs.get("apiVersions", ()))
        has_label = any(key.startswith(label_prefixes) for key in node_labels)
        if (has_api or has_label) and signs.get("withoutClass") not in runtime_classes:
            return name
    return ""


def changes_in_words(profile: Map, platform: str) -> str:
    """Say what a platform changes in a profile, or give "" if nothing."""
    phrases = []
    for key, value in (dig(profile, "platforms", platform) or {}).items():
        if value in (None, ""):
            phrases.append(f"{key} is empty")
        elif not value:  # An empty list or map adds nothing.
            continue
        elif key == "noHostAccess":
            phrases.append("access host is an error")
        elif key == "spellings":
            if value.get("auto"):
                phrases.append(f"network is {value['auto']}")
        elif key == "networks":
            phrases.append(f"{', '.join(value)} is adjusted")
        elif key == "needsModel":
            phrases.append("a pod must name one model")
        elif key == "deviceModelLabel":
            phrases.append("one label names the model")
        elif isinstance(value, list):
            names = (dig(entry, "key") or dig(entry, "name") or str(entry) for entry in value)
            phrases.append(f"{key} gains {', '.join(names)}")
        elif isinstance(value, dict):
            if gained := [name for name in value if value[name] is not None]:
                phrases.append(f"{key} gains {', '.join(gained)}")
            if lost := [name for name in value if value[name] is None]:
                phrases.append(f"{key} loses {', '.join(lost)}")
        else:
            phrases.append(f"{key} is {value}")
    return "; ".join(phrases)
