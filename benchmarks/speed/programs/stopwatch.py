"""stopwatch.py FILE COMMAND...: writes the command's wall time, CPU time and peak MB to FILE.

A process starts with its parent's peak memory, so the parent has to be as small as this one.
"""

import json
import resource
import subprocess
import sys
from pathlib import Path
from time import perf_counter

start = perf_counter()
status = subprocess.call(sys.argv[2:])
seconds = perf_counter() - start
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
Path(sys.argv[1]).write_text(json.dumps([seconds, usage.ru_utime + usage.ru_stime, peak / 1e6]))
sys.exit(status)
