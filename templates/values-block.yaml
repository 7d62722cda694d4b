gpu:
  # GPU access. Edit freely: `chartgen generate` keeps your changes and comments.
[% for name, schema in settings.items() if name in values or name == "count" %]

[% for line in wrap(schema.description, 92) %]
  # [[ "-- " if loop.first and name in values else "" ]][[ line ]]
[% endfor %]
[% if name in values %]
  [[ entry(name, values[name]) | indent(2) ]]
[% else %]
  # count: 1
[% endif %]
[% endfor %]
[% for profile in profiles %]

  [[ profile | indent(2) ]]
[% endfor %]
