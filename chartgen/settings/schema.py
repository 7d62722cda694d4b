"""The JSON Schema of the GPU settings (the `gpu` block of the values) and of a vendor's profile.

It validates values and ships in charts. The values reference and the comments in a chart's
values.yaml are generated from it. It holds no `$ref`, so it can be placed anywhere in a chart's
schema.

A profile says what one vendor's devices need in a pod. "Pool" always means one pod template of a
workload, such as a RayCluster's head, and never a node pool.
"""

from collections.abc import Iterable, Sequence

from chartgen.kube.names import EXTENDED_RESOURCE, LABEL, NAME, SUBDOMAIN
from chartgen.settings.layer_schemas import NETWORK, SHARING_METHOD
from chartgen.settings.platforms import AUTO, platform_names
from chartgen.settings.schema_parts import (
    DNS_NAME,
    ENV_VAR,
    FLAG,
    LABEL_KEY,
    LABEL_VALUE,
    RESOURCE_LIST,
    TEXT,
    TOLERATION,
    VOLUME,
    VOLUME_MOUNT,
    WORD,
    about,
    choice,
    empty_or,
    list_of,
    matching,
    optional,
    optional_record,
    pattern_for_names,
    record,
)
from chartgen.tree.paths import Map

ACCESS_MODES = ("auto", "host", "devicePlugin", "dra")
PLACEMENTS = ("auto", "gpuNodes", "any")

DEFAULTS: Map = {
    "enabled": False,
    "vendor": "nvidia",
    "clusterPlatform": "",
    "access": "auto",
    "placement": "auto",
    "createRuntimeClass": False,
    "onRuntimeClassConflict": "fail",
    "verifyRuntimeClass": True,
    "cdiDevice": "",
    "projectOpenclIcd": True,
    "targets": [],
}

_CDI_KIND = "[A-Za-z]([-A-Za-z0-9_.]*[A-Za-z0-9])?"
_CDI_DEVICE = f"{_CDI_KIND}/{_CDI_KIND}=[A-Za-z0-9]([-A-Za-z0-9_.:]*[A-Za-z0-9])?"
_COUNT = optional("integer", minimum=1, maximum=1_000_000)
_TAG_SUFFIX = empty_or("[-A-Za-z0-9_.]+", "part of an image tag, such as -rocm")
_FIELD_PATH = empty_or(r"\.|[^.]+(\.[^.]+)*", "a dotted path, or . for the object itself")
MATCH = matching(r"[^/]*\*[^/]*|[^/]+/[^/]+(/[^/]+)?", "Kind/name or Kind/name/pool")

# Keys that add entries to a profile's list. Setting the list itself, such as `env`, replaces it.
EXTRA_KEYS = {
    "extraEnv": "env",
    "extraVolumes": "volumes",
    "extraVolumeMounts": "volumeMounts",
    "extraTolerations": "tolerations",
    "extraNodeLabels": "nodeLabels",
}
_CDI_DEVICES = empty_or(rf"({_CDI_DEVICE}(,\b|$))+", "a CDI device, as vendor/class=device")
_NODE_LABELS = list_of(record({"key": LABEL_KEY, "values": list_of(LABEL_VALUE)}, "key"))
# A number passes, so that a later error can ask for a unit.
_SIZE = {"type": ["string", "number", "null"]}
_LABELS = optional("object", additionalProperties={**LABEL_VALUE, **optional("string")})
_MODEL_LABEL = record(
    {
        "key": WORD,
        "spelling": WORD,
        "memoryKey": TEXT,
        "suffix": TEXT,
        "skipOn": list_of(WORD),
        "valuesOn": optional(
            "object", additionalProperties=matching(r"[-\w.*]+", "a value, with * for any text")
        ),
        "partsToo": list_of(WORD),
        "otherValues": list_of(WORD),
    },
    "key",
    "spelling",
)
_IMAGE_NAME = matching(r"([^/@\s]+/)*[^/:@\s]+", "an image's name, without a tag or a digest")
_TAG_PATTERN = matching(r"[-\w.]+|[-\w.]*\*[-\w.]*", "a tag, with at most one * for the version")
_IMAGE_RULE = record(
    {
        "name": _IMAGE_NAME,
        "tag": _TAG_PATTERN,
        "newName": _IMAGE_NAME,
        "newTag": _TAG_PATTERN,
        "firstVersion": matching(
            r"(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}", "a version, such as 1.2.0"
        ),
    },
    "name",
)
_MODEL = optional(
    "object",
    properties={
        "memory": optional("integer", minimum=1),
        "most": optional("object", additionalProperties=_COUNT),
        "tolerationsOn": optional("object", additionalProperties=list_of(TOLERATION)),
    },
    additionalProperties=list_of(WORD),
)


# The fields that a profile, a platform and a target can all set. A value in the manifest wins.
_WORKLOAD_FIELDS = {
    "nodeSelector": about("Added to the pods' own.", _LABELS),
    "podLabels": about("Labels for the pods. No selector changes.", _LABELS),
    "podAnnotations": about(
        "Annotations for the pods.", optional("object", additionalProperties=TEXT)
    ),
    "workloadLabels": about("Labels for the workload itself.", _LABELS),
    "schedulerName": about("Scheduler of the pods, unless they name one.", DNS_NAME),
    "priorityClassName": about("PriorityClass of the pods, unless they name one.", DNS_NAME),
}

PROFILE = optional_record(
    {
        "runtimeClassName": about(
            "RuntimeClass of the pods; not used with dra.",
            DNS_NAME,
        ),
        "runtimeHandler": about(
            "Handler of a created class. Empty means the class's name.",
            empty_or(LABEL, "a DNS label"),
        ),
        "env": about("Variables for the chosen containers.", list_of(ENV_VAR)),
        "volumes": about("Volumes for the pods.", list_of(VOLUME)),
        "volumeMounts": about("Mounts for the chosen containers.", list_of(VOLUME_MOUNT)),
        "hostAccessOnly": about(
            "Names of the variables and volumes that apply to access host alone.", list_of(WORD)
        ),
        "openclIcd": about(
            "The OpenCL ICD file to project, and the library that it names.",
            optional_record({"filename": empty_or(NAME, "a plain file name"), "library": TEXT}),
        ),
        "cdiAnnotation": about(
            "Pod annotation that carries cdiDevice; {container} stands for each chosen container.",
            empty_or(
                rf"({SUBDOMAIN}/)?([-A-Za-z0-9_.]|\{{container\}})+",
                "an annotation key",
            ),
        ),
        "resourceName": about(
            "Extended resource for access devicePlugin.",
            {
                **empty_or(
                    EXTENDED_RESOURCE,
                    "an extended resource outside kubernetes.io, such as example.com/gpu",
                ),
                "not": {"type": "string", "pattern": r"kubernetes\.io/|^requests\."},
            },
        ),
        "deviceClassName": about("DeviceClass for access dra.", DNS_NAME),
        "nodeLabels": about(
            "Any one marks a node as this vendor's. Without values, the key need only exist.",
            _NODE_LABELS,
        ),
        "nodeLabelAdvice": about("A sentence that names such a label, and what sets it.", TEXT),
        "tolerations": about("Added to the pods' own.", list_of(TOLERATION)),
        "resources": about(
            "Limits and requests that go with an allocated device, such as hugepages.",
            optional_record({"limits": RESOURCE_LIST, "requests": RESOURCE_LIST}),
        ),
        "supplementalGroups": about(
            "Added to the pods' own.",
            list_of({"type": "integer", "minimum": 0, "maximum": 2**31 - 1}),
        ),
        "image": about("Replaces the chosen containers' image.", TEXT),
        "imageTagSuffix": about("Appended to the chosen containers' image tag.", _TAG_SUFFIX),
        "imageRules": about(
            "Maps an image's name and tag to a newName and newTag, from firstVersion on.",
            list_of(_IMAGE_RULE),
        ),
        "deviceNames": about(
            "Other resources, DeviceClasses and pod annotations by which a pod holds the device; "
            "* matches any text.",
            list_of(matching("[-A-Za-z0-9_./*]+", "a name, with * for any text")),
        ),
        "noHostAccess": about("Why access host cannot work, which makes it an error.", TEXT),
        "hostCdiDevice": about("CDI device for access host when cdiDevice is empty.", TEXT),
        **_WORKLOAD_FIELDS,
        "deviceModelLabel": about("The setting of this name, unless the user gives it.", TEXT),
        "needsModel": about(
            "Node labels, of which a pod with a device must select one.", list_of(WORD)
        ),
        "modelLabels": about(
            "The node labels that name a model, and the spelling that each uses. With "
            "`otherValues`, a label has only those beside the models' spellings.",
            list_of(_MODEL_LABEL),
        ),
        "models": about(
            "Each model's memory in GB as it is sold, its MIG slices, and its spellings. It may "
            "have the `most` on one node, by spelling, and `tolerationsOn` each platform.",
            optional("object", additionalProperties=_MODEL),
        ),
        "networks": about(
            "The choices of fastNetwork.", optional("object", additionalProperties=NETWORK)
        ),
        "sharingMethods": about(
            "The choices of sharingMethod.", optional("object", additionalProperties=SHARING_METHOD)
        ),
        "spellings": about(
            "On a platform, the network that auto means, and the method for another's name.",
            optional("object", additionalProperties=TEXT),
        ),
    }
)
# The profile keys that a platform can change. The models are the same on every platform.
LAYER = optional_record(
    {k: v for k, v in PROFILE["properties"].items() if k not in ("models", "modelLabels")}
)
PROFILE["properties"]["platforms"] = about(
    "What each clusterPlatform changes in this profile. Its lists are added to.",
    optional_record({}) | {"patternProperties": {pattern_for_names(platform_names()): LAYER}},
)
PROFILE["properties"] |= {
    extra: {**PROFILE["properties"][key], "description": f"Entries to add to {key}."}
    for extra, key in EXTRA_KEYS.items()
}

# The settings that an entry of `targets` can override.
DEVICE_SETTINGS = {
    "deviceModels": about("Any of these models, such as [l4, a10g].", list_of(WORD)),
    "deviceMemory": about("At least this much memory on each device, such as 80Gi.", _SIZE),
    "deviceModelLabel": about("Ask for the model by this node label alone.", TEXT),
    "sharedMemory": about("A /dev/shm of this size in memory, such as 8Gi.", _SIZE),
    "deviceShare": about("A part of one device: a MIG slice, memory such as 10Gi, or 0.5.", _SIZE),
    "sharingMethod": about("How the cluster shares devices, such as mig, mps or hami.", TEXT),
    "fastNetwork": about("The network between nodes, such as efa; auto; or none.", TEXT),
    "networkAdapters": about(
        "Its adapters for each container, if the model does not tell.", _COUNT
    ),
    "queueName": about(
        "Kueue's LocalQueue, or KAI's queue if that shares the device.",
        {**DNS_NAME, "maxLength": 63},
    ),
    "shareClaim": about("Under dra, the chosen containers share one claim.", FLAG),
    "adminAccess": about("Under dra, an agent sees the devices and consumes none.", FLAG),
}

# The pod fields that a custom resource may not support.
LACKABLE_FIELDS = ("runtimeClassName", "volumes", "image", "supplementalGroups", "resourceClaims")
POOL = record(
    {
        "name": about("The pool's name, in Kind/name/pool.", TEXT),
        "each": about("Path of a list or map with one pool in each entry.", _FIELD_PATH),
        "nameKey": about("Path of the pool's name in an entry of that list.", _FIELD_PATH),
        "podSpec": about(
            "Path of the pod spec, from the object or the entry.",
            {**_FIELD_PATH, **WORD},
        ),
        "podMetadata": about("Path of the map that holds the pod's annotations.", _FIELD_PATH),
        "containerKeys": about(
            "Keys of the pod spec that hold a container or a list of them; . is the spec itself. "
            "The default is containers and initContainers.",
            list_of(WORD),
        ),
        "containerName": about("What to call a container that has no name.", TEXT),
        "lacks": about(
            f"Missing fields ({', '.join(LACKABLE_FIELDS)}), each with what to do instead.",
            optional_record(dict.fromkeys(LACKABLE_FIELDS, TEXT)),
        ),
        "affinityAdvice": about("Warning to give when the pool first gains an affinity.", TEXT),
        "companionAdvice": about(
            "Warning to give about an added object, if the pods run in another namespace.", TEXT
        ),
        "countField": about("Path of a field that repeats the count as text.", _FIELD_PATH),
        "hasSharedMemory": about(
            "Whether the operator mounts /dev/shm itself.", optional("boolean")
        ),
        "featureFlags": about(
            "Pod fields that need a feature flag: `fields` gives each one's flag, `of` says "
            "where the flags are, and `unlessAnnotated` lists annotations that lift the need.",
            optional_record(
                {
                    "of": WORD,
                    "fields": {"type": "object", "additionalProperties": WORD},
                    "unlessAnnotated": optional("object", additionalProperties=list_of(WORD)),
                },
                "of",
                "fields",
            ),
        ),
    },
    "podSpec",
)
WORKLOAD_KIND = record(
    {
        "group": about("API group, such as ray.io.", {"type": "string"}),
        "kind": about("Kind, such as RayCluster.", WORD),
        "pools": about("Where the pods are.", {"type": "array", "minItems": 1, "items": POOL}),
    },
    "group",
    "kind",
    "pools",
)


def target_schema(vendors: Sequence[str]) -> Map:
    return record(
        {
            "match": about("Kind/name or Kind/name/pool; * matches anything.", MATCH),
            "containers": about(
                "Containers to change. The default is kubectl's default container, else the first.",
                list_of(WORD),
            ),
            "vendor": about("Overrides the setting.", _vendor(vendors)),
            "access": about(
                "Overrides the setting; host also drops an inherited count.", choice(*ACCESS_MODES)
            ),
            "count": about("Overrides the setting.", _COUNT),
            "placement": about("Overrides the setting.", choice(*PLACEMENTS)),
            "image": about("Replaces the image; the profile's suffix is not added to it.", TEXT),
            "imageTagSuffix": about("Overrides the profile's.", _TAG_SUFFIX),
            **_WORKLOAD_FIELDS,
            "tolerations": about("Added to the pods' own.", list_of(TOLERATION)),
            **DEVICE_SETTINGS,
        },
        "match",
    )


def settings_schemas(vendors: Sequence[str], team_platforms: Iterable[str] = ()) -> Map:
    """Each setting's schema, in the order in which values.yaml lists them."""
    platforms = [*platform_names(), *team_platforms]
    return {
        "enabled": about("Give the workload GPU access.", FLAG),
        "vendor": about("A profile's name, or for a DaemonSet a list of names.", _vendor(vendors)),
        "clusterPlatform": about(
            f"One of {', '.join(platforms)}; or auto.",
            choice("", AUTO, *platforms),
        ),
        "access": about(
            "devicePlugin or dra reserves whole GPUs, and host sees them all without reserving. "
            "auto means host for a DaemonSet, and otherwise devicePlugin.",
            choice(*ACCESS_MODES),
        ),
        "count": about("Whole devices for each chosen container; 1 when unset.", _COUNT),
        "placement": about(
            "Where the pods run: on gpuNodes only, or on any node. "
            "With auto, a DaemonSet also keeps a pod without a GPU on the other nodes.",
            choice(*PLACEMENTS),
        ),
        "createRuntimeClass": about(
            "Create the profile's RuntimeClass. Leave it false where the cluster has one.", FLAG
        ),
        "onRuntimeClassConflict": about(
            "When the class to create is someone else's: fail or reuse.", choice("fail", "reuse")
        ),
        "verifyRuntimeClass": about(
            "Stop before running pods are given a RuntimeClass that the cluster lacks.", FLAG
        ),
        "cdiDevice": about(
            "CDI device to ask for by pod annotation, such as nvidia.com/gpu=all.",
            _CDI_DEVICES,
        ),
        "projectOpenclIcd": about("Mount the profile's OpenCL ICD file.", FLAG),
        **DEVICE_SETTINGS,
        "targets": about(
            'Workloads to change, as {match: "Deployment/*-worker"}. Empty means the only one.',
            list_of(target_schema(vendors)),
        ),
        "workloadKinds": about(
            "Further custom resources, and where each keeps its pods.", list_of(WORKLOAD_KIND)
        ),
    }


def gpu_schema(vendors: Sequence[str], team_platforms: Iterable[str] = ()) -> Map:
    """Build the schema of the block: the settings, and a profile under each vendor's name."""
    return {
        "description": "GPU access. chartgen generates this part of the schema.",
        **optional_record(settings_schemas(vendors, team_platforms)),
        "patternProperties": {pattern_for_names(vendors): PROFILE},
    }


def _vendor(vendors: Sequence[str]) -> Map:
    """Build the schema of `vendor`: one of these names, or a list of them."""
    name = {"enum": list(vendors)}
    return {
        "type": ["string", "array", "null"],
        "if": {"type": "string"},
        "then": name,
        "items": name,
        "minItems": 1,
        "uniqueItems": True,
    }


SETTING_NAMES = tuple(settings_schemas([]))
