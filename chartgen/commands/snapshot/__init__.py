"""Render a chart or manifest with many sets of values (cases), and store and compare the output."""
