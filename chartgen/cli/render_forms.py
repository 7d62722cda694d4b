"""Run `chartgen render` in each of its output forms: YAML, in place, patches or a KRM function.

The function for each form changes the manifests, writes the result, and returns the warnings and
notes for the caller to print.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from chartgen.cli.output import as_work_list, echo, paint, say, show_diagnostics, write_result
from chartgen.cli.setting_flags import SettingFlags
from chartgen.cli.unused_flags import unused_flags
from chartgen.diagnostics import ChartgenError, Diagnostic, diagnostic
from chartgen.diagnostics.grouping import grouped
from chartgen.diagnostics.phrases import counted
from chartgen.files.reading import FileId
from chartgen.files.yaml import Document, dump_all
from chartgen.gpu.cluster import ClusterView
from chartgen.gpu.modes import mode_of
from chartgen.gpu.rendering import Mode, as_stream, change_documents
from chartgen.gpu.results import Moved, Results
from chartgen.kube.manifests import all_objects, is_kustomization
from chartgen.settings.profiles import Profile
from chartgen.settings.project import Project
from chartgen.settings.settings import UserValues, with_project
from chartgen.tree.paths import clone

if TYPE_CHECKING:
    from chartgen.commands.render.in_place import Rewritten
    from chartgen.commands.render.overlays.inputs import Inputs

# The notes that ask the user to check something after --replace or --remove.
_TO_CHECK = (
    "same-image",
    "own-nodes",
    "foreign-address",
    "usual-taint",
    "left-to-you",
    "needs-privilege",
)


class RenderJob(NamedTuple):
    """What the command line asks for."""

    flags: SettingFlags
    profiles: Mapping[str, Profile]
    user: UserValues
    mode: Mode
    cluster: ClusterView | None
    output_file: str | None
    files_read: list[FileId]  # The input files so far, which no output may overwrite.
    project: Project
    explains: bool
    # What --replace or --remove did. `change` adds it for the summary, with the mode, since a
    # function's config may have chosen that.
    moves: list[tuple[Moved, Mode]]

    def change(self, documents: Sequence[Document]) -> Results:
        """Add, replace or remove GPU access in the documents, and warn about unused flags."""
        results = change_documents(
            documents, self.user, self.profiles, self.flags.values_key, self.cluster, self.mode
        )
        if results.moved:
            self.moves.append((results.moved, self.mode))
        if self.explains:
            from chartgen.cli.explanation import explain

            explain(results, self.user, self.profiles, self.flags.values_key)
        diagnostics = [
            *unused_flags(self.flags, self.user, self.profiles, self.mode),
            *results.diagnostics,
        ]
        return results._replace(diagnostics=diagnostics)

    def write(self, text: str, others: Mapping[str, str] = {}) -> list[Diagnostic]:
        """Print or save the result. `others` are more texts to save with it, by file name."""
        texts = dict(others)
        if self.output_file:
            texts[self.output_file] = text
        diagnostics = []
        if texts:
            from chartgen.files.writing import write_outputs

            contents = {Path(name): texts[name].encode() for name in texts}
            diagnostics = write_outputs(contents, self.files_read)
        if not self.output_file:
            write_result(text)
        return diagnostics


def as_yaml(job: RenderJob, documents: Sequence[Document]) -> list[Diagnostic]:
    results = job.change(documents)
    return [*results.diagnostics, *job.write(as_stream(results))]


def in_place(job: RenderJob, sources: Sequence[str]) -> list[Diagnostic]:
    """Do --in-place for plain manifests: edit the files, and list those that changed."""
    from chartgen.commands.render.in_place import edits_of, read_files, rewrite

    files = read_files(sources, job.project.excludes)
    diagnostics = _check_kustomization_inputs(sources)
    documents: list[Document] = []
    for file in files:
        documents += file.documents
    results = job.change(documents)
    return [*diagnostics, *_show_rewritten(rewrite(files, edits_of(results)), results)]


def in_kustomizations(job: RenderJob, inputs: "Inputs", sources: Sequence[str]) -> list[Diagnostic]:
    """Do --in-place for inputs that include a kustomization, and list the changed files."""
    from chartgen.commands.render.overlays.neighbours import left_behind
    from chartgen.commands.render.overlays.writing import rewrite_inputs

    diagnostics = _check_kustomization_inputs(sources)
    results = job.change(inputs.documents)
    if results.moved:
        diagnostics += left_behind(inputs, results.moved, job.project.excludes)
    return [*diagnostics, *_show_rewritten(rewrite_inputs(inputs, results), results)]


def _check_kustomization_inputs(sources: Sequence[str]) -> list[Diagnostic]:
    """Check whether any input file belongs to a kustomization that the user did not name."""
    files = [path for path in map(Path, sources) if path.is_file() and not is_kustomization(path)]
    if not any(map(_has_kustomization_beside_or_above, files)):
        return []
    from chartgen.commands.render.overlays.neighbours import parts_among

    return list(parts_among(files))


def _has_kustomization_beside_or_above(file: Path) -> bool:
    folders = file.absolute().parents[:2]
    return any(any(folder.glob("[kK]ustomization*")) for folder in folders)


def _show_rewritten(rewritten: "Rewritten", results: Results) -> list[Diagnostic]:
    """Print what happened to each file, and return the diagnostics with their new line numbers."""
    for path in rewritten.paths:
        if path in rewritten.created:
            verb = "create"
        elif path.exists():
            verb = "update"
        else:
            verb = "delete"
        echo(f"   {paint(verb, 'yellow')}  {path}")
    return [*map(rewritten.at_its_new_line, results.diagnostics), *rewritten.diagnostics]


def as_patches(
    job: RenderJob, documents: Sequence[Document], objects_file: str | None
) -> list[Diagnostic]:
    """Do --format patches. New objects, which a patch cannot add, go to `objects_file`."""
    from chartgen.gpu.patches import patches_between

    output = Path(job.output_file).resolve() if job.output_file else None
    if objects_file and (objects_file == "-" or Path(objects_file).resolve() == output):
        raise click.UsageError("--new-objects needs a file of its own.")
    originals = clone(all_objects(documents))
    results = job.change(documents)
    patches = patches_between(originals, results.objects)
    diagnostics = results.diagnostics
    if patches.new_objects and not objects_file:
        diagnostics = [*diagnostics, diagnostic("patches-cannot-add", objects=patches.new_names)]
    others = {objects_file: dump_all(patches.new_objects)} if objects_file else {}
    return [*diagnostics, *job.write(patches.text, others)]


def as_function(job: RenderJob, documents: Sequence[Document]) -> list[Diagnostic]:
    """Act as a KRM function, which reads a ResourceList and writes one.

    kustomize does not show the list's `results`, so the diagnostics go to standard error too.
    """
    from chartgen.commands.render.function import SETTINGS_KEY, FunctionCall

    call = FunctionCall(documents)
    flags = job.flags
    if not flags.gives_values:
        # No -f or --set uses the values key, so use the functionConfig's key, which messages name.
        flags = flags._replace(values_key=SETTINGS_KEY)
        job = job._replace(flags=flags)
    try:
        user = flags.user_values().over(call.settings(flags.values_key))
        user = with_project(user, job.project, flags.values_key)
        mode = mode_of(
            replace=job.mode == "replace" or call.switch("replace"),
            remove=job.mode == "remove" or call.switch("remove"),
        )
        results = job._replace(user=user, mode=mode).change(call.documents())
    except ChartgenError as error:
        if not job.output_file:
            write_result(call.answer(None, [error.diagnostic]))
        show_diagnostics([call.for_people(error.diagnostic)])
        raise SystemExit(2) from None
    write_diagnostics = job.write(call.answer(results, results.diagnostics))
    return [*map(call.for_people, results.diagnostics), *write_diagnostics]


def show_change_summary(diagnostics: Sequence[Diagnostic], moved: Moved, mode: Mode) -> None:
    """After --replace or --remove, print what is left to do, and end with the counts."""
    groups = grouped(diagnostics)
    for line in as_work_list(groups):
        say(line)
    firsts = [group[0] for group in groups]
    to_do = sum(first.severity != "note" for first in firsts)
    to_check = sum(first.severity == "note" and first.code in _TO_CHECK for first in firsts)
    verb = "Took the GPU from" if mode == "remove" else "Moved"
    done = f"{verb} {counted(moved.changed, 'workload')}"
    if moved.unchanged:
        done += f", and {moved.unchanged} needed no change"
    if moved.findings_in_others and not to_do:
        others = counted(moved.findings_in_others, "finding")
        say(f"{done}. `chartgen lint` has {others} in the workloads that were not chosen.")
        return
    if to_do == 0:
        left = "Nothing is left to do"
    elif to_do == 1:
        left = "1 thing is left to do"
    else:
        left = f"{to_do} things are left to do"
    if to_check:
        left += f", and {to_check} to check"
    say(f"{done}. {left}.")
