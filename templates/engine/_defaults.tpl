# What a setting is when the values do not have it.
[[ compact({"settings": settings}) ]]
# The rest of each profile. The values override these under the same keys, as [[ key ]].<vendor>.<key>.
[[ compact({"profiles": profiles}) ]]
[% for name, table in tables.items() %]
[[ compact({name: table}) ]]
[% endfor %]
[% if catalogues is not none %]
--- # More of each profile, which is parsed only when the values ask for a model, memory, a share or a network.
[[ compact(catalogues) ]]
[% endif %]
--- # The messages. Each is parsed only when it is needed.
[% for code, message in messages.items() %]
[[ folded(code ~ ": " ~ flow(message)) ]]
[% endfor %]
