"""The one schema of the `gpu` block.

It validates values, ships in charts, and gives the values reference and the comments in a
chart's values.yaml. It holds no `$ref`, so it can be placed anywhere in a chart's own schema.
"""

from collections.abc import Iterable, Sequence

from chartgen.kube.names import EXTENDED_RESOURCE, LABEL, NAME, SUBDOMAIN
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
    choice,
    empty_or,
    list_of,
    matching,
    one_of,
    optional,
    optional_record,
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

# Each of these keys adds entries to a list of the profile, where the list's own key replaces it.
EXTRA_KEYS = {
    "extraEnv": "env",
    "extraVolumes": "volumes",
    "extraVolumeMounts": "volumeMounts",
    "extraTolerations": "tolerations",
    "extraNodeLabels": "nodeLabels",
}
_CDI_DEVICES = empty_or(rf"({_CDI_DEVICE}(,\b|$))+", "a CDI device, as vendor/class=device")
_NODE_LABELS = list_of(record({"key": LABEL_KEY, "values": list_of(LABEL_VALUE)}, "key"))
_SIZE = {"type": ["string", "number", "null"]}  # The engines word a missing unit themselves.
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
    properties={"memory": optional("integer", minimum=1)},
    additionalProperties=list_of(WORD),
)


def _about(description: str, schema: Map) -> Map:
    return {"description": description, **schema}


# The plain fields that a profile, a layer and a target can all give. The workload's own value wins.
_PLAIN_FIELDS = {
    "nodeSelector": _about("Added to the pods' own.", _LABELS),
    "podLabels": _about("Labels for the pods. No selector changes.", _LABELS),
    "podAnnotations": _about(
        "Annotations for the pods.", optional("object", additionalProperties=TEXT)
    ),
    "workloadLabels": _about("Labels for the workload itself.", _LABELS),
    "schedulerName": _about("Scheduler of the pods, unless they name one.", DNS_NAME),
    "priorityClassName": _about("PriorityClass of the pods, unless they name one.", DNS_NAME),
}

PROFILE = optional_record(
    {
        "runtimeClassName": _about(
            "RuntimeClass of the pods; not used with dra.",
            DNS_NAME,
        ),
        "runtimeHandler": _about(
            "Handler of a created class. Empty means the class's name.",
            empty_or(LABEL, "a DNS label"),
        ),
        "env": _about("Variables for the chosen containers.", list_of(ENV_VAR)),
        "volumes": _about("Volumes for the pods.", list_of(VOLUME)),
        "volumeMounts": _about("Mounts for the chosen containers.", list_of(VOLUME_MOUNT)),
        "hostAccessOnly": _about(
            "Names of the variables and volumes that apply to access host alone.", list_of(WORD)
        ),
        "openclIcd": _about(
            "The OpenCL ICD file to project, and the library that it names.",
            optional_record({"filename": empty_or(NAME, "a plain file name"), "library": TEXT}),
        ),
        "cdiAnnotation": _about(
            "Pod annotation that carries cdiDevice; {container} stands for each chosen container.",
            empty_or(
                rf"({SUBDOMAIN}/)?([-A-Za-z0-9_.]|\{{container\}})+",
                "an annotation key",
            ),
        ),
        "resourceName": _about(
            "Extended resource for access devicePlugin.",
            {
                **empty_or(
                    EXTENDED_RESOURCE,
                    "an extended resource outside kubernetes.io, such as example.com/gpu",
                ),
                "not": {"type": "string", "pattern": r"kubernetes\.io/|^requests\."},
            },
        ),
        "deviceClassName": _about("DeviceClass for access dra.", DNS_NAME),
        "nodeLabels": _about(
            "Any one marks a node as this vendor's. Without values, the key need only exist.",
            _NODE_LABELS,
        ),
        "tolerations": _about("Added to the pods' own.", list_of(TOLERATION)),
        "resources": _about(
            "Limits and requests that go with an allocated device, such as hugepages.",
            optional_record({"limits": RESOURCE_LIST, "requests": RESOURCE_LIST}),
        ),
        "supplementalGroups": _about(
            "Added to the pods' own.",
            list_of({"type": "integer", "minimum": 0, "maximum": 2**31 - 1}),
        ),
        "image": _about("Replaces the chosen containers' image.", TEXT),
        "imageTagSuffix": _about("Appended to the chosen containers' image tag.", _TAG_SUFFIX),
        "imageRules": _about(
            "Maps an image's name and tag to a newName and newTag, from firstVersion on.",
            list_of(_IMAGE_RULE),
        ),
        "deviceNames": _about(
            "Other resources, DeviceClasses and pod annotations by which a pod holds the device; "
            "* matches any text.",
            list_of(matching("[-A-Za-z0-9_./*]+", "a name, with * for any text")),
        ),
        "noHostAccess": _about("Why access host cannot work, which makes it an error.", TEXT),
        "hostCdiDevice": _about("CDI device for access host when cdiDevice is empty.", TEXT),
        **_PLAIN_FIELDS,
        "deviceModelLabel": _about("The setting of this name, unless the user gives it.", TEXT),
        "needsModel": _about(
            "Node labels, of which a pod with a device must select one.", list_of(WORD)
        ),
        "modelLabels": _about(
            "The node labels that name a model, and the spelling that each uses.",
            list_of(_MODEL_LABEL),
        ),
        "models": _about(
            "Each model's memory in GB as it is sold, and its spellings.",
            optional("object", additionalProperties=_MODEL),
        ),
    }
)
# What a platform can change. A catalogue of models is the same on every one.
LAYER = optional_record(
    {k: v for k, v in PROFILE["properties"].items() if k not in ("models", "modelLabels")}
)
PROFILE["properties"]["platforms"] = _about(
    "What each clusterPlatform changes in this profile. Its lists are added to.",
    optional_record({}) | {"patternProperties": {one_of(platform_names()): LAYER}},
)
PROFILE["properties"] |= {
    extra: {**PROFILE["properties"][key], "description": f"Entries to add to {key}."}
    for extra, key in EXTRA_KEYS.items()
}
LIST_KEYS = [key for key, rule in PROFILE["properties"].items() if "items" in rule]

# The settings that a target can also have for itself.
DEVICE_SETTINGS = {
    "deviceModels": _about("Any of these models, such as [l4, a10g].", list_of(WORD)),
    "deviceMemory": _about("At least this much memory on each device, such as 80Gi.", _SIZE),
    "deviceModelLabel": _about("Ask for the model by this node label alone.", TEXT),
    "sharedMemory": _about("A /dev/shm of this size in memory, such as 8Gi.", _SIZE),
    "shareClaim": _about("Under dra, the chosen containers share one claim.", FLAG),
    "adminAccess": _about("Under dra, an agent sees the devices and consumes none.", FLAG),
}

LACKABLE_FIELDS = ("runtimeClassName", "volumes", "image", "supplementalGroups", "resourceClaims")
POOL = record(
    {
        "name": _about("The pool's name, in Kind/name/pool.", TEXT),
        "each": _about("Path of a list or map with one pool in each entry.", _FIELD_PATH),
        "nameKey": _about("Path of the pool's name in an entry of that list.", _FIELD_PATH),
        "podSpec": _about(
            "Path of the pod spec, from the object or the entry.",
            {**_FIELD_PATH, **WORD},
        ),
        "podMetadata": _about("Path of the map that holds the pod's annotations.", _FIELD_PATH),
        "containerKeys": _about(
            "Keys of the pod spec that hold a container or a list of them; . is the spec itself. "
            "The default is containers and initContainers.",
            list_of(WORD),
        ),
        "containerName": _about("What to call a container that has no name.", TEXT),
        "lacks": _about(
            f"Missing fields ({', '.join(LACKABLE_FIELDS)}), each with what to do instead.",
            optional_record(dict.fromkeys(LACKABLE_FIELDS, TEXT)),
        ),
        "affinityAdvice": _about("Warning to give when the pool first gains an affinity.", TEXT),
        "companionAdvice": _about(
            "Warning to give about an added object, if the pods run in another namespace.", TEXT
        ),
        "countField": _about("Path of a field that repeats the count as text.", _FIELD_PATH),
        "hasSharedMemory": _about(
            "Whether the operator mounts /dev/shm itself.", optional("boolean")
        ),
        "featureFlags": _about(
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
        "group": _about("API group, such as ray.io.", {"type": "string"}),
        "kind": _about("Kind, such as RayCluster.", WORD),
        "pools": _about("Where the pods are.", {"type": "array", "minItems": 1, "items": POOL}),
    },
    "group",
    "kind",
    "pools",
)


def target_schema(vendors: Sequence[str]) -> Map:
    return record(
        {
            "match": _about("Kind/name or Kind/name/pool; * matches anything.", MATCH),
            "containers": _about(
                "Containers to change. The default is kubectl's default container, else the first.",
                list_of(WORD),
            ),
            "vendor": _about("Overrides the setting.", _vendor(vendors)),
            "access": _about(
                "Overrides the setting; host also drops an inherited count.", choice(*ACCESS_MODES)
            ),
            "count": _about("Overrides the setting.", _COUNT),
            "placement": _about("Overrides the setting.", choice(*PLACEMENTS)),
            "image": _about("Replaces the image; the profile's suffix is not added to it.", TEXT),
            "imageTagSuffix": _about("Overrides the profile's.", _TAG_SUFFIX),
            **_PLAIN_FIELDS,
            "tolerations": _about("Added to the pods' own.", list_of(TOLERATION)),
            **DEVICE_SETTINGS,
        },
        "match",
    )


def settings_schemas(vendors: Sequence[str], team_platforms: Iterable[str] = ()) -> Map:
    """Each setting's schema, in the order in which values.yaml lists them."""
    platforms = [*platform_names(), *team_platforms]
    return {
        "enabled": _about("Give the workload GPU access.", FLAG),
        "vendor": _about("A profile's name, or for a DaemonSet a list of names.", _vendor(vendors)),
        "clusterPlatform": _about(
            f"One of {', '.join(platforms)}; or auto.",
            choice("", AUTO, *platforms),
        ),
        "access": _about(
            "devicePlugin or dra reserves whole GPUs, and host sees them all without reserving. "
            "auto means host for a DaemonSet, and otherwise devicePlugin.",
            choice(*ACCESS_MODES),
        ),
        "count": _about("Whole devices for each chosen container; 1 when unset.", _COUNT),
        "placement": _about(
            "Where the pods run: on gpuNodes only, or on any node. "
            "With auto, a DaemonSet also keeps a pod without a GPU on the other nodes.",
            choice(*PLACEMENTS),
        ),
        "createRuntimeClass": _about(
            "Create the profile's RuntimeClass. Leave it false where the cluster has one.", FLAG
        ),
        "onRuntimeClassConflict": _about(
            "When the class to create is someone else's: fail or reuse.", choice("fail", "reuse")
        ),
        "verifyRuntimeClass": _about(
            "Stop before running pods are given a RuntimeClass that the cluster lacks.", FLAG
        ),
        "cdiDevice": _about(
            "CDI device to ask for by pod annotation, such as nvidia.com/gpu=all.",
            _CDI_DEVICES,
        ),
        "projectOpenclIcd": _about("Mount the profile's OpenCL ICD file.", FLAG),
        **DEVICE_SETTINGS,
        "targets": _about(
            'Workloads to change, as {match: "Deployment/*-worker"}. Empty means the only one.',
            list_of(target_schema(vendors)),
        ),
        "workloadKinds": _about(
            "Further custom resources, and where each keeps its pods.", list_of(WORKLOAD_KIND)
        ),
    }


def gpu_schema(vendors: Sequence[str], team_platforms: Iterable[str] = ()) -> Map:
    return {
        "description": "GPU access. chartgen generates this part of the schema.",
        **optional_record(settings_schemas(vendors, team_platforms)),
        "patternProperties": {one_of(vendors): PROFILE},
    }


def _vendor(vendors: Sequence[str]) -> Map:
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
