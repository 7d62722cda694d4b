"""`new`: write a whole chart, from a starter or from manifests."""
