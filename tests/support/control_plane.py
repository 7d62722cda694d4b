"""A real etcd, API server, controller manager and scheduler, on loopback. No pod ever runs."""

import http.client
import json
import secrets
import socket
import ssl
import subprocess
import time

from tests.support.tools import tool

_CONTROLLERS = (
    "daemonset,deployment,replicaset,statefulset,job,serviceaccount,garbagecollector,"
    "resourceclaim-controller"
)
_CLIENT = [
    "--secure-port=0",
    "--leader-elect=false",
    "--kube-api-qps=1000",
    "--kube-api-burst=1000",
]


def wait_for(condition, what, seconds=120):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)
    return value


def _free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class ControlPlane:
    def __init__(self, folder):
        self._folder = folder
        self._processes = []
        self._tokens = {user: secrets.token_hex(16) for user in ("admin", "tenant")}
        self._ca = folder / "certs/apiserver.crt"
        self._connection = None
        self.kubeconfig = folder / "admin.kubeconfig"
        self.tenant_kubeconfig = folder / "tenant.kubeconfig"

    def start(self):
        client, peer, self._port = _free_ports(3)
        etcd, peers = f"http://127.0.0.1:{client}", f"http://127.0.0.1:{peer}"
        folder = self._folder
        (folder / "tokens.csv").write_text(
            f"{self._tokens['admin']},admin,1,system:masters\n{self._tokens['tenant']},tenant,2\n"
        )
        key = folder / "service-account.key"
        key.write_bytes(_private_key(folder))
        self._spawn(
            "etcd",
            f"--data-dir={folder / 'etcd'}",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
            "--unsafe-no-fsync",
        )
        self._spawn(
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            f"--secure-port={self._port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--cert-dir={folder / 'certs'}",
            f"--token-auth-file={folder / 'tokens.csv'}",
            "--authorization-mode=RBAC",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://127.0.0.1",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--allow-privileged",
            "--delete-collection-workers=8",
            "--disable-admission-plugins=TaintNodesByCondition",
        )
        wait_for(self._ready, "the API server")
        self._write_kubeconfig(self.kubeconfig, "admin")
        self._write_kubeconfig(self.tenant_kubeconfig, "tenant")
        common = [f"--kubeconfig={self.kubeconfig}", *_CLIENT]
        self._spawn("kube-controller-manager", *common, f"--controllers={_CONTROLLERS}")
        self._spawn("kube-scheduler", *common)

    def stop(self):
        if self._connection:
            self._connection.close()
        for process in reversed(self._processes):
            process.kill()
            process.wait()

    def request(self, method, path, body=None):
        """The status and the decoded answer."""
        if self._connection is None:
            context = ssl.create_default_context(cafile=self._ca)
            self._connection = http.client.HTTPSConnection("127.0.0.1", self._port, context=context)
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self._tokens['admin']}", "Content-Type": kind}
        self._connection.request(method, path, body and json.dumps(body), headers)
        response = self._connection.getresponse()
        text = response.read()
        return response.status, json.loads(text) if text.startswith(b"{") else text

    def reconnect(self):
        """The server closes a connection that has been idle for a while."""
        if self._connection:
            self._connection.close()
        self._connection = None

    def _ready(self):
        for process in self._processes:
            log = self._folder / f"{process.args[0].rpartition('/')[2]}.log"
            assert process.poll() is None, log.read_text()[-3000:]
        try:
            return self.request("GET", "/readyz")[0] == 200
        except (OSError, http.client.HTTPException):
            self.reconnect()
            return False

    def _spawn(self, name, *arguments):
        with (self._folder / f"{name}.log").open("w") as log:
            command = [tool("servers", name), *arguments]
            self._processes.append(subprocess.Popen(command, stdout=log, stderr=log))

    def _write_kubeconfig(self, path, user):
        server = {
            "server": f"https://127.0.0.1:{self._port}",
            "certificate-authority": str(self._ca),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": user, "user": {"token": self._tokens[user]}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": user}}],
            "current-context": "test",
        }
        path.write_text(json.dumps(config))
        path.chmod(0o600)


def _private_key(folder):
    """Made by Helm's own template function, which saves a dependency on openssl."""
    chart = folder / "keygen"
    (chart / "templates").mkdir(parents=True)
    (chart / "Chart.yaml").write_text("apiVersion: v2\nname: keygen\nversion: 0.1.0\n")
    (chart / "templates/key.yaml").write_text('key: {{ genPrivateKey "ecdsa" | toJson }}')
    output = subprocess.check_output([tool("helm3", "helm"), "template", chart], text=True)
    return json.loads(output.partition("key: ")[2]).encode()
