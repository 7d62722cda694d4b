"""Render every case of a matrix, store the results, and report how they changed."""
