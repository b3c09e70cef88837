"""Publishing: the snapshot of a round in `frozen/`, and `judge.duckdb`."""
