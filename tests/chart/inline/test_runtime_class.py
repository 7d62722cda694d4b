"""The life of an inline chart's RuntimeClass, on a real API server."""

import pytest

from tests.chart.inline.charts import ON, inline_chart, template
from tests.gpu.test_runtime_class import CREATE, REUSE, uid
from tests.support.cluster import runtime_class
from tests.support.tools import HELMS


@pytest.fixture(scope="module")
def chart(tmp_path_factory):
    text = template(name="{{ .Release.Name }}")
    return inline_chart(tmp_path_factory.mktemp("inline"), text, "--profile", "nvidia")


@pytest.fixture(params=HELMS)
def install(request, cluster, chart):
    def upgrade(gpu, release="one", expect=0, as_tenant=False):
        helm = cluster.helm(request.param, as_tenant=as_tenant)
        values = {"gpu": {**ON, **gpu}}
        return helm("upgrade", "--install", release, chart, values=values, expect=expect)

    return upgrade


def test_a_missing_class_stops_the_install_and_one_that_exists_is_used(cluster, install):
    assert "[runtime-class-missing]" in install({}, expect=1).err
    assert cluster.list("Deployment") == []
    cluster.create(runtime_class(handler="crun"))
    assert "has the handler crun, not nvidia" in install(REUSE, expect=1).err
    install({})


def test_a_created_class_lasts_and_belongs_to_one_release(cluster, install):
    install(CREATE)
    first = uid(cluster)
    install({**CREATE, "count": 2})
    assert f"the Helm release {cluster.namespace}/one" in install(CREATE, "two", expect=1).err
    install(REUSE, "two")
    install({"enabled": False})
    assert uid(cluster) == first


def test_a_user_confined_to_a_namespace_is_told_what_to_set(cluster, install):
    cluster.admit_tenant()
    assert "verifyRuntimeClass=false" in install({}, as_tenant=True, expect=1).err
    install({"verifyRuntimeClass": False}, as_tenant=True)
