# The plain pod fields. Both engines copy each from the settings into the pod, in this order,
# and the lift takes it out again.
#
#   key      the field's key in the settings
#   sources  where the settings hold it: in the vendor's profile, in the target, or in both
#   of       pod, or container for each chosen container
#   path     where it goes, in the pod spec or the container
#   ownRule  the lift has a rule of its own for what a profile puts there
- {key: env, sources: [profile], of: container, path: env, ownRule: true}
- {key: tolerations, sources: [profile, target], of: pod, path: tolerations, ownRule: true}
- {key: nodeSelector, sources: [target], of: pod, path: nodeSelector}
- {key: supplementalGroups, sources: [profile], of: pod, path: securityContext.supplementalGroups}
