"""Diagnostics about GPU access, which generated charts raise too. `{key}` is the values key."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "missing-profile": Wording(
        "error",
        "GPU access is on, but the values have no settings for the vendor at {key}.{vendor}.",
        "Set {key}.vendor to a known vendor, and do not set that vendor's key to null.",
    ),
    "no-workload": Wording(
        "error",
        "chartgen found no workload to work on (workloads in the input: {found}).",
        "The input must hold a workload, such as a Deployment, whose apiVersion and kind chartgen "
        "knows, and which is not a Helm hook. If you use {key}.targets, it must match that "
        "workload.",
    ),
    "ambiguous-target": Wording(
        "error",
        "chartgen cannot tell which workload should get the GPU, since there are several: {found}.",
        "Choose one with {key}.targets, by its name in that list. * matches anything.",
    ),
    "unknown-kind": Wording(
        "error",
        "the target {match} names a kind that chartgen does not know.",
        "{advice} For a custom kind, give the path of its pod spec in {key}.workloadKinds.",
    ),
    "missing-container": Wording(
        "error",
        "{workload} has no container named {container} (it has {found}).",
        "Name one of those under `containers` in the workload's entry of `targets`, or with "
        "--container for `chartgen attach`.",
    ),
    "invalid-workload": Wording(
        "error", "{workload} is not a valid workload: {problem}.", "Correct the manifest."
    ),
    "already-rendered": Wording(
        "error",
        "{workload} already has GPU access ({recorded}), and you asked for {wanted}.",
        "To change its settings, use `chartgen render --replace`.",
    ),
    "vendor-list": Wording(
        "error",
        "{workload} cannot have several vendors.",
        "Set {key}.vendor to one name. Only a DaemonSet with placement=auto or placement=gpuNodes "
        "can have a list.",
    ),
    "host-with-count": Wording(
        "error",
        "{workload} has a device count, but access=host does not reserve devices.",
        "Remove {key}.count, or set {key}.access=devicePlugin or {key}.access=dra.",
    ),
    "access-unsupported": Wording(
        "error",
        "{workload} cannot use access={access}, since that needs {key}.{vendor}.{field}, which is "
        "empty.",
        "Set {key}.{vendor}.{field}, or choose another {key}.access: devicePlugin, dra or host. "
        "With host, leave {key}.count unset.",
    ),
    "cdi-needs-host": Wording(
        "error",
        "{key}.cdiDevice works only with access=host, and {workload} has access={access}.",
        "Remove {key}.cdiDevice, or set {key}.access=host and remove {key}.count.",
    ),
    "no-node-labels": Wording(
        "error",
        "{workload} must be placed on {vendor} nodes, but {key}.{vendor}.nodeLabels is empty.",
        "List the labels that mark those nodes, or set {key}.placement=any with one vendor.",
    ),
    "name-too-long": Wording(
        "error", "the generated name {name} is over 242 characters.", "Shorten the workload's name."
    ),
    "name-taken": Wording(
        "error",
        "chartgen would add {object}, and another object already has that name.",
        "Rename the other object, or the workload that the new one is named after.",
    ),
    "volume-conflict": Wording(
        "error",
        "{workload} already has a volume named {volume}, and chartgen must add a different one of "
        "that name for the GPU.",
        "Rename the workload's volume. Or rename the other in the GPU values, under the vendor's "
        "volumes and volumeMounts.",
    ),
    "missing-volume": Wording(
        "error",
        "{key}.{vendor}.volumeMounts mounts {volume}, and {workload} has no such volume.",
        "Add it to {key}.{vendor}.volumes, or remove the mount.",
    ),
    "images-merged": Wording(
        "warning",
        "two different images, {first} and {other}, are both replaced by the image {image}, so "
        "{workload} may run the wrong program.",
        "Set `image` for each workload in its entry of `targets`, or set imageTagSuffix instead "
        "of image.",
    ),
    "image-has-no-tag": Wording(
        "error",
        "imageTagSuffix cannot change the image '{image}' of {workload}: "
        "it is pinned by digest, or empty.",
        "Set `image` to the full image name, in the workload's entry of `targets` or under the "
        "vendor's key, and clear imageTagSuffix.",
    ),
    "invalid-resources": Wording(
        "error",
        "container {container} of {workload} needs a whole number as its limit of {resource}, "
        "and any request must equal it.",
        "Set only the limit, in the container or in {key}.{vendor}.resources.",
    ),
    "hugepages-need-memory": Wording(
        "error",
        "container {container} of {workload} asks for hugepages but for neither memory nor cpu.",
        "Add memory to {key}.{vendor}.resources or to the container.",
    ),
    "no-host-access": Wording(
        "error",
        "{workload} would see no device with access=host. {reason}",
        "Set {key}.access=devicePlugin or {key}.count, so that each pod takes a device.",
    ),
    "unknown-model": Wording(
        "error",
        "{model} is not a GPU model of {vendor}. You named it in {key}.deviceModels, or in a "
        "workload's own deviceModels.",
        "{advice}",
    ),
    "no-such-device": Wording(
        "error",
        "{workload} asks for a GPU model or an amount of memory, but none of the {vendor} "
        "devices that it can use matches. The choices are: {found}.",
        "Change {key}.deviceModels or {key}.deviceMemory, or add your model to "
        "{key}.{vendor}.models.",
    ),
    "unknown-model-label": Wording(
        "error",
        "deviceModelLabel is {label}, which is not one of the node labels for {vendor} GPU models.",
        "Set {key}.deviceModelLabel to one of: {found}.",
    ),
    "needs-model": Wording(
        "warning",
        "{workload} has no nodeSelector for {labels}, and this platform refuses such a pod.",
        "Name a GPU model with {key}.deviceModels.",
    ),
    "model-chosen": Wording(
        "note",
        "{workload} asks for {model} and not for {others}, since this platform allows only one "
        "GPU model for a pod.",
        "To get another model, list only that one in {key}.deviceModels, or select it with a "
        "nodeSelector.",
    ),
    "image-mapped": Wording(
        "note",
        "chartgen gave {workload} the image {new}, the counterpart of {image} for {vendor}.",
        "To keep the old one, set {key}.{vendor}.imageRules to [].",
    ),
    "invalid-size": Wording(
        "error", "{key}.{setting} is not a size with a unit.", "Write a size such as {example}."
    ),
    "runtime-class-missing": Wording(
        "error",
        "the cluster has no RuntimeClass {name}, so the pods cannot start.",
        "Set {key}.clusterPlatform to one of {platforms}. Or set {key}.createRuntimeClass=true. "
        'If the nodes\' default runtime supports GPUs, set {key}.{vendor}.runtimeClassName="".',
    ),
    "runtime-class-handler": Wording(
        "error",
        "RuntimeClass {name} has the handler {found}, not {wanted}, and Kubernetes does not let a "
        "handler change.",
        "Set {key}.createRuntimeClass=false to use it as it is, or choose another name in "
        "{key}.{vendor}.runtimeClassName.",
    ),
    "runtime-class-conflict": Wording(
        "error",
        "RuntimeClass {name} cannot be created, since it already exists and belongs to {owner}.",
        "To use it, set {key}.createRuntimeClass=false or {key}.onRuntimeClassConflict=reuse.",
    ),
    "gpu-off": Wording("warning", "GPU access is off.", "Set {key}.enabled=true to turn it on."),
    "nothing-added": Wording(
        "warning",
        "the settings for the vendor {vendor} add nothing to {workload}.",
        "Fill in {key}.{vendor}, for example its resourceName, or choose another vendor.",
    ),
    "target-unmatched": Wording(
        "warning",
        "the target {match} matches no workload (found: {found}).",
        "Correct it or remove it, in --target or in the setting `targets`.",
    ),
    "unprivileged-device": Wording(
        "warning",
        "container {container} of {workload} mounts host device files, "
        "which only a privileged container can open.",
        "To get the device without those mounts, set {key}.access=devicePlugin or "
        "{key}.access=dra. Or set securityContext.privileged=true on the container.",
    ),
    "cdi-annotation": Wording(
        "note",
        "{workload} asks for a CDI device by pod annotation, which not every container runtime "
        "honours.",
        "Check that the pod sees the device. If it does not, remove {key}.cdiDevice, and set "
        "{key}.access=devicePlugin or {key}.access=dra.",
    ),
    "cdi-ignored": Wording(
        "warning",
        "{key}.cdiDevice is ignored, since the vendor {vendor} has no cdiAnnotation, the pod "
        "annotation that would carry it.",
        "Clear cdiDevice, or set {key}.{vendor}.cdiAnnotation.",
    ),
    "surging-rollout": Wording(
        "warning",
        "{workload} starts a new pod before it stops an old one, so a rollout stalls unless there "
        "is a spare device.",
        "Set strategy.rollingUpdate.maxSurge to 0 and maxUnavailable to 1, or use Recreate.",
    ),
    "old-pod-stops-first": Wording(
        "note",
        "{workload} was given a rollout strategy that stops an old pod before it starts a new "
        "one, since the new pod may need the old one's device.",
        "To roll out in another way, set spec.strategy in the workload.",
    ),
    "windows-pod": Wording(
        "warning",
        "{workload} runs on Windows, but for the vendor {vendor} chartgen adds pod fields that "
        "work only on Linux.",
        "To get a DirectX GPU without those fields, set {key}.vendor=custom, and set "
        "{key}.custom.resourceName=microsoft.com/directx.",
    ),
    "own-device-request": Wording(
        "warning",
        "{workload} already asks for a device through {resource}, so it gets no other, and the "
        "settings access, count and deviceShare are ignored.",
        "Remove that request from the workload, or use `chartgen render --replace`.",
    ),
    "second-device": Wording(
        "warning",
        "{workload} already asks for a device through {resource}, and chartgen adds a request "
        "for a {vendor} device as well.",
        "To replace the old device, use `chartgen render --replace`. To keep only the old "
        "device, set {key}.vendor to that device's vendor. Then, in the workload's entry of "
        "`targets`, list the container that has the device under `containers`.",
    ),
    "own-setting-kept": Wording(
        "warning",
        "{workload} has {field} of its own, so chartgen does not apply the value {wanted} from "
        "the GPU settings.",
        "To apply the GPU setting, remove the workload's own field. To keep that field, remove "
        "the GPU setting.",
    ),
    "devices-hidden": Wording(
        "warning",
        "container {container} of {workload} sets {variable} itself, which can hide some or all "
        "of the devices.",
        "Remove the variable from the workload, unless that is what you want.",
    ),
    "node-labels-unused": Wording(
        "warning",
        "{key}.{vendor}.nodeLabels has no effect on {workload}, which may run on any node.",
        "Set {key}.placement=gpuNodes to keep it on nodes with those labels.",
    ),
    "volume-unused": Wording(
        "warning",
        "nothing in {workload} mounts the volume {volume}, so it is left out.",
        "Add a mount to {key}.{vendor}.extraVolumeMounts, or remove the volume.",
    ),
    "shared-companion": Wording(
        "warning",
        "{workload} uses generateName, but chartgen adds {object} for it with a fixed name. So a "
        "second `kubectl create` fails on that object.",
        "Create that object only once, or do without it. To avoid a ConfigMap, set "
        "{key}.projectOpenclIcd=false. To avoid a ResourceClaimTemplate, set "
        "{key}.access=devicePlugin.",
    ),
    "needs-annotation": Wording(
        "warning",
        "{workload} runs on several nodes and asks for {resources}. Its operator refuses that "
        "unless an annotation allows each resource.",
        "Allow each resource by naming it in the annotation {annotation}, as a JSON list, in the "
        "workload's top-level metadata.",
    ),
    "launcher-is-a-node": Wording(
        "note",
        "{workload} seems to use an MPI runtime, in which the launcher pod also trains. So "
        "chartgen gave the job `launcher` the same pod overrides as the training job, which is "
        "named `node`.",
        "If your launcher does no training, remove the entry `name: launcher` from the workload. "
        "It is in replicatedJobs under spec.runtimePatches, or in targetJobs under "
        "spec.podTemplateOverrides or spec.podSpecOverrides.",
    ),
    "needs-feature-flags": Wording(
        "warning",
        "chartgen added pod fields for the GPU to {workload}. The cluster will refuse the "
        "workload unless these feature flags are enabled in {where}: {flags}.",
        "Set each flag to `enabled` there. Or, for a KServe workload, bypass Knative: set the "
        "annotation serving.kserve.io/deploymentMode to Standard or RawDeployment.",
    ),
    "needs-dra": Wording(
        "warning",
        "the setting {setting} has no effect on {workload}, which gets no DRA claim from chartgen.",
        "Set {key}.access=dra, or remove {setting}.",
    ),
    "daemonset-consumes-device": Wording(
        "warning",
        "{workload} reserves a device on every node, which no other pod can then use.",
        "For an agent that only watches the devices, set {key}.adminAccess=true.",
    ),
    "own-host-variable": Wording(
        "warning",
        "container {container} of {workload} sets {variable} itself, "
        "which can expose devices that were not allocated to it.",
        "Remove the variable from the workload.",
    ),
    "zero-devices": Wording(
        "warning",
        "container {container} of {workload} asks for 0 of {resource}, so it gets no device.",
        "Set {key}.count to the number of devices that it should get.",
    ),
    "field-left-out": Wording(
        "warning",
        "chartgen cannot set {field} in {workload}, since that kind of workload has no such field.",
        "{advice}",
    ),
    "affinity-replaces-default": Wording(
        "warning",
        "chartgen added a node affinity to {workload}, so the workload's operator no longer "
        "applies a default affinity.",
        "{advice}",
    ),
    "companion-elsewhere": Wording(
        "warning",
        "the pods of {workload} can run in any namespace, but they need {object}, which is "
        "created in only one.",
        "{advice}",
    ),
    "runtime-class-not-created": Wording(
        "note",
        "the GPU pods use the RuntimeClass {name}, and cannot start unless the cluster already "
        "has it.",
        "Check with `kubectl get runtimeclass`. If it is missing, set "
        "{key}.createRuntimeClass=true. Or name your platform with {key}.clusterPlatform: if "
        "that platform needs no RuntimeClass, chartgen uses none.",
    ),
    "platform-recognised": Wording(
        "note",
        "this cluster looks like {platform}.",
        "{advice}",
    ),
    "device-held": Wording(
        "note",
        "{workload} already asks for a device through {resource}, so it gets no second one.",
        "Remove that request from the workload to let chartgen ask for the device.",
    ),
    "no-shared-memory": Wording(
        "note",
        "{workload} has several devices and only the default 64 MiB of /dev/shm, which NCCL and "
        "PyTorch outgrow.",
        "Mount an emptyDir with `medium: Memory` at /dev/shm, as `chartgen render` does with "
        "{key}.sharedMemory=8Gi.",
    ),
    "admin-access": Wording(
        "note",
        "{workload} has a claim with adminAccess, which its namespace must allow.",
        "Label the namespace resource.kubernetes.io/admin-access=true.",
    ),
    "daemonset-split": Wording(
        "note",
        "chartgen split {workload}, since a pod with GPU access cannot start on a node without a "
        "GPU. The new DaemonSet {name} has the GPU, and runs only on nodes with any of the labels "
        "{labels}. The original runs without a GPU on the remaining nodes.",
        "Check that your GPU nodes have one of those labels. If every node has a GPU, set "
        "{key}.placement=any to keep a single DaemonSet.",
    ),
    "passed-through": Wording(
        "note",
        "{workload} already has GPU access and stays as it is.",
        "To change any setting, use `chartgen render --replace`.",
    ),
}

# Only a chart's templates raise these.
TEMPLATE_CODES = {
    "not-wrapped": Wording(
        "error",
        "templates/{file} must begin and end with a line that chartgen wrote. One of those lines "
        "is missing, or other content stands above or below them.",
        "The chart's maintainer must run `chartgen generate`.",
    ),
    "aliased-setting": Wording(
        "error",
        "this chart does not read the value {usual}.",
        "Set {alias} instead.",
    ),
    "kind-left-out": Wording(
        "error",
        "{workload} needs one DaemonSet for GPU nodes and one for the others, but this chart was "
        "generated without support for DaemonSets.",
        "Add DaemonSet to the list `kinds` in chartgen.yaml, and run `chartgen generate`.",
    ),
    "unwritable-text": Wording(
        "error",
        "an object in templates/{file} has a value that Helm would alter when it rewrites the "
        "YAML.",
        "Remove the control character, the trailing blank lines or the number above 2^53.",
    ),
    "invalid-output": Wording(
        "error",
        "templates/{file} does not render valid YAML: {problem}.",
        "Correct that template, or the values that it prints.",
    ),
    "no-workload-on": Wording(
        "error",
        "GPU access is on, but these values render no workload that gets a GPU.",
        "Enable one of the workloads listed in chartgen.yaml, with the chart's own value for it, "
        "and check that {key}.perWorkload or {key}.targets does not leave it out. For no GPU, set "
        "{key}.enabled=false.",
    ),
    "not-offered": Wording(
        "error",
        "this chart was not generated to support {asked} with this vendor, platform, access and "
        "count. It offers: {offers}.",
        "Put the settings in a values file, and run `chartgen values CHART -f FILE --in-place`, "
        "which adds to that file what the chart needs to support them.",
    ),
    "needs-node-label": Wording(
        "note",
        "{workload} runs only on nodes with one of the labels in {key}.{vendor}.nodeLabels.",
        "{advice}",
    ),
}
