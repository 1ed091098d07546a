"""Usage: run.py [PART...]. Times terracast beside its peers, on one thread unless a part says otherwise."""

import sys
from collections.abc import Callable

import eop
import ozone
import sizes
import soil
import tables
import threads
import velocity
import ztd
from timing import DATA, OUR_PYTHON, PROTOTYPES, ROOT, run

PARTS: dict[str, Callable[[], None]] = {
    **{part.__name__: part.main for part in (sizes, eop, velocity, ztd, soil, ozone, tables, threads)},
    "kernels": lambda: print(run([ROOT / "build/kernels"])[1], end=""),
    "cluster": lambda: print(run([OUR_PYTHON, ROOT / "bench/cluster.py"])[1], end=""),
}

if __name__ == "__main__":
    if not PROTOTYPES.is_dir():
        sys.exit(f"The benchmarks need the data sets in {DATA} and the NumPy peers in {PROTOTYPES}.")
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no part {', '.join(unknown)}; choose from {', '.join(PARTS)}.")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
