# What a hand-written manifest may show of a vendor, beyond what the vendor's profile would add.
# In the lists, * stands for any text.
#
#   classes    other RuntimeClasses
#   labels     other keys of node labels and taints
#   whole      other resources that count whole devices
#   sizes      resources that give the size of a share, and count nothing
#   pickers    variables by which the vendor's libraries pick among the devices that they see
#   words      a regular expression for text that speaks of the vendor, in any letter case
#   images     the same for images that are built for the vendor and do not name it
nvidia:
  classes: [nvidia-*]
  labels: [nvidia.com/*, "*.nvidia.com/*", cloud.google.com/gke-gpu-*,
    cloud.google.com/gke-accelerator-count]
  sizes: [nvidia.com/gpumem*, nvidia.com/gpucores]
  pickers: [CUDA_VISIBLE_DEVICES]
  words: >-
    nvidia|cuda|cudnn|cublas|nccl|nvcr\.io|nvlink|nvshmem|nvml|tensorrt|trtllm|dcgm|gpudirect
    |(?<![a-z0-9])(cu1[0-9]{2}|ngc|[ah]100|[hb]200|a10g|l40s?)(?![a-z0-9])
  images: >-
    vllm|sglang|text-generation-inference|text-embeddings-inference|tritonserver|pytorch
    |ollama/ollama|[-:_]gpu
amd:
  labels: [amd.com/*, "*.amd.com/*", feature.node.kubernetes.io/amd-*]
  pickers: [HIP_VISIBLE_DEVICES, ROCR_VISIBLE_DEVICES]
  words: rocm|rccl|amdgpu|(?<![a-z0-9])(amd|hip|hsa|mi[123][0-9]{2}x?)(?![a-z0-9])
intel:
  labels: [gpu.intel.com/*]
  whole: [gpu.intel.com/xe]
  words: i915|oneapi|openvino|level.zero|(?<![a-z0-9])(intel|xpu|ipex|sycl)(?![a-z0-9])
gaudi:
  classes: [habana]
  labels: [habana.ai/*]
  words: habana|gaudi|hccl|(?<![a-z0-9])hpu(?![a-z0-9])
neuron:
  whole: [aws.amazon.com/neurondevice]
  words: neuron|inferentia|trainium
tpu:
  labels: [cloud.google.com/gke-tpu-*]
  words: libtpu|(?<![a-z0-9])tpus?(?![a-z0-9])
