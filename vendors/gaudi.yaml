# Intel Gaudi accelerators. Their runtime is the nodes' default, so they need no RuntimeClass.

# -- Host path for access host. Only a privileged container can open the device files.
volumes:
  - {name: accel, hostPath: {path: /dev/accel, type: Directory}}
# -- Mounts for the chosen containers. A container's own mount at that path wins.
volumeMounts:
  - {name: accel, mountPath: /dev/accel}
# -- Entries for access host alone: the device plugin and DRA hand over the devices themselves.
hostAccessOnly: [accel]
# -- Resource for access devicePlugin.
resourceName: habana.ai/gaudi
# -- DeviceClass for access dra. Intel marks its DRA driver as beta.
deviceClassName: gaudi.intel.com
# -- Hugepages, and the memory that Kubernetes requires beside them. These are example sizes for
# one card, and do not grow with count: tune them to your model and to what the nodes reserve.
resources:
  limits:
    hugepages-2Mi: 4400Mi
    memory: 32Gi
# -- Any one of these marks a node as having Gaudi cards.
nodeLabels:
  # Node Feature Discovery
  - {key: feature.node.kubernetes.io/pci-1da3.present, values: ["true"]}
  - {key: feature.node.kubernetes.io/pci-1200_1da3.present, values: ["true"]}
  # Gaudi feature discovery, with any value
  - {key: habana.ai/device.count}
  # Intel's DRA chart
  - {key: intel.feature.node.kubernetes.io/gaudi, values: ["true"]}
  # Karpenter
  - {key: karpenter.k8s.aws/instance-gpu-manufacturer, values: [habana]}
# -- What sets such a label, for those who must know.
nodeLabelAdvice: Node Feature Discovery sets feature.node.kubernetes.io/pci-1200_1da3.present.
# -- Added to the pods' own tolerations.
tolerations:
  - {key: habana.ai/gaudi, operator: Exists, effect: NoSchedule}
# -- Counterparts that the images' makers publish. A star stands for the version.
imageRules:
  - name: ghcr.io/huggingface/text-generation-inference
    tag: "*"
    newTag: "*-gaudi"
    firstVersion: 3.2.1
  - name: ghcr.io/huggingface/text-embeddings-inference
    tag: "cuda-*"
    newTag: "hpu-*"
    firstVersion: 1.6.1
