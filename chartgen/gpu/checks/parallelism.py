"""Compare a container's device count with arguments such as vLLM's --tensor-parallel-size."""

import math
import re
from collections.abc import Sequence

from chartgen.kube.manifests import group_of
from chartgen.tree.paths import Map, find_all

# vLLM's, SGLang's and TGI's spellings. These sizes multiply, and may span several nodes.
_TENSOR_FLAGS = ("tensor-parallel-size", "tp-size", "tp", "num-shard")
_OTHER_FLAGS = (
    ("pipeline-parallel-size", "pp-size", "pp"),
    ("data-parallel-size-local", "data-parallel-size", "dp-size", "dp"),
)
# A launcher's flag for the processes that it starts on each node.
_LAUNCHERS = {
    r"torchrun|torch\.distributed": ("nproc-per-node",),
    r"\bdeepspeed ": ("num-gpus",),
}
_SEVERAL_NODES = re.compile(r"\bray\b|--nnodes|--node-rank|--headless")


def command_line(container: Map) -> str:
    """Join a container's `command` and `args` into one text."""
    words = [*find_all(container, "command"), *find_all(container, "args")]
    return " ".join(str(word) for word in words if word)


def parallel_size(container: Map) -> int:
    """Return the number of devices that the arguments will use, or 0 if they do not say."""
    text = command_line(container)
    return _processes_on_a_node(text) or _model_size(text)


def unsuited_size(manifest: Map, container: Map, count: str, cores: Sequence[int]) -> int:
    """Return the parallel size if it certainly does not suit `count` devices, and else 0.

    `cores` are the numbers of cores that a device may have. It is empty unless the vendor's
    programs count cores in place of devices.
    """
    size = parallel_size(container)
    if not size or not count.isdecimal():
        return 0
    devices = int(count)
    if cores:
        # The cores per device depend on the model. The size must equal one of the possible totals,
        # or be below them all, since a program may leave cores idle.
        totals = [devices * per_device for per_device in cores]
        suits = size <= min(totals) or size in totals
        return 0 if suits else size
    text = command_line(container)
    is_custom_kind = "." in group_of(manifest)
    pods_may_cooperate = manifest["kind"] == "StatefulSet" or is_custom_kind
    may_span_nodes = pods_may_cooperate or _SEVERAL_NODES.search(text)
    if size > devices and may_span_nodes and not _processes_on_a_node(text):
        return 0
    return 0 if size == devices else size


def _processes_on_a_node(text: str) -> int:
    for launcher, names in _LAUNCHERS.items():
        size = _flag_value(text, names)
        if re.search(launcher, text) and size.isdecimal():
            return int(size)
    return 0


def _model_size(text: str) -> int:
    """Multiply the tensor, pipeline and data parallel sizes. Return 0 without a tensor size."""
    if not _flag_value(text, _TENSOR_FLAGS):
        return 0
    values = [_flag_value(text, names) for names in (_TENSOR_FLAGS, *_OTHER_FLAGS)]
    sizes = [value for value in values if value]
    if not all(size.isdecimal() for size in sizes):
        return 0
    return math.prod(int(size) for size in sizes)


def _flag_value(text: str, names: tuple[str, ...]) -> str:
    """Return a flag's value. If a script repeats the flag, the values are joined by spaces."""
    pattern = "|".join(name.replace("-", "[-_]") for name in names)
    values = re.findall(rf"(?<![\w-])--?(?:{pattern})[= ]+[\"']?([^\s\"']+)", text)
    return " ".join(values)
