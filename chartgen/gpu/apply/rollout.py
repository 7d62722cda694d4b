"""Keep a Deployment's rollout from waiting for a device that only the old pod can free."""

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.tree.paths import Map, clone, dig

STOP_FIRST = {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}


def stop_old_pod_first(pod: PodEdit) -> None:
    """Make a Deployment stop an old pod before it starts a new one.

    The strategy is set only if chartgen adds the device and the Deployment has no strategy yet.
    Otherwise this only warns.
    """
    if pod.fragment.devices in ("", "all") or not surges(pod.manifest):
        return
    is_new_device = not (pod.held_device or pod.choice.had_device or pod.fragment.is_shared)
    has_strategy = pod.manifest["spec"].get("strategy")
    if is_new_device and not has_strategy and pod.request.kind == "apps/Deployment":
        pod.manifest["spec"]["strategy"] = clone(STOP_FIRST)
        pod.report("old-pod-stops-first")
        return
    pod.report("surging-rollout")
    if pod.choice.had_device:  # The risk is not new, so a note is enough.
        pod.run.diagnostics[-1] = pod.run.diagnostics[-1]._replace(severity="note")


def take_strategy_back(manifest: Map) -> bool:
    """Remove the strategy that `stop_old_pod_first` sets, and say whether it was there."""
    if manifest.get("kind") != "Deployment" or dig(manifest, "spec", "strategy") != STOP_FIRST:
        return False
    del manifest["spec"]["strategy"]
    return True


def surges(manifest: Map) -> bool:
    """Say whether a rollout starts a new pod before it stops an old one."""
    strategy = dig(manifest, "spec", "strategy")
    return (
        manifest["kind"] == "Deployment"
        and dig(strategy, "type") != "Recreate"
        and str(dig(strategy, "rollingUpdate", "maxSurge")) not in ("0", "0%")
    )
