"""Work out a DRA claim's extra fields: those for a GPU model, a part of a GPU or a fast network."""

from chartgen.gpu.plan.fragment import Claim
from chartgen.gpu.plan.request import Request
from chartgen.tree.paths import Map

DEVICE_REQUEST = "gpu"  # The name of the claim's request for the devices themselves.


def plan_claim(request: Request, model_expression: str, share: Map, network: Map) -> Claim:
    """Build the claim's extra fields. They are empty unless the access mode is `dra`.

    `model_expression` selects the GPU models in CEL. `share` and `network` are the chosen entries
    of the vendor's `sharingMethods` and `networks`, or {}.
    """
    claim = Claim({}, [], [], [])
    if request.access != "dra":
        return claim
    if request.setting("adminAccess"):
        claim.request["adminAccess"] = True
        claim.name_parts.append("admin")
    share_claim = share.get("claim", {})
    expressions = []
    if model_expression:
        expressions.append(model_expression)
        claim.name_parts.append(model_expression)
    if share_claim.get("selector"):
        expressions.append(share_claim["selector"])
    if expressions:
        claim.request["selectors"] = [{"cel": {"expression": text}} for text in expressions]
    if "capacity" in share_claim:
        claim.request["capacity"] = share_claim["capacity"]
    if "opaque" in share_claim:
        claim.config.append({"requests": [DEVICE_REQUEST], "opaque": share_claim["opaque"]})
    if share_claim:
        claim.name_parts.extend([share["name"], str(request.setting("deviceShare") or "any")])
    if count := network.get("claimed"):
        adapters = {"deviceClassName": network["adapterClass"], "allocationMode": "ExactCount"}
        claim.other_requests.append({"name": "network", "exactly": {**adapters, "count": count}})
        claim.name_parts.extend([network["adapterClass"], str(count)])
    return claim
