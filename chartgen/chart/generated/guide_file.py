"""Name the file for the users' guide, which must not replace a page of the maintainer's."""

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import user_guide
from chartgen.chart.lock import Lock

_BESIDE_THEIRS = "GPU.chartgen.md"
GUIDE_FILES = (user_guide.FILE, _BESIDE_THEIRS)


def guide_file(draft: Draft, lock: Lock) -> str:
    text = None if user_guide.FILE in lock.files else draft.read(user_guide.FILE)
    is_theirs = text is not None and "chartgen" not in text.partition("\n")[0]
    return _BESIDE_THEIRS if is_theirs else user_guide.FILE
