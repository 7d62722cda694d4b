# Lets `helm template` and `chartgen snapshot` run. Never install with these.
secret:
  data:
    token: placeholder
