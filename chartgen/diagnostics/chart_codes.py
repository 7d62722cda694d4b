"""Diagnostics of the commands that write into charts."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "needs-migration": Wording(
        "error",
        "this chart was generated in chartgen's older format {version}.",
        "Run `chartgen generate` on it first, to migrate it.",
    ),
    "library-needs-migration": Wording(
        "error",
        "this chart and the library chart that it depends on are in an older format of chartgen, "
        "and must be migrated together.",
        "Give both folders to `chartgen generate`. The library chart is in {library}.",
    ),
    "migration-changes-objects": Wording(
        "error",
        "after a migration to chartgen's new format, this chart would render different "
        "objects:{changes}",
        "Nothing was written. If you changed a vendor's profile and expect this, or you accept "
        "it, add --force.",
    ),
    "migration-not-checked": Wording(
        "warning",
        "Helm cannot render the chart in its old format, so chartgen cannot check that the "
        "migration keeps its objects the same:\n{output}",
        "Compare the objects yourself. If the chart needs values to render, list their files "
        "under snapshot.values in chartgen.yaml.",
    ),
    "pods-will-restart": Wording(
        "warning",
        "migrating the chart to chartgen's new format changes what it renders in these "
        "cases:{changes}",
        "Tell the chart's users, since an upgrade may restart their pods. `chartgen snapshot` "
        "shows each difference.",
    ),
    "now-by-offer": Wording(
        "note",
        "chartgen migrated the chart to its new format. For some settings, the chart's users can "
        "now choose only values listed under `offers` in chartgen.yaml. The settings are: "
        "{names}. The offers are: {offers}.",
        "Add each value that the chart's users need to `offers`, and run `chartgen generate`. A "
        "user who needs an unlisted value can run `chartgen values` on the chart.",
    ),
    "now-exact": Wording(
        "note",
        "chartgen migrated the chart to the new format. The old format gave pods extra GPU "
        "fields from the vendor's profile, and the new one does not. So that the pods stay the "
        "same, chartgen copied the extra fields into this file, under {key}.",
        "Keep the copied fields, or delete them if the pods should match your manifests exactly.",
    ),
    "not-inline": Wording(
        "error",
        "chartgen cannot write the GPU fields into this chart's templates (the inline style), "
        "because {reason}.",
        "Use `--style wrap`, or `style: wrap` in chartgen.yaml, which works for any chart.",
    ),
    "style-is-wrap": Wording(
        "note",
        "the chart uses the wrap style, because {reason}. In this style, the GPU fields are "
        "added to a template's output when Helm renders it.",
        "No action is needed. The GPU values work as in the inline style, which writes the "
        "fields into the template itself. The chart just has more generated lines.",
    ),
    "no-places": Wording(
        "error",
        "this template no longer has the line that prints $gpu.container. That line adds the GPU "
        "fields to the container, so without it the pod would get no GPU.",
        "Restore that line from version control. Or set `style: wrap` in chartgen.yaml, so that "
        "the fields are added to the template's output instead.",
    ),
    "field-has-no-place": Wording(
        "warning",
        "{field} in this template does not use the variable $gpu, which holds the GPU additions. "
        "If a pod needs an addition to this field, Helm stops with an error.",
        "Adapt one of these examples to your field. For a list: `concat (.Values.env | default "
        "list) $gpu.env`. For another field: `$gpu.image | default .Values.image`. Or print "
        "$gpu.pod with toYaml under the pod's spec. To avoid such edits, set `style: wrap` in "
        "chartgen.yaml.",
    ),
    "place-edited": Wording(
        "error",
        "chartgen must remove the lines that it added to print the GPU fields ($gpu). It cannot, "
        "since these lines were edited by hand: {lines}.",
        "Remove $gpu from those lines, and run the command again.",
    ),
    "lines-not-restored": Wording(
        "warning",
        "`detach` cannot put back these lines, which `attach --adopt` removed, since the template "
        "has changed around them:\n{text}",
        "Put them back by hand. Until then, the chart's GPU values do not set those fields.",
    ),
    "invalid-offer": Wording(
        "error",
        "chartgen cannot build these GPU values into the chart: {problem}",
        "Correct or remove the values where you gave them: under `offers` in chartgen.yaml, or "
        "with --offer.",
    ),
    "cannot-render": Wording(
        "error",
        "chartgen cannot render this Jinja template: {problem}.",
        "Write a variable as [[ NAME ]]. The variables are: {variables}.",
    ),
    "line-must-ask": Wording(
        "warning",
        "this line reads a chart-wide GPU value from .Values, so it ignores what users set for "
        "this workload under {key}.perWorkload.{name}.",
        "Read this workload's own settings instead. This expression returns them as a map, with "
        "the keys enabled, vendor, count and access: include (print $.Template.BasePath "
        '"/chartgen/_engine.tpl") (dict "root" $ "workload" "{name}") | fromYaml',
    ),
    "chart-asks-for-another-vendor": Wording(
        "error",
        "{workload} asks for {resource} already, and would need a device of {vendor} as well.",
        "Remove that resource from the chart's values or templates, or set {key}.vendor to the "
        "vendor that provides it.",
    ),
    "library-mismatch": Wording(
        "error",
        "the chart {chart} and its library chart were generated by versions of chartgen that do "
        "not match.",
        "Run `chartgen generate` on both with one version, and then `helm dependency update`.",
    ),
    "not-a-library": Wording(
        "error",
        "{problem}.",
        "Make a library chart with `chartgen new DIR --as-library`, and name that folder.",
    ),
    "library-differs": Wording(
        "error",
        "this chart and its GPU library chart have different {what}. So the pods would change "
        "when the chart starts or stops using the library.",
        "List the folder of your vendor profiles under vendorsDirs in the project's "
        "chartgen.yaml, so that both charts are generated from the same profiles.",
    ),
    "dependencies-changed": Wording(
        "note",
        "the chart no longer depends on the library chart that held its GPU templates.",
        "Run `helm dependency update`, and delete the library from charts/ if it is still there.",
    ),
    "unknown-workload": Wording(
        "error", "the chart has no workload {name}.", "Name one of {found}."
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
        "`chartgen attach` has already added GPU support to this chart.",
        "Add workloads with --template, --target or --all. For other changes, edit chartgen.yaml "
        "and run `chartgen generate`.",
    ),
    "not-attached": Wording(
        "error",
        "this chart has no GPU support from chartgen.",
        "Run `chartgen attach` on it first.",
    ),
    "invalid-config": Wording("error", "{problem}.", "Correct the key or value."),
    "unknown-api-version": Wording(
        "error",
        "this file has the apiVersion '{found}', but this version of chartgen can read only "
        "{known}.",
        "Upgrade chartgen.",
    ),
    "values-key-occupied": Wording(
        "error",
        "the chart already uses the values key '{key}'.",
        "If that key holds the chart's own GPU values, take them over with `attach --adopt`. "
        "Otherwise choose a free key, such as gpuAccess, with --values-key or with valuesKey in "
        "chartgen.yaml.",
    ),
    "subchart-workload": Wording(
        "error",
        "{workload} belongs to the subchart {subchart}, and `attach` edits only the chart's own "
        "templates.",
        "Run `chartgen values CHART --target {workload}` to get values that give it a GPU. If you "
        "maintain the subchart, run `chartgen attach` on its folder instead.",
    ),
    "invalid-template": Wording(
        "error",
        "chartgen cannot parse this template: {problem}.",
        "Correct its syntax, and check it with `helm template`.",
    ),
    "cannot-edit": Wording(
        "error",
        "cannot change this file in place: {problem}.",
        "Write that part as plain block YAML, without braces or anchors, "
        "and end the file with a newline.",
    ),
    "attach-unproven": Wording(
        "error",
        "`attach` tested its changes on a copy of the chart, and {problem}. The chart is "
        "unchanged.",
        "If you cannot correct that, use `chartgen values`, or `chartgen render` as a Helm "
        "post-renderer. Both give the pods a GPU without changing the chart.",
    ),
    "edited-by-hand": Wording(
        "error",
        "generated files were edited by hand: {files}. Regenerating would do this:\n{diff}",
        "Move the edit into values or your own templates, then run `chartgen generate --force`.",
    ),
    "detach-unsafe": Wording(
        "error",
        "cannot detach, because {problem}.",
        "Move your edits to other files, or change the named templates so that they no longer "
        "use what `detach` removes. To detach anyway, give --force.",
    ),
    "target-depends-on-release": Wording(
        "warning",
        "chartgen can tell the workload {name} from another in the same template only by its name, "
        "{match}. With another release name or other values, that name may change and no longer "
        "match.",
        "Give the workload a label or a template of its own, and attach again.",
    ),
    "container-depends-on-release": Wording(
        "warning",
        "the GPU container of {workload} gets another name when the chart is rendered with "
        "{trial}, so chartgen's templates would not find it.",
        "In the workload's template, give the container a fixed name. Or set the pod annotation "
        "kubectl.kubernetes.io/default-container to the container's name.",
    ),
    "own-gpu-block": Wording(
        "warning",
        "the chart seems to have its own value for enabling GPUs, and `attach` adds a second one.",
        "To keep only one, run `chartgen detach`, and attach again with --adopt {flags}.",
    ),
    "library-changed": Wording(
        "note",
        "this library chart has changed, but the charts that depend on it still render with the "
        "copy that Helm last fetched.",
        "Raise the version in its Chart.yaml if you have not, and run `helm dependency update` "
        "for each chart that depends on it.",
    ),
    "value-not-declared": Wording(
        "warning",
        "no template seems to read this value, and the chart's schema refuses it.",
        "Correct its spelling, or declare it in values.schema.json.",
    ),
    "nothing-to-adopt": Wording(
        "error",
        "the chart has no value {key}.enabled to adopt.",
        "Name the key of its GPU values with --values-key. If another value enables the GPU, name "
        "that with --alias PATH=enabled.",
    ),
    "adoption-changes-pods": Wording(
        "error",
        "taking over the chart's GPU values with --adopt would change what its users get: "
        "{problem}. The chart is unchanged.",
        "Give --alias PATH=SETTING for each GPU value that has another name in this chart, and "
        "--profile for each vendor that it supports. With --target, choose only workloads that "
        "get a GPU from those values.",
    ),
    "adoption-may-change-pods": Wording(
        "warning",
        "--adopt may change what the chart's users get: {problem}. chartgen made up these values "
        "as a test, so perhaps no user sets them.",
        "If your users do set them, run `chartgen attach` again, and give one of their complete "
        "values files with -f.",
    ),
    "adopted-block-left": Wording(
        "warning",
        "`detach` leaves the GPU values that `attach --adopt` took over, but removes chartgen's "
        "templates that read them. Those values may no longer give the pods a GPU.",
        "Check with `helm template`. If you deleted the chart's own GPU lines from its templates "
        "after `attach --adopt`, restore them from version control.",
    ),
    "value-kept": Wording(
        "warning",
        "chartgen kept the chart's value for this key, though the vendor's profile now has: "
        "{theirs}",
        "To use the profile's value, edit the key by hand.",
    ),
    "never-chosen": Wording(
        "warning",
        "{template} is listed under `templates`, but no entry of `workloads` selects that "
        "template, so its pods get no GPU.",
        "Add `{entry}` under `workloads`, or remove the template from `templates`.",
    ),
    "snapshots-left": Wording(
        "note",
        "`detach` keeps these snapshots but takes them out of .helmignore, so Helm will package "
        "them.",
        "Delete the snapshots' folder, or list it in .helmignore again.",
    ),
}
