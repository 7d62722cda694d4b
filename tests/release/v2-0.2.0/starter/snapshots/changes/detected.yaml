# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - detected/gpu-operator
  - detected/openshift
  - detected/eks
  - detected/gke
  - detected/k3s
objects:
  ConfigMap/release-name-starter-deployment-opencl-icd:
    - when: always
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: release-name-starter-deployment-opencl-icd
          labels:
            app.kubernetes.io/instance: release-name
            app.kubernetes.io/managed-by: Helm
            app.kubernetes.io/name: starter
            app.kubernetes.io/version: 999.0.0
            helm.sh/chart: starter-0.0.0
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
  Deployment/release-name-starter:
    - field: metadata.annotations."chartgen/gpu"
      when: always
      set: vendor=nvidia access=devicePlugin count=1
    - field: spec.template.spec.containers[starter].env
      when: always
      append: [{name: NVIDIA_DRIVER_CAPABILITIES, value: all}]
    - field: spec.template.spec.containers[starter].resources.limits."nvidia.com/gpu"
      when: always
      set: 1
    - field: spec.template.spec.containers[starter].volumeMounts
      when: always
      append: [{name: opencl-icd, mountPath: /etc/OpenCL/vendors/nvidia.icd, readOnly: true, subPath: nvidia.icd}]
    - field: spec.template.spec.runtimeClassName
      when: [detected/gpu-operator, detected/k3s]
      set: nvidia
    - field: spec.template.spec.tolerations
      when: always
      append: [{key: nvidia.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.volumes
      when: always
      append: [{name: opencl-icd, configMap: {name: release-name-starter-deployment-opencl-icd}}]
