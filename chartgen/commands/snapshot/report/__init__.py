"""Work out what changed between two sets of snapshots, and write the report."""
