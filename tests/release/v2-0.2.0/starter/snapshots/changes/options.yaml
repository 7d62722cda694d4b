# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
  - options/other-values
objects:
  Deployment/my-fullnameoverride:
    - when: options/other-values
      add:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: my-fullnameoverride
          labels:
            app.kubernetes.io/instance: release-name
            app.kubernetes.io/managed-by: Helm
            app.kubernetes.io/name: my-nameoverride
            app.kubernetes.io/version: 999.0.0
            helm.sh/chart: starter-0.0.0
        spec:
          replicas: 8
          selector: {matchLabels: {app.kubernetes.io/instance: release-name, app.kubernetes.io/name: my-nameoverride}}
          strategy: {type: Recreate}
          template:
            metadata:
              annotations: {my-podannotations: sample}
              labels:
                app.kubernetes.io/instance: release-name
                app.kubernetes.io/name: my-nameoverride
                my-podlabels: sample
            spec:
              affinity:
                podAntiAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - {podAffinityTerm: {topologyKey: my-affinity}, weight: 1}
              containers:
                - name: starter
                  args: ["--my-args"]
                  command: ["--my-command"]
                  env: [{name: my-env, value: sample}]
                  image: "nginx@my-image-digest"
                  imagePullPolicy: Always
                  livenessProbe: {tcpSocket: {port: 8080}}
                  ports: [{name: http, containerPort: 87}]
                  readinessProbe: {tcpSocket: {port: 8080}}
                  resources: {requests: {cpu: 100m}}
                  securityContext: {runAsNonRoot: true}
                  startupProbe: {tcpSocket: {port: 8080}}
                  volumeMounts: [{name: my-volumemounts, mountPath: /my-volumemounts}]
              imagePullSecrets: [{name: my-imagepullsecrets}]
              nodeSelector: {my-nodeselector: sample}
              priorityClassName: my-priorityclassname
              securityContext: {runAsNonRoot: true}
              serviceAccountName: my-serviceaccount-name
              tolerations: [{key: my-tolerations, operator: Exists}]
              volumes: [{name: my-volumes, emptyDir: {}}]
  Deployment/release-name-starter:
    - when: options/other-values
      remove: true
    - field: spec.strategy.rollingUpdate
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      remove: true
    - field: spec.strategy.type
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: Recreate
    - field: spec.template.metadata.annotations.my-podannotations
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: sample
    - field: spec.template.metadata.labels.my-podlabels
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: sample
    - field: spec.template.spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      append: [{podAffinityTerm: {topologyKey: my-affinity}, weight: 1}]
    - field: spec.template.spec.containers[starter].args
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      append: ["--my-args"]
    - field: spec.template.spec.containers[starter].command
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      append: ["--my-command"]
    - field: spec.template.spec.containers[starter].env
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      append: [{name: my-env, value: sample}]
    - field: spec.template.spec.containers[starter].image
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: "nginx@my-image-digest"
    - field: spec.template.spec.containers[starter].livenessProbe.tcpSocket.port
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: 8080
    - field: spec.template.spec.containers[starter].readinessProbe.tcpSocket.port
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: 8080
    - field: spec.template.spec.containers[starter].resources.requests.cpu
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: 100m
    - field: spec.template.spec.containers[starter].securityContext.runAsNonRoot
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: true
    - field: spec.template.spec.containers[starter].startupProbe.tcpSocket.port
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: 8080
    - field: spec.template.spec.containers[starter].volumeMounts
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      append: [{name: my-volumemounts, mountPath: /my-volumemounts}]
    - field: spec.template.spec.imagePullSecrets
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      append: [{name: my-imagepullsecrets}]
    - field: spec.template.spec.nodeSelector.my-nodeselector
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: sample
    - field: spec.template.spec.priorityClassName
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: my-priorityclassname
    - field: spec.template.spec.securityContext.runAsNonRoot
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: true
    - field: spec.template.spec.tolerations
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      append: [{key: my-tolerations, operator: Exists}]
    - field: spec.template.spec.volumes
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      append: [{name: my-volumes, emptyDir: {}}]
  Service/my-fullnameoverride:
    - when: options/other-values
      add:
        apiVersion: v1
        kind: Service
        metadata:
          name: my-fullnameoverride
          labels:
            app.kubernetes.io/instance: release-name
            app.kubernetes.io/managed-by: Helm
            app.kubernetes.io/name: my-nameoverride
            app.kubernetes.io/version: 999.0.0
            helm.sh/chart: starter-0.0.0
        spec:
          ports: [{name: http, port: 87, targetPort: http}]
          selector: {app.kubernetes.io/instance: release-name, app.kubernetes.io/name: my-nameoverride}
          type: my-service-type
  Service/release-name-starter:
    - when: options/other-values
      remove: true
  ServiceAccount/my-serviceaccount-name:
    - when: options/other-values
      add:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: my-serviceaccount-name
          annotations: {my-serviceaccount-annotations: sample}
          labels:
            app.kubernetes.io/instance: release-name
            app.kubernetes.io/managed-by: Helm
            app.kubernetes.io/name: my-nameoverride
            app.kubernetes.io/version: 999.0.0
            helm.sh/chart: starter-0.0.0
        automountServiceAccountToken: false
  ServiceAccount/release-name-starter:
    - when: options/other-values
      remove: true
    - field: metadata.annotations.my-serviceaccount-annotations
      when: options/podSecurityContext.runAsNonRoot,securityContext.runAsNonRoot,+24
      set: sample
