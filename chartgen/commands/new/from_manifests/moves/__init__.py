"""Record what `render --replace` does to the input's GPU workloads, for a chart to do in Helm.

The lift exists only in Python. So it is tried once for each sort of change to the GPU values, and
the chart keeps the results. templates/engine/moves.tpl applies those that its values call for.
"""
