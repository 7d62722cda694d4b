"""Write chartgen's parts of a chart, and keep them up to date."""
