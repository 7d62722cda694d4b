# Puts the release's name before each name and selector, for a second release beside the first.
prefixWithRelease: false

global:
  # A registry for every image, in place of its own.
  imageRegistry: ""

# The number of pods.
# replicaCount: 1

# How new pods replace old ones.
strategy:
  type: Recreate

# The container's image.
image:
  repository: example.com/server
  tag: 1.4-cuda12
  # As in sha256:0123. It pins the image.
  digest: ""
  # Always, IfNotPresent or Never.
  pullPolicy: ""

# The container's variables, as text. A new name adds one. To remove one, edit the template.
env: {}

# Further variables, as a list. These can have valueFrom.
extraEnv: []

# The container's requests and limits. For another number of GPUs, set gpu.count.
resources:
  limits:
    nvidia.com/gpu: 2

# Labels for the pods.
podLabels: {}

# Annotations for the pods.
podAnnotations: {}

# Secrets for pulling the images, such as [{name: registry}].
imagePullSecrets: []

# The pods' security settings.
podSecurityContext: {}

# The pods' PriorityClass.
priorityClassName: ""

# Further volumes.
extraVolumes: []

# Further mounts for the container.
extraVolumeMounts: []

# The container's security settings.
securityContext: {}

# Tells when the container has started.
startupProbe: {}

# Tells when the container must be restarted.
livenessProbe: {}

# Tells when the container can take requests.
readinessProbe: {}

# Labels that a node must have.
nodeSelector:
  cloud.google.com/gke-accelerator: nvidia-l4

# Taints that the pods accept.
tolerations: []

# Further rules for where the pods run.
affinity: {}

# The pods' ServiceAccount.
serviceAccount:
  # Whether the chart creates it.
  create: false
  # Another name for it.
  name: ""
  # For one that the chart creates, such as a cloud's identity.
  annotations: {}

gpu:
  # GPU access. GPU.md has examples and the other keys. `chartgen generate` keeps your edits here.
  # -- Give the workload GPU access.
  enabled: true
  # -- A profile's name, or for a DaemonSet a list of names.
  vendor: nvidia
  # -- One of aks, eks, gke, gke-autopilot, gpu-operator, gpu-operator-nri, k3s, openshift, talos; or auto.
  clusterPlatform: auto
  # -- devicePlugin or dra reserves whole GPUs, and host sees them all without reserving. auto keeps the way that a pod has.
  access: auto
  # Whole devices for each chosen container. Unset, a pod keeps its number, or gets 1.
  # count: 1
  # -- Where the pods run: on gpuNodes only, or on any node. With auto, a DaemonSet also keeps a pod without a GPU on the other nodes.
  placement: auto
