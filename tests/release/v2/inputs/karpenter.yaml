apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: gaudi
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [dl1.24xlarge]}
