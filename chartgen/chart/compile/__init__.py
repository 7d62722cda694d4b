"""Compile Fragments into the table that a chart's templates read."""
