"""Diagnostics of the commands that write into charts."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "needs-migration": Wording(
        "error",
        "this chart is in the older format {version}.",
        "Run `chartgen generate` on it first.",
    ),
    "library-needs-migration": Wording(
        "error",
        "this chart and its library are in an older format, and must change together.",
        "Give both to `chartgen generate`. The library is in {library}.",
    ),
    "migration-changes-objects": Wording(
        "error",
        "in the new format this chart would give other objects:{changes}",
        "Nothing was written. If a changed profile is the cause, or you accept this, add --force.",
    ),
    "migration-not-checked": Wording(
        "warning",
        "Helm cannot render this chart as it was, so nothing proves that its objects stay:\n"
        "{output}",
        "Compare them yourself. Values that it needs go under snapshot.values in chartgen.yaml.",
    ),
    "pods-will-restart": Wording(
        "warning",
        "with some values, the chart now gives other objects:{changes}",
        "Tell its users. `chartgen snapshot` shows each difference.",
    ),
    "now-by-offer": Wording(
        "note",
        "this chart now takes these values only as it offers them: {names}. It offers: {offers}.",
        "List what its users need under offers in chartgen.yaml. For anything else they can run "
        "`chartgen values`.",
    ),
    "now-exact": Wording(
        "note",
        "the templates now hold the manifests' own GPU lines. The new keys under {key} keep what "
        "the pods had from their profile.",
        "Delete those keys if the pods should be exactly as in the manifests.",
    ),
    "not-inline": Wording(
        "error",
        "this chart cannot have the inline style, because {reason}.",
        "Use `--style wrap`, or `style: wrap` in chartgen.yaml, which serves any chart.",
    ),
    "style-is-wrap": Wording(
        "note",
        "the chart has the style wrap, because {reason}.",
        "Its GPU values work as in the inline style, with more generated lines.",
    ),
    "no-places": Wording(
        "error",
        "this template has no line with $gpu.container, so its pod would get no GPU.",
        "Put that line back, or set style: wrap in chartgen.yaml.",
    ),
    "field-has-no-place": Wording(
        "warning",
        "{field} does not take what $gpu has for it, so Helm stops where the pod needs that.",
        "Join the two as the other fields do, or set style: wrap in chartgen.yaml.",
    ),
    "place-edited": Wording(
        "error",
        "$gpu is still used on these lines, which are no longer as chartgen wrote them: {lines}.",
        "Take it out of them, and run the command again.",
    ),
    "lines-not-restored": Wording(
        "warning",
        "the template has changed where these GPU lines stood before they were adopted:\n{text}",
        "Put them back by hand, or the chart's GPU values do less than they did.",
    ),
    "invalid-offer": Wording(
        "error", "this cannot be offered: {problem}", "Correct it, or remove it."
    ),
    "cannot-render": Wording(
        "error",
        "this file does not render: {problem}.",
        "Write [[ NAME ]] for a variable, which is one of {variables}.",
    ),
    "line-must-ask": Wording(
        "warning",
        "this line reads a GPU setting itself, so it does not see {key}.perWorkload.{name}.",
        'Ask chartgen: include (print $.Template.BasePath "/chartgen/_engine.tpl") '
        '(dict "root" $ "workload" "{name}") | fromYaml has enabled, vendor, count and access.',
    ),
    "chart-asks-for-another-vendor": Wording(
        "error",
        "{workload} asks for {resource} already, and would need a device of {vendor} as well.",
        "Remove that from the chart's values or templates, or choose that vendor.",
    ),
    "library-mismatch": Wording(
        "error",
        "the chart {chart} and its library come from versions of chartgen that do not match.",
        "Run `chartgen generate` on both with one version, and then `helm dependency update`.",
    ),
    "not-a-library": Wording(
        "error",
        "{problem}.",
        "Make a library with `chartgen new DIR --as-library`, and name that folder.",
    ),
    "library-differs": Wording(
        "error",
        "the library and this chart have different {what}, so this move would change pods.",
        "Put the team's profiles under vendorsDirs in the project file, which serves both.",
    ),
    "dependencies-changed": Wording(
        "note",
        "the chart no longer depends on the library.",
        "Run `helm dependency update`, and delete the library from charts/ if it stays there.",
    ),
    "unknown-workload": Wording(
        "error", "the chart has no workload {name}.", "Ask about one of {found}."
    ),
    "not-a-chart": Wording(
        "error",
        "there is no Chart.yaml here.",
        "Give an unpacked chart's folder. For a chart that you cannot edit, use `chartgen values`.",
    ),
    "folder-not-empty": Wording(
        "error",
        "this already exists and is not an empty folder.",
        "Choose another name, or use `chartgen attach` on an existing chart.",
    ),
    "already-attached": Wording(
        "error",
        "chartgen is already attached to this chart.",
        "Add workloads with --template, --target or --all. For other changes, edit chartgen.yaml "
        "and run `chartgen generate`.",
    ),
    "not-attached": Wording(
        "error", "chartgen is not attached to this chart.", "Run `chartgen attach` on it first."
    ),
    "invalid-config": Wording("error", "{problem}.", "Correct the key or value."),
    "unknown-api-version": Wording(
        "error",
        "'{found}' is not a version that this chartgen reads; it reads {known}.",
        "Upgrade chartgen.",
    ),
    "values-key-occupied": Wording(
        "error",
        "the chart already uses the values key '{key}'.",
        "If that is its own GPU block, take it over with `attach --adopt`. Otherwise choose a free "
        "key with --values-key, or valuesKey in chartgen.yaml, such as gpuAccess.",
    ),
    "subchart-workload": Wording(
        "error",
        "{workload} belongs to the subchart {subchart}, whose templates this chart cannot wrap.",
        "Run `chartgen values CHART --target {workload}` for the values that give it a GPU, "
        "or attach the subchart's own source.",
    ),
    "invalid-template": Wording(
        "error", "cannot wrap this template: {problem}.", "Check it with `helm template`."
    ),
    "cannot-edit": Wording(
        "error",
        "cannot change this file in place: {problem}.",
        "Write that part as plain block YAML, without braces or anchors, "
        "and end the file with a newline.",
    ),
    "attach-unproven": Wording(
        "error",
        "attach tried its changes on a copy, where {problem}. The chart is unchanged.",
        "If you cannot correct that, `chartgen values` or a post-renderer can give the chart GPU "
        "access without changing it.",
    ),
    "edited-by-hand": Wording(
        "error",
        "generated files were edited by hand: {files}. Regenerating would do this:\n{diff}",
        "Move the edit into values or your own templates, then regenerate with --force.",
    ),
    "detach-unsafe": Wording(
        "error",
        "cannot detach, because {problem}.",
        "Move or remove that first, or detach anyway with --force.",
    ),
    "target-depends-on-release": Wording(
        "warning",
        "the workload {name} differs from another in its template only by its name, so it is "
        "chosen as {match}. Under another release name or other values, that may not match.",
        "Give the workload a label or a template of its own, and attach again.",
    ),
    "container-depends-on-release": Wording(
        "warning",
        "the chosen container of {workload} has another name with {trial}, so it is then not "
        "found.",
        "Annotate the pod with kubectl.kubernetes.io/default-container, or give the container a "
        "fixed name.",
    ),
    "own-gpu-block": Wording(
        "warning",
        "the chart seems to have a GPU switch of its own, and would now have two.",
        "To keep a single switch, run `chartgen detach`, and attach again with --adopt {flags}.",
    ),
    "library-changed": Wording(
        "note",
        "the library has changed, and its charts render with the copy that Helm last fetched.",
        "Raise its version if you have not, and run `helm dependency update` for each chart.",
    ),
    "value-not-declared": Wording(
        "warning",
        "no template seems to read this value, and the chart's schema refuses it.",
        "Correct its spelling, or declare it in values.schema.json.",
    ),
    "nothing-to-adopt": Wording(
        "error",
        "the chart has no GPU switch at {key}.enabled.",
        "Name its GPU block with --values-key, and a switch of another name with --alias "
        "PATH=enabled.",
    ),
    "adoption-changes-pods": Wording(
        "error",
        "adopting the chart's GPU block would change what its users get: {problem}. The chart "
        "is unchanged.",
        "Check the aliases and the profiles, and choose only workloads that the block gives a GPU.",
    ),
    "adoption-may-change-pods": Wording(
        "warning",
        "{problem}. chartgen tried these values as a test, so it may be that no user has them.",
        "If users do set that flag, attach again, and give a whole values file of theirs with -f.",
    ),
    "adopted-block-left": Wording(
        "warning",
        "the chart's own GPU values stay, but only its own templates act on them now.",
        "If you deleted template lines after adopting them, restore those from version control.",
    ),
    "value-kept": Wording(
        "warning",
        "this key stays as it is in the chart, though the profile now has: {theirs}",
        "Take the profile's value by hand if you want it.",
    ),
    "never-chosen": Wording(
        "warning",
        "{template} is wrapped, but none of its workloads is chosen.",
        "Add `{entry}` here, or remove the template from the list `templates`.",
    ),
    "snapshots-left": Wording(
        "note",
        "the snapshots stay, and are no longer in .helmignore.",
        "Delete them if you do not need them.",
    ),
}
