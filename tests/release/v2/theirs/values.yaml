resources: {}
tolerations: []
affinity: {}
runtimeClassName: ""
extraEnv: []
