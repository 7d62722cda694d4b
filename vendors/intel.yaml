# Intel GPUs. They need no RuntimeClass; the image brings the libraries.

# -- Host path for access host. Only a privileged container can open the device files.
volumes:
  - {name: dri, hostPath: {path: /dev/dri, type: Directory}}
# -- Mounts for the chosen containers. A container's own mount at that path wins.
volumeMounts:
  - {name: dri, mountPath: /dev/dri}
# -- Entries for access host alone: the device plugin and DRA hand over the devices themselves.
hostAccessOnly: [dri]
# -- Resource for access devicePlugin. Nodes with the xe kernel driver offer gpu.intel.com/xe.
resourceName: gpu.intel.com/i915
# -- Other ways to hold one.
deviceNames: [gpu.intel.com/i915, gpu.intel.com/xe, gpu.intel.com/*monitoring]
# -- DeviceClass for access dra. Intel marks its DRA driver as beta.
deviceClassName: gpu.intel.com
# -- Any one of these marks a node as having an Intel GPU.
nodeLabels:
  - {key: intel.feature.node.kubernetes.io/gpu, values: ["true"]}
# -- What sets such a label, for those who must know.
nodeLabelAdvice: Node Feature Discovery sets intel.feature.node.kubernetes.io/gpu, by the rules of Intel's device plugins.
# -- Added to the pods' own tolerations.
tolerations:
  - {key: gpu.intel.com/i915, operator: Exists, effect: NoSchedule}
  - {key: gpu.intel.com/xe, operator: Exists, effect: NoSchedule}
# -- Groups for the pods. A non-root container needs the id of the host's `render` group.
supplementalGroups: []
# -- Counterparts that the images' makers publish. A star stands for the version.
imageRules:
  - name: vllm/vllm-openai
    newName: vllm/vllm-openai-xpu
    tag: "*"
    firstVersion: 0.27.0
  - name: ghcr.io/huggingface/text-generation-inference
    tag: "*"
    newTag: "*-intel-xpu"
    firstVersion: 2.3.0
  - name: ghcr.io/huggingface/text-embeddings-inference
    tag: "cuda-*"
    newTag: "xpu-ipex-*"
    firstVersion: 1.6.1
  - name: ghcr.io/ggml-org/llama.cpp
    tag: "server-cuda"
    newTag: "server-intel"
  - name: ghcr.io/ggml-org/llama.cpp
    tag: "full-cuda"
    newTag: "full-intel"
  - name: ghcr.io/ggml-org/llama.cpp
    tag: "light-cuda"
    newTag: "light-intel"
  - name: localai/localai
    tag: "*-gpu-nvidia-cuda-12"
    newTag: "*-gpu-intel"
    firstVersion: 3.3.1
  - name: localai/localai
    tag: "*-gpu-nvidia-cuda-13"
    newTag: "*-gpu-intel"
    firstVersion: 3.3.1
  - name: ghcr.io/immich-app/immich-machine-learning
    tag: "*-cuda"
    newTag: "*-openvino"
  - name: ghcr.io/blakeblackshear/frigate
    tag: "*-tensorrt"
    newTag: "*"
