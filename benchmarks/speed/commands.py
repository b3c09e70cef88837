"""Every command but `init` and `ui`, and "Materialize all", at the usual size and ten times it."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.bench import (
    PROGRAMS,
    USUAL_ROWS,
    Bench,
    Sample,
    against_baseline,
    repeat_rows,
)
from judge_pipeline.orchestration.server import INSTANCE
from judge_pipeline.study.folder import STUDY_VARIABLE
from judge_pipeline_tests.harness import Project

USUAL_HOLDOUT = 300
THRESHOLD_EDIT = {"rubric.clarity.floor": 0.79}
VALIDATE = """
import pathlib, sys
from judge_pipeline.study.folder import Study
from judge_pipeline.validation import validate
validate(Study(pathlib.Path(sys.argv[1])))
"""
QUERY = """
import duckdb, sys
duckdb.connect(sys.argv[1], read_only=True).sql("FROM scorecard").fetchall()
"""


def each(bench: Bench) -> Iterator[str]:
    baseline = bench.baseline()
    samples = {"`--help`": bench.cli("--help", times=3), "`demo`": bench.cli("demo")}
    yield "Commands with nothing to do, `--help` and the query are the median of three."
    yield against_baseline(baseline, samples)
    for factor in (1, bench.size(10, 2)):
        rows, holdout = (
            factor * bench.size(USUAL_ROWS, 500),
            factor * bench.size(USUAL_HOLDOUT, 100),
        )
        project = bench.study(f"x{factor}", rows=rows).edit({"holdout.cap": holdout})
        for_dagster = shutil.copytree(project.folder, bench.scratch / f"x{factor}-dagster")
        samples = validation(bench, project) | later_life(bench, project.folder)
        ((round_name,),) = project.sql("SELECT round FROM latest_round")
        samples |= materialize_all(bench, for_dagster, round_name)
        yield f"{rows:,} archive rows, {holdout:,} held out; `score` gets {rows:,} new drafts."
        yield against_baseline(baseline, samples)


def validation(bench: Bench, project: Project) -> dict[str, Sample]:
    folder = project.folder
    return {
        "`plan`, first": bench.cli("plan", folder),
        "`run`, first": bench.cli("run", folder),
        "`plan`, nothing to do": bench.cli("plan", folder, times=3),
        **reruns(bench, project),
        "`validate()`, nothing to do": bench.python("-c", VALIDATE, folder, times=3),
        "SQL query": bench.python("-c", QUERY, folder / "warehouse/judge.duckdb", times=3),
    }


def reruns(bench: Bench, project: Project) -> dict[str, Sample]:
    return {
        "`run`, nothing to do": bench.cli("run", project.folder, times=3),
        "`run`, after a threshold edit": bench.cli("run", project.edit(THRESHOLD_EDIT).folder),
    }


def later_life(bench: Bench, folder: Path) -> dict[str, Sample]:
    drafts = bench.scratch / "drafts.csv"
    repeat_rows(folder / "archive.csv", drafts, copies=1)
    return {
        "`try`": bench.cli("try", folder),
        "`sheets`": bench.cli("sheets", folder),
        "`promote`": bench.cli("promote", folder, "large"),
        "`score`": bench.cli("score", folder, drafts, "--out", "scores.csv"),
        "`queue`": bench.cli("queue", folder, "--out", f"{folder.name}-queue.xlsx"),
    }


def materialize_all(bench: Bench, folder: Path, round_name: str) -> dict[str, Sample]:
    home = folder.with_name(f"{folder.name}-home")
    home.mkdir()
    (home / "dagster.yaml").write_text(INSTANCE)
    variables = {"DAGSTER_HOME": str(home), STUDY_VARIABLE: str(folder)}
    # The UI has made the instance's databases before anyone can click.
    bench.python("-c", "import dagster; dagster.DagsterInstance.get()", **variables)
    job = PROGRAMS / "materialize.py", round_name
    return {
        "Materialize all, first": bench.python(*job, **variables),
        "Materialize all, nothing to do": bench.python(*job, times=3, **variables),
    }
