"""Work out what a DRA claim needs for a model, a share and a network."""

from chartgen.gpu.plan.fragment import Claim
from chartgen.gpu.plan.request import Request
from chartgen.tree.paths import Map

DEVICE_REQUEST = "gpu"  # The name of the claim's request for the devices themselves.


def plan_claim(request: Request, model_expression: str, share: Map, network: Map) -> Claim:
    claim = Claim({}, [], [], [])
    if request.access != "dra":
        return claim
    of_share = share.get("claim", {})
    if request.setting("adminAccess"):
        claim.request["adminAccess"] = True
        claim.name_parts.append("admin")
    if model_expression:
        claim.name_parts.append(model_expression)
    if expressions := [each for each in (model_expression, of_share.get("selector")) if each]:
        claim.request["selectors"] = [{"cel": {"expression": each}} for each in expressions]
    if "capacity" in of_share:
        claim.request["capacity"] = of_share["capacity"]
    if "opaque" in of_share:
        claim.config.append({"requests": [DEVICE_REQUEST], "opaque": of_share["opaque"]})
    if of_share:
        claim.name_parts.extend([share["name"], str(request.setting("deviceShare") or "any")])
    if count := network.get("claimed"):
        adapters = {"deviceClassName": network["adapterClass"], "allocationMode": "ExactCount"}
        claim.other_requests.append({"name": "network", "exactly": {**adapters, "count": count}})
        claim.name_parts.extend([network["adapterClass"], str(count)])
    return claim
