"""Which pods of the manifests get GPU access, and with which values."""

import pytest

from chartgen.commands.new.from_manifests.gpu_choices import choose
from chartgen.commands.new.from_manifests.gpu_input import GpuInput, read_gpus
from chartgen.settings.profiles import load_profiles
from tests.commands.new.from_manifests.builders import app, data, documents, layout_of, thing
from tests.gpu.test_held_devices import NVIDIA_CLASS, claim, claiming

HOOK = app("Job/hook", fields="metadata: {annotations: {helm.sh/hook: test}}")
MPI = thing(
    "MPIJob/m",
    """apiVersion: kubeflow.org/v1,
    spec: {mpiReplicaSpecs: {A: {template: {spec: {}}}, B: {template: {spec: {}}}}}""",
)


def chosen(objects, targets=(), main=None):
    by_id = {id(each): target for each, target in zip(objects, targets, strict=False)}
    layout = {key: each._replace(containers={"": main}) for key, each in layout_of(objects).items()}
    return choose(GpuInput(documents(objects), by_id, {}, [], []), layout)


def test_without_a_gpu_every_pool_is_chosen_except_a_hooks():
    choices = chosen([app(), MPI, HOOK])
    assert (list(choices.workloads), choices[1:]) == (
        ["web", "mA", "mB"],
        ({}, {"Deployment", "MPIJob"}, []),
    )


def test_with_a_gpu_only_its_pools_are_chosen_and_a_sole_workload_is_not_named():
    assert chosen([MPI, app()], [{"B": {"vendor": "amd"}}]) == (
        data("b: {templates: [templates/mpijob.yaml], pool: B}"),
        data("enabled: true, vendor: amd"),
        {"MPIJob"},
        ["amd"],
    )


def test_the_first_workloads_vendor_is_the_default():
    targets = [data("A: {vendor: nvidia}, B: {vendor: [amd, nvidia]}"), {"": {"vendor": "nvidia"}}]
    choices = chosen([MPI, app()], targets)
    others = "mA: {}, mB: {vendor: [amd, nvidia]}, web: {}"
    assert choices.settings == data(f"enabled: true, vendor: nvidia, perWorkload: {{{others}}}")
    assert choices.vendors == ["nvidia", "amd"]


@pytest.mark.parametrize(
    ("pod", "for_gpu", "main", "wanted"),
    [
        ("", ["main"], "main", None),
        ("initContainers: [{name: b}]", ["b"], "main", ["b"]),
        ("initContainers: [{name: b}]", [], "main", ["main"]),
        ("initContainers: [{name: b}]", [], "gone", None),
    ],
)
def test_a_container_is_named_only_among_several(pod, for_gpu, main, wanted):
    choices = chosen([app(pod=pod)], [{"": {"vendor": "amd", "containers": for_gpu}}], main)
    assert choices.workloads["web"].get("containers") == wanted


def test_a_hook_without_a_gpu_needs_no_warning():
    gpu = read_gpus(documents([HOOK]), layout_of([HOOK]), load_profiles())
    assert gpu[1:] == ({}, {}, [], [])


def test_a_claim_that_is_not_in_the_input_is_reported():
    objects = [claiming()]
    gpu = read_gpus(documents(objects), layout_of(objects), load_profiles())
    assert [each.code for each in gpu.diagnostics] == ["claim-unread"]


def test_the_claims_that_go_with_the_gpu_are_listed_in_order():
    objects = []
    for name in "cadb":
        user, template = claiming(), claim({"exactly": NVIDIA_CLASS})
        user["metadata"]["name"] = template["metadata"]["name"] = name
        user["spec"]["template"]["spec"]["resourceClaims"][0]["resourceClaimTemplateName"] = name
        objects += [user, template]
    gpu = read_gpus(documents(objects), layout_of(objects), load_profiles())
    assert gpu.droppable == [f"templates/{name}-resourceclaimtemplate.yaml" for name in "abcd"]


def test_each_pool_of_a_workload_keeps_its_own_gpu():
    job = thing("MPIJob/m", "apiVersion: kubeflow.org/v1, spec: {mpiReplicaSpecs: {}}")
    for pool, vendor in (("A", "nvidia"), ("B", "amd")):
        main = data(f"name: main, image: a, resources: {{limits: {{{vendor}.com/gpu: 1}}}}")
        job["spec"]["mpiReplicaSpecs"][pool] = {"template": {"spec": {"containers": [main]}}}
    gpu = read_gpus(documents([job]), layout_of([job]), load_profiles())
    vendors = {pool: target["vendor"] for pool, target in gpu.targets[id(job)].items()}
    assert vendors == {"A": ["nvidia"], "B": ["amd"]}
