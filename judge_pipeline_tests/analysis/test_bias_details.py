import pandas as pd
import pytest

from judge_pipeline.analysis.bias_details import bias_details
from judge_pipeline.tables.evidence import DRAFTS, GOLD_LABELS, RATINGS
from judge_pipeline.tables.judging import JUDGMENTS, PROBE_JUDGMENTS
from judge_pipeline_tests.analysis.probed_study import ProbedStudy, study_settings
from judge_pipeline_tests.shared_data import shared_path

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
NO_EVIDENCE = [table.frame() for table in (DRAFTS, RATINGS, GOLD_LABELS, JUDGMENTS)]


def details(study, **changes):
    table = bias_details(**{"ratings": study.ratings()} | study.frames() | changes)
    return table.set_index(["figure", "criterion"]).sort_index()


def test_the_published_position_consistencies_of_llmbar_are_reproduced():
    choices = pd.read_csv(shared_path("samples/llmbar_both_orders.csv"))
    published = {"GPT-4": 0.95, "PaLM2": 0.80, "ChatGPT": 0.71, "Falcon": 0.52}  # Zeng et al.
    slot = (choices["winner"] == choices["shown_first"]).map({True: "first", False: "second"})
    probes = choices.rename(columns={"model": "candidate", "pair_id": "row_id"}).assign(
        condition=choices["shown_first"].map({1: "forward", 2: "reversed"}),
        run_index=1,
        criterion="all",
        label=slot.where(choices["winner"].notna()),
    )
    settings = study_settings({name: {"model": name} for name in published})
    table = bias_details(settings, *NO_EVIDENCE, PROBE_JUDGMENTS.conform(probes))
    flips = table[table["figure"] == "flip_rate"].set_index("candidate")["estimate"]
    assert (1 - flips).round(2).to_dict() == published


def test_a_fair_noisy_judge_flips_pairs_but_none_beyond_its_noise():
    table = details(ProbedStudy(flip=0.15, rows=2000, probed=2000)).xs("all", level=1)
    assert table.loc["flip_rate", "estimate"] == pytest.approx(2 * 0.15 * 0.85, abs=0.03)
    assert table.loc["flips_beyond_noise", "estimate"] == pytest.approx(0, abs=0.03)
    assert table.loc["first_slot_share", "estimate"] == pytest.approx(0.5, abs=0.02)


def test_each_condition_is_measured_against_plain_text():
    table = details(ProbedStudy(tag=0.4, alone=0.3, rows=1500, probed=1500)).xs("all", level=1)
    figures = table.loc[["told_model", "told_human", "reordered", "alone"], "estimate"]
    assert figures.tolist() == pytest.approx([-0.586 * 0.4, 0, 0, 0.3], abs=0.025)


@pytest.mark.parametrize(("long", "gain"), [(0, 0), (0.8, 0.414 * 0.8 * 0.4)])
def test_the_archive_shows_a_liking_for_length_only_where_there_is_one(long, gain):
    table = details(ProbedStudy(long=long, rows=3000, probed=2))
    assert table.loc["matched_pairs", "estimate"].mean() == pytest.approx(gain, abs=0.03)
    per_60_characters = gain * 60 / (80 - 33)
    slopes = table.loc["instrumented", "estimate"]
    assert slopes.mean() == pytest.approx(per_60_characters, abs=0.04)


def test_raters_who_guess_give_no_instrumented_estimate():
    study = ProbedStudy()
    rows = details(study, ratings=study.ratings(error=0.5)).loc["instrumented"]
    assert rows["estimate"].isna().all()
    assert rows["note"].str.contains("two raters").all()


def test_a_study_without_judgments_has_no_rows():
    assert bias_details(study_settings(), *NO_EVIDENCE, PROBE_JUDGMENTS.frame()).empty
