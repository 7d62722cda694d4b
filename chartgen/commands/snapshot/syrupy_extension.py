"""Let pytest's snapshot plugin, syrupy, read and update chartgen's snapshots.

`chartgen.testing` uses this, so that a user's own tests can check a chart or a manifest. A test
checks the output for one set of values, called a case. All the cases together are the matrix.
"""

from collections.abc import Callable
from typing import Any

from syrupy.data import SnapshotCollection, SnapshotCollections
from syrupy.extensions.base import AbstractSyrupyExtension

from chartgen.commands.snapshot.results import INDEX
from chartgen.commands.snapshot.suite import Suite


def extension_for(
    suite: Suite,
    recorded_text: Callable[[str], str | None],
    update: Callable[[], None],
    *,
    is_old_format: bool,
) -> type[AbstractSyrupyExtension]:
    """Make the syrupy extension of one matrix.

    Each matrix needs its own class, because syrupy makes the instances. `--snapshot-update`
    rewrites snapshots of an old format even where every case is the same.
    """
    case_ids = {case.id for case in suite.matrix.cases}

    class MatrixExtension(AbstractSyrupyExtension):
        write_immediately = True

        def serialize(self, data: Any, **_: Any) -> str:
            return str(data.text)

        @classmethod
        def get_snapshot_name(cls, *, test_location: Any, index: Any = 0) -> str:
            callspec = getattr(test_location.item, "callspec", None)
            parameters = callspec.params.values() if callspec else ()
            for value in (index, *parameters):
                if isinstance(value, str) and value in case_ids:
                    return value
            raise ValueError("parametrize the test with matrix.cases, or pass name=case")

        @classmethod
        def get_location(cls, *, test_location: Any, index: Any) -> str:
            if is_old_format and test_location.item.config.option.update_snapshots:
                update()
            return str(suite.folder / INDEX)

        def read_snapshot_data_from_location(self, *, snapshot_name: str, **_: Any) -> str | None:
            return recorded_text(snapshot_name)

        @classmethod
        def write_snapshot(cls, **_: Any) -> None:
            update()

        @classmethod
        def write_snapshot_collection(cls, **_: Any) -> None:
            update()

        # The matrix finds and deletes its own obsolete files. syrupy sees one test at a time, and
        # would take the files of all the others for unused.
        def discover_snapshots(self, **_: Any) -> SnapshotCollections:
            return SnapshotCollections()

        def read_snapshot_collection(self, *, snapshot_location: str) -> SnapshotCollection:
            return SnapshotCollection(location=snapshot_location)

        def delete_snapshots(self, **_: Any) -> None:
            return

    return MatrixExtension
