"""Check what well-known programs, such as vLLM, need in order to start and to find their GPU."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from chartgen.files.yaml import load_documents
from chartgen.gpu.apply.pod_edit import named
from chartgen.gpu.checks.parallelism import command_line
from chartgen.gpu.checks.subject import Finding, Subject, make_finding
from chartgen.gpu.image_rules import split_image
from chartgen.kube.manifests import namespace_of
from chartgen.tree.paths import Map, dig

_TABLE = Path(__file__).with_name("programs.yaml")


def check_program_needs(subject: Subject) -> Iterator[Finding]:
    """Report a container that lacks what programs.yaml says that its program needs."""
    if not subject.is_complete:
        return
    for name, container in subject.pool.containers().items():
        if program := _program_of(container):
            for key, problem, advice in _unmet_needs(subject, container, program):
                details = {"container": name, "problem": problem, "advice": advice}
                yield make_finding("program-fails", container, key, **details)


def check_driver_paths(subject: Subject) -> Iterator[Finding]:
    """Report a variable, such as LD_LIBRARY_PATH, whose value lacks an entry the driver needs."""
    for need in subject.traits.vendor_facts("variableParts"):
        if subject.run.platform not in need.get("platforms", [subject.run.platform]):
            continue
        for name, container in subject.device_users().items():
            variable = named(container, "env", need["name"]) or {}
            value = str(variable.get("value") or "")
            image_matches = re.search(need.get("images", ""), container.get("image") or "")
            is_literal = value and "$" not in value
            if image_matches and is_literal and not re.search(need["part"], value):
                problem = (
                    f"sets {need['name']} without {need['add']}, which has the driver's libraries"
                )
                advice = f"Add {need['add']} to that variable."
                yield make_finding(
                    "program-fails", variable, container=name, problem=problem, advice=advice
                )


def _program_of(container: Map) -> Map:
    """Return the entry of programs.yaml for the server that a container runs, or {}."""
    image_name = split_image(str(container.get("image")).lower())[0]
    for program in _programs():
        if not re.search(program["image"], image_name):
            continue
        runs_default = not container.get("command")
        if runs_default or re.search(program.get("serves", ""), command_line(container)):
            return program
    return {}


def _unmet_needs(subject: Subject, container: Map, program: Map) -> Iterator[tuple[str, str, str]]:
    """Yield (container key, problem, advice) for each need of the program that is not met."""
    if program.get("needsDevice") and not _may_have_a_device(subject, container):
        problem = "runs a program that needs a device, but asks for none"
        yield "image", problem, "Give it one with `chartgen render`."
    variable = program.get("portVariable")
    if variable and (service := _service_that_sets(subject, container, variable)):
        problem = (
            f"needs a port number in {variable}, "
            f"which Kubernetes sets to the address of the Service {service}"
        )
        yield "image", problem, "Set enableServiceLinks: false in the pod, or rename the Service."
    seconds = _seconds_before_a_restart(container)
    if seconds is not None and seconds < program.get("secondsToStart", 0):
        problem = f"is restarted after {seconds} seconds, which is too soon to load its model"
        yield "livenessProbe", problem, "Add a startupProbe."


def _may_have_a_device(subject: Subject, container: Map) -> bool:
    resources = container.get("resources") or {}
    names = [*(resources.get("limits") or ()), *(resources.get("requests") or ())]
    has_other_way = resources.get("claims") or dig(container, "securityContext", "privileged")
    return bool(subject.gpu.vendors or has_other_way or any("/" in name for name in names))


def _service_that_sets(subject: Subject, container: Map, variable: str) -> str:
    """Return the name of the Service for which Kubernetes sets this variable, or ""."""
    may_override = named(container, "env", variable) or container.get("envFrom")
    if may_override or subject.pool.spec.get("enableServiceLinks") is False:
        return ""
    name = variable.removesuffix("_PORT").lower().replace("_", "-")
    namespace = namespace_of(subject.workload.manifest)
    return name if (name, namespace) in subject.surroundings.services else ""


def _seconds_before_a_restart(container: Map) -> int | None:
    """Return how long a liveness probe lets a container live without answering, or None."""
    probe = container.get("livenessProbe")
    if not isinstance(probe, dict) or probe.get("exec") or container.get("startupProbe"):
        return None
    delay = probe.get("initialDelaySeconds") or 0
    period = probe.get("periodSeconds") or 10
    failures = probe.get("failureThreshold") or 3
    if not all(isinstance(number, int) for number in (delay, period, failures)):
        return None
    return int(delay + period * failures)


@cache
def _programs() -> list[Map]:
    programs: list[Map] = load_documents(_TABLE.read_text("utf-8"), _TABLE.name)[0].data
    return programs
