"""The inline helper gives `render`'s objects, for the matrix and for random values."""

import shutil

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from chartgen.commands.snapshot.suite import Suite
from chartgen.helm.driver import BatchCase
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.settings.chart_schema import POD_SETTINGS
from chartgen.settings.profiles import load_profiles
from chartgen.tree.paths import without_nulls
from tests.chart.inline.charts import EVERY_FIELD, ON, check_equal, inline_chart, plain, rendered
from tests.gpu import test_properties as random
from tests.support.engines import STOPS_A_CHART
from tests.support.sampling import covering, examples, share_of
from tests.support.tools import EVERY_HELM, EXAMPLES, HelmCli

# `render` refuses these, and so does Kubernetes, which a chart leaves them to.
LEFT_TO_KUBERNETES = ("invalid-resources", "missing-volume", "hugepages-need-memory")


@pytest.fixture(scope="module")
def chart(tmp_path_factory):
    profiles = (f"--profile={name}" for name in ("nvidia", *load_profiles()))
    return inline_chart(tmp_path_factory.mktemp("inline"), EVERY_FIELD, *dict.fromkeys(profiles))


def compare(off, gpu, got):
    wanted, codes = rendered(off, gpu)
    if isinstance(wanted, str):
        # A chart may also stop first at a second device, of which `render` only warns.
        assert got in (wanted, *STOPS_A_CHART["second-device"]) or wanted in LEFT_TO_KUBERNETES
    elif isinstance(got, str):
        assert any(got in STOPS_A_CHART.get(code, ()) for code in codes), (gpu, got)
    else:
        assert plain(got) == wanted, gpu


@pytest.mark.slow
@pytest.mark.parametrize("version", EVERY_HELM)
def test_the_matrix(chart, version):
    helm = HelmCli(version)
    possible = [
        case
        for case in Suite(EXAMPLES / "deployment.yaml").matrix.cases
        if not case.is_off and case.values["gpu"].keys().isdisjoint(POD_SETTINGS)
    ]
    assert len(possible) > 500
    share = share_of(covering(possible, seed="inline"), EVERY_HELM.index(version), len(EVERY_HELM))
    cases = [case.values["gpu"] for case in share]
    driver = ScratchChart(Helm(helm.path), chart).driver()
    results = driver.render({}, [BatchCase({"gpu": gpu}) for gpu in cases])
    off = helm.objects(chart)
    for gpu, got in zip(cases, results, strict=True):
        compare(off, gpu, got if isinstance(got, str) else [each.data for each in got])


OWN = random.partly(
    env=random.ENV,
    volumeMounts=random.MOUNTS,
    resources=random.RESOURCES,
    image=st.sampled_from(["a", "h:5/a:1", "a@sha256:0", "ollama/ollama:0.9.0"]),
    volumes=random.VOLUMES,
    tolerations=random.TOLERATIONS,
    runtimeClassName=st.sampled_from(["nvidia", "kata"]),
    affinity=random.TERMS.map(lambda terms: random.affinity(*terms)),
    nodeSelector=st.just({"a": "own"}),
    securityContext=st.just({"supplementalGroups": [44], "runAsUser": 0}),
)
PROFILE = random.partly(
    env=random.ENV,
    tolerations=random.TOLERATIONS,
    supplementalGroups=random.some_of(44, 109),
    runtimeClassName=st.sampled_from([None, "", "other"]),
    hostAccessOnly=random.some_of("A", "dri"),
    imageTagSuffix=st.just("-x"),
    resources=random.RESOURCES.map(without_nulls),
    nodeSelector=st.just({"a": "b", "c": "d"}),
    podLabels=st.just({"app": "other", "team": "a"}),
    podAnnotations=st.just({"a": "b"}),
    workloadLabels=st.just({"team": "a"}),
    priorityClassName=st.just("high"),
    extraEnv=st.just([{"name": "B"}]),
)
SETTINGS = random.partly(
    vendor=st.sampled_from(["nvidia", "amd", "gaudi", "custom"]),
    **{name: random.SHARED[name] for name in ("access", "placement", "count", "sharedMemory")},
    clusterPlatform=st.sampled_from(["", "aks", "gke", "gpu-operator-nri", "openshift"]),
    createRuntimeClass=st.sampled_from([None, True]),
    projectOpenclIcd=st.sampled_from([None, False]),
    cdiDevice=st.sampled_from([None, "", "a.com/b=c"]),
    nvidia=PROFILE,
    amd=PROFILE,
)


@pytest.mark.slow
@examples(16)
@given(OWN, SETTINGS, st.sampled_from(EVERY_HELM))
def test_random_values(chart, own, gpu, version):
    own = without_nulls(own)
    # A chart repeats the pod's toleration if the vendor's has a null field too. That is harmless.
    for fields in gpu.values():
        if isinstance(fields, dict) and own.get("tolerations") and fields.get("tolerations"):
            assume(without_nulls(fields["tolerations"]) == fields["tolerations"])
    helm = HelmCli(version)
    compare(helm.objects(chart, own), gpu, helm.outcome(chart, {**own, "gpu": {**ON, **gpu}}))


@pytest.mark.parametrize(
    "gpu",
    [
        {"placement": None, "access": None, "nvidia": {"env": None}},
        {"nvidia": None},
        {"nvidia": {"resources": {"requests": {"nvidia.com/gpu": "2", "cpu": "1"}}}},
    ],
)
def test_unusual_values(chart, newest_helm, gpu):
    compare(newest_helm.objects(chart), gpu, newest_helm.outcome(chart, {"gpu": {**ON, **gpu}}))


@pytest.mark.slow
def test_a_release_without_the_default_values_keeps_the_vendors_fields(
    chart, tmp_path, newest_helm
):
    """`helm upgrade --reuse-values` renders so, from a release of before `attach`."""
    root = shutil.copytree(chart, tmp_path / "app")
    (root / "values.yaml").write_text("{}\n")
    check_equal(newest_helm, root, {"access": "host", "placement": "any"})
