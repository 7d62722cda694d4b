"""The API server's rules for workloads, autoscalers and disruption budgets.

server_check.py applies `RULES` to each value of those types.
"""

from chartgen.kube.validity.metadata_rules import selects
from chartgen.kube.validity.pod_rules import mount_problems
from chartgen.kube.validity.problems import Problem, Problems, Rule, entries, missing, one_of
from chartgen.tree.paths import Map, dig

_POD = ("template", "spec")


def _pod_template(spec: Map) -> Problems:
    """Check that a workload's pod template has a spec, and a volume for each mount."""
    pod = dig(spec, *_POD)
    if pod is None:
        if spec.get("template") is not None:
            yield missing(*_POD)
        return
    claims = [dig(claim, "metadata", "name") for _, claim in entries(spec, "volumeClaimTemplates")]
    for problem in mount_problems(pod, claims):
        yield problem.under(_POD)


def _long_running(spec: Map) -> Problems:
    """Check the spec of a Deployment, StatefulSet, DaemonSet or ReplicaSet."""
    yield from _pod_template(spec)
    selector, labels = spec.get("selector"), dig(spec, "template", "metadata", "labels") or {}
    if selector is not None and not any(selector.values()):
        yield Problem(("selector",), "must not be empty")
    elif selector and not selects(selector, labels):
        yield Problem(("selector",), "does not match the labels of the pod template")
    if dig(spec, *_POD, "restartPolicy") in ("OnFailure", "Never"):
        yield Problem((*_POD, "restartPolicy"), "must be Always")
    if dig(spec, *_POD, "activeDeadlineSeconds") is not None:
        yield Problem((*_POD, "activeDeadlineSeconds"), "is only for Jobs and Pods")


def _deployment(spec: Map) -> Problems:
    yield from _long_running(spec)
    deadline = spec.get("progressDeadlineSeconds")
    if deadline is None:
        deadline = 600  # The server's default.
    if deadline <= (spec.get("minReadySeconds") or 0):
        yield Problem(("progressDeadlineSeconds",), "must be more than minReadySeconds")


def _strategy(strategy: Map) -> Problems:
    strategy_type = strategy.get("type")
    if strategy_type in ("Recreate", "OnDelete") and strategy.get("rollingUpdate") is not None:
        yield Problem(
            ("rollingUpdate",), f"cannot be set with the type {strategy_type}", rivals=("type",)
        )


def _rolling_update(rollout: Map) -> Problems:
    if all(rollout.get(key) in (0, "0%") for key in ("maxSurge", "maxUnavailable")):
        yield Problem(("maxUnavailable",), "cannot be 0 while maxSurge is 0", rivals=("maxSurge",))


def _daemon_strategy(strategy: Map) -> Problems:
    """Check that a DaemonSet's rollout either starts new pods first or stops old ones first."""
    if strategy.get("type") == "OnDelete":
        return
    rollout = strategy.get("rollingUpdate") or {}
    surges = rollout.get("maxSurge") not in (None, 0, "0%")
    stops = rollout.get("maxUnavailable") not in (0, "0%")
    if surges and stops:
        yield Problem(("rollingUpdate", "maxSurge"), "must be 0 unless maxUnavailable is 0")
    elif not (surges or stops):
        yield Problem(
            ("rollingUpdate", "maxUnavailable"),
            "cannot be 0 while maxSurge is 0",
            rivals=("maxSurge",),
        )


def _job(spec: Map) -> Problems:
    yield from _pod_template(spec)
    if dig(spec, *_POD) and (dig(spec, *_POD, "restartPolicy") or "Always") == "Always":
        yield Problem((*_POD, "restartPolicy"), "must be OnFailure or Never")


def _cron_job(spec: Map) -> Problems:
    if spec.get("jobTemplate") is not None and spec["jobTemplate"].get("spec") is None:
        yield missing("jobTemplate", "spec")
    if spec.get("timeZone") == "":
        yield Problem(("timeZone",), "must not be empty")


def _pod(pod: Map) -> Problems:
    return (problem.under(("spec",)) for problem in mount_problems(pod.get("spec") or {}, []))


def _autoscaler(spec: Map) -> Problems:
    least, most = spec.get("minReplicas"), spec.get("maxReplicas")
    if least and most and least > most:
        yield Problem(("maxReplicas",), "must not be less than minReplicas")


def _metric(metric: Map) -> Problems:
    yield from one_of(metric, [key for key in metric if key != "type"], is_required=False)
    metric_type = metric.get("type") or ""
    source = metric_type[:1].lower() + metric_type[1:]
    if source not in ("resource", "containerResource", "pods", "object", "external"):
        return
    if metric.get(source) is None:
        yield missing(source, when=f"with the type {metric_type}")
        return
    target = metric[source].get("target")
    amounts = ("averageUtilization", "averageValue", "value")
    if target is not None and all(target.get(key) is None for key in amounts):
        yield Problem((source, "target"), f"needs one of {', '.join(amounts)}", "missing-field")


RULES: dict[str, Rule] = {
    "core.Pod": _pod,
    "apps.DeploymentSpec": _deployment,
    "apps.StatefulSetSpec": _long_running,
    "apps.DaemonSetSpec": _long_running,
    "apps.ReplicaSetSpec": _long_running,
    "apps.DeploymentStrategy": _strategy,
    "apps.StatefulSetUpdateStrategy": _strategy,
    "apps.DaemonSetUpdateStrategy": _daemon_strategy,
    "apps.RollingUpdateDeployment": _rolling_update,
    "batch.JobSpec": _job,
    "batch.CronJobSpec": _cron_job,
    "autoscaling.HorizontalPodAutoscalerSpec": _autoscaler,
    "autoscaling.MetricSpec": _metric,
    "policy.PodDisruptionBudgetSpec": lambda spec: one_of(
        spec, ("minAvailable", "maxUnavailable"), is_required=False
    ),
}
