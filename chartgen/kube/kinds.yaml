# Where each kind of workload keeps its pods. The values key `workloadKinds` adds entries.
# Beside the keys that a user's entry can have, a pool here may have these:
#
#   countMap   a map that, if it is there, holds the count in place of countField
#   countFrom  the path, in the pod spec, of the number of devices that the operator would give
#   needsRequests  the operator counts devices by the requests, and not by the limits
#   knownResources  the resources that its webhook takes, and the annotation that lists others
#   nameSuffix  follows the name that nameKey gives
#   view       where the kind keeps pod fields under other names, or in patches (see pod_views.py)
#   when       keys that replace the pool's, where the object that holds it has something at `path`
- {group: "", kind: Pod, pools: [{podSpec: spec, podMetadata: metadata}]}
- group: apps
  kind: Deployment
  pools: &template
    - {podSpec: spec.template.spec, podMetadata: spec.template.metadata}
- {group: apps, kind: StatefulSet, pools: *template}
- {group: apps, kind: DaemonSet, pools: *template}
- {group: apps, kind: ReplicaSet, pools: *template}
- {group: batch, kind: Job, pools: *template}
- group: batch
  kind: CronJob
  pools:
    - podSpec: spec.jobTemplate.spec.template.spec
      podMetadata: spec.jobTemplate.spec.template.metadata

- {group: argoproj.io, kind: Rollout, pools: *template}

- group: ray.io
  kind: RayCluster
  pools:
    - name: head
      podSpec: spec.headGroupSpec.template.spec
      podMetadata: spec.headGroupSpec.template.metadata
      countField: spec.headGroupSpec.rayStartParams.num-gpus
      countMap: spec.headGroupSpec.resources
      hasSharedMemory: true
    - &rayWorkers
      each: spec.workerGroupSpecs
      nameKey: groupName
      podSpec: template.spec
      podMetadata: template.metadata
      countField: rayStartParams.num-gpus
      countMap: resources
      hasSharedMemory: true
- group: ray.io
  kind: RayJob
  pools:
    - name: head
      podSpec: spec.rayClusterSpec.headGroupSpec.template.spec
      podMetadata: spec.rayClusterSpec.headGroupSpec.template.metadata
      countField: spec.rayClusterSpec.headGroupSpec.rayStartParams.num-gpus
      countMap: spec.rayClusterSpec.headGroupSpec.resources
      hasSharedMemory: true
    - {<<: *rayWorkers, each: spec.rayClusterSpec.workerGroupSpecs}
    - name: submitter
      podSpec: spec.submitterPodTemplate.spec
      podMetadata: spec.submitterPodTemplate.metadata
- group: ray.io
  kind: RayService
  pools:
    - name: head
      podSpec: spec.rayClusterConfig.headGroupSpec.template.spec
      podMetadata: spec.rayClusterConfig.headGroupSpec.template.metadata
      countField: spec.rayClusterConfig.headGroupSpec.rayStartParams.num-gpus
      countMap: spec.rayClusterConfig.headGroupSpec.resources
      hasSharedMemory: true
    - {<<: *rayWorkers, each: spec.rayClusterConfig.workerGroupSpecs}

- group: kubeflow.org
  kind: PyTorchJob
  pools:
    - {each: spec.pytorchReplicaSpecs, podSpec: template.spec, podMetadata: template.metadata}

- group: leaderworkerset.x-k8s.io
  kind: LeaderWorkerSet
  pools:
    - name: leader
      podSpec: spec.leaderWorkerTemplate.leaderTemplate.spec
      podMetadata: spec.leaderWorkerTemplate.leaderTemplate.metadata
    - name: worker
      podSpec: spec.leaderWorkerTemplate.workerTemplate.spec
      podMetadata: spec.leaderWorkerTemplate.workerTemplate.metadata

- group: jobset.x-k8s.io
  kind: JobSet
  pools:
    - each: spec.replicatedJobs
      nameKey: name
      podSpec: template.spec.template.spec
      podMetadata: template.spec.template.metadata

- group: serving.kserve.io
  kind: InferenceService
  pools:
    - &predictor
      name: predictor
      podSpec: spec.predictor
      podMetadata: spec.predictor
      containerName: kserve-container
      containerKeys: [model, huggingface, pytorch, triton, tensorflow, onnx, sklearn, xgboost,
        lightgbm, paddle, pmml, art, containers, initContainers]
      # KServe runs on Knative unless it is told otherwise, and Knative refuses these by default.
      featureFlags:
        of: Knative's config-features
        unlessAnnotated: {serving.kserve.io/deploymentMode: [RawDeployment, Standard]}
        fields: &knativeFlags
          affinity: kubernetes.podspec-affinity
          nodeSelector: kubernetes.podspec-nodeselector
          runtimeClassName: kubernetes.podspec-runtimeclassname
          securityContext: kubernetes.podspec-securitycontext
          tolerations: kubernetes.podspec-tolerations
      when: &onSeveralNodes
        path: spec.predictor.workerSpec
        needsRequests: true
        knownResources:
          names: [cpu, memory, storage, ephemeral-storage, nvidia.com/gpu, amd.com/gpu, intel.com/gpu, habana.ai/gaudi]
          annotation: serving.kserve.io/gpu-resource-types
    - {name: worker, podSpec: spec.predictor.workerSpec, containerName: worker-container, when: *onSeveralNodes}
    - {<<: *predictor, name: transformer, podSpec: spec.transformer, podMetadata: spec.transformer, when: null}
    - {<<: *predictor, name: explainer, podSpec: spec.explainer, podMetadata: spec.explainer, when: null}
    - <<: *predictor
      name: canary
      each: spec.canary
      nameKey: predictor.name
      podSpec: predictor
      podMetadata: predictor

# A node pool is not a pod spec: it has a few pod fields and a few container fields.
- group: opensearch.org
  kind: OpenSearchCluster
  pools: &openSearch
    - each: spec.nodePools
      nameKey: component
      podSpec: .
      podMetadata: .
      containerKeys: [.]
      containerName: opensearch
      lacks:
        image: Set spec.general.image, which applies to every pool.
        runtimeClassName: Make that runtime the default on the pool's nodes.
        volumes: Put the files in the image, or use spec.general.additionalVolumes.
        supplementalGroups: Set them in spec.general.podSecurityContext.
        resourceClaims: The pool gets no device this way, so set `access` to devicePlugin.
      affinityAdvice: >-
        It replaces the operator's default pod anti-affinity. Add that to the pool yourself,
        or use placement any with a nodeSelector on the target.
- {group: opensearch.opster.io, kind: OpenSearchCluster, pools: *openSearch}

- group: ray.io
  kind: RayCronJob
  pools:
    - name: head
      podSpec: spec.jobTemplate.rayClusterSpec.headGroupSpec.template.spec
      podMetadata: spec.jobTemplate.rayClusterSpec.headGroupSpec.template.metadata
      countField: spec.jobTemplate.rayClusterSpec.headGroupSpec.rayStartParams.num-gpus
      countMap: spec.jobTemplate.rayClusterSpec.headGroupSpec.resources
      hasSharedMemory: true
    - {<<: *rayWorkers, each: spec.jobTemplate.rayClusterSpec.workerGroupSpecs}
    - name: submitter
      podSpec: spec.jobTemplate.submitterPodTemplate.spec
      podMetadata: spec.jobTemplate.submitterPodTemplate.metadata

- group: kubeflow.org
  kind: MPIJob
  pools:
    - {each: spec.mpiReplicaSpecs, podSpec: template.spec, podMetadata: template.metadata}

- group: trainer.kubeflow.org
  kind: TrainingRuntime
  pools:
    - &replicatedJobs
      each: spec.template.spec.replicatedJobs
      nameKey: name
      podSpec: template.spec.template.spec
      podMetadata: template.spec.template.metadata
- group: trainer.kubeflow.org
  kind: ClusterTrainingRuntime
  pools:
    - <<: *replicatedJobs
      companionAdvice: Create it in the namespace of each TrainJob that uses this runtime.

# A TrainJob describes one container. Its runtime has the pod, over which it may lay patches.
- group: trainer.kubeflow.org
  kind: TrainJob
  pools:
    - podSpec: spec.trainer
      containerKeys: [.]
      containerName: node
      lacks:
        runtimeClassName: &inRuntime Render the TrainJob's runtime too, which has the pod.
        volumes: *inRuntime
        supplementalGroups: *inRuntime
        resourceClaims: The TrainJob gets no device this way; render its runtime instead.
        affinity: &inPatch Render the TrainJob's runtime too, or give it a patch for the job node.
        nodeSelector: *inPatch
        tolerations: *inPatch
      view:
        renamed: {resources: resourcesPerNode}
        # In the MPI runtimes the launcher is one of the nodes, so it gets their patch too.
        twin: {name: launcher, path: spec.runtimeRef.name, pattern: mpi|deepspeed|mlx}
        # Each release of Kubeflow Trainer has had its own form.
        patches:
          - each: spec.runtimePatches.trainingRuntimeSpec.template.spec.replicatedJobs
            nameKey: name
            name: node
            podSpec: template.spec.template.spec
          - {each: spec.podTemplateOverrides, nameKey: targetJobs.name, name: node, podSpec: spec}
          - {each: spec.podSpecOverrides, nameKey: targetJobs.name, name: node, podSpec: .}

- group: batch.volcano.sh
  kind: Job
  pools:
    - {each: spec.tasks, nameKey: name, name: task, podSpec: template.spec, podMetadata: template.metadata}

- group: batch.volcano.sh
  kind: CronJob
  pools:
    - each: spec.jobTemplate.spec.tasks
      nameKey: name
      name: task
      podSpec: template.spec
      podMetadata: template.metadata

# Each role is a LeaderWorkerSet. A pool is named for its role, and its leader has a suffix.
- group: disaggregatedset.x-k8s.io
  kind: DisaggregatedSet
  pools:
    - each: spec.roles
      nameKey: name
      nameSuffix: -leader
      podSpec: spec.leaderWorkerTemplate.leaderTemplate.spec
      podMetadata: spec.leaderWorkerTemplate.leaderTemplate.metadata
    - each: spec.roles
      nameKey: name
      podSpec: spec.leaderWorkerTemplate.workerTemplate.spec
      podMetadata: spec.leaderWorkerTemplate.workerTemplate.metadata

- group: serving.knative.dev
  kind: Service
  pools:
    - podSpec: spec.template.spec
      podMetadata: spec.template.metadata
      containerName: user-container
      lacks:
        resourceClaims: The pod gets no device this way, so set `access` to devicePlugin.
      featureFlags:
        of: Knative's config-features
        fields:
          <<: *knativeFlags
          volumes.hostPath: kubernetes.podspec-volumes-hostpath

- group: serving.kserve.io
  kind: LLMInferenceService
  pools: &llm
    - {name: main, podSpec: spec.template, podMetadata: spec, hasSharedMemory: true}
    - {name: worker, podSpec: spec.worker, hasSharedMemory: true}
    - {name: prefill, podSpec: spec.prefill.template, podMetadata: spec.prefill, hasSharedMemory: true}
    - {name: prefill-worker, podSpec: spec.prefill.worker, hasSharedMemory: true}
- {group: serving.kserve.io, kind: LLMInferenceServiceConfig, pools: *llm}

# Like a node pool of OpenSearch, it has a few pod fields and a few container fields.
- group: apps.nvidia.com
  kind: NIMService
  pools:
    - &nim
      podSpec: spec
      podMetadata: spec
      containerKeys: [.]
      containerName: nim
      lacks: &nimLacks
        image: Set spec.image.repository and spec.image.tag.
        volumes: Put the files in the image. The size of /dev/shm is spec.storage.sharedMemorySizeLimit.
        supplementalGroups: Set spec.groupID, if one group is enough.
        resourceClaims: The pod gets no device this way; use spec.draResources or access devicePlugin.
      view:
        renamed: {image: image.repository}
        claims: {draResources: gpu.nvidia.com}  # The field holds claims for this DeviceClass.
      # On several nodes, the operator passes fewer fields on to the pods.
      when:
        path: spec.multiNode
        countFrom: multiNode.parallelism.tensor
        lacks:
          <<: *nimLacks
          affinity: Set deviceModelLabel, which asks for one model by a nodeSelector.
          runtimeClassName: Make that runtime the default on the nodes.
- group: apps.nvidia.com
  kind: NIMPipeline
  pools:
    - {<<: *nim, each: spec.services, nameKey: name}

# AIBrix, which serves models with vLLM.
- group: orchestration.aibrix.ai
  kind: StormService
  pools:
    - each: spec.template.spec.roles
      nameKey: name
      podSpec: template.spec
      podMetadata: template.metadata
- group: orchestration.aibrix.ai
  kind: RayClusterFleet
  pools:
    - name: head
      podSpec: spec.template.spec.headGroupSpec.template.spec
      podMetadata: spec.template.spec.headGroupSpec.template.metadata
      countField: spec.template.spec.headGroupSpec.rayStartParams.num-gpus
      countMap: spec.template.spec.headGroupSpec.resources
      hasSharedMemory: true
    - {<<: *rayWorkers, each: spec.template.spec.workerGroupSpecs}

# GitHub's Actions Runner Controller. The listener's pod runs no job, so it is no pool.
- group: actions.github.com
  kind: AutoscalingRunnerSet
  pools:
    - {podSpec: spec.template.spec, podMetadata: spec.template.metadata}

# KAITO. A Workspace with a preset has no template, and its operator asks for the devices.
- group: kaito.sh
  kind: Workspace
  pools:
    - {podSpec: inference.template.spec, podMetadata: inference.template.metadata}

# A pod that runs nothing, from which a ProvisioningRequest makes room.
- group: ""
  kind: PodTemplate
  pools:
    - {podSpec: template.spec, podMetadata: template.metadata}
