"""One writer at a time for a study's `frozen/` and `warehouse/`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from judge_pipeline.study.folder import Study


@contextmanager
def locked(study: Study, name: str = "study") -> Iterator[None]:
    """Waits its turn. A process may take it again, and a killed one gives it up."""
    study.settings  # noqa: B018  A folder that is no study must not get a warehouse.
    lock = FileLock((study.locks / f"{name}.lock").resolve(), is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Another run is using this study; waiting for it to finish.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
