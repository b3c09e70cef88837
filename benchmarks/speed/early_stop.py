"""The calls that `selection.early_stop` saves, and whether the selection stays the same."""

from collections.abc import Iterator

from benchmarks.speed.bench import USUAL_ROWS, Bench, table

JUDGES = ("good=acc95:2.0", "uneven=acc93-specificity60:0.4", "poor=acc62:0.1")


def saving(bench: Bench) -> Iterator[str]:
    yield f"Candidates, as NAME=MODEL:PRICE: {', '.join(f'`{judge}`' for judge in JUDGES)}."
    rows = []
    for probe_rows in (0, bench.size(100, 10)):
        calls = {}
        for stops in (False, True):
            project = bench.study(f"{probe_rows}-{stops}", JUDGES, bench.size(USUAL_ROWS, 600))
            project.edit({"bias.rows": probe_rows, "selection.early_stop": stops})
            sample = bench.cli("run", project.folder)
            calls[stops] = sample.traffic.calls
            selected = project.sql("SELECT candidate FROM selection WHERE selected")
            rows.append(
                {
                    "early stop": "on" if stops else "off",
                    "probe rows": str(probe_rows),
                    **sample.cells(),
                    "share of calls": f"{calls[stops] / calls[False]:.2f}",
                    "selected": selected[0][0] if selected else "none",
                }
            )
    yield table(rows)
