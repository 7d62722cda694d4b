"""Find a chart's bugs: render it with many values, and judge what comes out."""
