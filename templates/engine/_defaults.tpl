# What a setting is when the values do not have it.
[[ compact({"settings": settings}) ]]
# The rest of each profile. The values override these under the same keys, as [[ key ]].<vendor>.<key>.
[[ compact({"profiles": profiles}) ]]
[% for name, table in tables.items() %]
[[ compact({name: table}) ]]
[% endfor %]
messages:
[% for code, message in messages.items() %]
  [[ code ]]: [[ flow(message) ]]
[% endfor %]
