"""Find values that reach each branch of a chart's templates."""
