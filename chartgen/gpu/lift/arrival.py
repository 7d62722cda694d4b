"""Say what may keep a moved pod off the destination's nodes, though its settings are right."""

from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.names import glob_matches
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map, dig


def tell_of_unsold_models(run: Run, pool_id: str, profile: ProfileData, wanted: list[str]) -> None:
    """Warn if the cloud's own labels spell none of the models, since it then has no such node."""
    models = profile.get("models", {})
    labels = [
        each
        for each in profile.get("modelLabels", ())
        if run.destination.owns("labels", each["key"]) or run.platform in each.get("valuesOn", ())
    ]
    sold = [name for name in models if any(_spells(run, each, models[name]) for each in labels)]
    if sold and wanted and not set(wanted) & set(sold):
        least = min(models[name].get("memory", 0) for name in wanted if name in models)
        enough = sorted((models[name].get("memory", 0), name) for name in sold)
        nearest = next((name for size, name in enough if size >= least), enough[-1][1])
        details = {"models": " or ".join(wanted), "platform": run.platform, "nearest": nearest}
        run.tell("model-not-sold", workload=pool_id, **details)


def tell_of_taints(run: Run, pool_id: str, pool: Pool, vendor: str, lean: ProfileData) -> None:
    """Name the platform's usual taint, if a pod that gains no toleration lacks one for it."""
    own = [*(pool.spec.get("tolerations") or ()), *lean.get("tolerations", ())]
    for usual in dig(run.profile(vendor), "platforms", run.platform, "tolerations") or ():
        if not any(each.get("key") in (None, "", usual["key"]) for each in own):
            run.tell("usual-taint", workload=pool_id, platform=run.platform, taint=usual["key"])


def _spells(run: Run, label: Map, model: Map) -> bool:
    pattern = label.get("valuesOn", {}).get(run.platform, "*")
    return any(glob_matches(pattern, text) for text in model.get(label["spelling"], ()))
