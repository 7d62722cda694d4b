"""Run the real Helm on a chart or on a scratch copy of it."""
