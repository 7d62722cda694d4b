"""Run helm, kubectl and git."""
