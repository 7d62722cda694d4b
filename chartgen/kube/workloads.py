"""Define `Workload`, an object that runs pods, and the keys by which chartgen marks its edits."""

from chartgen.files.yaml import Document
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import object_id
from chartgen.tree.paths import Map, dig

MARKER = "chartgen/gpu"  # The annotation that records the GPU access that chartgen gave.
VENDOR_LABEL = "chartgen/gpu-vendor"  # The label on one vendor's copy of a DaemonSet.


class Workload:
    """An object with pod templates (`pools`), and the objects to emit beside it.

    `companions` are objects that its pods need, such as a ResourceClaimTemplate. `copies` are the
    DaemonSets, one for each GPU vendor, into which chartgen splits a DaemonSet.
    """

    def __init__(
        self, manifest: Map, pools: list[Pool], source: Document, document: int = 0
    ) -> None:
        self.manifest = manifest
        self.pools = pools
        self.source = source
        self.place = source.place
        self.document = document  # The number of `source` in the input.
        self.id = object_id(manifest)
        self.is_daemonset = manifest["kind"] == "DaemonSet"
        self.marker = dig(manifest, "metadata", "annotations", MARKER)
        self.changed = False
        self.companions: list[Map] = []
        self.copies: list[Map] = []

    @property
    def original_id(self) -> str:
        """The workload's id, or the original's id if this is a vendor's copy of a DaemonSet.

        That lets a second run treat the original and its copies as one workload.
        """
        vendor = dig(self.manifest, "spec", "selector", "matchLabels", VENDOR_LABEL)
        return self.id.removesuffix(f"-{vendor}") if self.marker and vendor else self.id

    def pool_id(self, pool: Pool) -> str:
        """Return `Kind/name/pool`, or `Kind/name` if the pod template has no name."""
        return f"{self.id}/{pool.name}" if pool.name else self.id
