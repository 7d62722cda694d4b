import gc
import math
import os
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

pytest.register_assert_rewrite("tests.support")

from tests.support.cluster import Cluster  # noqa: E402
from tests.support.control_plane import ControlPlane  # noqa: E402
from tests.support.engines import MINIMAL, Engines  # noqa: E402
from tests.support.gitops import UNWANTED_REQUESTS, serving  # noqa: E402
from tests.support.tools import HELMS, IS_QUICK, HelmCli, tool  # noqa: E402

# Seeded, so that a run repeats. FUZZ=50 draws fresh examples, fifty times as many.
settings.register_profile(
    "chartgen",
    derandomize="FUZZ" not in os.environ,
    database=None,
    deadline=None,
    max_examples=40 * int(os.environ.get("FUZZ", "1")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("chartgen")
# Hypothesis also draws on the constants of the modules that are loaded so far. Those depend on the
# order of the tests, so a run would not repeat.
providers._get_local_constants = lambda: providers._local_constants


def pytest_configure(config):
    meaning = "mostly_slow: a long table, in which all but every fifth case are marked `slow`"
    config.addinivalue_line("markers", meaning)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    cases_seen = Counter()
    for item in items:
        if item.get_closest_marker("mostly_slow"):
            if cases_seen[item.function] % 5:
                item.add_marker(pytest.mark.slow)
            cases_seen[item.function] += 1
        if "control_plane" in item.fixturenames:
            item.add_marker(pytest.mark.cluster)
    # With these tests together, only the first worker has to start a control plane.
    items.sort(key=lambda item: "control_plane" not in item.fixturenames)


def pytest_collection_finish():
    """Spend less time on garbage collection: all that is loaded by now lives to the end."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test sees the developer's cluster, Helm plugins or git settings."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        for name in [name for name in os.environ if name.startswith(("HELM_", "KUBE", "GIT_DIR"))]:
            patch.delenv(name)
        (home / "empty").touch(0o600)
        # With an empty file, kubectl would try localhost:8080. A missing context stops it at once.
        (home / "kubeconfig").touch(0o600)
        (home / "kubeconfig").write_text("apiVersion: v1\nkind: Config\ncurrent-context: none\n")
        patch.setenv("KUBECONFIG", str(home / "kubeconfig"))
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "empty"))
        patch.delenv("NO_COLOR", raising=False)
        patch.setenv("GOGC", "800")  # Helm and the other Go programs then use less CPU.
        # What a command prints must not depend on how busy the machine is.
        patch.setattr("chartgen.cli.progress._SECONDS_BETWEEN_LINES", math.inf)
        for kind in ("CACHE", "CONFIG", "DATA"):
            patch.setenv(f"HELM_{kind}_HOME", str(home / kind.lower()))
        programs = (tool("helm3", "helm"), tool("clients", "kubectl"))
        folders = [*(str(Path(each).parent) for each in programs), os.environ["PATH"]]
        patch.setenv("PATH", os.pathsep.join(folders))
        yield


@pytest.fixture(autouse=True)
def collecting_garbage():
    """Commands turn the collector off for the rest of their process, which here is ours."""
    yield
    gc.enable()


@pytest.fixture(autouse=True)
def fetching_no_schema():
    yield
    asked, UNWANTED_REQUESTS[:] = list(UNWANTED_REQUESTS), []
    assert asked == []


@pytest.fixture(params=HELMS[-1:] if IS_QUICK else HELMS)
def helm(request):
    return HelmCli(request.param)


@pytest.fixture(scope="session")
def newest_helm():
    """One Helm, for the tests in which its version cannot matter."""
    return HelmCli(HELMS[-1])


@pytest.fixture(scope="session")
def engines(tmp_path_factory):
    return Engines(tmp_path_factory.mktemp("echo"))


@pytest.fixture(scope="session")
def minimal_engines(tmp_path_factory):
    return Engines(tmp_path_factory.mktemp("minimal"), **MINIMAL)


@pytest.fixture(scope="session")
def control_plane(tmp_path_factory):
    plane = ControlPlane(tmp_path_factory.mktemp("control-plane"))
    try:
        plane.start()
        yield plane
    finally:
        plane.stop()


@pytest.fixture
def cluster(control_plane):
    view = Cluster(control_plane)
    yield view
    view.clean()


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("servers")) as found:
        yield found


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """The current folder is an empty git repository, and the cache of charts is empty."""
    (tmp_path / "repo/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "repo")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "repo"
