"""`deviceMemory` and `deviceShare` read an amount of memory alike."""

import pytest

from chartgen import ChartgenError, render
from chartgen.files.yaml import dump
from tests.support.builders import main_container, workload


def job_with(**gpu):
    objects = render(dump(workload("Job")), {"gpu": gpu}).objects
    return next(each for each in objects if each["kind"] == "Job")


@pytest.mark.parametrize("size", ["80Gi", "80G", "80 GB", "81920Mi", "81920M", "81920MB"])
def test_each_spelling_is_exactly_the_memory_of_an_80_gb_device(size):
    shared = job_with(deviceShare=size, sharingMethod="hami")
    assert main_container(shared)["resources"]["limits"]["nvidia.com/gpumem"] == 81920
    h100 = {"deviceModels": ["h100-80gb"]}
    assert job_with(deviceMemory=size, **h100) == job_with(deviceMemory="80Gi", **h100)


def test_one_megabyte_more_is_too_much():
    with pytest.raises(ChartgenError, match="no-such-device"):
        job_with(deviceMemory="81921M", deviceModels=["h100-80gb"])
