"""Rewrite a template so that each branch records that it ran. What it prints stays the same.

This is how `lint` and `snapshot` learn which branches a set of values reaches.

The records go into one dict in the root context. A helper is not always given that context, so each
helper gets a "twin": a copy that takes the dict as well as the original argument. Calls are
redirected to the twin. No line is added, so that Helm's errors name the right lines.
"""

from collections.abc import Collection, Iterator, Mapping

from chartgen.chart.coverage.branches import Template
from chartgen.chart.go_tree import (
    Action,
    Block,
    Chain,
    Command,
    Function,
    Node,
    Pipeline,
    commands_in,
    defines,
    function_of,
    helper_of,
)
from chartgen.files.jinja import go_string

SEEN_KEY = "chartgenSeen"
SEEN_IN_ERROR = "chartgen saw "
_SEEN, _DOT = "$chartgenSeen", "$chartgenDot"
# This sets $chartgenSeen to the dict of records, or to a spare one if the dot lacks it.
_FIND_SEEN = (
    f'{{{{ {_SEEN} := dict }}}}{{{{ if kindIs "map" . }}}}'
    f'{{{{ {_SEEN} = index . "{SEEN_KEY}" | default dict }}}}{{{{ end }}}}'
)
# This replaces `now`. Output is masked as volatile only if it differs between two renders, and
# two renders in a row may print the same date. So every part of this time differs from `now`.
_ANOTHER_TIME = '(dateModify "9876h54m32s" now)'

Edit = tuple[int, int, str]  # The span that is replaced, and its new text.


def marked(
    template: Template, numbers: Mapping[tuple[str, int], int], twins: Collection[str]
) -> str:
    """Return a template's text with the recording actions added.

    A branch is recorded by its number in `numbers`, and the template by its name. `twins` names the
    helpers that get a twin.
    """
    marker = _Marker(template, numbers, twins)
    edits = [
        (0, 0, _FIND_SEEN + _recording_action(template.name)),
        *marker.edits(template.nodes, False),
    ]
    for name, arm in defines(template.nodes):
        if name in twins:
            twin = _twin(name)
            # Inserted after the name in `{{ define "x" }}`, this makes "x" a mere call of its twin,
            # and opens the twin's `define`, which so gets the original body.
            opening = (
                f" }}}}{_FIND_SEEN}{{{{ template {twin} (list {_SEEN} .) }}}}{{{{ end }}}}"
                f"{{{{ define {twin} }}}}{{{{ {_SEEN} := index . 0 }}}}"
                f"{{{{ {_DOT} := index . 1 }}}}{{{{ $ := {_DOT}"
            )
            after_name = arm.pipeline.commands[0][0].end
            edits += [(after_name, after_name, opening), *marker.edits(arm.body, True)]
    pieces, position = [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [template.text[position:start], text]
        position = end
    return "".join(pieces) + template.text[position:]


class _Marker:
    def __init__(
        self, template: Template, numbers: Mapping[tuple[str, int], int], twins: Collection[str]
    ) -> None:
        self._template, self._numbers, self._twins = template, numbers, twins

    def edits(self, nodes: list[Node], has_argument: bool) -> Iterator[Edit]:
        """Yield the edits that add the recording actions to these nodes.

        `has_argument` says that the dot is a helper's argument. The twin keeps that argument in a
        variable, so the dot must be replaced.
        """
        for node in nodes:
            if isinstance(node, Action):
                yield from self._in_pipeline(node.pipeline, has_argument)
            elif isinstance(node, Block) and not node.is_definition:
                for arm in node.arms:
                    yield from self._in_pipeline(arm.pipeline, has_argument)
                    number = self._numbers.get((self._template.name, arm.start))
                    if number is not None:
                        trims = self._template.text.endswith("-}}", 0, arm.end)
                        yield arm.end, arm.end, _recording_action(str(number), trims)
                    yield from self.edits(arm.body, has_argument and arm.keyword in ("if", "else"))

    def _in_pipeline(self, pipeline: Pipeline, has_argument: bool) -> Iterator[Edit]:
        calls = []
        for command in commands_in(pipeline):
            for term in command:
                if isinstance(term, Function) and term.name == "now":
                    yield term.start, term.end, _ANOTHER_TIME
                if has_argument and isinstance(term, Chain) and term.base == ".":
                    yield term.start, term.start + 1, f"{_DOT}." if term.fields else _DOT
            calls.append(list(self._in_call(command)))
        for edits in reversed(calls):  # An inner call closes its brackets first.
            yield from edits

    def _in_call(self, command: Command) -> Iterator[Edit]:
        """Send a helper's call to its twin, and make `fail` list the branches that ran."""
        first, end, name = command[0], command[-1].end, helper_of(command)
        if function_of(command) == "fail":
            seen = f'(keys {_SEEN} | join ",")'
            yield first.start, first.end, f'printf "{SEEN_IN_ERROR}[%s] %v" {seen}'
            yield end, end, " | fail"
        elif name in self._twins:
            if len(command) > 2:
                yield command[1].start, command[1].end, f"{_twin(name)} (list {_SEEN} ("
                yield end, end, "))"
            elif function_of(command) == "template":
                yield command[1].start, end, f"{_twin(name)} (list {_SEEN} nil)"
            else:  # The argument comes down the pipeline.
                yield first.start, end, f"list {_SEEN} | include {_twin(name)}"


def _twin(name: str) -> str:
    return go_string(f"chartgen.seen.{name}")


def _recording_action(key: str, trims: bool = False) -> str:
    """Write the action that records a key. With `trims`, it removes the whitespace after it."""
    closing = "-}}" if trims else "}}"
    return f"{{{{ $chartgenNoted := set {_SEEN} {go_string(key)} 1 {closing}"
