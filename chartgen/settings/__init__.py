"""From profiles, values files and flags to validated settings."""
