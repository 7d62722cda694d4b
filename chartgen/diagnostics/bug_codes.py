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
        "Guard the value with `if` or `with`, or give it a default.",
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
        "the chart refuses {file}: {words}.",
        "Correct the values in that file, or the check that refuses them.",
    ),
    "key-twice": Wording(
        "error",
        "the template prints {field} twice. Helm keeps the last one, and other tools refuse it.",
        "Merge the two keys into one.",
    ),
    "object-twice": Wording(
        "error", "the chart prints {object} twice.", "Give each its own name or condition."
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
        "in {object}, the file {name} is not valid YAML or JSON, so its program cannot read it.",
        "Check the indentation and the quotes of what the template prints into it.",
    ),
    "image-incomplete": Wording(
        "warning",
        "in {object}, {field} has an empty name or tag, so its pod cannot start.",
        "Give the value a default, such as .Chart.AppVersion, or ask for it with `required`.",
    ),
    "refers-to-nothing": Wording(
        "warning",
        "in {object}, {field} names {what}.",
        "Make the names match, and render both under the same condition.",
    ),
    "value-unread": Wording(
        "warning", "no template reads {name}, so it changes nothing.", "Use it, or remove it."
    ),
    "value-only-tested": Wording(
        "warning",
        "the templates test {name}, and never print what is in it.",
        "Check whether they print another value in its place.",
    ),
    "default-swapped": Wording(
        "warning",
        "`default` has its arguments the wrong way round, so {name} changes nothing.",
        "Put the fallback first, and the value last.",
    ),
    "version-test-strict": Wording(
        "warning",
        "the test {limit} is false on EKS and GKE, whose versions have a suffix such as -eks-1.",
        "Add -0 to the version in the test.",
    ),
    "wrong-condition": Wording(
        "warning",
        "this `if` tests {other}, but its body uses {name} instead.",
        "Use the same value in the condition and in the body.",
    ),
    "unsteady-immutable-field": Wording(
        "error",
        "in {object}, {field} changes with the chart's version, and Kubernetes does not let it "
        "change. So an upgrade fails.",
        "Keep the version out of this field. Existing releases must then delete the object once.",
    ),
    "immutable-field-changed": Wording(
        "error",
        "in {object}, {field} differs from the earlier chart's, and Kubernetes does not let it "
        "change. So an upgrade fails.",
        "Keep it as it was, or tell your users to delete the object first.",
    ),
    "claim-vanishes": Wording(
        "error",
        "the earlier chart made {object}, and this one does not. On an upgrade, {fate}.",
        "Keep its name, or tell your users how to move their data.",
    ),
    "value-dropped": Wording(
        "warning",
        "the earlier chart read {name}, and this one does not.",
        "Keep reading it, or call `fail` if a user still sets it.",
    ),
    "chart-not-checked": Wording(
        "note", "this chart was not checked, since it does not render.", "{remedy}"
    ),
}
