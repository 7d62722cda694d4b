"""Plain data: paths into it, the identity of a list's item, its diff and its merge."""
