# For each place of places.yaml: a change there, and then every problem that it causes.
# A problem's path starts at the place. `a*63` is that letter, repeated.
ConfigMap:
  - [{metadata: {name: null}}, metadata.name is required]
  - [{metadata: null}, metadata.name is required]
  - [{metadata: {name: "", generateName: a-}}]
  - [{metadata: {labels: {A/b: c d}}}, metadata.labels.A/b is a key that must be a name such as app or example.com/app]
  - [{metadata: {annotations: {A/b: null}}}]
  - [{metadata: {annotations: {a b: c}}}, metadata.annotations.a b is a key that must be a name such as app or example.com/app]
  - [{metadata: {annotations: {a: b*262142, c: null}}}]
  - [{metadata: {annotations: {a: b*262143, c: null}}}, &large metadata.annotations must be smaller than 256 KiB]
  - [{metadata: {annotations: {a: é*131072}}}, *large]
  - [{metadata: {name: A, labels: a}}, "metadata.labels must be a map, and is text"]
  - [{data: {a/b: ""}}, "data.a/b is a key that must be letters, digits, hyphens, dots and underscores"]
  - [{binaryData: {a/b: ""}}, "binaryData.a/b is a key that must be letters, digits, hyphens, dots and underscores"]
  - - {metadata: {name: null, annotations: {a: b*262144}}, extra: 1}
    - metadata.name is required
    - *large
    - extra is not a known field
Secret:
  - [{stringData: {a/b: ""}}, "stringData.a/b is a key that must be letters, digits, hyphens, dots and underscores"]
  - [{type: kubernetes.io/tls, data: {tls.crt: ""}, stringData: {tls.key: ""}}]
  - - {type: kubernetes.io/tls}
    - data.tls.crt is required with the type kubernetes.io/tls
    - data.tls.key is required with the type kubernetes.io/tls
  - [{type: kubernetes.io/dockerconfigjson}, data..dockerconfigjson is required with the type kubernetes.io/dockerconfigjson]
  - [{type: kubernetes.io/ssh-auth}, data.ssh-privatekey is required with the type kubernetes.io/ssh-auth]
Deployment:
  - &no-spec [{spec: null}, spec is required]
  - [{spec: null, spek: {}}, spek is not a known field]
StatefulSet: [*no-spec]
DaemonSet: [*no-spec]
Job: [*no-spec]
CronJob: [*no-spec]
Service: [*no-spec]
Ingress: [*no-spec]
PersistentVolumeClaim: [*no-spec]
PersistentVolume: [*no-spec]
HorizontalPodAutoscaler: [*no-spec]
Thing: [*no-spec]
PodDisruptionBudget: [[{spec: null}]]
LimitRange: [[{spec: {}}]]
CSIDriver: [[{spec: {tokenRequests: [{}]}}]]
StorageClass: [[{provisioner: ""}, provisioner is required]]
RuntimeClass: [[{handler: null}, handler is required]]
Pod:
  - *no-spec
  - - {spec: {containers: [&mounts {name: a, image: a, volumeMounts: [{name: data, mountPath: /a}]}]}}
    - spec.containers.0.volumeMounts.0.name names a volume that the pod does not have
deployment:
  - [{template: null, selector: null}, selector is required, template is required]
  - [{template: {spec: null}}, template.spec is required]
  - [{selector: {}}, &empty selector must not be empty]
  - [{selector: {matchLabels: {}}}, *empty]
  - [{selector: {matchLabels: {app: b}}}, &mismatch selector does not match the labels of the pod template]
  - [{selector: {matchLabels: {b: ""}}}, *mismatch]
  - [{template: {metadata: null}}, *mismatch]
  - [{selector: {matchLabels: {b: "", c: null}}, template: {metadata: {labels: {b: null, c: ""}}}}]
  - [{selector: {matchExpressions: [{key: app, operator: In, values: [a]}, {key: app, operator: Exists}, {key: b, operator: DoesNotExist}]}}]
  - [{selector: {matchExpressions: [{key: app, operator: NotIn, values: [b]}, {key: b, operator: NotIn, values: [a]}]}}]
  - [{selector: {matchExpressions: [{key: b, operator: In, values: [""]}]}, template: {metadata: {labels: {b: null}}}}]
  - [{selector: {matchExpressions: [{key: app, operator: In, values: [b]}]}}, *mismatch]
  - [{selector: {matchExpressions: [{key: app, operator: NotIn, values: [a]}]}}, *mismatch]
  - [{selector: {matchExpressions: [{key: app, operator: Exists}, {key: b, operator: Exists}]}}, *mismatch]
  - [{selector: {matchExpressions: [{key: app, operator: DoesNotExist}]}}, *mismatch]
  - [{selector: {matchExpressions: [null]}}, selector.matchExpressions.0.key is required, selector.matchExpressions.0.operator is required]
  - [{minReadySeconds: 599}]
  - [{minReadySeconds: 600}, &deadline progressDeadlineSeconds must be more than minReadySeconds]
  - [{progressDeadlineSeconds: 1}]
  - [{progressDeadlineSeconds: 0}, *deadline]
  - [{strategy: {type: Recreate, rollingUpdate: {}}}, strategy.rollingUpdate cannot be set with the type Recreate]
  - [{strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}}, strategy.rollingUpdate.maxUnavailable cannot be 0 while maxSurge is 0]
statefulSet:
  - &no-selector [{selector: {}}, *empty]
  - [{updateStrategy: {type: OnDelete, rollingUpdate: {}}}, updateStrategy.rollingUpdate cannot be set with the type OnDelete]
  - - template: {spec: {containers: [*mounts]}}
      volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]
replicaSet: [*no-selector]
daemonSet:
  - *no-selector
  - [{updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 1}}}]
  - [{updateStrategy: {rollingUpdate: {maxSurge: 0}}}]
  - [{updateStrategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 25%}}}]
  - [{updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}]
  - [{updateStrategy: {rollingUpdate: {maxSurge: 25%}}}, updateStrategy.rollingUpdate.maxSurge must be 0 unless maxUnavailable is 0]
  - [{updateStrategy: {rollingUpdate: {maxUnavailable: 0%}}}, updateStrategy.rollingUpdate.maxUnavailable cannot be 0 while maxSurge is 0]
job:
  - [{template: {spec: null}}, template.spec is required]
  - [{template: null}, template is required]
  - [{podFailurePolicy: {}}]
  - [{podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}]
jobPod:
  - [{restartPolicy: OnFailure}]
  - [{restartPolicy: Always}, restartPolicy must be OnFailure or Never]
  - [{restartPolicy: ""}, restartPolicy must be OnFailure or Never]
cronJob:
  - [{jobTemplate: {}}, jobTemplate.spec is required]
  - [{jobTemplate: null}, jobTemplate is required]
  - [{timeZone: UTC}]
  - [{timeZone: ""}, timeZone must not be empty]
pod:
  - [{containers: []}, containers is required]
  - [{containers: [null]}, containers.0.name is required, containers.0.image is required]
  - [{restartPolicy: Never}, restartPolicy must be Always]
  - [{restartPolicy: OnFailure}, restartPolicy must be Always]
  - [{activeDeadlineSeconds: 1}, activeDeadlineSeconds is only for Jobs and Pods]
  - [{initContainers: [{name: main, image: a}]}, initContainers.0.name is the same as in an earlier entry]
  - [{initContainers: [*mounts]}, initContainers.0.volumeMounts.0.name names a volume that the pod does not have]
  - [{volumes: [{name: a}, {name: b}, {name: a}]}, volumes.2.name is the same as in an earlier entry]
  - [{volumes: [{name: a, emptyDir: {}, secret: null, hostPath: {path: /a}}]}, volumes.0.hostPath cannot be set together with emptyDir]
  - [{volumes: [{name: a, secret: {}}, {name: b, configMap: {}}]}, volumes.0.secret.secretName is required, volumes.1.configMap.name is required]
  - - {volumes: [{name: a, projected: {sources: [{secret: {}}, {configMap: {}}]}}]}
    - volumes.0.projected.sources.0.secret.name is required
    - volumes.0.projected.sources.1.configMap.name is required
  - [{volumes: [{name: a, iscsi: &iscsi {targetPortal: 192.0.2.1, iqn: "iqn.2001-04.com.example:a"}}]}]
  - [{securityContext: {sysctls: [{name: a}]}}]
  - [{dnsPolicy: None}, dnsConfig.nameservers is required with the dnsPolicy None]
  - [{dnsConfig: {options: [{}]}}, dnsConfig.options.0.name is required]
  - [{shareProcessNamespace: true}]
  - [{hostPID: true}]
  - [{shareProcessNamespace: true, hostPID: true}, shareProcessNamespace cannot be set together with hostPID]
  - - initContainers:
        - {<<: &probed {image: a, livenessProbe: &probe {grpc: {port: 1}}, readinessProbe: *probe, startupProbe: *probe, lifecycle: {}}, name: a, restartPolicy: Always}
        - {<<: *probed, name: b}
    - "initContainers.1.livenessProbe needs restartPolicy: Always in an init container"
    - "initContainers.1.readinessProbe needs restartPolicy: Always in an init container"
    - "initContainers.1.startupProbe needs restartPolicy: Always in an init container"
    - "initContainers.1.lifecycle needs restartPolicy: Always in an init container"
  - - {resourceClaims: [{name: a, resourceClaimName: a}], initContainers: [{name: a, image: a, resources: {claims: [{name: a}, {name: b}]}}]}
    - initContainers.0.resources.claims.1 names a claim that is not in the pod's resourceClaims
  - - {containers: [{name: a, image: a, ports: [&host {containerPort: 1, hostPort: 2}]}, {name: b, image: a, ports: [{<<: *host, protocol: TCP, hostIP: ""}]}]}
    - containers.1.ports.0.hostPort is the same as in an earlier entry
  - - {hostNetwork: true, containers: [{name: a, image: a, ports: [*host, {containerPort: 3, hostPort: 3}, {containerPort: 4}]}]}
    - containers.0.ports.0.hostPort must equal containerPort with hostNetwork
  - - volumes: [{name: a}]
      containers:
        - name: a
          image: a
          volumeMounts:
            - {name: a, mountPath: /a, subPath: a, subPathExpr: a}
            - {name: a, mountPath: /a, mountPropagation: Bidirectional}
    - containers.0.volumeMounts.1.mountPath is the same as in an earlier entry
    - containers.0.volumeMounts.0.subPathExpr cannot be set together with subPath
    - containers.0.volumeMounts.1.mountPropagation needs a privileged container
  - [{tolerations: [{operator: Exists}, {key: a, operator: "", effect: NoExecute, tolerationSeconds: 0}]}]
  - [{tolerations: [{}]}, tolerations.0.key is required unless the operator is Exists]
  - [{tolerations: [{operator: Exists, value: a}]}, tolerations.0.value must be empty with the operator Exists]
  - [{tolerations: [{key: a, tolerationSeconds: 0}]}, tolerations.0.effect must be NoExecute when tolerationSeconds is set]
  - - {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Gt}, {key: a, operator: Lt}]}]}}}}
    - affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.0.matchExpressions.0.values is required with the operator Gt
    - affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.0.matchExpressions.1.values is required with the operator Lt
container:
  - [{image: ""}, image is required]
  - [{image: null, imag: a}, imag is not a known field]
  - [{image: null, args: [1, a]}, "args.0 must be text, and is a number"]
  - [{args: [null], imagePullPolicy: ""}]
  - [{volumeMounts: [{mountPath: /a}]}, volumeMounts.0.name is required]
  - [{ports: [*host, {<<: *host, protocol: UDP}, {<<: *host, hostIP: 192.0.2.1}, {containerPort: 3}, {containerPort: 4}]}]
  - [{ports: [{name: a, containerPort: 1}, {name: a, containerPort: 2}]}, ports.1.name is the same as in an earlier entry]
  - [{livenessProbe: {<<: *probe, successThreshold: 1}}]
  - - {livenessProbe: &twice {<<: *probe, successThreshold: 2}, readinessProbe: *twice, startupProbe: *twice}
    - livenessProbe.successThreshold must be 1
    - startupProbe.successThreshold must be 1
  - [{livenessProbe: {}}, "livenessProbe needs one of exec, httpGet, tcpSocket, grpc"]
  - [{livenessProbe: {exec: {}}}, livenessProbe.exec.command is required]
  - [{lifecycle: {preStop: {}}}, "lifecycle.preStop needs one of exec, httpGet, tcpSocket, sleep"]
  - [{lifecycle: {preStop: {sleep: {}}}}]
  - [{env: [{name: A, value: "", valueFrom: &name {fieldRef: {fieldPath: metadata.name}}}]}]
  - [{env: [{name: A, value: a, valueFrom: *name}]}, env.0.valueFrom cannot be set together with value]
  - [{env: [{name: A, valueFrom: {}}]}, "env.0.valueFrom needs one of fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef"]
  - [{env: [{name: A, valueFrom: {secretKeyRef: {key: a}}}]}, env.0.valueFrom.secretKeyRef.name is required]
  - [{env: [{name: A, valueFrom: {configMapKeyRef: {key: a}}}]}, env.0.valueFrom.configMapKeyRef.name is required]
  - [{envFrom: [{}]}, "envFrom.0 needs one of configMapRef, secretRef"]
  - [{envFrom: [{secretRef: {}}, {configMapRef: {}}]}, envFrom.0.secretRef.name is required, envFrom.1.configMapRef.name is required]
  - [{securityContext: {privileged: false, allowPrivilegeEscalation: false}}]
  - [{securityContext: {privileged: true, allowPrivilegeEscalation: false}}, securityContext.privileged cannot be true while allowPrivilegeEscalation is false]
  - [{resources: {limits: {cpu: 1, memory: 1Gi, ephemeral-storage: 1, hugepages-2Mi: 2Mi}, requests: {cpu: 0.5, memory: 1024Mi}}}]
  - [{resources: {requests: {kubernetes.io/a: 0.5}}}]
  - [{resources: {limits: {a.com/b: null}, requests: {a.com/b: null}}}]
  - [{resources: {limits: {a.com/b: 1000m}, requests: {a.com/b: 1}}}]
  - [{resources: {limits: {cpu: -1}, requests: {cpu: 1}}}, resources.limits.cpu must not be negative]
  - [{resources: {limits: {a.com/b: 1}, requests: {a.com/b: -1}}}, resources.requests.a.com/b must not be negative]
  - [{resources: {limits: {gpu: 1}}}, resources.limits.gpu is not a resource that a container can request]
  - [{resources: {requests: {gpu: 1}}}, resources.requests.gpu is not a resource that a container can request]
  - [{resources: {limits: {a.com/b: 0.5}}}, resources.limits.a.com/b must be a whole number]
  - [{resources: {requests: {a.com/b: 1}}}, resources.limits.a.com/b is required when the resource is requested]
  - [{resources: {limits: {cpu: null}, requests: {cpu: 1m}}}, resources.requests.cpu must not be more than its limit]
  - [{resources: {limits: {a.com/b: 1}, requests: {a.com/b: null}}}, resources.requests.a.com/b must equal its limit]
service:
  - [{ports: []}, ports is required]
  - [{ports: null, clusterIP: None}]
  - [{ports: null, clusterIP: None, clusterIPs: [None]}]
  - [{ports: null, type: ExternalName, externalName: a}]
  - [{type: ExternalName}, externalName is required with the type ExternalName]
  - [{type: NodePort, clusterIP: None}, clusterIP cannot be None with the type NodePort]
  - [{type: LoadBalancer, clusterIP: None}, clusterIP cannot be None with the type LoadBalancer]
  - [{clusterIP: 10.96.0.77}]
  - [{clusterIP: none}, "clusterIP must be an IP address, or None"]
  - [{type: LoadBalancer, loadBalancerClass: a, allocateLoadBalancerNodePorts: false}]
  - [{loadBalancerSourceRanges: []}]
  - [{loadBalancerSourceRanges: [192.0.2.0/24]}, loadBalancerSourceRanges is only for the type LoadBalancer]
  - [{type: NodePort, loadBalancerClass: a}, loadBalancerClass is only for the type LoadBalancer]
  - [{allocateLoadBalancerNodePorts: false}, allocateLoadBalancerNodePorts is only for the type LoadBalancer]
  - [{externalTrafficPolicy: Local, externalIPs: [192.0.2.1]}]
  - [{type: "", externalTrafficPolicy: Local}, externalTrafficPolicy is only for a Service that is reached from outside]
  - [{ports: [{name: a, port: 1}, {port: 2}]}, ports.1.name is required where a Service has several ports]
  - [{ports: [{name: a, port: 1}, {name: a, port: 2}]}, ports.1.name is the same as in an earlier entry]
  - [{ports: [{name: a, port: 1}, {name: b, port: 1, protocol: UDP}]}]
  - [{ports: [{name: a, port: 1}, {name: b, port: 1, protocol: TCP}]}, ports.1.port is the same as in an earlier entry]
  - [{ports: [{port: 1, nodePort: 30001}]}, ports.0.nodePort is not for the type ClusterIP]
  - [{type: NodePort, ports: [{port: 30001, nodePort: 30001}]}]
  - - {type: NodePort, ports: [{name: a, port: 1, nodePort: 30001}, {name: b, port: 2, nodePort: 30001}]}
    - ports.1.nodePort is the same as in an earlier entry
ingress:
  - [{rules: []}, rules is required without a defaultBackend]
  - [{rules: [], defaultBackend: {resource: {kind: A, name: a}}}]
  - [{defaultBackend: {}}, "defaultBackend needs one of service, resource"]
  - [{ingressClassName: ""}, ingressClassName must not be empty]
path:
  - [{path: null}, path must start with /]
  - [{path: null, pathType: Exact}, path must start with /]
  - [{path: null, pathType: ImplementationSpecific}]
  - [{path: a, pathType: ImplementationSpecific}, path must start with /]
  - [{pathType: null}, pathType is required]
backend:
  - [{service: {port: null}}, "service.port needs one of number, name"]
  - [{service: {port: {name: a}}}, service.port.name cannot be set together with number]
peer:
  - [{}, "needs one of podSelector, namespaceSelector, ipBlock"]
  - [{podSelector: {}, namespaceSelector: {}}]
  - [{podSelector: {}, namespaceSelector: {}, ipBlock: &block {cidr: 192.0.2.0/24}}, ipBlock cannot be set together with podSelector]
  - [{namespaceSelector: {}, ipBlock: *block}, ipBlock cannot be set together with namespaceSelector]
claim:
  - [{accessModes: [], resources: null}, accessModes is required, resources.requests.storage is required]
persistentVolume:
  - [{accessModes: [], capacity: {}}, accessModes is required, capacity is required]
  - [{hostPath: null, iscsi: *iscsi}]
autoscaler:
  - [{minReplicas: 5}]
  - [{minReplicas: 1, maxReplicas: 0}, maxReplicas must be at least 1]
  - [{minReplicas: 6}, maxReplicas must not be less than minReplicas]
  - [{maxReplicas: null}, maxReplicas is required]
  - [{metrics: [{}]}, metrics.0.type is required]
  - - {metrics: [{type: Resource}, {type: ContainerResource}, {type: Pods}, {type: Object}, {type: External}]}
    - metrics.0.resource is required with the type Resource
    - metrics.1.containerResource is required with the type ContainerResource
    - metrics.2.pods is required with the type Pods
    - metrics.3.object is required with the type Object
    - metrics.4.external is required with the type External
  - [{metrics: [{type: Resource, resource: {name: cpu}}]}, metrics.0.resource.target is required]
  - - {metrics: [{type: Resource, resource: {name: cpu, target: {type: Value}}}]}
    - metrics.0.resource.target needs one of averageUtilization, averageValue, value
  - - {metrics: [{type: Pods, pods: &metric {metric: {name: a}, target: {type: AverageValue, averageValue: 1}}, external: *metric}]}
    - metrics.0.external cannot be set together with pods
budget:
  - [{minAvailable: 0, maxUnavailable: 0}, maxUnavailable cannot be set together with minAvailable]
  - - {selector: {matchExpressions: [{key: a, operator: In}, {key: a, operator: NotIn, values: []}]}}
    - selector.matchExpressions.0.values is required with the operator In
    - selector.matchExpressions.1.values is required with the operator NotIn
  - - {selector: {matchExpressions: [{key: a, operator: Exists, values: [a]}, {key: a, operator: DoesNotExist, values: [a]}]}}
    - selector.matchExpressions.0.values must be empty with the operator Exists
    - selector.matchExpressions.1.values must be empty with the operator DoesNotExist
Role:
  - [{rules: [{}]}, rules.0.verbs is required, rules.0.apiGroups is required, rules.0.resources is required]
  - [{rules: [&url {verbs: [get], nonResourceURLs: [/a]}]}, rules.0.nonResourceURLs is only for a ClusterRole]
  - [{rules: [{verbs: [get], apiGroups: [""], resources: [a]}]}]
ClusterRole:
  - [{rules: [*url]}]
  - [{rules: [{<<: *url, apiGroups: [a]}]}, &both rules.0.nonResourceURLs cannot be set together with apiGroups or resources]
  - [{rules: [{<<: *url, resources: [a]}]}, *both]
RoleBinding:
  - [{subjects: [{kind: ServiceAccount, name: a, apiGroup: ""}, {kind: User, name: A, apiGroup: ""}, {kind: User, name: a, apiGroup: rbac.authorization.k8s.io}]}]
  - [{subjects: [{kind: ServiceAccount, name: a, apiGroup: rbac.authorization.k8s.io}]}, subjects.0.apiGroup must be empty]
  - [{subjects: [{kind: ServiceAccount}]}, subjects.0.name is required]
  - [{subjects: [{kind: User, name: a, apiGroup: a}]}, subjects.0.apiGroup must be rbac.authorization.k8s.io]
ClusterRoleBinding:
  - [{roleRef: {kind: Role}}, roleRef.kind must be ClusterRole]
  - [{subjects: [{kind: User, name: a}, {kind: ServiceAccount, name: a, namespace: a}]}]
  - [{subjects: [{kind: ServiceAccount, name: a}]}, subjects.0.namespace is required for a ServiceAccount]
webhook:
  - [{clientConfig: {}}, "clientConfig needs one of url, service"]
  - [{sideEffects: null}, sideEffects is required]
  - [{rules: [{}]}, rules.0.operations is required, rules.0.apiGroups is required, rules.0.apiVersions is required, rules.0.resources is required]
devices:
  - [{requests: [&gpu {name: gpu, exactly: {deviceClassName: a}}, *gpu]}, requests.1.name is the same as in an earlier entry]
  - [{constraints: [{matchAttribute: a.com/b}]}]
  - [{requests: [{name: gpu, firstAvailable: [{name: a, deviceClassName: a}]}], constraints: [{requests: [gpu/a], matchAttribute: a.com/b}]}]
  - [{constraints: [{requests: [gpu, b], matchAttribute: a.com/b}]}, constraints.0.requests.1 names a request that the claim does not have]
  - [{config: [{requests: [b], opaque: {driver: a.com, parameters: {}}}]}, config.0.requests.0 names a request that the claim does not have]
thing:
  - [{name: null}, name is required]
  - [{closed: {a: 1}}, closed.a is not a known field]
  - [{open: {a: 1}, anything: [1], maybe: {a: null}, inner: {apiVersion: v1, kind: A}}]
