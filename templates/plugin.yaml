# Written by `chartgen helm-plugin`. Write it again if chartgen moves.
apiVersion: v1
name: chartgen
version: 1.0.0
type: postrenderer/v1
runtime: subprocess
runtimeConfig:
  platformCommand:
    - [[ entry("command", python) | indent(6) ]]
      # -P keeps a folder named chartgen in the working directory from being imported.
      args: [-P, -m, chartgen, render]
