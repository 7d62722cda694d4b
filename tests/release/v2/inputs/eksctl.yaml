apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: demo, region: us-west-2}
managedNodeGroups:
  - {name: cpu, instanceType: m6i.large}
  - {name: small, instanceType: g6.xlarge, maxSize: 2}
  - {name: large, instanceType: g5.12xlarge, maxSize: 2}
  - {name: inferentia, instanceType: inf2.xlarge}
