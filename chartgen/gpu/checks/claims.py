"""Check that a pod's DRA claims, their templates and their requests fit together."""

from collections.abc import Iterator

from chartgen.gpu.checks.spelling import class_meant
from chartgen.gpu.checks.subject import Finding, Subject, make_finding
from chartgen.gpu.lift.claims import device_claims
from chartgen.kube.held_devices import claim_source, claimed_classes
from chartgen.kube.kinds import Pool
from chartgen.tree.paths import Map, dig, find_all

_KINDS = {
    "resourceClaimTemplateName": "ResourceClaimTemplate",
    "resourceClaimName": "ResourceClaim",
}


def check_claims(subject: Subject) -> Iterator[Finding]:
    """Report a claim that a container uses and the pod does not declare, or the reverse."""
    pool = subject.pool
    if "resourceClaims" in pool.rule.get("lacks", ()):
        return
    declared = {claim.get("name"): claim for claim in pool.spec.get("resourceClaims") or ()}
    has_undeclared = False
    for name, container in pool.containers().items():
        for use in dig(container, "resources", "claims") or ():
            if use.get("name") not in declared:
                has_undeclared = True
                listed = ", ".join(map(str, declared)) or "none"
                details = {"container": name, "claim": use.get("name"), "found": listed}
                yield make_finding("claim-not-declared", use, **details)
    if has_undeclared:
        return
    used = find_all(list(pool.containers().values()), "resources.claims.name")
    for claim in device_claims(pool, subject.claim_objects, subject.known.all):
        if claim.name not in used:
            yield make_finding("claim-not-used", declared.get(claim.name), claim=claim.name)


def check_claim_sources(subject: Subject) -> Iterator[Finding]:
    """Report a claim whose template, request or DeviceClass does not exist."""
    pool = subject.pool
    for claim in pool.spec.get("resourceClaims") or ():
        name = str(claim.get("name"))
        details = {"object": subject.workload.pool_id(pool), "field": f"the claim {name}"}
        source, devices = claim_source(claim, subject.claim_objects)
        for key, kind in _KINDS.items():
            if claim.get(key) and not source and subject.surroundings.is_nowhere(str(claim[key])):
                what = f"the {kind} {claim[key]}, which the repository does not have"
                remedy = "Add it, or correct the name."
                yield make_finding(
                    "refers-to-nothing", claim, key, **details, what=what, remedy=remedy
                )
        requests = find_all(devices, "requests.name")
        for use in _uses_of(pool, name):
            if source and use.get("request") not in (None, "", *requests):
                what = f"the request {use['request']}, which its {source['kind']} lacks"
                remedy = f"Choose from: {', '.join(map(str, requests))}."
                yield make_finding(
                    "refers-to-nothing", use, "request", **details, what=what, remedy=remedy
                )
        for device_class in claimed_classes(pool, subject.claim_objects).get(name, ()):
            if "/" in device_class:
                continue  # The API server refuses such a class, and says so.
            if meant := class_meant(device_class, subject.known.all):
                what = f"the DeviceClass {device_class}, which no known vendor offers"
                remedy = f"Did you mean {meant}?"
                yield make_finding("refers-to-nothing", claim, **details, what=what, remedy=remedy)


def _uses_of(pool: Pool, claim_name: str) -> Iterator[Map]:
    """Yield the entries of the containers' `resources.claims` that name a claim."""
    for container in pool.containers().values():
        for use in dig(container, "resources", "claims") or ():
            if use.get("name") == claim_name:
                yield use
