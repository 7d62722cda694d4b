# Any other device: fill in what it needs. Every profile takes all of these keys.

# -- RuntimeClass of the pods.
runtimeClassName: ""
# -- Handler of the class, when createRuntimeClass is true. Empty means the class's name.
runtimeHandler: ""
# -- Variables for the chosen containers.
env: []
# -- Volumes for the pods.
volumes: []
# -- Mounts for the chosen containers.
volumeMounts: []
# -- Names of the variables and volumes that apply to access host alone.
hostAccessOnly: []
# -- OpenCL ICD file to project, as {filename: acme.icd, library: libacme.so}.
openclIcd: {}
# -- Pod annotation that carries cdiDevice; {container} stands for each chosen container.
cdiAnnotation: ""
# -- Resource for access devicePlugin, such as example.com/gpu.
resourceName: ""
# -- DeviceClass for access dra.
deviceClassName: ""
# -- Labels, as {key, values}, of which any one marks a node as having the device.
nodeLabels: []
# -- What sets such a label, for those who must know.
nodeLabelAdvice: ""
# -- Added to the pods' own tolerations.
tolerations: []
# -- Limits and requests that go with an allocated device, such as hugepages.
resources: {}
# -- Groups for the pods.
supplementalGroups: []
# -- Replaces the chosen containers' image.
image: ""
# -- Appended to the chosen containers' image tag, such as -rocm.
imageTagSuffix: ""
# -- Counterparts of public images, as {name: example.com/app, tag: "*", newTag: "*-acme"}.
imageRules: []
# -- Other resources, DeviceClasses and pod annotations by which a pod holds the device; * is any text.
deviceNames: []
# -- Why access host cannot work, which makes it an error.
noHostAccess: ""
# -- CDI device for access host when cdiDevice is empty.
hostCdiDevice: ""
# -- Labels that a node must have, added to the pods' own.
nodeSelector: {}
# -- Labels and annotations for the pods, and labels for the workload itself. Its own values win.
podLabels: {}
podAnnotations: {}
workloadLabels: {}
# -- The pods' scheduler and PriorityClass, unless they name their own.
schedulerName: ""
priorityClassName: ""
# -- The one label by which to ask for a model, and the labels of which a pod must select one.
deviceModelLabel: ""
needsModel: []
# -- The node labels that name a model, as {key: example.com/model, spelling: product}.
modelLabels: []
# -- The models, as {x1: {memory: 24, product: [Acme-X1]}}.
models: {}
# -- The choices of fastNetwork and of sharingMethod, and a platform's names for them.
networks: {}
sharingMethods: {}
spellings: {}
# -- What each clusterPlatform changes, as {eks: {runtimeClassName: ""}}.
platforms: {}
