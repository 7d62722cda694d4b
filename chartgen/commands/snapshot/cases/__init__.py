"""Choose and name the sets of values (cases) with which snapshots are rendered."""
