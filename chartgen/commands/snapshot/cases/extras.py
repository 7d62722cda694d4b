"""The GPU settings with which `snapshot` tries each fast network, sharing method and queue.

Each entry is rendered once, for one vendor, and is not combined with the other settings that vary.
"""

from chartgen.tree.paths import Map

EXTRA = "extra"  # In a case's id, as if it were an axis.
EXTRAS_VENDOR = "nvidia"
EXTRAS: dict[str, Map] = {
    "efa": {"fastNetwork": "efa", "deviceModels": ["h100-80gb"], "count": 8},
    "gke-rdma": {"fastNetwork": "gke-rdma", "count": 8},
    "infiniband": {"fastNetwork": "infiniband", "count": 8},
    "mig": {"deviceShare": "1g.10gb"},
    "mig-single": {"deviceShare": "1g.10gb", "sharingMethod": "mig-single"},
    "time-slicing": {"sharingMethod": "time-slicing"},
    "mps": {"deviceShare": "0.25", "sharingMethod": "mps"},
    "hami": {"deviceShare": "10Gi", "sharingMethod": "hami"},
    "kai": {"deviceShare": "0.5", "sharingMethod": "kai"},
    "volcano": {"deviceShare": "10Gi", "sharingMethod": "volcano"},
    "queue": {"queueName": "team"},
}
