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
# -- Tells when the container must be restarted.
livenessProbe: {}
# -- Tells when the container can take requests.
readinessProbe: {}
# -- Tells when the container has started. Loading a model can take minutes.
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

ingress:
  # -- Create an Ingress.
  enabled: false
  # -- Its IngressClass. Empty means the cluster's default.
  className: ""
  # -- Its annotations.
  annotations: {}
  # -- Its hosts, each with its paths.
  hosts:
    - host: example.example.com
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
    - example.example.com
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
  # -- Give the workload GPU access.
  enabled: false
  # -- One of nvidia, amd, intel, custom.
  vendor: nvidia
  # -- Whole devices for each pod. Empty means 1.
  count: null
  # -- devicePlugin or dra reserves whole GPUs, and host sees them all without reserving. auto means devicePlugin.
  access: auto
  # -- auto, or the kind of cluster, such as aks, eks or gke. It adjusts the vendor's fields that you have not changed.
  clusterPlatform: auto
  # -- gpuNodes keeps the pods on nodes with the vendor's label, as auto does for access host. any does not.
  placement: auto
  # -- What a pod gains with this vendor. Only with access host does it get NVIDIA_VISIBLE_DEVICES. NVIDIA's GPU Operator sets nvidia.com/gpu.present, and GKE, AKS and Karpenter label their own nodes.
  nvidia:
    resourceName: nvidia.com/gpu
    deviceClassName: gpu.nvidia.com
    runtimeClassName: nvidia
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
    env:
      - {name: NVIDIA_VISIBLE_DEVICES, value: all}
      - {name: NVIDIA_DRIVER_CAPABILITIES, value: all}
  # -- What a pod gains with this vendor. Only with access host does it get kfd, dri, opencl-vendors. AMD's GPU Operator sets feature.node.kubernetes.io/amd-gpu.
  amd:
    resourceName: amd.com/gpu
    deviceClassName: gpu.amd.com
    tolerations:
      - {key: amd.com/gpu, operator: Exists, effect: NoSchedule}
    volumes:
      - {name: kfd, hostPath: {path: /dev/kfd, type: CharDevice}}
      - {name: dri, hostPath: {path: /dev/dri, type: Directory}}
      - {name: opencl-vendors, hostPath: {path: /etc/OpenCL/vendors, type: DirectoryOrCreate}}
    volumeMounts:
      - {name: kfd, mountPath: /dev/kfd, readOnly: false}
      - {name: dri, mountPath: /dev/dri, readOnly: false}
      - {name: opencl-vendors, mountPath: /etc/OpenCL/vendors, readOnly: true}
  # -- What a pod gains with this vendor. Only with access host does it get dri. Node Feature Discovery sets intel.feature.node.kubernetes.io/gpu, by the rules of Intel's device plugins.
  intel:
    resourceName: gpu.intel.com/i915
    deviceClassName: gpu.intel.com
    tolerations:
      - {key: gpu.intel.com/i915, operator: Exists, effect: NoSchedule}
      - {key: gpu.intel.com/xe, operator: Exists, effect: NoSchedule}
    volumes:
      - {name: dri, hostPath: {path: /dev/dri, type: Directory}}
    volumeMounts:
      - {name: dri, mountPath: /dev/dri}
  # -- What a pod gains with this vendor. Name the resource that its device plugin offers.
  custom:
    resourceName: ""
