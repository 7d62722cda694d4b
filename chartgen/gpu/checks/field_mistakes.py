"""Check for GPU fields that are misplaced, misspelt, or missing on a platform."""

from collections.abc import Iterator

from chartgen.gpu.checks.spelling import resource_meant
from chartgen.gpu.checks.subject import Finding, Subject, make_finding
from chartgen.settings.platforms import platforms
from chartgen.settings.profiles import shipped_data
from chartgen.tree.paths import dig, find_all


def check_misplaced_devices(subject: Subject) -> Iterator[Finding]:
    """Report a device outside a container's limits and requests. Kubernetes drops or refuses it."""
    spec, containers = subject.pool.spec, subject.pool.containers().values()
    places = []
    for container in containers:
        for key in ("limits", "requests", "resources"):
            places.append((f"a container's {key}", container.get(key)))
    if not any(container is spec for container in containers):
        for side in ("limits", "requests"):
            places.append((f"the pod's resources.{side}", dig(spec, "resources", side)))
    for where, amounts in places:
        if not isinstance(amounts, dict):
            continue
        for name in amounts:
            if name in subject.known.all.devices:
                yield make_finding("misplaced-device", amounts, name, resource=name, where=where)


def check_misspelt_devices(subject: Subject) -> Iterator[Finding]:
    for name, container in subject.pool.containers().items():
        limits = dig(container, "resources", "limits") or {}
        requests = dig(container, "resources", "requests") or {}
        for resource in {**requests, **limits}:
            if meant := resource_meant(resource, subject.known.all):
                side = limits if resource in limits else requests
                details = {"container": name, "resource": resource, "meant": meant}
                yield make_finding("misspelt-device", side, resource, **details)


def check_platform_needs(subject: Subject) -> Iterator[Finding]:
    """Report a pod that lacks its platform's RuntimeClass, or a toleration from the settings.

    The tolerations in chartgen's built-in ("shipped") profiles are not required.
    """
    run, spec, gpu = subject.run, subject.pool.spec, subject.gpu
    if not run.platform or not gpu.device_requests or subject.pool.rule.get("lacks"):
        return
    vendor, platform = gpu.vendors[0], run.settings["clusterPlatform"]
    profile = run.profiles.get(vendor, {})
    name = profile.get("runtimeClassName")
    is_optional = dig(platforms(), run.platform, "allocatesWithoutClass") or gpu.access == "dra"
    is_withheld = "runtimeClassName" in profile.get("hostAccessOnly", ())
    if name and not (is_optional or is_withheld or spec.get("runtimeClassName")):
        yield make_finding("missing-class", spec, name=name, platform=platform)
    shipped = shipped_data(subject.known.origins[vendor])
    shipped_tolerations = [
        *shipped.get("tolerations", ()),
        *find_all(shipped, f"platforms.{run.platform}.tolerations"),
    ]
    # A toleration without a key tolerates every taint.
    tolerated = [entry.get("key") or None for entry in spec.get("tolerations") or ()]
    for toleration in profile.get("tolerations", ()):
        taint = toleration.get("key")
        is_tolerated = taint in tolerated or None in tolerated
        if toleration not in shipped_tolerations and not is_tolerated:
            yield make_finding(
                "missing-toleration", spec, "tolerations", taint=taint, platform=platform
            )
