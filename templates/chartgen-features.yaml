[% if not config.library %]
# The optional parts of the generated templates. Each that you remove makes them shorter.
[[ compact({"features": config.features | list}) ]]
[% endif %]
[% if config.kinds %]
# Kinds of workload that the chart can render, though its templates do not spell them out.
[[ compact({"kinds": config.kinds | list}) ]]
[% endif %]
