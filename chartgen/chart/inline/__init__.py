"""The inline style, in which a workload's own template prints the GPU's fields.

chartgen's helper puts those fields into `$gpu`. An action that prints one of them is a "place".
"""
