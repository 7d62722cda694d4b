# The values that single fields accept and refuse. Each field is a place of places.yaml, and a change
# there in which X stands for the value. `a*63` is that letter, repeated.

# Names
- accepts: [a, a-1, a*63]
  refuses: &not-labels
    must be lower-case letters, digits and inner hyphens: [A, a.b, -a, a-]
    has 64 characters, and may have at most 63: [a*64]
  fields:
    - Namespace: {metadata: {name: X}}
    - StatefulSet: {metadata: {name: X}}
    - statefulSet: {serviceName: X}
    - container: {name: X}
    - pod: {hostname: X}
    - pod: {subdomain: X}
    - pod: {volumes: [{name: X}]}
    - pod: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, namespaces: [X]}]}}}
    - servicePort: {name: X}
    - backend: {service: {name: X}}
    - RuntimeClass: {handler: X}
- {refuses: *not-labels, fields: [ConfigMap: {metadata: {namespace: X}}]}
- accepts: [a.b-c.1, a*253]
  refuses:
    must be lower-case letters, digits, and inner hyphens and dots: [A, a..b, a-.b, a.-b, "a:b"]
    has 254 characters, and may have at most 253: [a*254]
  fields:
    - ConfigMap: {metadata: {name: X}}
    - Thing: {metadata: {name: X}}
    - pod: {serviceAccountName: X}
    - pod: {priorityClassName: X}
    - pod: {runtimeClassName: X}
    - pod: {nodeName: X}
    - pod: {hostAliases: [{ip: 192.0.2.1, hostnames: [X]}]}
    - container: {env: [{name: A, valueFrom: {configMapKeyRef: {name: X, key: a}}}]}
    - container: {env: [{name: A, valueFrom: {secretKeyRef: {name: X, key: a}}}]}
    - claim: {storageClassName: X}
    - persistentVolume: {storageClassName: X}
    - ingress: {ingressClassName: X}
    - ingress: {tls: [{secretName: X}]}
    - RoleBinding: {subjects: [{kind: ServiceAccount, name: X}]}
    - devices: {requests: [{name: a, exactly: {deviceClassName: X}}]}
    - devices: {requests: [{name: a, firstAvailable: [{name: b, deviceClassName: X}]}]}
- accepts: [a1, a*63]
  refuses:
    must be lower-case letters, digits and inner hyphens, starting with a letter: [1a, a.b]
    has 64 characters, and may have at most 63: [a*64]
  fields: [Service: {metadata: {name: X}}]
- accepts: [a.b, a*63]
  refuses: {must be a name in lower case: [A], "has 64 characters, and may have at most 63": [a*64]}
  fields: [Job: {metadata: {name: X}}]
- accepts: [a.b, a*52]
  refuses: {must be a name in lower case: [A], "has 53 characters, and may have at most 52": [a*53]}
  fields: [CronJob: {metadata: {name: X}}]
- accepts: ["A:b", ..a, a*300]
  refuses: {must be a name without / or %: [a/b, a%, ., ..]}
  fields:
    - Role: {metadata: {name: X}}
    - ClusterRole: {metadata: {name: X}}
    - RoleBinding: {metadata: {name: X}}
    - ClusterRoleBinding: {metadata: {name: X}}
    - PodDisruptionBudget: {metadata: {name: X}}
    - RoleBinding: {roleRef: {name: X}}
- refuses: {"must be lower-case letters, digits, and inner hyphens and dots": [A.b]}
  fields: [CSIDriver: {metadata: {name: X}}]
- accepts: [A_b.c-D, a*253/b*63]
  refuses:
    must be a name such as app or example.com/app: [a b, A/b, a/b/c, a*64, _a]
    has 318 characters, and may have at most 317: [a*254/b*63]
  fields:
    - pod: {tolerations: [{key: X}]}
    - pod: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: X}]}}}
    - pod: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: X, operator: Exists}]}}]}}}
    - budget: {selector: {matchExpressions: [{key: X, operator: Exists}]}}
    - servicePort: {appProtocol: X}
- accepts: ["", null, A_b.c-D, a*63]
  refuses:
    must be letters, digits, and inner hyphens, dots and underscores: [a b, a/b, a_]
    has 64 characters, and may have at most 63: [a*64]
  fields:
    - ConfigMap: {metadata: {labels: {a: X}}}
    - deployment: {template: {metadata: {labels: {a: X}}}}
    - pod: {nodeSelector: {a: X}}
    - pod: {tolerations: [{key: a, value: X}]}
    - service: {selector: {a: X}}
    - budget: {selector: {matchLabels: {a: X}}}
- accepts: [.a, A-b_c..d]
  refuses: {"must be letters, digits, hyphens, dots and underscores": [., ..a, a/b, é]}
  fields:
    - container: {env: [{name: A, valueFrom: {configMapKeyRef: {name: a, key: X}}}]}
    - container: {env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: X}}}]}
- accepts: ["1 <>~", A*300]
  refuses: {must be printable ASCII without =: [a=b, é, "a\tb"]}
  fields: [container: {env: [{name: X}]}, container: {envFrom: [{prefix: X, secretRef: {name: a}}]}]
- accepts: [a.example.com, "*.example.com", 1.2.3, 1.2.3.4.example.com]
  refuses: {must be a host name in lower case: [A.com, 192.0.2.1, "*"]}
  fields: [ingress: {rules: [{host: X}]}]
- accepts: ["*.example.com", 192.0.2.1]
  refuses: {must be a host name in lower case: [A.com, "", null]}
  fields: [ingress: {tls: [{hosts: [a, X]}]}]
- accepts: [a-1.b.c, a.b.c.d]
  refuses: {must be a domain of three parts or more: [a.b]}
  fields: [webhook: {name: X}, mutatingWebhook: {name: X}]
- accepts: [X-b3]
  refuses: {"must be letters, digits and hyphens": [a_b]}
  fields: [container: {livenessProbe: {httpGet: {port: 1, httpHeaders: [{name: X}]}}}]
- accepts: [metadata.name, metadata.namespace, metadata.uid, "metadata.labels['a']", "metadata.annotations['a*253/b']",
            spec.nodeName, spec.host, spec.serviceAccountName, status.hostIP, status.hostIPs, status.podIP, status.podIPs]
  refuses: &not-fields {"must be a field of the pod that it may read, such as metadata.name": [spec.name, "metadata.labels['']"]}
  fields: [container: {env: [{name: A, valueFrom: {fieldRef: {fieldPath: X}}}]}]
- accepts: [metadata.labels, metadata.annotations]
  refuses: *not-fields
  fields: [pod: {volumes: [{name: a, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: X}}]}}]}]
- accepts: [limits.cpu, requests.memory, limits.ephemeral-storage, limits.hugepages-2Mi]
  refuses: {must be like limits.cpu: [cpu, limits.gpu]}
  fields: [container: {env: [{name: A, valueFrom: {resourceFieldRef: {resource: X}}}]}]

# Paths
- accepts: [a/b, a..b, a/..b, a*200/b*200]
  refuses: {must be a relative path without ..: [/a, .., ../a, a/.., "a\n/../b"]}
  fields:
    - statefulSet: {template: {spec: {volumes: [{name: a}], containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a, subPath: X}]}]}}}
    - pod: {volumes: [{name: a}], containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a, subPathExpr: X}]}]}
    - pod: {volumes: [{name: a, secret: {secretName: a, items: [{key: a, path: X}]}}]}
    - pod: {volumes: [{name: a, downwardAPI: {items: [{path: X, fieldRef: {fieldPath: metadata.name}}]}}]}
- accepts: [/a, /a/..b, /a*300]
  refuses: {must be a path without ..: [../a, /a/.., /a/../b]}
  fields: [pod: {volumes: [{name: a, hostPath: {path: X}}]}]
- accepts: [/, /a*300]
  refuses: {must be an absolute path: [a]}
  fields: [pod: {volumes: [{name: a, nfs: {server: a, path: X}}]}]

# Ports and addresses
- accepts: [1, 65535]
  refuses: {must be from 1 to 65535: [0, 65536]}
  fields:
    - container: {ports: [{containerPort: X}]}
    - container: {livenessProbe: {grpc: {port: X}}}
    - &http {container: {livenessProbe: {httpGet: {port: X}}}}
    - &tcp {container: {livenessProbe: {tcpSocket: {port: X}}}}
    - &policy {networkPolicy: {ingress: [{ports: [{port: X}]}]}}
    - servicePort: {port: X}
    - webhook: {clientConfig: {service: {port: X}}}
- accepts: [1a, a-1-b, a*15]
  refuses:
    must be lower-case letters, digits and inner hyphens: ["80", a--b, a-, A]
    has 16 characters, and may have at most 15: [a*16]
  fields:
    - *http
    - *tcp
    - *policy
    - container: {ports: [{containerPort: 1, name: X}]}
    - servicePort: {targetPort: X}
    - backend: {service: {port: {number: 0, name: X}}}
- {accepts: [0, "", 65535], refuses: {must be from 1 to 65535: [-1, 65536]}, fields: [servicePort: {targetPort: X}]}
- {accepts: [0, 65535], refuses: {must be from 0 to 65535: [-1, 65536]}, fields: [container: {ports: [{containerPort: 1, hostPort: X}]}]}
- {accepts: [65535], refuses: {must be from 0 to 65535: [65536]}, fields: [backend: {service: {port: {number: X}}}]}
- accepts: [192.0.2.100, 192.000.002.010, "2001:db8::1"]
  refuses: {must be an IP address: [a, 192.0.2.256, 192.0.2.1000]}
  fields: [pod: {dnsConfig: {nameservers: [X]}}, pod: {hostAliases: [{ip: X}]}, service: {externalIPs: [X]}]
- {refuses: {must be an IP address: [""]}, fields: [service: {externalIPs: [X]}]}
- accepts: [192.0.2.1/32, "2001:db8::/128"]
  refuses: &not-ranges {must be a range such as 10.0.0.0/8: [192.0.2.0, 192.0.2.0/33, "2001:db8::/129", a/8, 192.0.2.0/a]}
  fields: [peer: {ipBlock: {cidr: X}}]
- accepts: [192.0.2.0/25]
  refuses: *not-ranges
  fields: [peer: {ipBlock: {cidr: 192.0.2.0/24, except: [X]}}]
- accepts: [" 192.0.2.0/24 "]
  refuses: *not-ranges
  fields: [service: {type: LoadBalancer, loadBalancerSourceRanges: [X]}]

# Numbers
- accepts: [0, 1]
  refuses: {must be at least 0: [-1]}
  fields:
    - container: {readinessProbe: {grpc: &one {port: 1}, initialDelaySeconds: X}}
    - container: {readinessProbe: {grpc: *one, timeoutSeconds: X}}
    - container: {readinessProbe: {grpc: *one, periodSeconds: X}}
    - container: {readinessProbe: {grpc: *one, successThreshold: X}}
    - container: {readinessProbe: {grpc: *one, failureThreshold: X}}
    - deployment: {replicas: X}
    - deployment: {minReadySeconds: X}
    - deployment: {revisionHistoryLimit: X}
    - replicaSet: {replicas: X}
    - daemonSet: {minReadySeconds: X}
    - daemonSet: {revisionHistoryLimit: X}
    - statefulSet: {replicas: X}
    - statefulSet: {updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: X}}}
    - job: {parallelism: X}
    - job: {completions: X}
    - job: {backoffLimit: X}
    - job: {activeDeadlineSeconds: X}
    - job: {ttlSecondsAfterFinished: X}
    - cronJob: {successfulJobsHistoryLimit: X}
    - cronJob: {failedJobsHistoryLimit: X}
    - cronJob: {startingDeadlineSeconds: X}
- {accepts: [1], refuses: {must be at least 0: [-1]}, fields: [autoscaler: {minReplicas: X}]}
- accepts: [1]
  refuses: {must be at least 1: [0]}
  fields:
    - jobPod: {activeDeadlineSeconds: X}
    - pod: {topologySpreadConstraints: [{maxSkew: X, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]}
    - autoscaler: {maxReplicas: X}
    - autoscaler: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: X}}}]}
    - autoscaler: {behavior: {scaleUp: {policies: [{type: Pods, value: X, periodSeconds: 1}]}}}
- accepts: [0, 2147483647]
  refuses: {must be from 0 to 2147483647: [-1, 2147483648]}
  fields:
    - container: {securityContext: {runAsUser: X}}
    - container: {securityContext: {runAsGroup: X}}
    - pod: {securityContext: {runAsUser: X}}
    - pod: {securityContext: {runAsGroup: X}}
    - pod: {securityContext: {fsGroup: X}}
    - pod: {securityContext: {supplementalGroups: [X]}}
- accepts: [0, 511]
  refuses: {must be from 0 to 511: [-1, 512]}
  fields:
    - pod: {volumes: [{name: a, configMap: {name: a, defaultMode: X}}]}
    - pod: {volumes: [{name: a, secret: {secretName: a, defaultMode: X}}]}
    - pod: {volumes: [{name: a, projected: {defaultMode: X}}]}
    - pod: {volumes: [{name: a, secret: {secretName: a, items: [{key: a, path: a, mode: X}]}}]}
    - pod: {volumes: [{name: a, downwardAPI: {items: [{path: a, mode: X, fieldRef: {fieldPath: metadata.name}}]}}]}
- accepts: [1, 100]
  refuses: {must be from 1 to 100: [0, 101]}
  fields:
    - pod: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: X}]}}}
    - pod: {affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: X, podAffinityTerm: {topologyKey: a}}]}}}
- accepts: [600, 4294967296]
  refuses: {must be from 600 to 4294967296: [599, 4294967297]}
  fields: [pod: {volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: X}}]}}]}]
- {accepts: [1, 30], refuses: {must be from 1 to 30: [0, 31]}, fields: [webhook: {timeoutSeconds: X}]}
- accepts: [0, 3600]
  refuses: {must be from 0 to 3600: [-1, 3601]}
  fields: [autoscaler: {behavior: {scaleUp: {stabilizationWindowSeconds: X}}}]
- accepts: [1, 1800]
  refuses: {must be from 1 to 1800: [0, 1801]}
  fields: [autoscaler: {behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: X}]}}}]
- accepts: [0, 101, 100%]
  refuses: {must be at most 100%: [101%], must be at least 0: [-1], "must be a number, or a percentage": ["1", "%", 1.5%]}
  fields:
    - deployment: {strategy: {rollingUpdate: {maxUnavailable: X}}}
    - budget: {minAvailable: X}
    - budget: {maxUnavailable: X}
- {refuses: {must be at most 100%: [101%]}, fields: [daemonSet: {updateStrategy: {rollingUpdate: {maxUnavailable: X}}}]}
- {accepts: [0, 101%], refuses: {must be at least 0: [-1]}, fields: [deployment: {strategy: {rollingUpdate: {maxSurge: X}}}]}
- accepts: [0, "-0", -0Gi, "-0.0", 1.5, " 1Gi ", "+.5", "1.", 1e3, 1E-3, 1n, Gi, null]
  refuses: {must not be negative: [-1, -1m, " -1"], "must be a quantity, such as 500m or 1Gi": ["", 1GB, 1K, 1 Gi]}
  fields:
    - container: {resources: {limits: {memory: X}}}
    - container: {resources: {requests: {memory: X}}}
    - pod: {volumes: [{name: a, emptyDir: {sizeLimit: X}}]}
- accepts: [1m]
  refuses: {must be more than 0: [0, 0Gi, -1]}
  fields:
    - claim: {resources: {requests: {storage: X}}}
    - persistentVolume: {capacity: {storage: X}}
    - autoscaler: {metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: X}}}]}
    - autoscaler: {metrics: [{type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: X}}}]}
- accepts: ["0 0 1 1 0", "59 23 31 12 6", "*/5 1-5/2 ? * *", "1,,2 * * * *", "@yearly", "@annually", "@monthly", "@weekly",
            "@midnight", "@hourly", "@every 1h", "* * * JAN,feb,mar,apr,may,jun,jul,aug,sep,oct,nov,dec sun,mon,tue,wed,thu,fri,sat"]
  refuses:
    must be a schedule of five fields, such as 0 3 * * *:
      ["* * * *", "* * * * * *", "60 * * * *", "* 24 * * *", "* * 0 * *", "* * 32 * *", "* * * 0 *", "* * * 13 *", "* * * * 7",
       "*/0 * * * *", "*/a * * * *", "*/ * * * *", "1-60 * * * *", "1,a * * * *", "@often", "@every"]
  fields: [cronJob: {schedule: X}]

# Types
- accepts: [2147483647]
  refuses:
    must be a whole number, and is a number: [2147483648, -2147483649, 1.5]
    must be a whole number, and is text: ["1"]
    must be a whole number, and is true or false: [true]
  fields: [deployment: {replicas: X}]
- {accepts: [-2147483648], fields: [PriorityClass: {value: X}]}
- accepts: [9223372036854775807]
  refuses: {"must be a whole number, and is a number": [9223372036854775808]}
  fields: [job: {activeDeadlineSeconds: X}, thing: {defaulted: X}, thing: {counts: {a: X}}]
- accepts: ["", AAAA, "+/a9\r\nAA==", AAA=, [1, null]]
  refuses: {must be text in base64: [AAA, A===, AA-_], "must be text in base64, and is a list": [[1, a]], "must be text in base64, and is a number": [1]}
  fields: [Secret: {data: {a: X}}]
- {accepts: [false], refuses: {"must be true or false, and is text": ["true"]}, fields: [pod: {hostPID: X}, thing: {active: X}]}
- {accepts: [1, a], refuses: {"must be a number or text, and is a number": [1.5]}, fields: [servicePort: {targetPort: X}, thing: {port: X}]}
- {accepts: [1, 1.5], refuses: {"must be a number, and is true or false": [true]}, fields: [thing: {ratio: X}]}
- {accepts: [[a]], refuses: {"must be a list, and is a map": [{}]}, fields: [container: {args: X}, thing: {tags: X}]}
- {accepts: [{}], refuses: {"must be a map, and is a list": [[]]}, fields: [pod: {nodeSelector: X}, pod: {affinity: X}, thing: {open: X}]}
- {accepts: [""], refuses: {"must be text, and is a number": [1]}, fields: [container: {args: [X]}, thing: {tags: [X]}, thing: {name: X}]}
- {accepts: ["2020-01-01T00:00:00Z"], refuses: {"must be a time, and is a number": [1]}, fields: [ConfigMap: {metadata: {creationTimestamp: X}}]}
- {refuses: {"must be a quantity, such as 500m or 1Gi, and is true or false": [true]}, fields: [container: {resources: {limits: {cpu: X}}}]}

# Choices. Each is accepted, unless some need other fields and `accepts` lists the rest.
- choices: [TCP, UDP, SCTP]
  fields: [container: {ports: [{containerPort: 1, protocol: X}]}, servicePort: {protocol: X}, networkPolicy: {ingress: [{ports: [{protocol: X}]}]}]
- choices: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany, ReadWriteOncePod]
  fields: [claim: {accessModes: [X]}, persistentVolume: {accessModes: [X]}]
- {choices: [Filesystem, Block], fields: [claim: {volumeMode: X}, persistentVolume: {volumeMode: X}]}
- {choices: [Retain, Delete, Recycle], fields: [persistentVolume: {persistentVolumeReclaimPolicy: X}]}
- {choices: [NoSchedule, PreferNoSchedule, NoExecute], fields: [pod: {tolerations: [{key: a, effect: X}]}]}
- {choices: [Equal, Exists, Gt, Lt], accepts: [Equal, Exists], fields: [pod: {tolerations: [{key: a, operator: X}]}]}
- choices: [RuntimeDefault, Unconfined, Localhost]
  accepts: [RuntimeDefault, Unconfined]
  fields: [pod: {securityContext: {seccompProfile: {type: X}}}, pod: {securityContext: {appArmorProfile: {type: X}}}]
- {choices: [PreemptLowerPriority, Never], fields: [pod: {preemptionPolicy: X}, PriorityClass: {preemptionPolicy: X}]}
- {choices: [Always, IfNotPresent, Never], fields: [container: {imagePullPolicy: X}]}
- {choices: [File, FallbackToLogsOnError], fields: [container: {terminationMessagePolicy: X}]}
- {choices: [Always, OnFailure, Never], fields: [Pod: {spec: {restartPolicy: X}}]}
- {choices: [v1], fields: [container: {env: [{name: A, valueFrom: {fieldRef: {apiVersion: X, fieldPath: metadata.name}}}]}]}
- choices: [None, HostToContainer, Bidirectional]
  fields:
    - pod:
        volumes: [{name: a}]
        containers: [{name: a, image: a, securityContext: {privileged: true}, volumeMounts: [{name: a, mountPath: /a, mountPropagation: X}]}]
- {choices: [HTTP, HTTPS], fields: [container: {livenessProbe: {httpGet: {port: 1, scheme: X}}}]}
- {choices: [Always, OnRootMismatch], fields: [pod: {securityContext: {fsGroupChangePolicy: X}}]}
- {choices: [ClusterFirst, ClusterFirstWithHostNet, Default, None], fields: [pod: {dnsPolicy: X, dnsConfig: {nameservers: [192.0.2.1]}}]}
- {choices: [linux, windows], fields: [pod: {os: {name: X}}]}
- {choices: [DoNotSchedule, ScheduleAnyway], fields: [pod: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: X}]}]}
- choices: [In, NotIn, Exists, DoesNotExist, Gt, Lt]
  accepts: [In, NotIn, Gt, Lt]
  fields: [pod: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: X, values: ["1"]}]}]}}}}]
- {choices: [In, NotIn, Exists, DoesNotExist], accepts: [Exists, DoesNotExist], fields: [budget: {selector: {matchExpressions: [{key: a, operator: X}]}}]}
- choices: [Directory, DirectoryOrCreate, File, FileOrCreate, Socket, CharDevice, BlockDevice]
  fields: [pod: {volumes: [{name: a, hostPath: {path: /a, type: X}}]}]
- {choices: [ClusterIP, NodePort, LoadBalancer, ExternalName], accepts: [ClusterIP, NodePort, LoadBalancer], fields: [service: {type: X}]}
- {choices: [None, ClientIP], fields: [service: {sessionAffinity: X}]}
- {choices: [Cluster, Local], fields: [service: {type: NodePort, externalTrafficPolicy: X}, service: {internalTrafficPolicy: X}]}
- {choices: [IPv4, IPv6], fields: [service: {clusterIP: None, ipFamilies: [X]}]}
- {choices: [SingleStack, PreferDualStack, RequireDualStack], fields: [service: {clusterIP: None, ipFamilyPolicy: X}]}
- {choices: [OrderedReady, Parallel], fields: [statefulSet: {podManagementPolicy: X}]}
- {choices: [RollingUpdate, Recreate], fields: [deployment: {strategy: {type: X}}]}
- {choices: [RollingUpdate, OnDelete], fields: [daemonSet: {updateStrategy: {type: X}}, statefulSet: {updateStrategy: {type: X}}]}
- choices: [Retain, Delete]
  fields: [statefulSet: {persistentVolumeClaimRetentionPolicy: {whenDeleted: X}}, statefulSet: {persistentVolumeClaimRetentionPolicy: {whenScaled: X}}]
- {choices: [NonIndexed, Indexed], fields: [job: {completionMode: X}]}
- {choices: [Allow, Forbid, Replace], fields: [cronJob: {concurrencyPolicy: X}]}
- {choices: [Exact, Prefix, ImplementationSpecific], fields: [path: {pathType: X}]}
- {choices: [Ingress, Egress], fields: [networkPolicy: {ingress: null, policyTypes: [X]}]}
- {choices: [Resource, ContainerResource, Pods, Object, External], accepts: [], fields: [autoscaler: {metrics: [{type: X}]}]}
- choices: [Utilization, Value, AverageValue]
  fields: [autoscaler: {metrics: [{type: Resource, resource: {name: cpu, target: {type: X, averageValue: 1}}}]}]
- {choices: [Max, Min, Disabled], fields: [autoscaler: {behavior: {scaleUp: {selectPolicy: X}}}]}
- {choices: [Pods, Percent], fields: [autoscaler: {behavior: {scaleUp: {policies: [{type: X, value: 1, periodSeconds: 1}]}}}]}
- {choices: [IfHealthyBudget, AlwaysAllow], fields: [budget: {unhealthyPodEvictionPolicy: X}]}
- {choices: [rbac.authorization.k8s.io], fields: [RoleBinding: {roleRef: {apiGroup: X}}]}
- {choices: [Role, ClusterRole], fields: [RoleBinding: {roleRef: {kind: X}}]}
- {choices: [ServiceAccount, User, Group], fields: [RoleBinding: {subjects: [{kind: X, name: a}]}]}
- {choices: [Delete, Retain], fields: [StorageClass: {reclaimPolicy: X}]}
- {choices: [Immediate, WaitForFirstConsumer], fields: [StorageClass: {volumeBindingMode: X}]}
- {choices: [Ignore, Fail], fields: [webhook: {failurePolicy: X}]}
- {choices: [Exact, Equivalent], fields: [webhook: {matchPolicy: X}]}
- {choices: [None, NoneOnDryRun], fields: [webhook: {sideEffects: X}]}
- {choices: [Never, IfNeeded], fields: [mutatingWebhook: {reinvocationPolicy: X}]}
- {choices: ["*", CREATE, UPDATE, DELETE, CONNECT], fields: [webhookRule: {operations: [X]}]}
- {choices: ["*", Cluster, Namespaced], fields: [webhookRule: {scope: X}]}
- {choices: [small, large], fields: [thing: {size: X}]}
