"""List the fields of a workload that GPU access can change, for the inline style.

A workload's template gets their values from chartgen's helper, in the template variable `$gpu`.
"""

from typing import Literal, NamedTuple


class Field(NamedTuple):
    parent: str  # The map that holds it: workload, spec, podMetadata, pod or container.
    key: str
    name: str  # Its key in `$gpu`, as in `$gpu.podLabels`.
    # For a list or a map, `$gpu` holds the entries to add. Otherwise it holds the whole new value.
    shape: Literal["list", "map", "whole", "text"]
    is_basic: bool = True  # A minimal chart prints only the basic fields.
    only_if_empty: bool = False  # It is set only where the template prints the key with no value.

    @property
    def path(self) -> str:
        return f"{self.parent}.{self.key}"


# Each parent has a key too, such as `$gpu.pod`, for the fields whose keys the template lacks.
FIELDS = (
    Field("workload", "labels", "workloadLabels", "map", is_basic=False),
    Field("spec", "strategy", "strategy", "whole", only_if_empty=True),
    Field("podMetadata", "labels", "podLabels", "map", is_basic=False),
    Field("podMetadata", "annotations", "podAnnotations", "map", is_basic=False),
    Field("pod", "runtimeClassName", "runtimeClassName", "text", only_if_empty=True),
    Field("pod", "securityContext", "podSecurityContext", "whole", is_basic=False),
    Field("pod", "volumes", "volumes", "list"),
    Field("pod", "resourceClaims", "resourceClaims", "list", is_basic=False),
    Field("pod", "nodeSelector", "nodeSelector", "map", is_basic=False),
    Field("pod", "affinity", "affinity", "whole"),
    Field("pod", "tolerations", "tolerations", "list"),
    Field("container", "image", "image", "text"),
    Field("container", "securityContext", "securityContext", "whole", is_basic=False),
    Field("container", "env", "env", "list"),
    Field("container", "resources", "resources", "whole"),
    Field("container", "volumeMounts", "volumeMounts", "list"),
)
