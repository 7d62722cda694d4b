"""Put the fields that no values key can set into a patch under a HelmRelease's postRenderers.

`chartgen values --in-place` does this for a Flux release whose chart has no key for tolerations,
for example.
"""

from collections.abc import Mapping, Sequence

from chartgen.commands.values.renders import ObjectKey, Output
from chartgen.commands.values.wanted import Wanted
from chartgen.commands.values.wants import Goal
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.gitops.kustomize import post_rendered
from chartgen.gpu.patches import patches_between
from chartgen.kube.manifests import identity
from chartgen.tree.paths import Map, clone, dig, find_all

MARK = "# GPU fields that the chart has no key for. `chartgen values` rewrites this patch.\n"


class PostRenderers:
    """A release's post-renderers: the user's in `theirs`, and then chartgen's in `ours`."""

    def __init__(self, renderers: Sequence[Map], place: Place) -> None:
        self._all, self._place = renderers, place
        self.theirs = [renderer for renderer in renderers if not is_generated(renderer)]
        self.ours: list[Map] = []
        self.diagnostics: list[Diagnostic] = []

    def as_installed(self, output: Output) -> dict[ObjectKey, Map]:
        """Return a render's objects after all of the release's present post-renderers."""
        return self._applied(output.objects, self._all)

    def leave_out_patched(self, goal: Goal) -> None:
        """Drop the goal's fields that the user's patches set, since a patch overrides values."""
        patched = Output("", self._applied(goal.base.objects, self.theirs))
        goal.wants = [want for want in goal.wants if goal.is_untouched(want, patched)]

    def patch_the_rest(self, output: Output, wanted: Wanted, kinds: Sequence[Map]) -> None:
        """Set `ours` to patches for the fields that `output` still lacks, and check them."""
        before = Output("", self._applied(output.objects, self.theirs))
        rest = Goal(before, list(wanted.workloads.items()), kinds, [])
        if not rest.wants:
            return
        # Every object is compared, since a target needs a namespace where two share a name.
        originals = {key: each for key, each in before.objects.items() if "kind" in each}
        after = {key: clone(manifest) for key, manifest in originals.items()}
        for want in rest.wants:
            rest.set_in(want, after[want.object_key])
        patches = patches_between(list(originals.values()), list(after.values())).entries
        commented = [{**patch, "patch": MARK + patch["patch"]} for patch in patches]
        self.ours = [{"kustomize": {"patches": commented}}]
        patched = Output("", self._applied(before.objects, self.ours))
        for want in rest.wants:
            if rest.is_met(want, patched):
                continue
            reason = f"kustomize does not give it the wanted {want.field.name}"
            raise ChartgenError("cannot-patch", object=want.label, reason=reason)
        fields = ", ".join(dict.fromkeys(want.field.name for want in rest.wants))
        self.diagnostics.append(diagnostic("post-renderer-added", self._place, fields=fields))

    def _applied(
        self, objects: Mapping[ObjectKey, Map], renderers: Sequence[Map]
    ) -> dict[ObjectKey, Map]:
        if not renderers:
            return dict(objects)
        results = post_rendered(list(objects.values()), renderers, self._place)
        by_identity = {identity(rendered): rendered for rendered in results}
        applied = {}
        for object_key, manifest in objects.items():
            if result := by_identity.get(identity(manifest)):
                applied[object_key] = result
        return applied


def is_generated(renderer: Map) -> bool:
    """Say whether a post-renderer holds only patches that chartgen wrote."""
    texts = find_all(renderer, "kustomize.patches.patch")
    has_no_images = not dig(renderer, "kustomize", "images")
    return bool(texts) and has_no_images and all(str(text).startswith(MARK) for text in texts)
