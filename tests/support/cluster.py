"""One test's view of the control plane: a namespace of its own, and no nodes to begin with."""

import re
import secrets
import time

from tests.support.control_plane import wait_for
from tests.support.tools import HelmCli

_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_CLUSTER_SCOPED = {
    "Node": "v1",
    "RuntimeClass": "node.k8s.io/v1",
    "CSINode": "storage.k8s.io/v1",
    "DeviceClass": "resource.k8s.io/v1",
    "ResourceSlice": "resource.k8s.io/v1",
}
_ONLY_TRIED = (
    "StorageClass",
    "PriorityClass",
    "ValidatingWebhookConfiguration",
)  # Never cleaned up.
_NAMESPACED = {
    **dict.fromkeys(("DaemonSet", "Deployment", "StatefulSet", "ReplicaSet"), "apps/v1"),
    **dict.fromkeys(("CronJob", "Job"), "batch/v1"),
    **dict.fromkeys(("ResourceClaimTemplate", "ResourceClaim"), "resource.k8s.io/v1"),
    "ControllerRevision": "apps/v1",
    "Pod": "v1",
}


def node(name, labels=None, taints=(), **allocatable):
    resources = {"cpu": "8", "memory": "64Gi", "pods": "1000", **allocatable}
    base = {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux"}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {**base, **(labels or {})}},
        "spec": {"taints": list(taints)},
        "status": {"allocatable": resources, "capacity": resources},
    }


def runtime_class(name="nvidia", handler="nvidia", **metadata):
    return {
        "apiVersion": "node.k8s.io/v1",
        "kind": "RuntimeClass",
        "metadata": {"name": name, **metadata},
        "handler": handler,
    }


def resource_slice(node_name, devices, driver="gpu.nvidia.com", **fields):
    return {
        "apiVersion": "resource.k8s.io/v1",
        "kind": "ResourceSlice",
        "metadata": {"name": node_name},
        "spec": {
            "driver": driver,
            "nodeName": node_name,
            "pool": {"name": node_name, "generation": 1, "resourceSliceCount": 1},
            "devices": [{"name": f"gpu-{number}", **fields} for number in range(devices)],
        },
    }


def taint(key, effect="NoSchedule", value="present"):
    return {"key": key, "value": value, "effect": effect}


class Cluster:
    def __init__(self, plane):
        self.plane = plane
        self.namespace = f"test-{secrets.token_hex(4)}"
        self._served = []
        plane.reconnect()
        self._call("POST", "/api/v1/namespaces", {"metadata": {"name": self.namespace}})
        account = self._path("ServiceAccount", "v1") + "/default"
        wait_for(lambda: plane.request("GET", account)[0] == 200, "the default service account")

    def helm(self, version, *, as_tenant=False):
        plane = self.plane
        cli = HelmCli(version, plane.tenant_kubeconfig if as_tenant else plane.kubeconfig)
        return lambda *words, **options: cli("--namespace", self.namespace, *words, **options)

    def create(self, *manifests, dry_run=False):
        query = "?fieldValidation=Strict" + ("&dryRun=All" if dry_run else "")
        for each in manifests:
            self._call("POST", self._path(each["kind"], each["apiVersion"]) + query, each)

    def refusal(self, manifest):
        """Give the server's reason for not creating an object, or "". Nothing is created."""
        path = self._path(manifest["kind"], manifest["apiVersion"])
        query = "?fieldValidation=Strict&dryRun=All"
        status, answer = self.plane.request("POST", path + query, manifest)
        return "" if status < 300 else answer["message"]

    def admit_tenant(self):
        """Let the user `tenant` do anything in this namespace, and nothing outside it."""
        rbac = "rbac.authorization.k8s.io"
        common = {"apiVersion": f"{rbac}/v1", "metadata": {"name": "tenant"}}
        self.create(
            {
                **common,
                "kind": "Role",
                "rules": [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}],
            },
            {
                **common,
                "kind": "RoleBinding",
                "roleRef": {"apiGroup": rbac, "kind": "Role", "name": "tenant"},
                "subjects": [{"apiGroup": rbac, "kind": "User", "name": "tenant"}],
            },
        )

    def serve(self, api_version):
        """Make the cluster serve an API group, as a platform does, by a CRD of our own."""
        group, version = api_version.split("/")
        schema = {"openAPIV3Schema": {"type": "object"}}
        spec = {
            "group": group,
            "scope": "Cluster",
            "names": {"kind": "Imitation", "plural": "imitations"},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        }
        self._call("POST", _CRDS, {"metadata": {"name": f"imitations.{group}"}, "spec": spec})
        self._served.append(group)
        wait_for(lambda: self._serves(group), f"the API {group}")

    def _serves(self, group):
        return group in [each["name"] for each in self._call("GET", "/apis")["groups"]]

    def get(self, kind, name):
        status, found = self.plane.request("GET", f"{self._path(kind)}/{name}")
        return found if status == 200 else None

    def list(self, kind):
        return self._call("GET", self._path(kind))["items"]

    def read(self, path):
        return self._call("GET", path)

    def delete_all(self, *kinds):
        options = {"gracePeriodSeconds": 0, "propagationPolicy": "Background"}
        for kind in kinds:
            self._call("DELETE", self._path(kind), options)

    def pods(self):
        """The live pods. With no kubelet to finish a deletion, that is forced here."""
        pods = self.list("Pod")
        for pod in pods:
            if pod["metadata"].get("deletionTimestamp"):
                path = f"{self._path('Pod')}/{pod['metadata']['name']}"
                self.plane.request("DELETE", path, {"gracePeriodSeconds": 0})
        return [pod for pod in pods if not pod["metadata"].get("deletionTimestamp")]

    def scheduled(self, count):
        """Each pod's node, or None if it has none, once the scheduler has tried `count` pods."""

        def decided():
            pods = self.pods()
            done = [p for p in pods if p["spec"].get("nodeName") or p["status"].get("conditions")]
            return len(done) == len(pods) == count and done

        pods = wait_for(decided, f"the scheduler to try {count} pods")
        return {pod["metadata"]["name"]: pod["spec"].get("nodeName") for pod in pods}

    def settled(self, count):
        """Like `scheduled`, but it waits for a pod that was tried before its claim existed."""

        def is_decided(pod):
            messages = [each.get("message", "") for each in pod["status"].get("conditions", ())]
            is_refused = any("Insufficient" in m or "cannot allocate all" in m for m in messages)
            return pod["spec"].get("nodeName") or is_refused

        def decided():
            time.sleep(0.5)  # Listing many pods takes time from the scheduler.
            pods = self.pods()
            return len(pods) == count and all(map(is_decided, pods)) and pods

        pods = wait_for(decided, f"the scheduler to place or refuse {count} pods")
        return {pod["metadata"]["name"]: pod["spec"].get("nodeName") for pod in pods}

    def wait_for_nodes(self, expected):
        """Wait until the pods are on exactly these nodes."""
        wait_for(
            lambda: [pod["spec"].get("nodeName") for pod in self.pods()] == expected,
            f"pods on {expected}",
        )

    def clean(self):
        self.plane.reconnect()
        self.delete_all(*_NAMESPACED, *_CLUSTER_SCOPED)
        for group in self._served:
            self._call("DELETE", f"{_CRDS}/imitations.{group}")
            wait_for(lambda group=group: not self._serves(group), f"the end of the API {group}")

    def _call(self, method, path, body=None):
        status, answer = self.plane.request(method, path, body)
        assert status < 300, answer["message"]
        return answer

    def _path(self, kind, api_version=None):
        api_version = api_version or {**_CLUSTER_SCOPED, **_NAMESPACED}[kind]
        root = f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
        is_global = kind in _CLUSTER_SCOPED or kind in _ONLY_TRIED or kind.startswith("Cluster")
        scope = "" if is_global else f"/namespaces/{self.namespace}"
        plural = re.sub("y$", "ie", kind.lower()) + ("es" if kind.endswith("s") else "s")
        return f"{root}{scope}/{plural}"
