"""Whether one pool of pods fits one host."""
