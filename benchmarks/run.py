"""Run the benchmarks, each in a process of its own, and print their tables as Markdown."""

import argparse
import subprocess
import sys
from pathlib import Path

PARTS = ("repetition", "interfaces", "workflow", "estimators")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--data", metavar="FOLDER", help="CSV files for the estimators: see docs/estimator.md")
parser.add_argument("--earlier", metavar="CLONE", help="a clone of another release, after its own `make`")
options = parser.parse_args()
for part in options.only:
    passed = ["--data", options.data] if options.data and part == "estimators" else []
    passed += [options.earlier] if options.earlier and part == "workflow" else []
    subprocess.run([sys.executable, Path(__file__).with_name(f"{part}.py"), *passed], check=True)
