# Written by `chartgen helm-plugin`. Write it again if chartgen moves.
# Helm hides what a plugin says, so the last run's messages are in last-run.log in this folder.
apiVersion: v1
name: chartgen
version: 1.0.0
type: postrenderer/v1
runtime: subprocess
runtimeConfig:
  platformCommand:
    - [[ entry("command", command) | indent(6) ]]
      # -P keeps a folder named chartgen in the working directory from being imported.
      [[ entry("args", arguments) | indent(6) ]]
