"""Which branches of a chart's templates Helm really ran."""
