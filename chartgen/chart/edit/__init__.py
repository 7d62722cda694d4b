"""Change users' files as text, so that every other byte stays as it is."""
