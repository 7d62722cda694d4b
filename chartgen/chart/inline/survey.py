"""Find which GPU fields a template prints now, since its maintainer may have changed it.

chartgen adds actions such as `{{ with $gpu.resources }}` to a workload's template, and calls each a
"place". `generate` records the places that are still there, and warns of a field that lacks one.
"""

import re
from typing import NamedTuple

from chartgen.chart.inline.fields import FIELDS
from chartgen.chart.inline.template_lines import TemplateLines
from chartgen.chart.inline.workload_text import container_lines, key_lines_of, maps_around


class Places(NamedTuple):
    places: dict[str, str]  # Maps a map's name or a field's path to its key in `$gpu`.
    unplaced: list[tuple[int, str]]  # The line, from 1, and key of each basic field with no place.


def survey_places(text: str) -> Places:
    """List the places in a template. A field counts only if each use of its key has a place."""
    lines = TemplateLines(text)
    present, missing, unplaced = {}, set(), []
    for container in container_lines(lines):
        maps = maps_around(lines, container)
        end = lines.end_of_item(container)
        if not any("$gpu.container " in line.text for line in lines[container:end]):
            continue  # This container does not get the GPU.
        for name, workload_map in maps.items():
            if f"$gpu.{name} " in text:
                present[name] = name
            elif name == "pod":
                unplaced.append((workload_map.start + 1, "spec"))
        for field in FIELDS:
            for key_line in key_lines_of(lines, maps, field):
                last = lines.end_of_value(key_line, is_list=field.shape == "list")
                field_text = "\n".join(line.text for line in lines[key_line - 1 : last + 1])
                if re.search(rf"\$gpu\.{field.name}\b", field_text):
                    present[field.path] = field.name
                else:
                    missing.add(field.path)
                    if field.is_basic:
                        unplaced.append((key_line + 1, field.key))
    return Places({path: name for path, name in present.items() if path not in missing}, unplaced)
