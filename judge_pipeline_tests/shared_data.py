"""Public data sets, which are kept outside the project in a `shared` folder beside it."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared_path(name):
    if not (SHARED / name).exists():
        pytest.skip(f"the public data set {name} is not beside this checkout")
    return SHARED / name
