"""The files in which snapshots are kept."""
