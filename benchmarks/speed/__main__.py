"""Print speed tables in Markdown; exit with status 1 if a section could not be measured."""

import argparse
import os
import platform
import re
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.speed import commands, early_stop, growth, kappa, peers, scoring
from benchmarks.speed.bench import Bench, UnmeasuredError
from benchmarks.speed.endpoint import Endpoint

SECTIONS = {
    "peers": partial(peers.compare, latency_ms=0),
    "peers-1s": partial(peers.compare, latency_ms=1000),
    "commands": commands.each,
    "scoring": scoring.rate,
    "scoring-memory": scoring.memory,
    "scale": growth.scale,
    "history": growth.history,
    "early-stop": early_stop.saving,
    "kappa": kappa.interval,
}


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB, "
        f"{platform.system()}, Python {platform.python_version()}; "
        f"load {os.getloadavg()[0]:.1f} at the start. The endpoint shares these cores."
    )


def print_section(name: str, endpoint: Endpoint, quick: bool) -> bool:
    print(f"\n## {name}", flush=True)
    start = perf_counter()
    with TemporaryDirectory() as scratch:
        try:
            for block in SECTIONS[name](Bench(Path(scratch), endpoint, quick)):
                print(f"\n{block}", flush=True)
        except UnmeasuredError as error:
            print(f"\nNot measured: {error}", flush=True)
            return False
    print(f"({name} took {perf_counter() - start:.0f} s)", file=sys.stderr)
    return True


parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
parser.add_argument("--quick", action="store_true", help="shrink every size, to see that it works")
options = parser.parse_args()
if unknown := [name for name in options.sections if name not in SECTIONS]:
    parser.error(f"{unknown[0]!r} is not one of {', '.join(SECTIONS)}")

print(hardware(), "Studies and judges are simulated.")
if options.quick:
    print("\nQuick run: every size is shrunk, so these figures are not for quoting.")
endpoint = Endpoint()
measured = [print_section(name, endpoint, options.quick) for name in options.sections or SECTIONS]
sys.exit(not all(measured))
