"""The only ways in which today's results may differ from those that a release recorded.

A recorded run in v2/runs/ that now prints something else has its difference in corrected/, and
its reasons here, as words of CHANGELOG.md.
"""

_COUNTS = "A move ends with a line of counts."
_ONLY_WHAT_IS_NEEDED = "`--replace` keeps a pod's vendor."
_ONE_CLOUD = "A model or an amount of memory is asked for on a named cloud."

CORRECTIONS = {
    "lint-text": ["The text of `lint` and of a move says a thing once"],
    "remove": [_COUNTS],
    "remove-with-vendor": ["A flag has no effect, as `--vendor` beside `--remove`.", _COUNTS],
    "render-memory-on-aks": [_ONE_CLOUD, "The catalogue has more models"],
    "render-model-on-eks": [_ONE_CLOUD],
    "replace-own-profile": [_COUNTS],
    "replace-platform": [_ONLY_WHAT_IS_NEEDED, _COUNTS],
    "replace-ray": [_ONLY_WHAT_IS_NEEDED, _COUNTS],
    "replace-vendor": ["names the nearest counterpart", _COUNTS],
}
