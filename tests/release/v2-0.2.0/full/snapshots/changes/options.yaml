# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - options/other-values
objects:
  DaemonSet/release-name-agent:
    - field: spec.template.spec.containers[agent].image
      when: always
      set: my-image
  Deployment/release-name-server:
    - field: spec.template.spec.containers[server].image
      when: always
      set: my-image
