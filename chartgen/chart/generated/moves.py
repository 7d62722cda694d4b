"""The file in which a chart from manifests keeps the moves of its GPU workloads.

`new --from` and `generate --from` write it, since it follows the manifests.
"""

from chartgen.chart.edit.draft import Draft
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.jinja import render_source
from chartgen.files.yaml import load_map
from chartgen.settings.config import Config
from chartgen.tree.paths import Map

MOVES_FILE = "templates/chartgen/_moves.tpl"


def has_moves(draft: Draft, config: Config) -> bool:
    return config.is_exact and draft.read(MOVES_FILE) is not None


def check_exactness(draft: Draft, config: Config, place: Place) -> None:
    """Refuse to drop the moves of templates that hold GPU lines, which would then get two GPUs."""
    if not config.is_exact and draft.read(MOVES_FILE) is not None:
        raise ChartgenError(
            "invalid-config",
            place,
            problem=(
                "the templates hold the manifests' GPU lines, so they must change with this key"
            ),
            remedy="Set it to true again, or give the manifests with --from.",
        )


def droppable_templates(draft: Draft, config: Config) -> list[str]:
    """List the templates that are wrapped only so that a move can drop their objects."""
    if not has_moves(draft, config):
        return []
    head = (draft.read(MOVES_FILE) or "").partition("\npools:")[0]  # The rest is long.
    needs = read_moves(head, draft.label(MOVES_FILE)).get("neededBy") or ()
    return [f"templates/{name}" for name in needs]


def read_moves(text: str, label: str) -> Map:
    below_banner = text.partition("\n")[2]
    return load_map(f"\n{below_banner}", label)


def write_moves(moves: Map) -> str:
    return render_source("from-manifests/_moves.tpl", moves=moves)
