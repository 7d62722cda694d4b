"""The values that the API server allows in each field, by the Kubernetes type that holds it.

For a list or a map, the format applies to each value. A field with an empty text passes, since the
server mostly reads it as unset.
"""

from chartgen.kube.validity import formats
from chartgen.kube.validity.formats import Format, among, between, count, positive

_PROTOCOL = among("TCP", "UDP", "SCTP")
_ACCESS_MODE = among("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")
_VOLUME_MODE = among("Filesystem", "Block")
_EFFECT = among("NoSchedule", "PreferNoSchedule", "NoExecute")
_PROFILE = among("RuntimeDefault", "Unconfined", "Localhost")
_PREEMPTION = among("PreemptLowerPriority", "Never")
_TRAFFIC = among("Cluster", "Local")
_WEIGHT = between(1, 100)
_FIELD_PATH = formats.matching(
    r"metadata\.(name|namespace|uid|labels|annotations|(labels|annotations)\['.+'\])"
    r"|spec\.(nodeName|host|serviceAccountName)|status\.(hostIPs?|podIPs?)",
    "a field of the pod that it may read, such as metadata.name",
    1000,
)
_CONTAINER: dict[str, Format] = {
    "name": formats.label,
    "imagePullPolicy": among("Always", "IfNotPresent", "Never"),
    "terminationMessagePolicy": among("File", "FallbackToLogsOnError"),
}
_WEBHOOK: dict[str, Format] = {
    "name": formats.matching(r"[-a-z0-9]+(\.[-a-z0-9]+){2,}", "a domain of three parts or more"),
    "failurePolicy": among("Ignore", "Fail"),
    "matchPolicy": among("Exact", "Equivalent"),
    "sideEffects": among("None", "NoneOnDryRun"),
    "reinvocationPolicy": among("Never", "IfNeeded"),
    "timeoutSeconds": between(1, 30),
}
_ROLLOUT: dict[str, Format] = {
    "maxSurge": formats.count_or_percentage,
    "maxUnavailable": formats.share_of_pods,
}
_REPLICAS: dict[str, Format] = {"replicas": count, "minReadySeconds": count}

FORMATS: dict[str, dict[str, Format]] = {
    "resource.DeviceRequest": {"deviceClassName": formats.subdomain},
    "resource.ExactDeviceRequest": {"deviceClassName": formats.subdomain},
    "resource.DeviceSubRequest": {"deviceClassName": formats.subdomain},
    "core.Container": _CONTAINER,
    "core.ContainerPort": {
        "name": formats.port_name,
        "containerPort": formats.port,
        "hostPort": formats.optional_port,
        "protocol": _PROTOCOL,
    },
    "core.EnvVar": {"name": formats.variable_name},
    "core.EnvFromSource": {"prefix": formats.variable_name},
    "core.ConfigMapKeySelector": {"name": formats.subdomain, "key": formats.data_key},
    "core.SecretKeySelector": {"name": formats.subdomain, "key": formats.data_key},
    "core.ObjectFieldSelector": {"fieldPath": _FIELD_PATH, "apiVersion": among("v1")},
    "core.ResourceFieldSelector": {
        "resource": formats.matching(
            r"(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)", "like limits.cpu"
        )
    },
    "core.VolumeMount": {
        "subPath": formats.relative_path,
        "subPathExpr": formats.relative_path,
        "mountPropagation": among("None", "HostToContainer", "Bidirectional"),
    },
    "core.Probe": {
        "initialDelaySeconds": count,
        "timeoutSeconds": count,
        "periodSeconds": count,
        "successThreshold": count,
        "failureThreshold": count,
    },
    "core.HTTPGetAction": {"port": formats.port_or_name, "scheme": among("HTTP", "HTTPS")},
    "core.HTTPHeader": {"name": formats.matching("[-A-Za-z0-9]+", "letters, digits and hyphens")},
    "core.TCPSocketAction": {"port": formats.port_or_name},
    "core.GRPCAction": {"port": formats.port},
    "core.ResourceRequirements": {"limits": formats.amount, "requests": formats.amount},
    "core.SecurityContext": {"runAsUser": formats.user_id, "runAsGroup": formats.user_id},
    "core.PodSecurityContext": {
        **dict.fromkeys(("runAsUser", "runAsGroup", "fsGroup"), formats.user_id),
        "supplementalGroups": formats.user_id,
        "fsGroupChangePolicy": among("Always", "OnRootMismatch"),
    },
    "core.SeccompProfile": {"type": _PROFILE},
    "core.AppArmorProfile": {"type": _PROFILE},
    "core.PodSpec": {
        "restartPolicy": among("Always", "OnFailure", "Never"),
        "dnsPolicy": among("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"),
        "preemptionPolicy": _PREEMPTION,
        **dict.fromkeys(("serviceAccountName", "priorityClassName"), formats.subdomain),
        **dict.fromkeys(("runtimeClassName", "nodeName"), formats.subdomain),
        **dict.fromkeys(("hostname", "subdomain"), formats.label),
        "activeDeadlineSeconds": positive,
    },
    "core.PodOS": {"name": among("linux", "windows")},
    "core.PodDNSConfig": {"nameservers": formats.address},
    "core.HostAlias": {"ip": formats.address, "hostnames": formats.subdomain},
    "core.Toleration": {"key": formats.qualified_name, "effect": _EFFECT},
    "core.TopologySpreadConstraint": {
        "maxSkew": positive,
        "whenUnsatisfiable": among("DoNotSchedule", "ScheduleAnyway"),
    },
    "core.NodeSelectorRequirement": {
        "key": formats.qualified_name,
        "operator": among("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"),
    },
    "core.PreferredSchedulingTerm": {"weight": _WEIGHT},
    "core.WeightedPodAffinityTerm": {"weight": _WEIGHT},
    "core.PodAffinityTerm": {"topologyKey": formats.qualified_name, "namespaces": formats.label},
    "core.Volume": {"name": formats.label},
    "core.KeyToPath": {"path": formats.relative_path, "mode": formats.file_mode},
    "core.DownwardAPIVolumeFile": {"path": formats.relative_path, "mode": formats.file_mode},
    "core.ConfigMapVolumeSource": {"defaultMode": formats.file_mode},
    "core.SecretVolumeSource": {"defaultMode": formats.file_mode},
    "core.ProjectedVolumeSource": {"defaultMode": formats.file_mode},
    "core.ServiceAccountTokenProjection": {"expirationSeconds": between(600, 2**32)},
    "core.EmptyDirVolumeSource": {"sizeLimit": formats.amount},
    "core.NFSVolumeSource": {"path": formats.absolute_path},
    "core.HostPathVolumeSource": {
        "path": formats.no_backsteps,
        "type": among(
            "Directory",
            "DirectoryOrCreate",
            "File",
            "FileOrCreate",
            "Socket",
            "CharDevice",
            "BlockDevice",
        ),
    },
    "core.PersistentVolumeClaimSpec": {
        "accessModes": _ACCESS_MODE,
        "volumeMode": _VOLUME_MODE,
        "storageClassName": formats.subdomain,
    },
    "core.PersistentVolumeSpec": {
        "accessModes": _ACCESS_MODE,
        "volumeMode": _VOLUME_MODE,
        "storageClassName": formats.subdomain,
        "persistentVolumeReclaimPolicy": among("Retain", "Delete", "Recycle"),
        "capacity": formats.positive_amount,
    },
    "core.ServiceSpec": {
        "type": among("ClusterIP", "NodePort", "LoadBalancer", "ExternalName"),
        "sessionAffinity": among("None", "ClientIP"),
        "externalTrafficPolicy": _TRAFFIC,
        "internalTrafficPolicy": _TRAFFIC,
        "ipFamilies": among("IPv4", "IPv6"),
        "ipFamilyPolicy": among("SingleStack", "PreferDualStack", "RequireDualStack"),
        "externalIPs": formats.address,
        "loadBalancerSourceRanges": formats.network,
    },
    "core.ServicePort": {
        "name": formats.label,
        "port": formats.port,
        "targetPort": formats.target_port,
        "protocol": _PROTOCOL,
        "appProtocol": formats.qualified_name,
    },
    "meta.LabelSelectorRequirement": {
        "key": formats.qualified_name,
        "operator": among("In", "NotIn", "Exists", "DoesNotExist"),
    },
    "apps.DeploymentSpec": {**_REPLICAS, "revisionHistoryLimit": count},
    "apps.ReplicaSetSpec": _REPLICAS,
    "apps.DaemonSetSpec": {**_REPLICAS, "revisionHistoryLimit": count},
    "apps.StatefulSetSpec": {
        **_REPLICAS,
        "podManagementPolicy": among("OrderedReady", "Parallel"),
        "serviceName": formats.label,
    },
    "apps.DeploymentStrategy": {"type": among("RollingUpdate", "Recreate")},
    "apps.DaemonSetUpdateStrategy": {"type": among("RollingUpdate", "OnDelete")},
    "apps.StatefulSetUpdateStrategy": {"type": among("RollingUpdate", "OnDelete")},
    "apps.RollingUpdateDeployment": _ROLLOUT,
    "apps.RollingUpdateDaemonSet": _ROLLOUT,
    "apps.RollingUpdateStatefulSetStrategy": {"partition": count},
    "apps.StatefulSetPersistentVolumeClaimRetentionPolicy": dict.fromkeys(
        ("whenDeleted", "whenScaled"), among("Retain", "Delete")
    ),
    "batch.JobSpec": {
        **dict.fromkeys(("parallelism", "completions", "backoffLimit"), count),
        **dict.fromkeys(("activeDeadlineSeconds", "ttlSecondsAfterFinished"), count),
        "completionMode": among("NonIndexed", "Indexed"),
    },
    "batch.CronJobSpec": {
        "schedule": formats.schedule,
        "concurrencyPolicy": among("Allow", "Forbid", "Replace"),
        **dict.fromkeys(("successfulJobsHistoryLimit", "failedJobsHistoryLimit"), count),
        "startingDeadlineSeconds": count,
    },
    "networking.IngressSpec": {"ingressClassName": formats.subdomain},
    "networking.IngressRule": {"host": formats.host},
    "networking.IngressTLS": {"secretName": formats.subdomain},
    "networking.HTTPIngressPath": {"pathType": among("Exact", "Prefix", "ImplementationSpecific")},
    "networking.IngressServiceBackend": {"name": formats.label},
    "networking.ServiceBackendPort": {"name": formats.port_name, "number": formats.optional_port},
    "networking.NetworkPolicySpec": {"policyTypes": among("Ingress", "Egress")},
    "networking.NetworkPolicyPort": {"port": formats.port_or_name, "protocol": _PROTOCOL},
    "networking.IPBlock": {"cidr": formats.network, "except": formats.network},
    "autoscaling.HorizontalPodAutoscalerSpec": {"maxReplicas": positive, "minReplicas": count},
    "autoscaling.MetricSpec": {
        "type": among("Resource", "ContainerResource", "Pods", "Object", "External")
    },
    "autoscaling.MetricTarget": {
        "type": among("Utilization", "Value", "AverageValue"),
        "averageUtilization": positive,
        **dict.fromkeys(("value", "averageValue"), formats.positive_amount),
    },
    "autoscaling.HPAScalingRules": {
        "selectPolicy": among("Max", "Min", "Disabled"),
        "stabilizationWindowSeconds": between(0, 3600),
    },
    "autoscaling.HPAScalingPolicy": {
        "type": among("Pods", "Percent"),
        "value": positive,
        "periodSeconds": between(1, 1800),
    },
    "policy.PodDisruptionBudgetSpec": {
        **dict.fromkeys(("minAvailable", "maxUnavailable"), formats.share_of_pods),
        "unhealthyPodEvictionPolicy": among("IfHealthyBudget", "AlwaysAllow"),
    },
    "rbac.RoleRef": {
        "apiGroup": among("rbac.authorization.k8s.io"),
        "kind": among("Role", "ClusterRole"),
        "name": formats.path_segment,
    },
    "rbac.Subject": {"kind": among("ServiceAccount", "User", "Group")},
    "storage.StorageClass": {
        "reclaimPolicy": among("Delete", "Retain"),
        "volumeBindingMode": among("Immediate", "WaitForFirstConsumer"),
    },
    "scheduling.PriorityClass": {"preemptionPolicy": _PREEMPTION},
    "node.RuntimeClass": {"handler": formats.label},
    "admissionregistration.MutatingWebhook": _WEBHOOK,
    "admissionregistration.ValidatingWebhook": _WEBHOOK,
    "admissionregistration.ServiceReference": {"port": formats.port},
    "admissionregistration.RuleWithOperations": {
        "operations": among("*", "CREATE", "UPDATE", "DELETE", "CONNECT"),
        "scope": among("*", "Cluster", "Namespaced"),
    },
}
