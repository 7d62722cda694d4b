# -- Number of pods.
replicaCount: 1

image:
  # -- Image, without its tag.
  repository: example.com/app
  # -- Tag. Empty means the chart's appVersion.
  tag: ""
  # -- Digest, as sha256:... It takes the place of the tag.
  digest: ""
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
# -- Liveness probe.
livenessProbe: {}
# -- Readiness probe.
readinessProbe: {}
# -- Startup probe. Loading a model can take minutes.
startupProbe: {}

# -- The old pod stops first, because the new one may need its GPU.
strategy:
  type: RollingUpdate
  rollingUpdate:
    maxSurge: 0
    maxUnavailable: 1

service:
  # -- Type of the Service.
  type: ClusterIP
  # -- Port of the Service.
  port: 80
  # -- Port on which the container listens.
  targetPort: 80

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

gpu:
  # GPU access. GPU.md has the other keys. `chartgen generate` keeps your edits here.
  # -- Give the workload GPU access.
  enabled: false
  # -- A profile's name, or for a DaemonSet a list of names.
  vendor: nvidia
  # -- One of aks, eks, gke, gke-autopilot, gpu-operator, gpu-operator-nri, k3s, openshift, talos; or auto.
  clusterPlatform: auto
  # -- devicePlugin or dra reserves whole GPUs, and host sees them all without reserving. auto means host for a DaemonSet, and otherwise devicePlugin.
  access: auto
  # Whole devices for each chosen container; 1 when unset.
  # count: 1
  # -- Where the pods run: on gpuNodes only, or on any node. With auto, a DaemonSet also keeps a pod without a GPU on the other nodes.
  # gpuNodes and access host go by a node label. NVIDIA's GPU Operator sets nvidia.com/gpu.present, and GKE, AKS and Karpenter label their own nodes.
  placement: auto
