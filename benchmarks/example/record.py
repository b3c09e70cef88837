"""Runs a served model on the example's holdout, and keeps its answers as a recorded file.

python -m benchmarks.example.record smollm2-360m http://127.0.0.1:8080/v1 SCRATCH_FOLDER
"""

import argparse
import shutil
from pathlib import Path

import pandas as pd
import yaml

from judge_pipeline.inputs.recorded import COLUMNS
from judge_pipeline.study.candidates import slug
from judge_pipeline.study.folder import EXAMPLE, Study
from judge_pipeline.validation import validate

SETTINGS = {
    "price": {"input": 0, "output": 0},
    "concurrency": 16,
    "timeout": 1800,
    "params": {"max_tokens": 512},
}


def copy_example(folder: Path, name: str, api_base: str, runs: int) -> None:
    """The example with this model alone, and nothing to ask it but the holdout."""
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    study = yaml.safe_load((EXAMPLE / "study.yaml").read_text(encoding="utf-8"))
    study["candidates"] = {name: {"model": f"openai/{name}", "api_base": api_base, **SETTINGS}}
    study["prompt"]["runs"] = runs
    study["bias"] = {"rows": 0}
    del study["data"]["outcomes"]
    (folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False), encoding="utf-8")


def export(folder: Path, name: str) -> None:
    """Writes the latest round's answers into the example."""
    latest = max((folder / "warehouse/tables/holdout_runs" / slug(name)).glob("*.parquet"))
    answers = pd.read_parquet(latest, columns=list(COLUMNS), dtype_backend="numpy_nullable")
    answers = answers.drop(columns="condition").sort_values(["run_index", "row_id", "criterion"])
    answers.to_csv(EXAMPLE / f"{name}.csv", index=False, float_format="%.0f", lineterminator="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("api_base")
    parser.add_argument("folder", type=Path, help="replies are kept here, so a run can resume")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    copy_example(arguments.folder, arguments.name, arguments.api_base, arguments.runs)
    validate(Study(arguments.folder), None)
    export(arguments.folder, arguments.name)


if __name__ == "__main__":
    main()
