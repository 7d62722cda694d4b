"""The only ways in which today's results may differ from those that a release recorded.

Each correction quotes its line of the changelog, and says how it changes one recorded run.
"""

from typing import NamedTuple


class Correction(NamedTuple):
    run: str  # The name of a file in v2/runs/, without its suffix.
    changelog: str  # Words of CHANGELOG.md that tell users about it.
    before: str
    after: str


CORRECTIONS = [
    Correction(
        "remove-with-vendor",
        "A flag has no effect, as `--vendor` beside `--remove`.",
        "== stderr\n",
        "== stderr\nwarning[flag-unused]: --vendor: this has no effect, since --remove takes out "
        "the GPU access that a workload has, whatever vendor says.\n  Leave it out.\n",
    ),
]
