gpu:
[% if has_library %]
  # GPU access. The library chart's GPU.md has the other keys. `chartgen generate` keeps your edits here.
[% else %]
  # GPU access. GPU.md has examples and the other keys. `chartgen generate` keeps your edits here.
[% endif %]
[% for name, schema in settings.items() if name in values or name == "count" %]
[% if name in values %]
  # -- [[ schema.description ]]
[% else %]
  # [[ schema.description ]]
[% endif %]
[% if name in values %]
  [[ entry(name, values[name]) | indent(2) ]]
[% else %]
  # count: 1
[% endif %]
[% endfor %]
[% for profile in profiles %]
  [[ profile | indent(2) ]]
[% endfor %]
