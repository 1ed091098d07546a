"""Usage: run.py [WORKFLOW...]. Times each workflow beside its peers, on one thread."""

import sys

import eop
import ozone
import scaling
import soil
import tables
import velocity
import ztd
from timing import DATA, PROTOTYPES

WORKFLOWS = {"eop": eop.main, "velocity": velocity.main, "ztd": ztd.main, "soil": soil.main, "ozone": ozone.main}
WORKFLOWS |= {"tables": tables.main, "scaling": scaling.main}

if __name__ == "__main__":
    if not PROTOTYPES.is_dir():
        sys.exit(f"The benchmarks need the data sets in {DATA} and the NumPy peers in {PROTOTYPES}.")
    for name in sys.argv[1:] or WORKFLOWS:
        WORKFLOWS[name]()
