"""Times hint beside its peers in one run, and prints tables of ratios. Use `./dev bench`."""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

from measure import cells

PARTS = ["chunking", "shapes", "threads", "constraints", "decoding", "structures", "tools"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--only", choices=PARTS, nargs="+", help="run just these parts")
    arguments = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    for name in arguments.only or PARTS:
        print()
        cells(name, "hint", "Against", "Ratio")
        cells("---", "---", "---", "---")
        # Cores differ in how busy their neighbours are, so rivals on one thread share one.
        os.sched_setaffinity(0, cores if name == "threads" else cores[:1])
        with tempfile.TemporaryDirectory() as work:
            importlib.import_module(name).compare(arguments.data.resolve(), Path(work))


if __name__ == "__main__":
    main()
