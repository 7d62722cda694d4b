"""`render --replace` and `--remove`: read the GPU settings out of manifests, and remove them.

That step is the "lift". A "move" is a lift followed by GPU access for another vendor or platform.
A chart's templates cannot do either.
"""
