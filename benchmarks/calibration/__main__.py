"""Print the calibration table in Markdown; exit with status 1 if a target is missed."""

import argparse
import sys

from tqdm import tqdm

from benchmarks.calibration.harness import SIZES, all_cases, markdown, run

parser = argparse.ArgumentParser(prog="python -m benchmarks.calibration", description=__doc__)
parser.add_argument("--replicates", type=int, default=2000)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--only", default="", help="run only the methods whose name holds this text")
options = parser.parse_args()

cases = [case for case in all_cases() if options.only.casefold() in case.method.casefold()]
if not cases:
    parser.error(f"{options.only!r} is in none of {sorted({c.method for c in all_cases()})}")
results = [
    result
    for case in tqdm(cases, unit="case", disable=None)
    for rows in SIZES
    for result in run(case, rows, options.replicates, options.seed)
]
print(markdown(results))
sys.exit(not all(result.meets_target() for result in results))
