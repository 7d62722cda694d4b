"""What changed between two sets of snapshots."""
