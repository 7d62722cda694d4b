# Where each kind of workload keeps its pods. The values key `workloadKinds` adds entries.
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
    - &rayWorkers
      each: spec.workerGroupSpecs
      nameKey: groupName
      podSpec: template.spec
      podMetadata: template.metadata
      countField: rayStartParams.num-gpus
- group: ray.io
  kind: RayJob
  pools:
    - name: head
      podSpec: spec.rayClusterSpec.headGroupSpec.template.spec
      podMetadata: spec.rayClusterSpec.headGroupSpec.template.metadata
      countField: spec.rayClusterSpec.headGroupSpec.rayStartParams.num-gpus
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
        fields:
          affinity: kubernetes.podspec-affinity
          nodeSelector: kubernetes.podspec-nodeselector
          runtimeClassName: kubernetes.podspec-runtimeclassname
          securityContext: kubernetes.podspec-securitycontext
          tolerations: kubernetes.podspec-tolerations
    - {name: worker, podSpec: spec.predictor.workerSpec, containerName: worker-container}
    - {<<: *predictor, name: transformer, podSpec: spec.transformer, podMetadata: spec.transformer}
    - {<<: *predictor, name: explainer, podSpec: spec.explainer, podMetadata: spec.explainer}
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
        resourceClaims: The pool gets no device this way; use access devicePlugin.
      affinityAdvice: >-
        It replaces the operator's default pod anti-affinity. Add that to the pool yourself,
        or use placement any with a nodeSelector on the target.
- {group: opensearch.opster.io, kind: OpenSearchCluster, pools: *openSearch}
