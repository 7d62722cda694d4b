"""Time whole processes side by side, and print their ratios: `make bench`.

Give names from `BENCHMARKS` in cases.py, such as render or fit, to run only some.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.cases import BENCHMARKS


def main(names: list[str]) -> None:
    print("| Work | Time | Beside | Time | Ratio | Target |\n|---|---|---|---|---|---|")
    for name in names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            for row in BENCHMARKS[name](Path(folder)):
                print(row, flush=True)


main(sys.argv[1:])
