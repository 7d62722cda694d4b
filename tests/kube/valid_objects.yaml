# Objects that the API server accepts, with the fields that charts commonly set. The tests mutate them.
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: {app.kubernetes.io/name: web, tier: front}
    annotations: {example.com/note: text}
  spec:
    replicas: 2
    revisionHistoryLimit: 3
    minReadySeconds: 5
    progressDeadlineSeconds: 300
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
    selector: &selector
      matchLabels: {app: web}
      matchExpressions: [{key: tier, operator: In, values: [front]}]
    template:
      metadata: &pod-metadata
        labels: {app: web, tier: front}
        annotations: {checksum/config: abc}
      spec:
        serviceAccountName: web
        automountServiceAccountToken: false
        priorityClassName: high
        terminationGracePeriodSeconds: 30
        dnsPolicy: ClusterFirst
        dnsConfig: {nameservers: [192.0.2.1], options: [{name: ndots, value: "2"}]}
        hostAliases: [{ip: 192.0.2.2, hostnames: [db.example.com]}]
        imagePullSecrets: [{name: registry}]
        securityContext: {runAsUser: 1000, fsGroup: 1000, fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: RuntimeDefault}}
        nodeSelector: {kubernetes.io/os: linux}
        tolerations:
          - {key: dedicated, operator: Equal, value: web, effect: NoSchedule}
          - {key: example.com/gone, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
        topologySpreadConstraints:
          - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: arch, operator: In, values: [amd64]}]}]
            preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, preference: {matchExpressions: [{key: ssd, operator: Exists}]}}]
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}}
        initContainers:
          - {name: init, image: example.com/init:1, command: [sh, -c, "true"], volumeMounts: [{name: tmp, mountPath: /tmp}]}
        containers:
          - name: web
            image: example.com/web:1
            imagePullPolicy: IfNotPresent
            args: [--port, "8080"]
            ports:
              - {name: http, containerPort: 8080, protocol: TCP}
              - {name: metrics, containerPort: 9090, hostPort: 9090}
            env:
              - {name: MODE, value: plain}
              - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
              - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
              - {name: PASSWORD, valueFrom: {secretKeyRef: {name: web, key: password, optional: true}}}
              - {name: LEVEL, valueFrom: {configMapKeyRef: {name: web, key: level}}}
            envFrom: [{configMapRef: {name: web}}, {prefix: S_, secretRef: {name: web}}]
            resources:
              limits: {cpu: "1", memory: 1Gi, example.com/device: 1}
              requests: {cpu: 100m, memory: 128Mi, example.com/device: 1}
            livenessProbe:
              httpGet: {path: /, port: http, scheme: HTTP, httpHeaders: [{name: Accept, value: text}]}
              initialDelaySeconds: 5
              successThreshold: 1
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 5, failureThreshold: 3}
            startupProbe: {grpc: {port: 8080}, timeoutSeconds: 2}
            lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
            securityContext: {allowPrivilegeEscalation: false, privileged: false, runAsGroup: 1000, capabilities: {drop: [ALL]}}
            volumeMounts:
              - {name: tmp, mountPath: /tmp}
              - {name: config, mountPath: /etc/web.conf, subPath: web.conf, readOnly: true}
              - {name: data, mountPath: /data, mountPropagation: None}
        volumes:
          - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
          - {name: config, configMap: {name: web, defaultMode: 420, items: [{key: web.conf, path: web.conf}]}}
          - {name: data, persistentVolumeClaim: {claimName: web}}
          - {name: tls, secret: {secretName: web}}
          - {name: logs, hostPath: {path: /var/log, type: Directory}}
          - {name: token, projected: {sources: [{serviceAccountToken: {path: token, expirationSeconds: 3600}}, {secret: {name: web}}]}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    serviceName: db
    replicas: 3
    podManagementPolicy: Parallel
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Delete}
    selector: *selector
    template:
      metadata: *pod-metadata
      spec:
        containers: [{name: db, image: example.com/db:1, ports: [{name: sql, containerPort: 5432}], volumeMounts: [{name: data, mountPath: /data}]}]
    volumeClaimTemplates:
      - metadata: {name: data}
        spec: &claim {accessModes: [ReadWriteOnce], storageClassName: fast, volumeMode: Filesystem, resources: {requests: {storage: 1Gi}}}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}
    selector: {matchLabels: {app: agent}}
    template:
      metadata: {labels: {app: agent}}
      spec:
        hostNetwork: true
        restartPolicy: Always
        containers: [{name: agent, image: example.com/agent:1, ports: [{containerPort: 9100, hostPort: 9100}]}]
- apiVersion: batch/v1
  kind: Job
  metadata: {name: migrate}
  spec: &job
    backoffLimit: 2
    ttlSecondsAfterFinished: 60
    activeDeadlineSeconds: 600
    template:
      spec: {restartPolicy: Never, containers: [{name: run, image: example.com/run:1}]}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: backup}
  spec: {schedule: "*/5 3 * jan-mar 1", concurrencyPolicy: Forbid, successfulJobsHistoryLimit: 1, suspend: false, jobTemplate: {spec: *job}}
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec: {restartPolicy: Never, containers: [{name: test, image: example.com/test:1, command: [wget]}]}
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    type: ClusterIP
    sessionAffinity: None
    selector: {app: web}
    ports: [{name: http, port: 80, targetPort: http, protocol: TCP, appProtocol: http}, {name: metrics, port: 9090, targetPort: 9090}]
- apiVersion: v1
  kind: Service
  metadata: {name: public}
  spec:
    type: LoadBalancer
    externalTrafficPolicy: Local
    loadBalancerSourceRanges: [192.0.2.0/24]
    externalIPs: [192.0.2.3]
    ipFamilyPolicy: SingleStack
    ports: [{port: 443, nodePort: 30443}]
- {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {clusterIP: None, publishNotReadyAddresses: true, ports: [{port: 5432}]}}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web}
  spec:
    ingressClassName: nginx
    tls: [{secretName: web-tls, hosts: [web.example.com]}]
    rules:
      - host: web.example.com
        http:
          paths:
            - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
            - {path: /old, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: web}
  spec:
    podSelector: {matchLabels: {app: web}}
    policyTypes: [Ingress, Egress]
    ingress: [{ports: [{port: 8080, protocol: TCP}], from: [{podSelector: {}, namespaceSelector: {matchLabels: {team: a}}}]}]
    egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8}}]}]
- {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {level: info, web.conf: "a: b"}, binaryData: {logo: AAAA}}
- {apiVersion: v1, kind: Secret, metadata: {name: web}, type: Opaque, data: {password: cGFzcw==}, stringData: {user: web}}
- {apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: AAAA, tls.key: AAAA}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}, automountServiceAccountToken: true, imagePullSecrets: [{name: registry}]}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: web}, spec: *claim}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: web}
  rules: [{apiGroups: [""], resources: [pods], resourceNames: [web], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: "web:reader"}
  rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: web}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: web}
  subjects: [{kind: ServiceAccount, name: web}, {kind: Group, name: team, apiGroup: rbac.authorization.k8s.io}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: web}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: web}
  subjects: [{kind: ServiceAccount, name: web, namespace: shop}]
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 2
    maxReplicas: 5
    metrics:
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
      - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "10"}}}
    behavior: {scaleDown: {stabilizationWindowSeconds: 300, selectPolicy: Max, policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: web}
  webhooks:
    - name: check.example.com
      admissionReviewVersions: [v1]
      sideEffects: None
      failurePolicy: Ignore
      timeoutSeconds: 5
      clientConfig: {service: {name: web, namespace: shop, path: /check, port: 443}}
      rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [things], scope: Namespaced}]
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: example.com/disk, reclaimPolicy: Delete, parameters: {type: ssd}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000, preemptionPolicy: Never}
