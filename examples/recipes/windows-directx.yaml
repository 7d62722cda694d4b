# DirectX in a Windows container, through the community device plugin that AKS installs.
gpu:
  vendor: custom
  custom:
    resourceName: microsoft.com/directx
  targets:
    - match: "*"
      nodeSelector: {kubernetes.io/os: windows}
