"""Diagnostics about objects that the API server would refuse, and about the bugs of a chart.

Snapshots recognise a known bug by its message, so a reworded message makes the bug count as new.
"""

from chartgen.diagnostics.wording import Wording

_OF_A_FIELD = "in {object}, {field} {complaint}."
OBJECT_CODES = {
    "unknown-field": Wording("error", _OF_A_FIELD, "Correct its name or its indentation."),
    "wrong-type": Wording(
        "error", _OF_A_FIELD, "Correct the field, or Kubernetes refuses the object."
    ),
    "missing-field": Wording(
        "error", _OF_A_FIELD, "Add the field, or Kubernetes refuses the object."
    ),
    "invalid-field": Wording(
        "error", _OF_A_FIELD, "Correct the field, or Kubernetes refuses the object."
    ),
    "api-not-served": Wording(
        "error",
        "{object} cannot be created, since {complaint}.",
        "Remove the object, or print it only if .Capabilities.APIVersions has its API.",
    ),
}
CHART_CODES = {
    "template-fails": Wording(
        "error",
        "Helm stops: {words}.",
        "If a value may be unset, test it first with `if` or `with`, or give it a default.",
    ),
    "broken-yaml": Wording(
        "error",
        "the template prints broken YAML: {words}.",
        "Check its indentation and its quotes. With --debug, Helm prints the text.",
    ),
    "not-an-object": Wording(
        "error",
        "the template prints a document with no {lack}.",
        "Check the template's conditions, and the white space that they trim.",
    ),
    "own-values-refused": Wording(
        "error",
        "the chart refuses its own values file {file}: {words}.",
        "Correct the values in that file, or the check that refuses them.",
    ),
    "schema-invalid": Wording(
        "error",
        "Helm rejects this schema, and so every install: {words}.",
        "Correct that part of the schema.",
    ),
    "key-twice": Wording(
        "error",
        "the template prints {field} twice. Helm keeps the last one, and other tools refuse it.",
        "Merge the two keys into one.",
    ),
    "object-twice": Wording(
        "error",
        "the chart prints {object} twice.",
        "Rename one of the two, or print them under conditions that exclude each other.",
    ),
    "stray-text": Wording(
        "warning",
        "in {object}, {field} has a text like {text}, which Go prints for a value that is missing "
        "or has another type.",
        "Give the value a default, or convert it with toString, int or toYaml.",
    ),
    "items-joined": Wording(
        "warning",
        "in {object}, two items of {field} are printed as one.",
        "Print the list with toYaml, or keep the line break between its items.",
    ),
    "broken-file": Wording(
        "warning",
        "in {object}, the file {name} cannot be parsed, so its program cannot read it.",
        "Check the indentation and the quotes of what the template prints into it.",
    ),
    "image-incomplete": Wording(
        "warning",
        "in {object}, {field} has an empty name or tag, so its pod cannot start.",
        "Give the value a default, such as .Chart.AppVersion, or ask for it with `required`.",
    ),
    "image-invalid": Wording(
        "warning",
        "in {object}, {field} is not a valid name of an image, so its pod cannot start.",
        "Check the separators and the white space between its registry, name, tag and digest.",
    ),
    "stray-quote": Wording(
        "warning",
        "in {object}, {field} ends in a quote that nothing opens, which becomes part of the text.",
        "Remove the quote, or add the opening one.",
    ),
    "selects-too-much": Wording(
        "warning",
        "in {object}, the selector also matches {other}.",
        "Give each workload's pods a label of their own, such as app.kubernetes.io/component, and "
        "select by it.",
    ),
    "scraped-twice": Wording(
        "note",
        "{object} scrapes each pod twice, through the Services {one} and {other}.",
        "Give one of the Services a label of its own, and select by it.",
    ),
    "object-unused": Wording(
        "note",
        "with these values the chart still makes {object}, but nothing uses it.",
        "Put the object under the same condition as the lines that refer to it.",
    ),
    "account-ignored": Wording(
        "warning",
        "{object} runs as the default ServiceAccount, although these values name another account.",
        "Set the pod's serviceAccountName even when the chart does not create the account.",
    ),
    "container-unrestricted": Wording(
        "note",
        "in {object}, {field} has no securityContext, unlike another container of its pod. So a "
        "namespace with the restricted Pod Security level refuses the pod.",
        "Give this container the same securityContext.",
    ),
    "secret-regenerated": Wording(
        "note",
        "this Secret gets new random data at each upgrade, while running pods may keep the old.",
        "Read the installed Secret with `lookup`, and generate the data only if there is none.",
    ),
    "merge-changes-value": Wording(
        "warning",
        "this merge changes the value {name} itself, so other templates that read it get the "
        "merged keys too.",
        "Merge into a copy, with `deepCopy`.",
    ),
    "wrong-field": Wording(
        "warning",
        "the value {name} is printed under the field {field}, but its name suggests that it "
        "belongs under another field.",
        "Move the value to the field that its name suggests. Here, print the value that is meant "
        "for this field.",
    ),
    "twin-differs": Wording(
        "note",
        "the chart can render either this workload or the one in {other}. This workload's pod "
        "lacks fields that the pod in {other} has: {names}.",
        "Give both pods the same fields, or define the pod once in a named template.",
    ),
    "refers-to-nothing": Wording(
        "warning",
        "in {object}, {field} names {what}.",
        "Make the names match, and render both under the same condition.",
    ),
    "value-unread": Wording(
        "warning",
        "no template reads the value {name}, so setting it changes nothing.",
        "Use it, or remove it.",
    ),
    "value-only-tested": Wording(
        "warning",
        "the value {name} is only used in the condition of an `if`, so its entries never reach an "
        "object.",
        "Print it inside that `if`. Check whether the body prints another value by mistake.",
    ),
    "default-swapped": Wording(
        "warning",
        "`default` has its arguments the wrong way round, so setting {name} changes nothing.",
        "Put the fallback first, and the value last.",
    ),
    "version-test-strict": Wording(
        "warning",
        "the semverCompare constraint {limit} is never met on EKS and GKE, whose versions have a "
        "suffix such as -eks-1.",
        "Add -0 to the constraint's version, as in >=1.25-0, so that it accepts a suffix.",
    ),
    "false-ignored": Wording(
        "warning",
        "setting {name} to false has no effect, since the template treats false as if the value "
        "were not set.",
        'Test whether it is set with `kindIs "bool"`, or give it a default in values.yaml.',
    ),
    "zero-ignored": Wording(
        "note",
        "setting {name} to 0 has no effect, since the template treats 0 as unset.",
        'Use `kindIs "invalid"` to test whether the value is unset, or give it a default in '
        "values.yaml.",
    ),
    "switch-not-tested": Wording(
        "warning",
        "this `if` tests the map {name}, so it is true even if {name}.enabled is false.",
        "Test {name}.enabled instead.",
    ),
    "int-test-only": Wording(
        "warning",
        "this line tests whether {name} is an integer. A number from a values file never passes "
        "that test, since Helm reads it as float64.",
        'Accept "float64" in the test too.',
    ),
    "value-miscased": Wording(
        "warning",
        "the template reads {name}, but values.yaml spells it {other}.",
        "Use one spelling, since upper and lower case differ.",
    ),
    "field-not-in-root": Wording(
        "warning",
        ".{name} is always empty here, since outside `with` and `range` the dot is Helm's root "
        "object, which has no such field.",
        "Write the value's whole path, starting with .Values.",
    ),
    "cluster-version-raw": Wording(
        "warning",
        "the template uses the cluster's Kubernetes version as {use}. That fails where the version "
        "has a suffix, such as +k3s1, as it does on EKS, GKE and k3s.",
        "Extract the version's numbers first, with `semver` or `regexFind`.",
    ),
    "chart-version-raw": Wording(
        "note",
        "this label contains the chart's version. A version with a + makes the label invalid, "
        "and Flux can add a + to the version.",
        'Pipe the version through `replace "+" "_"`.',
    ),
    "empty-item": Wording(
        "warning",
        "in {object}, {field} has an item with no value, which the program gets as an empty text.",
        "Put the item's dash inside the `if` too.",
    ),
    "variable-twice": Wording(
        "warning",
        "in {object}, a container has the variable {name} twice. Server-side apply refuses that.",
        "Print it only once.",
    ),
    "volume-not-mounted": Wording(
        "note",
        "in {object}, these values add the volume {name}, but no container mounts it.",
        "Print the volume and its mount under the same condition.",
    ),
    "role-not-bound": Wording(
        "warning",
        "no RoleBinding names {object}, so it grants nothing.",
        "Add a RoleBinding, under the same condition as the Role.",
    ),
    "namespace-differs": Wording(
        "warning",
        "{object} ignores namespaceOverride, which most of the chart's objects follow.",
        "Print its metadata.namespace as the other templates do.",
    ),
    "namespace-unset": Wording(
        "note",
        "{object} has no namespace, unlike most of the chart's objects. So `helm template | "
        "kubectl apply` may put it in a different namespace from them.",
        "Print its metadata.namespace as the other templates do.",
    ),
    "common-metadata-left-out": Wording(
        "note",
        "the chart has a value that adds {field} to nearly all its objects, but not to {object}.",
        "Make this template print that value too, as the others do.",
    ),
    "pod-ignores-value": Wording(
        "note",
        "the chart lets users set {names}, but this pod ignores what they set. It may fail to "
        "start in a cluster that needs such a setting.",
        "Use each such value in this template too, or give this pod a value of its own.",
    ),
    "domain-written-out": Wording(
        "note",
        "this template always prints cluster.local, even if {name} names another domain.",
        "Print {name} here.",
    ),
    "separator-joined": Wording(
        "warning",
        "an action trims the line break after this `---`, and joins it to the object's "
        "first line. So `helm lint` fails.",
        "Keep a line break after the `---`.",
    ),
    "replicas-with-scaler": Wording(
        "warning",
        "{object} sets {field} although an autoscaler scales it, so each upgrade resets the count.",
        "Leave replicas out while autoscaling is on.",
    ),
    "checksum-misplaced": Wording(
        "warning",
        "{object} has a checksum annotation that its pods lack, so a new checksum restarts no pod.",
        "Move the annotation to spec.template.metadata.",
    ),
    "storage-class-empty": Wording(
        "warning",
        'in {object}, {field} is "", so the cluster creates no volume, even if it has a default '
        "StorageClass.",
        "Print storageClassName only if the user gives one.",
    ),
    "registry-left-out": Wording(
        "warning",
        "in {object}, {field} lacks the registry that the same image has elsewhere in the chart.",
        "Build the image's name in one helper, and use that everywhere.",
    ),
    "wrong-condition": Wording(
        "warning",
        "this `if` tests the value {other}, but its body uses the value {name} instead.",
        "Use the same value in the condition and in the body.",
    ),
    "unsteady-immutable-field": Wording(
        "error",
        "in {object}, {field} changes with the chart's version, but the field is immutable. So "
        "an upgrade fails.",
        "Keep the version out of this field. Users with an existing release must then delete the "
        "object once, before they upgrade.",
    ),
    "immutable-field-changed": Wording(
        "error",
        "in {object}, {field} differs from the earlier chart's, and Kubernetes does not let it "
        "change. So an upgrade fails.",
        "Keep the field as it was, or tell your users to delete the object before they upgrade.",
    ),
    "claim-vanishes": Wording(
        "error",
        "the earlier chart made {object}, and this one does not. On an upgrade, {fate}.",
        "Keep its name, or tell your users how to move their data.",
    ),
    "value-dropped": Wording(
        "warning",
        "the earlier version of the chart read the value {name}, but this version ignores it, so "
        "users who set it lose its effect.",
        "Keep reading it, or call `fail` if a user still sets it.",
    ),
    "chart-not-checked": Wording(
        "note", "this chart was not checked, since it does not render.", "{remedy}"
    ),
}
