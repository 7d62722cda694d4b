"""Choose the name of the users' guide, so that it never replaces the maintainer's own GPU.md."""

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import user_guide
from chartgen.chart.lock import Lock

_FALLBACK_FILE = "GPU.chartgen.md"
GUIDE_FILES = (user_guide.FILE, _FALLBACK_FILE)


def guide_file(draft: Draft, lock: Lock) -> str:
    """Return GPU.md, or GPU.chartgen.md if the chart has a GPU.md that chartgen did not write."""
    if user_guide.FILE in lock.files:
        return user_guide.FILE
    text = draft.read(user_guide.FILE)
    if text is None or "chartgen" in text.partition("\n")[0]:
        return user_guide.FILE
    return _FALLBACK_FILE
