"""JSON Schemas for the entries of `networks` and `sharingMethods` in a GPU vendor's profile.

A profile is the YAML file that says what a vendor's devices need. These entries say what a pod also
needs for a fast network between nodes, such as EFA, or for a part of a GPU, as with MIG.
"""

from chartgen.settings.schema_parts import (
    DNS_NAME,
    ENV_VAR,
    FLAG,
    TEXT,
    VOLUME,
    VOLUME_MOUNT,
    WORD,
    about,
    list_of,
    optional,
    optional_record,
    record,
)

SHARE_WORDS = ("slice", "mib", "fraction", "percent", "clients", "nothing")
_NUMBER = {"type": "integer", "minimum": 1}
_NODE = {"devices": _NUMBER, "adapters": _NUMBER}
_TEXTS = optional("object", additionalProperties=TEXT)


# The fields that both a network and a sharing method can have.
_COMMON = {
    "skipOn": about("The platforms that do not have it.", list_of(WORD)),
    "advice": about("What is left to the user, for a note.", TEXT),
    "env": about("Variables for the chosen containers.", list_of(ENV_VAR)),
    "volumes": about("Volumes for the pods.", list_of(VOLUME)),
    "volumeMounts": about("Mounts for the chosen containers.", list_of(VOLUME_MOUNT)),
    "capabilities": about("Capabilities for the chosen containers.", list_of(WORD)),
    "hostIPC": about("Whether the pods share the node's IPC namespace.", FLAG),
    "limits": about(
        "Further limits for the chosen containers.",
        optional("object", additionalProperties={"type": ["string", "number", "null"]}),
    ),
    "nodeSelector": about("Added to the pods' own.", _TEXTS),
    "podLabels": about("Labels for the pods.", _TEXTS),
    "podAnnotations": about("Annotations for the pods. A claim replaces a network's.", _TEXTS),
    "schedulerName": about("Scheduler of the pods, unless they name one.", DNS_NAME),
}
NETWORK = optional_record(
    {
        "adapterName": about("The resource that counts its adapters.", TEXT),
        "adapterClass": about("Their DeviceClass, for access dra.", DNS_NAME),
        "nodes": about(
            "For each model, or for any, the devices and the adapters of one node, and those of a "
            "`smaller` one that has fewer adapters for each device.",
            optional(
                "object",
                additionalProperties=record(
                    {**_NODE, "smaller": record(_NODE, *_NODE)}, "devices", "adapters"
                ),
            ),
        ),
        "notWith": about("The models whose nodes lack it.", list_of(WORD)),
        "takesWholeNode": about("Without a claim, a pod must hold all of a node's devices.", FLAG),
        **_COMMON,
    }
)
SHARING_METHOD = optional_record(
    {
        "takes": about(
            f"The shares that it can express: {', '.join(SHARE_WORDS)}.",
            list_of({"enum": list(SHARE_WORDS)}),
        ),
        "defaultFor": about("The sort of share for which no method need be named.", TEXT),
        "mostDevices": about("The highest count that it allows.", _NUMBER),
        "resourceName": about("Replaces the profile's.", TEXT),
        "hasNoResource": about("Its annotations alone ask for the device.", FLAG),
        "productLabel": about("A label that has the model's product name and then a suffix.", TEXT),
        "productSuffix": about("That suffix.", TEXT),
        "addsSuffix": about("Its nodes spell their model with the label's suffix.", FLAG),
        "queueLabel": about("The label for queueName, if its scheduler has its own queues.", TEXT),
        "adviceForFraction": about("The same as advice, for a share that is a fraction.", TEXT),
        "underDra": about("The method that stands for it under access dra.", TEXT),
        "claim": about(
            "Makes it a method for access dra: the deviceClassName, selector and capacity of its "
            "request, and its opaque configuration.",
            optional_record(
                {
                    "deviceClassName": DNS_NAME,
                    "selector": TEXT,
                    "capacity": optional("object"),
                    "opaque": optional("object"),
                }
            ),
        ),
        **_COMMON,
    }
)
