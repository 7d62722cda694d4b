"""Say why one version of the API server would refuse an object, for `lint`."""

from collections.abc import Iterable

from chartgen.diagnostics import Diagnostic, diagnostic, nearest
from chartgen.kube.manifests import object_id
from chartgen.kube.validity.common_kinds import common_kind_problems
from chartgen.kube.validity.custom_shapes import custom_schemas, object_shape
from chartgen.kube.validity.metadata_rules import metadata_problems, name_problems
from chartgen.kube.validity.problems import Problem, missing
from chartgen.kube.validity.server_check import ServerCheck
from chartgen.kube.validity.table import Shape, known_minors, shapes_of
from chartgen.tree.paths import Map, dotted

_METADATA = "meta.v1.ObjectMeta"
_VERSION_DEPENDENT_CODES = ("api-not-served", "unknown-field")
_REMOVED_GROUPS = ("extensions",)
# Other programs read these kinds. They never reach a cluster, and have metadata of their own.
_CONFIG_FILE_GROUPS = ("eksctl.io", "config.k8s.io", "config.kubernetes.io", "kubeadm.k8s.io")
_NEED_A_SPEC = (
    "Deployment",
    "StatefulSet",
    "DaemonSet",
    "Job",
    "CronJob",
    "Pod",
    "Service",
    "Ingress",
    "PersistentVolumeClaim",
    "PersistentVolume",
    "HorizontalPodAutoscaler",
)


class Judge:
    """Validates objects as one minor version of the API server would.

    `others` may hold the CustomResourceDefinitions of those objects.
    """

    def __init__(self, minor: int, others: Iterable[Map] = ()) -> None:
        self.minor = minor
        # If the server may be newer than `minor`, what the newest version accepts also passes.
        self.may_be_newer = False
        self._shapes = shapes_of(minor)
        self._schemas = custom_schemas(others)
        self._custom_shapes: dict[tuple[str, str], Shape] = {}

    def serves(self, api_version: str, kind: str = "") -> bool | None:
        """Say whether the server has an API, or return None if it is not Kubernetes' own."""
        if not self._is_builtin(api_version):
            return None
        return any(
            api == api_version and kind in ("", served_kind)
            for api, served_kind in self._shapes.kinds
        )

    def problems(self, manifest: Map, *, only_shapes: bool = False) -> list[Problem]:
        """List why the server would refuse an object.

        `only_shapes` skips formats, rules and required fields, so the object may be incomplete.
        """
        problems = self._problems(manifest, only_shapes=only_shapes)
        if self.may_be_newer and any(
            problem.code in _VERSION_DEPENDENT_CODES for problem in problems
        ):
            newest = Judge(known_minors()[-1])
            if newest.serves(str(manifest.get("apiVersion")), str(manifest.get("kind"))):
                return newest.problems(manifest, only_shapes=only_shapes)
        return problems

    def _problems(self, manifest: Map, *, only_shapes: bool) -> list[Problem]:
        api_version, kind = str(manifest.get("apiVersion")), str(manifest.get("kind"))
        key = (api_version, kind)
        is_builtin = key in self._shapes.kinds
        if not is_builtin and key not in self._schemas:
            # Without metadata it is some program's configuration, such as Talos's, whose
            # apiVersion v1alpha1 would be mistaken below for one of Kubernetes' own.
            if "metadata" not in manifest:
                return []
            if self._is_builtin(api_version):
                return [self._not_served(api_version, kind)]
            group = api_version.rpartition("/")[0]
            if "." not in group or group.endswith(_CONFIG_FILE_GROUPS):
                return []
        server = ServerCheck(only_shapes=only_shapes)
        server.check(manifest, self._shape_of(key), ())
        if only_shapes or any(problem.path[0] == "metadata" for problem in server.problems):
            return server.problems
        lacks_spec = is_builtin and kind in _NEED_A_SPEC and manifest.get("spec") is None
        if lacks_spec and not server.problems:
            server.problems.append(missing("spec"))
        problems = list(name_problems(manifest, is_builtin=is_builtin))
        if not is_builtin and key not in self._schemas:
            if ":" in object_id(manifest):
                problems = []  # The server of an unknown kind may accept a name with a colon.
            problems += common_kind_problems(manifest)
        return [*problems, *metadata_problems(manifest), *server.problems]

    def _is_builtin(self, api_version: str) -> bool:
        group = api_version.rpartition("/")[0]
        if not group:
            return api_version.startswith("v1")
        return group in self._shapes.groups or group in _REMOVED_GROUPS

    def _shape_of(self, key: tuple[str, str]) -> Shape:
        if key in self._shapes.kinds:
            return self._shapes.of_type(self._shapes.kinds[key])
        if key not in self._custom_shapes:
            self._custom_shapes[key] = object_shape(
                self._schemas.get(key), self._shapes.of_type(_METADATA)
            )
        return self._custom_shapes[key]

    def _not_served(self, api_version: str, kind: str) -> Problem:
        served = self._shapes.kinds
        other_apis = [api for api, served_kind in served if served_kind == kind]
        other_kinds = [served_kind for api, served_kind in served if api == api_version]
        advice = ""
        if other_apis:
            advice = f"Use {min(other_apis, key=len)}."
        elif guess := nearest(kind, other_kinds):
            advice = f"Did you mean {guess}?"
        complaint = f"{api_version} has no {kind} in Kubernetes 1.{self.minor}"
        return Problem(("apiVersion",), complaint, "api-not-served", advice)


def worded(problem: Problem, manifest: Map) -> Diagnostic:
    """Turn a problem into a diagnostic. It quotes no value, since a value may be secret."""
    return diagnostic(
        problem.code,
        object=object_id(manifest),
        field=dotted(problem.path),
        complaint=problem.complaint,
        remedy=problem.advice,
    )
