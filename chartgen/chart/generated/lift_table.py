"""Write `_lift_table.tpl`, which tells a chart how to remove its manifests' own GPU fields.

`chartgen new --from` copies fields such as `nvidia.com/gpu: 2` into a chart's templates. When the
values ask for another GPU, the chart must take those fields out of its output, and keep what they
meant, here a count of 2. That step is called a "lift".
"""

from collections.abc import Mapping
from dataclasses import replace

from chartgen.chart.compile.lifts import LiftCompiler
from chartgen.chart.compile.offers import OfferCompiler
from chartgen.chart.compile.workloads import kind_key
from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.chart_kinds import kind_entries
from chartgen.chart.lock import gpu_objects
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, clone

NAME = "_lift_table.tpl"
# Tables by their inputs. Compiling is slow, and a command plans its chart twice: once to prove it,
# and once to write it.
_compiled: dict[str, Map] = {}


def compile_lifts(draft: Draft, config: Config, profiles: Mapping[str, Profile], block: Map) -> Map:
    """Compile the lift's table. `block` is the GPU block of values.yaml."""
    kinds = [kind_key(entry) for entry in kind_entries(draft, config)]
    available = config.available_profiles(draft.root)
    objects = gpu_objects(draft)
    # The folders differ between a chart and its scratch copy, but the profiles in them do not.
    inputs = repr(
        (objects, replace(config, vendors_dirs=(), library=""), available, profiles, block, kinds)
    )
    if inputs not in _compiled:
        offers = OfferCompiler(config, profiles, block, kinds)
        compiler = LiftCompiler(objects, config, profiles, available, offers)
        offered = [merge([block, offer]) for offer in config.offers]
        _compiled[inputs] = {
            "lifts": compiler.pools([block, *offered]),
            "liftOffers": offers.offers,
        }
    table: Map = clone(_compiled[inputs])
    return table
