"""Write `_moves.tpl`, in which a chart's engine finds the moves of its workloads."""

from collections import Counter
from collections.abc import Mapping

from chartgen.chart.generated.moves import write_moves
from chartgen.commands.new.from_manifests.gpu_choices import GpuChoices
from chartgen.commands.new.from_manifests.gpu_input import GpuInput
from chartgen.commands.new.from_manifests.layout import Placed
from chartgen.gpu.run import as_list
from chartgen.tree.paths import Map, dig, distinct


def dropped_templates(gpu: GpuInput, layout: Mapping[int, Placed]) -> Counter[str]:
    """Count, for each template that a move can drop, the pools that need its object."""
    needs = ({n for move in moves for n in move.get("drops", ())} for moves in gpu.moves.values())
    return Counter(file for each in needs for file in sorted(layout[n].file for n in each))


def moves_text(gpu: GpuInput, choices: GpuChoices, layout: Mapping[int, Placed]) -> str:
    kinds = {id(each.data): each.data["kind"] for each in gpu.documents}
    pools: dict[str, list[Map]] = {}
    for (workload, pool), moves in gpu.moves.items():
        edits = distinct(edit for move in moves for edit in move.get("edits", ()))
        record = {
            "kind": kinds[workload],
            "pool": pool,
            "vendors": sorted(as_list(gpu.targets[workload][pool]["vendor"])),
            "count": _count(moves),
            "edits": edits,
            "moves": [_as_stored(each, edits, layout) for each in moves],
        }
        pools.setdefault(_short(layout[workload].file), []).append(record)
    needs = {_short(file): count for file, count in dropped_templates(gpu, layout).items()}
    vendors = sorted(as_list(choices.settings["vendor"]))
    return write_moves({"generatedVendors": vendors, "neededBy": needs, "pools": pools})


def _as_stored(move: Map, edits: list[Map], layout: Mapping[int, Placed]) -> Map:
    """Name a move's edits by their numbers among the pool's, and its objects by their files."""
    named = {
        "edits": [edits.index(each) for each in move.get("edits", ())],
        "drops": [_short(layout[each].file) for each in move.get("drops", ())],
    }
    return {key: named.get(key, part) for key, part in move.items()}


def _short(file: str) -> str:
    return file.removeprefix("templates/")


def _count(moves: list[Map]) -> int:
    """Give the pool's number of devices, which a move carries if it cannot keep the limit."""
    return next(filter(None, (dig(each, "carries", "count") for each in moves)), 0)
