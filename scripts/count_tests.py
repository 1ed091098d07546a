"""Sums JUnit reports into one line. Usage: count_tests.py FOLDER OTHER_FAILURES"""

import sys
from pathlib import Path
from xml.etree import ElementTree

if __name__ == "__main__":
    cases = [case for path in Path(sys.argv[1]).glob("*.xml") for case in ElementTree.parse(path).iter("testcase")]
    failed = sum(case.find("failure") is not None or case.find("error") is not None for case in cases)
    skipped = sum(case.find("skipped") is not None for case in cases)
    summary = f"{len(cases) - failed - skipped} passed, {max(failed, int(sys.argv[2]))} failed"
    print(summary + (f", {skipped} skipped" if skipped else ""))
