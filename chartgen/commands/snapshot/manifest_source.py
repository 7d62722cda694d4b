"""Render plain manifests with one set of values for a snapshot, in Python and without Helm."""

from collections.abc import Mapping, Sequence

from chartgen.commands.snapshot.renderers import Result
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml import Document
from chartgen.gpu.transform import transform
from chartgen.helm.program import (
    Sourced,
)
from chartgen.kube.kinds import builtin_kinds
from chartgen.kube.manifests import all_objects, objects_in
from chartgen.kube.shapes import check_pools
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import UserValues, check_roots, resolve
from chartgen.settings.validate import Layer
from chartgen.tree.paths import Map, clone


class ManifestSource:
    """Renders plain manifests as `chartgen render` does, with the values laid over `base`."""

    def __init__(
        self,
        documents: Sequence[Document],
        base: UserValues,
        profiles: Mapping[str, Profile],
        key: str,
    ) -> None:
        check_roots(base.layers, profiles, key)
        for document in documents:
            for manifest in objects_in(document.data):
                check_pools(manifest, document, builtin_kinds())
        self._documents, self._base, self._profiles, self._key = documents, base, profiles, key

    def render(self, values: Map) -> Result:
        documents = [each._replace(data=clone(each.data)) for each in self._documents]
        user = self._base.with_layer(Layer(values, Place("snapshot axes")))
        try:
            outcome = transform(documents, resolve(user, self._profiles, self._key), self._key)
        except ChartgenError as error:
            return Result(error=error, code=error.code)
        objects = (*all_objects(documents), *outcome.added_objects)
        return Result([Sourced("", each) for each in objects])

    def render_plain(self, values: Map) -> Result:
        return Result([Sourced("", manifest) for manifest in all_objects(self._documents)])
