# chartgen's settings for this chart. After a change, run `chartgen generate`.
apiVersion: [[ config.version ]]
style: [[ config.style ]]
# Where in the values the GPU settings are.
[[ compact({"valuesKey": config.values_key}) ]]
[% if config.library %]
# The library chart that holds the GPU templates. Without this key, the chart gets its own.
[[ compact({"library": config.library}) ]]
[% if config.library_repository %]
[[ compact({"libraryRepository": config.library_repository}) ]]
[% endif %]
[% endif %]
# The vendors that users can choose. The first is the default.
[[ compact({"profiles": config.profiles | list}) ]]
[% if config.vendors_dirs %]
# Folders of your own profiles.
[[ compact({"vendorsDirs": config.vendors_dirs | list}) ]]
[% endif %]
# The workloads' templates.
[[ compact({"templates": config.templates | list}) ]]
[% if config.workloads %]
# The workloads that get GPU access, by template.
workloads:
[% for key, choice in config.workloads.items() %]
  [[ flow(key) ]]: [[ flow(choice) ]]
[% endfor %]
[% endif %]
[% if config.adopted_keys is not none %]
# The chart had a GPU block of its own. These of its keys are settings too, and the others stay yours.
[[ compact({"adoptedKeys": config.adopted_keys | list}) ]]
[% endif %]
[% if config.aliases %]
# The chart's own spellings of settings.
[[ compact({"aliases": config.aliases}) ]]
[% endif %]
[% if config.value_aliases %]
# The chart's own values that stand for a value of a setting.
[[ compact({"valueAliases": config.value_aliases | list}) ]]
[% endif %]
[% if config.comment_style %]
# The tool whose comments values.yaml has.
commentStyle: [[ config.comment_style ]]
[% endif %]
[% if config.is_minimal %]
# The chart has no DRA, no platforms, no creation of RuntimeClasses and no OpenCL file.
minimal: true
[% endif %]
[% include "chartgen-offers.yaml" %]
[% if config.kinds %]
# Kinds of workload that the chart can render, though its templates do not spell them out.
[[ compact({"kinds": config.kinds | list}) ]]
[% endif %]
[% if config.workload_kinds %]
# Custom resources that chartgen does not know, and where each keeps its pods.
[[ compact({"workloadKinds": config.workload_kinds | list}) ]]
[% endif %]
[% if not config.schema %]
# Another tool writes values.schema.json, so the templates check the GPU values themselves.
schema: false
[% endif %]
[% if config.hide_values %]
# The chart prints or hashes all of .Values, so the GPU block is taken out of them while it is off.
hideValuesWhenOff: true
[% endif %]
[% if config.snapshot %]
# For `chartgen snapshot`.
[[ compact({"snapshot": config.snapshot}) ]]
[% endif %]
