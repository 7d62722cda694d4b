"""Work out in Python what each GPU setting adds to a pod, as a table for the chart's templates."""
