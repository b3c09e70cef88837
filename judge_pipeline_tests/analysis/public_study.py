"""The public review studies, read without the product's own readers."""

from functools import cache

import pandas as pd
import yaml

from benchmarks.calibration.rounds import drafts_of
from judge_pipeline.study.settings import Settings
from judge_pipeline_tests.shared_data import shared_path


@cache
def public_study(name):
    folder = shared_path(f"studies/{name}")
    settings = Settings.model_validate(yaml.safe_load((folder / "study.yaml").read_text()))
    ratings = pd.read_csv(folder / "labels.csv", dtype=str)
    ids = ratings["row_id"].unique()
    judgments = pd.concat(
        pd.read_csv(folder / f"judges/{judge}.csv", dtype=str).assign(candidate=judge)
        for judge in settings.candidates
    )
    # The alt-test reads gold labels only to learn which drafts are labelled.
    gold = ratings.drop_duplicates(["row_id", "criterion"]).assign(share=1.0, borderline=False)
    return settings, drafts_of(len(ids), row_id=ids), ratings, gold, judgments
