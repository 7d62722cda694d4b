[% if config.offers %]
# Settings that are compiled into the chart, such as a model. Users set these same keys.
offers:
[% for offer in config.offers %]
  - [[ flow(offer) ]]
[% endfor %]
[% endif %]
