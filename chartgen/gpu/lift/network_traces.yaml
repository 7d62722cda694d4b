# What a hand-written pod may show of a network, beyond what the network's layer would add.
# In the lists, * stands for any text.
#
#   signs   any one of these shows that the pod uses the network
#   hints   these show that it was meant to
#   parts   these belong to the network, and go with it
#
# Each of the three may list resources, variables, annotations, hostPaths, capabilities and the images of
# sidecars. The two TCPX networks have no layer: their sidecar's version belongs to the node.
efa:
  hints: {variables: [FI_EFA_*]}
  parts:
    resources: [hugepages-2Mi]
    variables: [FI_PROVIDER]
    hostPaths: [/opt/amazon/*, /dev/infiniband*]
    capabilities: [IPC_LOCK]
gke-rdma:
  signs: {hostPaths: [/home/kubernetes/bin/gib*], resources: [networking.gke.io.networks/rdma*]}
  parts:
    resources: [networking.gke.io.networks/*]
    variables: [NCCL_NET, NCCL_TUNER_CONFIG_PATH]
    hostPaths: [/home/kubernetes/bin/nvidia*]
    capabilities: [IPC_LOCK]
infiniband:
  signs: {resources: [rdma/*]}
  parts: {hostPaths: [/dev/infiniband*]}
gke-tcpx:
  signs: {variables: [NCCL_GPUDIRECTTCPX_*], images: ["*/gpudirect-tcpx/tcpgpudmarxd*"]}
  parts: &tcpx
    resources: [networking.gke.io.networks/*]
    annotations: [networking.gke.io/interfaces, networking.gke.io/default-interface, devices.gke.io/container.*]
    hostPaths: [/home/kubernetes/bin/nvidia*, /run/tcpx*, /dev/aperture_devices]
    capabilities: [IPC_LOCK]
gke-tcpxo:
  signs: {variables: [NCCL_FASTRAK_*], images: ["*/gpudirect-tcpxo/tcpgpudmarxd*"], hostPaths: [/dev/aperture_devices]}
  parts: *tcpx
