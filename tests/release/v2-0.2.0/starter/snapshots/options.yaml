# Recorded by chartgen snapshot: the cases that it found, and what no case covers.
helm: "3"
cases:
  "options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24":
    values:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {topologyKey: my-affinity}, weight: 1}]
      args: ["--my-args"]
      command: ["--my-command"]
      env: [{name: my-env, value: sample}]
      image: {digest: my-image-digest}
      imagePullSecrets: [{name: my-imagepullsecrets}]
      livenessProbe: {tcpSocket: {port: 8080}}
      nodeSelector: {my-nodeselector: sample}
      podAnnotations: {my-podannotations: sample}
      podLabels: {my-podlabels: sample}
      podSecurityContext: {runAsNonRoot: true}
      priorityClassName: my-priorityclassname
      readinessProbe: {tcpSocket: {port: 8080}}
      resources: {requests: {cpu: 100m}}
      securityContext: {runAsNonRoot: true}
      serviceAccount: {annotations: {my-serviceaccount-annotations: sample}}
      startupProbe: {tcpSocket: {port: 8080}}
      strategy: {type: Recreate}
      tolerations: [{key: my-tolerations, operator: Exists}]
      volumeMounts: [{mountPath: /my-volumemounts, name: my-volumemounts}]
      volumes: [{emptyDir: {}, name: my-volumes}]
  options/other-values:
    values:
      nameOverride: my-nameoverride
      fullnameOverride: my-fullnameoverride
      service: {port: 87, targetPort: 87, type: my-service-type}
      replicaCount: 8
      serviceAccount: {name: my-serviceaccount-name, annotations: {my-serviceaccount-annotations: sample}}
      image: {pullPolicy: Always, digest: my-image-digest}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {topologyKey: my-affinity}, weight: 1}]
      args: ["--my-args"]
      command: ["--my-command"]
      env: [{name: my-env, value: sample}]
      imagePullSecrets: [{name: my-imagepullsecrets}]
      livenessProbe: {tcpSocket: {port: 8080}}
      nodeSelector: {my-nodeselector: sample}
      podAnnotations: {my-podannotations: sample}
      podLabels: {my-podlabels: sample}
      podSecurityContext: {runAsNonRoot: true}
      priorityClassName: my-priorityclassname
      readinessProbe: {tcpSocket: {port: 8080}}
      resources: {requests: {cpu: 100m}}
      securityContext: {runAsNonRoot: true}
      startupProbe: {tcpSocket: {port: 8080}}
      strategy: {type: Recreate}
      tolerations: [{key: my-tolerations, operator: Exists}]
      volumeMounts: [{mountPath: /my-volumemounts, name: my-volumemounts}]
      volumes: [{emptyDir: {}, name: my-volumes}]
missed: {}
notRendered: []
