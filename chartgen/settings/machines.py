"""Look up the accelerators and network adapters of EC2 and Azure instance types.

The checks of a pod that names an instance type use this, and `chartgen fit` reads the same tables.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

EC2_TABLE = Path(__file__).with_name("ec2-accelerated.csv")
AZURE_TABLE = Path(__file__).with_name("azure-gpu.csv")
EFA = "vpc.amazonaws.com/efa"
_EC2_WITHOUT_DEVICES = re.compile(r"[cmrt][0-9][a-z-]*\.[a-z0-9-]+")


class Machine(NamedTuple):
    """What one instance type has."""

    type: str
    maker: str  # The vendor of its accelerators, or "" if it has none.
    devices: int
    adapters: dict[str, int]  # The number of network adapters by resource name, where known.


def machine(instance_type: str) -> Machine | None:
    """Look up an instance type of EC2 or Azure. Gives None if it is not known."""
    if _EC2_WITHOUT_DEVICES.fullmatch(instance_type):
        return Machine(instance_type, "", 0, {})
    return _machines().get(instance_type)


@cache
def _machines() -> dict[str, Machine]:
    machines = []
    for row in table_rows(EC2_TABLE):
        if row["accelerator_count"]:
            devices = max(int(row["accelerator_count"]), 1)  # A fraction of a GPU counts as one.
            adapters = {EFA: int(row["efa"])} if row["efa"] else {}
            machines.append(
                Machine(row["instance_type"], row["accelerator_vendor"], devices, adapters)
            )
    for row in table_rows(AZURE_TABLE):
        if row["gpus"]:
            machines.append(Machine(row["size"], row["vendor"], max(int(row["gpus"]), 1), {}))
    return {instance.type: instance for instance in machines}


def table_rows(file: Path) -> Iterator[dict[str, str]]:
    """Read the rows of a CSV file, and skip its comment lines."""
    import csv  # Only a pod that names an instance type needs the tables.

    lines = file.read_text("utf-8").splitlines()
    return csv.DictReader(line for line in lines if not line.startswith("#"))
