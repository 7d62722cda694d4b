[% if has_service %]
# -- Number of pods.
replicaCount: 1

[% endif %]
image:
  # -- Image, without its tag.
  [[ entry("repository", image.repository) | indent(2) ]]
  # -- Tag. Empty means the chart's appVersion.
  [[ entry("tag", "" if image.tag == app_version else image.tag) | indent(2) ]]
  # -- Digest, as sha256:... It takes the place of the tag.
  [[ entry("digest", image.digest) | indent(2) ]]
  # -- When to pull the image.
  pullPolicy: IfNotPresent
# -- Secrets for a private registry, as {name: ...}.
imagePullSecrets: []

# -- Replaces the chart's name in resource names and labels.
nameOverride: ""
# -- Replaces the whole name of the resources.
fullnameOverride: ""

# -- Replaces the image's entry point.
command: []
# -- Arguments for the entry point.
args: []
# -- Environment variables.
env: []
# -- Requests and limits. GPUs are set under `gpu`.
resources: {}
# -- Volumes for the pods.
volumes: []
# -- Mounts for the container.
volumeMounts: []
[% if not is_batch %]
[% for probe, about in [("livenessProbe", "must be restarted"), ("readinessProbe", "can take requests")] %]
# -- Tells when the container [[ about ]].
[% if has_probes %]
[[ probe ]]:
  httpGet:
    path: /
    port: http
[% else %]
[[ probe ]]: {}
[% endif %]
[% endfor %]
# -- Tells when the container has started. Loading a model can take minutes.
startupProbe: {}
[% endif %]

[% if kind == "Deployment" %]
# -- The old pod stops first, because the new one may need its GPU.
strategy:
  type: RollingUpdate
  rollingUpdate:
    maxSurge: 0
    maxUnavailable: 1

[% elif not is_batch %]
# -- How pods are replaced. An old pod stops before its successor starts.
updateStrategy:
  type: RollingUpdate

[% else %]
[% if kind == "CronJob" %]
# -- When to run, in cron syntax.
schedule: "0 0 * * *"
# -- Forbid keeps runs from competing for a GPU.
concurrencyPolicy: Forbid
[% endif %]
# -- Retries before the Job fails.
backoffLimit: 2
# -- Never or OnFailure.
restartPolicy: Never

[% endif %]
[% if has_service %]
service:
[% if kind == "Deployment" %]
  # -- Type of the Service.
  type: ClusterIP
[% endif %]
  # -- Port of the Service.
  port: 80
  # -- Port on which the container listens.
  targetPort: 80

ingress:
  # -- Create an Ingress.
  enabled: false
  # -- Its IngressClass. Empty means the cluster's default.
  className: ""
  # -- Its annotations.
  annotations: {}
  # -- Its hosts, each with its paths.
  hosts:
    - host: [[ name ]].example.com
      paths:
        - path: /
          pathType: Prefix
  # -- Its certificates, as {secretName: ..., hosts: [...]}.
  tls: []

httpRoute:
  # -- Create an HTTPRoute. The cluster needs the Gateway API.
  enabled: false
  # -- Its annotations.
  annotations: {}
  # -- The Gateways that serve it.
  parentRefs:
    - name: gateway
  # -- Its host names.
  hostnames:
    - [[ name ]].example.com
  # -- Its rules, with `matches` and `filters`. Each leads to the Service.
  rules:
    - matches:
        - path:
            type: PathPrefix
            value: /

autoscaling:
  # -- Create a HorizontalPodAutoscaler, which takes the place of replicaCount.
  enabled: false
  # -- The fewest pods.
  minReplicas: 1
  # -- The most pods. Each needs its own GPU.
  maxReplicas: 4
  # -- The share of its CPU request that a pod should use. Empty turns this off.
  targetCPUUtilizationPercentage: 80
  # -- The same for memory.
  targetMemoryUtilizationPercentage: null

[% endif %]
[% if kind == "StatefulSet" %]
# -- Claims for each pod's own volumes.
volumeClaimTemplates: []

[% endif %]
serviceAccount:
  # -- Create a service account.
  create: true
  # -- Its name. Empty means the release's full name, or `default` when none is created.
  name: ""
  # -- Its annotations.
  annotations: {}
  # -- Give the pods its API token.
  automount: false

# -- Annotations for the pods.
podAnnotations: {}
# -- Labels for the pods.
podLabels: {}
# -- Security context of the pods.
podSecurityContext: {}
# -- Security context of the container.
securityContext: {}
# -- Priority class of the pods.
priorityClassName: ""
# -- Labels that a node must have.
nodeSelector: {}
# -- Taints that the pods tolerate.
tolerations: []
# -- Affinity of the pods.
affinity: {}
