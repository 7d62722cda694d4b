"""Whether there is room for all the pods together."""
