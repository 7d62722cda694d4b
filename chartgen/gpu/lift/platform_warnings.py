"""Warn when a pod with valid settings may still find no node on its new platform."""

from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.names import glob_matches
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map, dig


def report_unsold_models(run: Run, pool_id: str, profile: ProfileData, wanted: list[str]) -> None:
    """Warn if the cloud offers none of the wanted models, and suggest the nearest one it offers."""
    models = profile.get("models", {})
    sold = _sold_models(run, profile)
    if not sold or set(wanted) & set(sold):
        return
    least = min(models[name].get("memory", 0) for name in wanted)
    by_memory = sorted((models[name].get("memory", 0), name) for name in sold)
    large_enough = [name for memory, name in by_memory if memory >= least]
    nearest = large_enough[0] if large_enough else by_memory[-1][1]
    details = {"models": " or ".join(wanted), "platform": run.platform, "nearest": nearest}
    run.report("model-not-sold", workload=pool_id, **details)


def report_taints(run: Run, pool_id: str, pool: Pool, vendor: str, lean: ProfileData) -> None:
    """Report each of the platform's default GPU taints that the pod will not tolerate.

    `lean` is the reduced profile that the pod gets, which may add no tolerations.
    """
    tolerations = [*(pool.spec.get("tolerations") or ()), *lean.get("tolerations", ())]
    for default in dig(run.profile(vendor), "platforms", run.platform, "tolerations") or ():
        matching_keys = (None, "", default["key"])  # An empty key tolerates every taint.
        if not any(toleration.get("key") in matching_keys for toleration in tolerations):
            run.report("usual-taint", workload=pool_id, platform=run.platform, taint=default["key"])


def _sold_models(run: Run, profile: ProfileData) -> list[str]:
    """List the models for which one of the cloud's own node labels has a value."""
    labels = []
    for label in profile.get("modelLabels", ()):
        is_clouds_label = run.destination.owns("labels", label["key"])
        if is_clouds_label or run.platform in label.get("valuesOn", ()):
            labels.append(label)
    sold = []
    for name, model in profile.get("models", {}).items():
        if any(_has_value_for(run, label, model) for label in labels):
            sold.append(name)
    return sold


def _has_value_for(run: Run, label: Map, model: Map) -> bool:
    pattern = label.get("valuesOn", {}).get(run.platform, "*")
    return any(glob_matches(pattern, text) for text in model.get(label["spelling"], ()))
