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
# -- Liveness probe.
livenessProbe: {}
# -- Readiness probe.
readinessProbe: {}
# -- Startup probe. Loading a model can take minutes.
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
