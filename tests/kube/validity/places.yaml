# Small valid objects, and a name for each place in them that a case changes.
- places: {Deployment: "", deployment: spec, pod: spec.template.spec, container: spec.template.spec.containers.0}
  object:
    apiVersion: apps/v1
    kind: Deployment
    spec: &workload
      selector: {matchLabels: {app: a}}
      template: {metadata: {labels: {app: a}}, spec: &pod {containers: [{name: main, image: a}]}}
- {places: {StatefulSet: "", statefulSet: spec}, object: {apiVersion: apps/v1, kind: StatefulSet, spec: *workload}}
- {places: {DaemonSet: "", daemonSet: spec}, object: {apiVersion: apps/v1, kind: DaemonSet, spec: *workload}}
- {places: {replicaSet: spec}, object: {apiVersion: apps/v1, kind: ReplicaSet, spec: *workload}}
- {places: {Pod: ""}, object: {apiVersion: v1, kind: Pod, spec: *pod}}
- places: {Job: "", job: spec, jobPod: spec.template.spec}
  object: {apiVersion: batch/v1, kind: Job, spec: &job {template: {spec: {<<: *pod, restartPolicy: Never}}}}
- places: {CronJob: "", cronJob: spec}
  object: {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
- places: {Service: "", service: spec, servicePort: spec.ports.0}
  object: {apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}
- places: {Ingress: "", ingress: spec, path: spec.rules.0.http.paths.0, backend: spec.rules.0.http.paths.0.backend}
  object:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}
- places: {networkPolicy: spec, peer: spec.ingress.0.from.0}
  object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}, ingress: [{from: [{}]}]}}
- places: {PersistentVolumeClaim: "", claim: spec}
  object: {apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}
- places: {PersistentVolume: "", persistentVolume: spec}
  object: {apiVersion: v1, kind: PersistentVolume, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, hostPath: {path: /a}}}
- places: {HorizontalPodAutoscaler: "", autoscaler: spec}
  object:
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 5}
- {places: {PodDisruptionBudget: "", budget: spec}, object: {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {}}}
- {places: {ConfigMap: ""}, object: {apiVersion: v1, kind: ConfigMap}}
- {places: {Secret: ""}, object: {apiVersion: v1, kind: Secret}}
- {places: {Namespace: ""}, object: {apiVersion: v1, kind: Namespace}}
- {places: {LimitRange: ""}, object: {apiVersion: v1, kind: LimitRange}}
- {places: {Role: ""}, object: {apiVersion: &rbac rbac.authorization.k8s.io/v1, kind: Role}}
- {places: {ClusterRole: ""}, object: {apiVersion: *rbac, kind: ClusterRole}}
- {places: {RoleBinding: ""}, object: {apiVersion: *rbac, kind: RoleBinding, roleRef: &role {kind: ClusterRole, name: a}}}
- {places: {ClusterRoleBinding: ""}, object: {apiVersion: *rbac, kind: ClusterRoleBinding, roleRef: *role}}
- {places: {StorageClass: ""}, object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: a}}
- {places: {CSIDriver: ""}, object: {apiVersion: storage.k8s.io/v1, kind: CSIDriver}}
- {places: {PriorityClass: ""}, object: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}}
- {places: {RuntimeClass: ""}, object: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a}}
- places: {webhook: webhooks.0, webhookRule: webhooks.0.rules.0}
  object: &webhooks
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    webhooks:
      - name: a.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig: {service: {name: a, namespace: a}}
        rules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [a]}]
- {places: {mutatingWebhook: webhooks.0}, object: {<<: *webhooks, kind: MutatingWebhookConfiguration}}
- places: {devices: spec.devices}
  object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: a}}]}}}
- {places: {Thing: "", thing: spec}, object: {apiVersion: example.com/v1, kind: Thing, spec: {name: a}}}
