"""Run the benchmarks, each in a process of its own, and print their tables as Markdown."""

import argparse
import subprocess
import sys
from pathlib import Path

PARTS = ("repetition", "workflow", "estimators")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--data", metavar="FOLDER", help="CSV files for the estimators: see docs/estimator.md")
options = parser.parse_args()
for part in options.only:
    data = ["--data", options.data] if options.data and part == "estimators" else []
    subprocess.run([sys.executable, Path(__file__).with_name(f"{part}.py"), *data], check=True)
