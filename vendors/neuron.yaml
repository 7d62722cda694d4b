# AWS Inferentia and Trainium. Their device files are numbered, so access host mounts none.

# -- Resource for access devicePlugin; aws.amazon.com/neuroncore counts cores instead. More than
# one device but not all of a node's needs the Neuron scheduler extension.
resourceName: aws.amazon.com/neuron
# -- Other ways to hold one.
deviceNames: [aws.amazon.com/neuron*]
# -- DeviceClass for access dra.
deviceClassName: neuron.aws.com
# -- Any one of these marks a node as having Neuron devices.
nodeLabels:
  # Karpenter
  - {key: karpenter.k8s.aws/instance-accelerator-manufacturer, values: [aws]}
  # Elsewhere no label says so, and only the instance type tells
  - key: node.kubernetes.io/instance-type
    values: [
      inf1.xlarge, inf1.2xlarge, inf1.6xlarge, inf1.24xlarge,
      inf2.xlarge, inf2.8xlarge, inf2.24xlarge, inf2.48xlarge,
      trn1.2xlarge, trn1.32xlarge, trn1n.32xlarge,
      trn2.3xlarge, trn2.48xlarge, trn2u.48xlarge]
# -- What sets such a label, for those who must know.
nodeLabelAdvice: EKS sets node.kubernetes.io/instance-type.
# -- Added to the pods' own tolerations.
tolerations:
  - {key: aws.amazon.com/neuron, operator: Exists, effect: NoSchedule}
# -- Counterparts that the images' makers publish. A star stands for the version.
imageRules:
  - name: ghcr.io/huggingface/text-generation-inference
    tag: "*"
    newTag: "*-neuron"
    firstVersion: 3.1.1
# -- What each clusterPlatform changes.
platforms:
  eks: {spellings: {auto: efa}}
# -- The fast networks between nodes. The number of adapters varies by type, so set networkAdapters.
networks:
  efa:
    skipOn: [gke, gke-autopilot, aks]
    adapterName: vpc.amazonaws.com/efa
    adapterClass: efa.networking.k8s.aws
