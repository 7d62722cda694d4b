"""How a chart chooses its workloads, in Python: the oracle for templates/gpu/_pods.tpl."""

from chartgen.commands.attach.conditions import is_chosen
from chartgen.gpu.targets import Choice, match_targets
from chartgen.kube.names import glob_matches


def chooser(choices, per_workload, is_enabled):
    """Make the `choose` of `transform`. The file of a workload's place is its template."""

    def choose(run, workloads):
        if run.settings["targets"]:
            return match_targets(run, workloads)
        chosen = {}
        for workload, pool in ((each, pool) for each in workloads for pool in each.pools):
            for key, choice in choices.items():
                if is_chosen(choice, workload.place.file, workload.manifest, pool):
                    own = per_workload.get(key, {})
                    if own.get("enabled", is_enabled):
                        target = {"containers": _containers(choice, pool), **own}
                        chosen.setdefault(workload, []).append(Choice(pool, target))
                    break
        if not chosen:
            raise run.error("no-workload-on")
        return list(chosen.items())

    return choose


def _containers(choice, pool):
    preferred = [n for n in pool.containers() if glob_matches(choice.get("container", ""), n)]
    return choice.get("containers") or preferred[:1]
