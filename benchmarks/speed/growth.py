"""How `run` grows with the archive, and with the rounds behind it."""

from collections.abc import Iterator

from benchmarks.speed.bench import Bench, Sample, against_baseline, repeat_rows, table
from benchmarks.speed.commands import reruns
from judge_pipeline.study.folder import STUDY_VARIABLE

LOAD_DEFINITIONS = """
from judge_pipeline.orchestration.definitions import build_definitions, named_study
build_definitions(named_study()).get_repository_def().load_all_definitions()
"""


def scale(bench: Bench) -> Iterator[str]:
    block = bench.size(10_000, 30)
    samples = {block * copies: _first_run(bench, block, copies) for copies in (10, 100)}
    small = samples[block * 10]
    yield "A first `run`. Every row has six labels: three criteria, by two raters."
    yield table(
        [
            {
                "archive rows": f"{rows:,}",
                **sample.cells(),
                "growth in time": f"{sample.seconds / small.seconds:.1f}",
                "growth in memory": f"{sample.megabytes / small.megabytes:.1f}",
            }
            for rows, sample in samples.items()
        ]
    )


def history(bench: Bench) -> Iterator[str]:
    judges = [f"judge{n}=acc{97 - n}:{2 - n / 10}" for n in range(bench.size(10, 3))]
    rounds = [f"{2020 + n // 4}-Q{n % 4 + 1}" for n in range(bench.size(20, 3))]
    holdout, fresh = bench.size((60, 15), (20, 5))
    project = bench.study("study", judges)
    project.edit({"holdout.cap": holdout, "holdout.fresh": fresh, "holdout.tiebreak": 0})
    opened = [bench.cli("run", project.folder, "--round", name) for name in rounds]
    variables = {STUDY_VARIABLE: str(project.folder)}
    samples = {
        "`run`, opening the first round": opened[0],
        "`run`, opening the last round": opened[-1],
        **reruns(bench, project),
        "loading Dagster's definitions": bench.python("-c", LOAD_DEFINITIONS, times=3, **variables),
    }
    yield (
        f"{len(rounds)} rounds of {len(judges)} candidates, on {holdout} held-out drafts and, "
        f"after the first, {fresh} fresh ones."
    )
    yield against_baseline(bench.baseline(), samples)


def _first_run(bench: Bench, block: int, copies: int) -> Sample:
    project = bench.study(f"x{copies}", rows=block).edit({"holdout.cap": bench.size(300, 30)})
    for name in ("archive.csv", "labels.csv", "adjudications.csv"):
        repeat_rows(project.folder / name, project.folder / name, copies)
    return bench.cli("run", project.folder)
