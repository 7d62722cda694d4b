"""Small inputs for the GPU code, and ways to run it without Helm."""

from chartgen import ChartgenError, render
from chartgen.diagnostics import NOWHERE
from chartgen.files.yaml import Document
from chartgen.gpu.checks.linting import Linter, judge_for
from chartgen.gpu.checks.pods import PodChecker
from chartgen.gpu.checks.surroundings import Surroundings
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.run import Run
from chartgen.settings.profiles import load_profiles
from chartgen.settings.settings import UserValues, resolve
from chartgen.settings.validate import Layer
from chartgen.tree.paths import clone
from tests.support.builders import workload

GPU, AMD = "nvidia.com/gpu", "amd.com/gpu"
PROFILES = load_profiles()


def of_kind(api_version, kind, name="app", **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}


def limits(amounts):
    return {"resources": {"limits": amounts}}


def env(**values):
    return {"env": [{"name": name, "value": value} for name, value in values.items()]}


def job(amounts=None, container=None, kind="Job", **pod_fields):
    """A workload whose one container has these limits."""
    fields = {**(limits(amounts) if amounts else {}), **(container or {})}
    return clone(workload(kind, container=fields, **pod_fields))


def template(amounts=None, **pod_fields):
    return job(amounts, **pod_fields)["spec"]["template"]


def rule(key, *values, operator="In"):
    return {"key": key, "operator": operator, **({"values": list(values)} if values else {})}


def term(*rules):
    return {"matchExpressions": list(rules)}


def target(**keys):
    return {"targets": [{"match": "*", **keys}]}


def rendered(*manifests, **gpu):
    """Render without the RuntimeClass and the ICD file, unless `gpu` asks for them."""
    quiet = {"projectOpenclIcd": False, "clusterPlatform": "eks"}
    return render(manifests, {"gpu": quiet | gpu})


def changed(*manifests, **gpu):
    """Give the first manifest as it is after `rendered`."""
    objects = rendered(*manifests, **gpu).objects
    return next(each for each in objects if each["kind"] == manifests[0]["kind"])


def codes(*manifests, **gpu):
    """List the codes of a render's diagnostics, or else the code of its error."""
    try:
        return [each.code for each in rendered(*manifests, **gpu).diagnostics]
    except ChartgenError as error:
        return [error.code]


def said(code, *manifests, **gpu):
    """Give the text of a render's only diagnostic or error with this code."""
    try:
        diagnostics = rendered(*manifests, **gpu).diagnostics
    except ChartgenError as error:
        diagnostics = [error.diagnostic]
    (found,) = (each for each in diagnostics if each.code == code)
    return f"{found.message} {found.remedy}"


def run_with(**gpu):
    user = UserValues({}, []).with_layer(Layer({"gpu": gpu}, NOWHERE))
    return Run(resolve(user, PROFILES, "gpu"), "gpu")


def linter_for(objects=(), is_nowhere=None, **gpu):
    run = run_with(**gpu)
    pods = PodChecker(run, KnownVendors(PROFILES, run.profiles), Surroundings(objects, is_nowhere))
    return Linter(pods, judge_for(None, objects))


def mistakes(code, manifest, *others, is_complete=True, **gpu):
    """List the GPU rules' findings with this code, each as its field's path and its text.

    The path starts at the pod's spec.
    """
    found = linter_for([manifest, *others], **gpu).gpu_mistakes(
        manifest, Document(manifest, "", NOWHERE), is_refused=False, is_complete=is_complete
    )
    result = []
    for each, path in found:
        assert each.code != "invalid-workload" or code == each.code, each
        if each.code == code:
            where = ".".join(map(str, path)).removeprefix("spec.template.spec").lstrip(".")
            result.append((where, f"{each.message} {each.remedy}"))
    return result


def places(code, *manifests, **options):
    return [where for where, _ in mistakes(code, *manifests, **options)]


def assert_found(found, where, *phrases):
    """Assert that there is one finding for each phrase, all of them at `where`."""
    assert [place for place, _ in found] == [where] * len(phrases), found
    for (_, text), phrase in zip(found, phrases, strict=True):
        assert phrase in text
