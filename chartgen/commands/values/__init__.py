"""`chartgen values`: find the values that give a chart GPU access, without changing the chart."""
