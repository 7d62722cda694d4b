"""Python types for the GPU settings and the vendors' profiles. schema.py explains each key."""

from collections.abc import Mapping
from typing import NamedTuple, TypedDict

from chartgen.settings.project import TeamPlatform
from chartgen.tree.paths import Map

Size = str | float


class PlainFields(TypedDict, total=False):
    """The fields that both a profile and an entry of `targets` can set on a workload."""

    nodeSelector: dict[str, str]
    podLabels: dict[str, str]
    podAnnotations: dict[str, str]
    workloadLabels: dict[str, str]
    schedulerName: str
    priorityClassName: str


class ProfileData(PlainFields, total=False):
    """One vendor's profile. Volumes, tolerations and the like have Kubernetes' format."""

    runtimeClassName: str
    runtimeHandler: str
    env: list[Map]
    volumes: list[Map]
    volumeMounts: list[Map]
    hostAccessOnly: list[str]
    openclIcd: dict[str, str]
    cdiAnnotation: str
    resourceName: str
    deviceClassName: str
    nodeLabels: list[Map]
    nodeLabelAdvice: str
    tolerations: list[Map]
    resources: dict[str, Map]
    supplementalGroups: list[int]
    image: str
    imageTagSuffix: str
    imageRules: list[Map]
    deviceModelLabel: str
    needsModel: list[str]
    deviceNames: list[str]
    noHostAccess: str
    hostCdiDevice: str
    platforms: dict[str, Map]
    modelLabels: list[Map]
    models: dict[str, Map]
    networks: dict[str, Map]
    sharingMethods: dict[str, Map]
    spellings: dict[str, str]


class DeviceSettings(TypedDict, total=False):
    """The settings about the device, which apply to all workloads or to one target."""

    count: int
    deviceModels: list[str]
    deviceMemory: Size
    deviceModelLabel: str
    sharedMemory: Size
    deviceShare: Size
    sharingMethod: str
    fastNetwork: str
    networkAdapters: int
    queueName: str
    shareClaim: bool
    adminAccess: bool


class Target(DeviceSettings, PlainFields, total=False):
    """An entry of `targets`: the pod templates to change, and the settings to override for them."""

    match: str
    containers: list[str]
    vendor: str | list[str]
    access: str
    placement: str
    image: str
    imageTagSuffix: str
    tolerations: list[Map]


class _OptionalSettings(DeviceSettings, total=False):
    workloadKinds: list[Map]


class GpuBlock(_OptionalSettings):
    """The settings under the values key, without the vendors' blocks. These keys have defaults."""

    enabled: bool
    vendor: str | list[str]
    clusterPlatform: str
    access: str
    placement: str
    createRuntimeClass: bool
    onRuntimeClassConflict: str
    verifyRuntimeClass: bool
    cdiDevice: str
    projectOpenclIcd: bool
    targets: list[Target]


class Settings(NamedTuple):
    """The user's values, validated and laid over the defaults, the profiles and the platform."""

    block: GpuBlock
    platform: str  # A shipped platform. `auto` is resolved, and a team's platform gives its base.
    profiles: dict[str, ProfileData]
    # For each vendor, the keys of its profile that the user set. "" has the top-level keys.
    set_by_user: dict[str, list[str]]
    team_platforms: Mapping[str, TeamPlatform] = {}
