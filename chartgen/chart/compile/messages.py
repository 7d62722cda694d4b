"""Collect the wording of the errors and notes that a chart's templates print."""

import re

from chartgen.diagnostics.catalogue import CODES
from chartgen.diagnostics.wording import Wording
from chartgen.settings.config import Config
from chartgen.settings.platforms import platform_names

# A chart knows fewer details than `render` for these codes, so its messages are shorter.
_SHORTER_WORDINGS = {
    "invalid-values": Wording("error", "{setting} {problem}", ""),
    "ambiguous-target": Wording(
        "error",
        "several pods could get the GPU.",
        "Choose among them with targets, or in chartgen.yaml.",
    ),
    "platform-recognised": Wording(
        "note", "this cluster looks like {platform}.", "If it is not, set {key}.clusterPlatform."
    ),
    "own-device-request": Wording(
        "error",
        "{workload} already holds a device by {resource}, so it cannot get the share.",
        "Remove that from the values.",
    ),
}


def messages_for(templates: str, config: Config) -> dict[str, str]:
    """Return the message for each diagnostic code that occurs in the text of the `templates`."""
    messages = {}
    for code, wording in sorted((CODES | _SHORTER_WORDINGS).items()):
        if f'"{code}"' in templates:
            text = f"{wording.message} {wording.remedy}".strip()
            text = text.replace("{platforms}", ", ".join(platform_names()))
            for alias, setting in config.aliases.items():
                text = re.sub(rf"\{{key\}}\.{re.escape(setting)}\b", alias, text)
            messages[code] = text
    return messages
