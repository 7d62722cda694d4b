"""A one-line change that any case shows is reported once, and any other passes."""

import shutil

import pytest

from tests.support.builders import edit, write_chart
from tests.support.snapshots import FEW_AXES, configure, report
from tests.support.tools import ROUNDS, chartgen

pytestmark = pytest.mark.slow

FILES = {
    "values.yaml": "tag: v1\nreplicas: 1\nunused: 1\nlevel: info  # Or debug.\n",
    "templates/app.yaml": """\
# The agent.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  labels: {team: red, tier: node}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      hostPID: false
      containers:
        - name: agent
          image: example.com/agent:{{ .Values.tag }}
          args: [--one, --two]
          env: [{name: A, value: a}, {name: B, value: b}]
""",
    "templates/others.yaml": """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: {{ .Values.replicas }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: random}
data: {level: "{{ randAlpha 8 }}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {level: {{ .Values.level }}}
""",
    "templates/NOTES.txt": "Hello\n",
    "crds/thing.yaml": """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec: {scope: Cluster}
""",
    "vendors/acme.yaml": """\
# Acme's devices.
resourceName: acme.example/device
deviceClassName: device.acme.example
runtimeClassName: acme
runtimeHandler: acme-handler
cdiAnnotation: acme.example/cdi
env: [{name: ACME, value: first}]
volumes: [{name: dev, hostPath: {path: /dev/acme}}]
volumeMounts: [{name: dev, mountPath: /acme}]
hostAccessOnly: [dev]
openclIcd: {filename: acme.icd, library: libacme.so}
tolerations: [{key: acme, operator: Exists, effect: NoSchedule}]
supplementalGroups: [44]
deviceNames: [acme.example/slice]
nodeLabels:
  - {key: acme.example/present, values: [here]}
  - {key: acme.example/model}
platforms: {eks: {runtimeClassName: acme-eks}}
""",
}
APP, OTHERS, PROFILE = "templates/app.yaml", "templates/others.yaml", "vendors/acme.yaml"
# The file, its old and new text, and the end of the field that is reported. The edits of one group
# touch different fields, so one run can check them all.
SEEN = {
    "values": [
        ("values.yaml", "tag: v1", "tag: v2", "image"),
        ("values.yaml", "replicas: 1", "replicas: 2", "replicas"),
        ("values.yaml", "level: info", "level: debug", "data.level"),
        (
            "values.yaml",
            "gpu:\n",
            "gpu:\n  acme: {supplementalGroups: [7]}\n",
            "supplementalGroups[]",
        ),
        ("values.yaml", "clusterPlatform: auto", "clusterPlatform: eks", "runtimeClassName"),
        (
            APP,
            "{name: A, value: a}, {name: B, value: b}",
            "{name: B, value: b}, {name: A, value: a}",
            "(order)",
        ),
        (PROFILE, "  - {key: acme.example/model}\n", "", "[acme.example/model]"),
    ],
    "templates": [
        (APP, "team: red", "team: blue", "labels.team"),
        (APP, ", tier: node", "", "labels.tier"),
        (APP, "hostPID: false", "hostPID: true", "hostPID"),
        (APP, "--two]", "--two, --three]", "args[]"),
        (APP, "value: b}", "value: c}", "env[B].value"),
        (APP, "- name: agent", "- name: agent\n          tty: true", "tty"),
        (OTHERS, "{name: web}", "{name: web, labels: {a: b}}", "labels"),
        (OTHERS, "{{ .Values.replicas }}", '"1"', "replicas"),
        (OTHERS, "{{ .Values.level }}", "warn", "data.level"),
        ("crds/thing.yaml", "Cluster", "Namespaced", "scope"),
        (
            PROFILE,
            "nodeLabels:\n",
            "nodeLabels:\n  - {key: acme.example/new}\n",
            "[acme.example/new]",
        ),
    ],
    "profile": [
        (PROFILE, "value: first", "value: second", "env[ACME].value"),
        (PROFILE, "path: /dev/acme", "path: /", "hostPath.path"),
        (PROFILE, "mountPath: /acme", "mountPath: /other", "mountPath"),
        (PROFILE, "libacme.so", "libacme.so.2", "acme.icd"),
        (PROFILE, "NoSchedule", "NoExecute", "effect"),
        (PROFILE, "[44]", "[45]", "supplementalGroups[]"),
        (PROFILE, "acme-handler", "other-handler", "handler"),
        (PROFILE, "acme-eks", "other-eks", "runtimeClassName"),
        (PROFILE, "[here]", "[there]", "[acme.example/present]"),
    ],
}
if ROUNDS > 1:  # FUZZ also makes each edit alone.
    SEEN |= {f"{name}-{n}": [each] for name in SEEN for n, each in enumerate(SEEN[name])}
UNSEEN = [
    ("values.yaml", "unused: 1", "unused: 2"),
    ("values.yaml", "Or debug", "Or warn"),
    ("values.yaml", "gpu:\n", "gpu:\n  verifyRuntimeClass: false\n"),
    ("Chart.yaml", "0.1.0", "0.2.0"),
    ("templates/NOTES.txt", "Hello", "Goodbye"),
    (APP, "# The agent.", "# Our agent."),
    (APP, "team: red, tier: node", "tier: node, team: red"),
    (OTHERS, "randAlpha 8", "randAlpha 9"),
    (PROFILE, "# Acme's devices.", "# Devices."),
    (PROFILE, "acme.example/slice", "acme.example/share"),
]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    chart = write_chart(tmp_path_factory.mktemp("app"), FILES)
    profiles = ("--profile", "acme", "--profile", "amd", "--vendors-dir", chart / "vendors")
    chartgen("attach", chart, "--template", APP, *profiles)
    axes = {name: values for name, values in FEW_AXES.items() if name != "gpu.clusterPlatform"}
    vendors = ["acme", ["acme", "amd"]]
    axes |= {"gpu.access": ["auto"], "gpu.createRuntimeClass": [False, True], "gpu.vendor": vendors}
    configure(chart, axes=axes)
    chartgen("snapshot", chart, "--update")
    return chart


def changed(recorded, folder, *edits):
    """Copy the chart and edit it. Each edit starts with a file, its old text and its new text."""
    chart = shutil.copytree(recorded, folder / "app")
    for file, old, new, *_ in edits:
        edit(chart / file, old, new)
    if any(file == PROFILE for file, *_ in edits):
        chartgen("generate", chart)
    return chart


@pytest.mark.parametrize("group", SEEN)
def test_only_a_change_that_a_case_shows_is_reported_and_only_once(recorded, tmp_path, group):
    edits, unseen = SEEN[group], UNSEEN if group == "profile" else []
    changes = report(changed(recorded, tmp_path, *edits, *unseen))["changes"]
    fields = [each["field"] for each in changes]
    for *_, end in edits:
        assert sum(field.endswith(end) for field in fields) == 1, (end, fields)
    assert len(fields) == len(edits), fields


def test_a_class_that_is_created_also_shows_on_a_platform_that_has_none(recorded, tmp_path):
    chart = changed(
        recorded, tmp_path, ("values.yaml", "gpu:\n", "gpu:\n  createRuntimeClass: true\n")
    )
    added, on_eks = report(chart)["changes"]
    assert added["objects"] == ["RuntimeClass/acme"] and on_eks["cases"] == ["detected/eks"]
