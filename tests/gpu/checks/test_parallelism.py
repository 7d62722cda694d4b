"""The number of devices that a container's arguments will use."""

import pytest

from chartgen.gpu.checks.parallelism import command_line, parallel_size, unsuited_size
from tests.gpu.tools import of_kind

JOB, STATEFUL = of_kind("batch/v1", "Job"), of_kind("apps/v1", "StatefulSet")
CUSTOM = of_kind("example.com/v1", "Server")
TENSOR = ("tensor-parallel-size", "tensor_parallel_size", "tp-size", "tp", "num-shard")
PIPELINE = ("pipeline-parallel-size", "pp-size", "pp")
DATA = ("data-parallel-size-local", "data-parallel-size", "dp-size", "dp")


def test_the_command_comes_before_the_arguments():
    assert command_line({"args": ["c", None, 2], "command": ["a", "", "b"]}) == "a b c 2"


@pytest.mark.parametrize(
    ("text", "size"),
    [
        *((f"--{flag} 2", 2) for flag in TENSOR),
        *((f"--tp 2 --{flag}=3", 6) for flag in (*PIPELINE, *DATA)),
        ("-tp '2' -pp \"3\" -dp  4", 24),
        ("--pp 2", 0),
        ("--tp $N", 0),
        ("--tp 2 --pp $N", 0),
        ("a --tp 2 || a --tp 4", 0),
        ("--no-tp 2 a-tp 2", 0),
        ("torchrun --nproc-per-node 4 --tp 2", 4),
        ("python -m torch.distributed.run --nproc_per_node=4", 4),
        ("torchrun --nproc-per-node gpu --tp 2", 2),
        ("deepspeed --num_gpus 4", 4),
        ("mydeepspeed --num_gpus 4", 0),
        ("deepspeed.py --num_gpus 4", 0),
        ("other --nproc-per-node 4", 0),
    ],
)
def test_the_size_is_read_from_the_flags(text, size):
    assert parallel_size({"args": [text]}) == size


@pytest.mark.parametrize(
    ("manifest", "text", "count", "cores", "unsuited"),
    [
        (JOB, "--tp 2", "2", (), 0),
        (JOB, "--tp 2", "1", (), 2),
        (JOB, "--tp 2", "3", (), 2),
        (JOB, "--tp 2", "all", (), 0),
        (JOB, "array rays --tp 2", "1", (), 2),
        *(
            (JOB, f"{w} --tp 2", "1", (), 0)
            for w in ("ray", "--nnodes", "--node-rank", "--headless")
        ),
        (STATEFUL, "--tp 2", "1", (), 0),
        (CUSTOM, "--tp 2", "1", (), 0),
        (STATEFUL, "--tp 2", "3", (), 2),
        (STATEFUL, "torchrun --nproc-per-node 2", "1", (), 2),
        *((JOB, f"--tp {size}", "2", (2, 4), 0) for size in (3, 4, 8)),
        *((JOB, f"--tp {size}", "2", (2, 4), size) for size in (5, 9)),
    ],
)
def test_a_size_is_unsuited_only_if_that_is_certain(manifest, text, count, cores, unsuited):
    assert unsuited_size(manifest, {"args": [text]}, count, cores) == unsuited
