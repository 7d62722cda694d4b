"""Read the facts that `render` needs about the cluster that its output is for."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from chartgen.diagnostics import ChartgenError, Diagnostic, diagnostic
from chartgen.files.yaml import Document
from chartgen.kube.manifests import all_objects, name_of, objects_in
from chartgen.kube.shapes import check_podless
from chartgen.settings.platforms import AUTO, recognise
from chartgen.tree.paths import Map, dig


class ClusterView:
    """A cluster's RuntimeClasses, Nodes and API versions. Each is read only when it is needed."""

    def __init__(
        self,
        objects_of: Callable[[str], Sequence[Map]],
        api_versions: Callable[[], Sequence[str]] = tuple,
    ) -> None:
        self._objects_of = cache(objects_of)
        self._api_versions = api_versions

    @classmethod
    def from_objects(cls, objects: Sequence[Map]) -> "ClusterView":
        return cls(lambda kind: [manifest for manifest in objects if manifest["kind"] == kind])

    @classmethod
    def from_documents(cls, documents: Sequence[Document]) -> "ClusterView":
        for document in documents:
            for manifest in objects_in(document.data):
                check_podless(manifest, document, kinds=())
        return cls.from_objects(all_objects(documents))

    def runtime_classes(self) -> Sequence[Map]:
        return self._objects_of("RuntimeClass")

    @cached_property
    def platform(self) -> str:
        """The platform that the cluster shows signs of, or ""."""
        api_versions = self._api_versions()
        try:
            nodes, classes = self._objects_of("Node"), self.runtime_classes()
        # A user confined to a namespace cannot list these, but the API versions may be enough.
        except ChartgenError:
            nodes, classes = [], []
        labels: set[str] = set()
        for node in nodes:
            labels.update(dig(node, "metadata", "labels") or ())
        return recognise(api_versions, labels, set(map(name_of, classes)))

    def platform_notes(self, wanted: str, key: str) -> list[Diagnostic]:
        """Note which platform the cluster seems to be, unless the user has named one.

        `wanted` is the setting `clusterPlatform`, and `key` is the values key of the GPU settings.
        """
        if wanted not in ("", AUTO):
            return []
        try:
            recognised = self.platform
        except ChartgenError:
            return [diagnostic("cluster-unread")]  # No error, since nothing depends on the answer.
        if not recognised:
            return []
        if wanted == AUTO:
            advice = f"If it is not, set {key}.clusterPlatform."
        else:
            advice = f"To adjust the profile to it, set {key}.clusterPlatform={recognised}."
        return [diagnostic("platform-recognised", platform=recognised, advice=advice)]
