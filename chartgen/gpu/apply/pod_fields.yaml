# The plain pod fields. `render` and a chart copy each from the settings into the pod,
# and the lift takes it out again.
#
#   key      the field's key in the settings
#   sources  where the settings hold it: in the vendor's profile, in the target, or in both;
#            a list is added from each, and otherwise the target's value wins
#   of       pod, podMetadata, workload, or container for each chosen container
#   path     where it goes in that
#   podsOnly it is left out of a kind that has only some of a pod's fields
#   ownRule  the lift has a rule of its own for what a profile puts there
- {key: env, sources: [profile], of: container, path: env, ownRule: true}
- {key: tolerations, sources: [profile, target], of: pod, path: tolerations, ownRule: true}
- {key: nodeSelector, sources: [profile, target], of: pod, path: nodeSelector}
- {key: supplementalGroups, sources: [profile], of: pod, path: securityContext.supplementalGroups}
- {key: schedulerName, sources: [profile, target], of: pod, path: schedulerName, podsOnly: true}
- {key: priorityClassName, sources: [profile, target], of: pod, path: priorityClassName, podsOnly: true}
- {key: podLabels, sources: [profile, target], of: podMetadata, path: labels}
- {key: podAnnotations, sources: [profile, target], of: podMetadata, path: annotations}
- {key: workloadLabels, sources: [profile, target], of: workload, path: metadata.labels}
