from math import nan

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.rounds import drafts_of, gold_of, judgments_of, study
from judge_pipeline.analysis.costs import costs
from judge_pipeline.decision.floors import floors
from judge_pipeline.decision.selection import selection
from judge_pipeline.decision.tiebreak_plan import tiebreak_plan
from judge_pipeline_tests.analysis.planted_round import CRITERIA, gold, judgments, run_records

BATCH = study(CRITERIA, ["dear", "cheap"])
INTERACTIVE = study(CRITERIA, ["dear", "cheap"], mode="interactive")
PRICES = run_records(dear=(2.00, 200), cheap=(0.40, 900))
ONE_PRICE = run_records(dear=(1, 200), cheap=(1, 900))
DRAFTS = drafts_of(375, split=["holdout"] * 300 + ["tiebreak"] * 75)


def select(dear, cheap, settings=BATCH, records=PRICES):
    judged = judgments(300, dear=dear, cheap=cheap)
    standing = floors(settings, DRAFTS, gold(375), judged)
    return selection(settings, standing, costs(settings, records)).set_index("candidate")


def chosen(table):
    return table.index[table["selected"]].tolist()


def test_the_worked_example_costs_100_and_20_a_month():
    table = costs(BATCH, PRICES)
    assert table["monthly_cost"].tolist() == [100, 20]
    assert table["monthly_gap"].tolist() == [80, 0]


def test_the_cheaper_wins_when_it_clears_however_good_the_dearer():
    table = select(dear=(0.99, 0.99), cheap=(0.86, 0.86))
    assert chosen(table) == ["cheap"]
    assert "saves $80 a month on dear" in table.loc["cheap", "reason"]
    assert "spot checks" in table.loc["cheap", "reason"]
    assert "costs $100 a month against $20" in table.loc["dear", "reason"]


def test_the_dearer_wins_when_the_cheaper_misses_one_floor_despite_a_higher_average():
    table = select(dear=(0.86, 0.86), cheap=(1, 0.75))
    assert chosen(table) == ["dear"]
    assert table.loc["cheap", "reason"] == "Misses the floor on specificity (75% against 80%)."


def test_a_judge_that_guesses_is_failed_by_its_figures_alone():
    reason = select(dear=(0.9, 0.9), cheap=(0.5, 0.5)).loc["cheap", "reason"]
    assert reason == (
        "Misses the floor on clarity (50% against 80%) and specificity (50% against 80%)."
    )


def test_a_cleared_candidate_beats_a_cheaper_provisional_one():
    assert chosen(select(dear=(0.9, 0.9), cheap=(0.9, 0.83))) == ["dear"]


def test_a_provisional_winner_says_how_many_labels_would_settle_it():
    winner = select(dear=(0.7, 0.9), cheap=(0.9, 0.83)).loc["cheap"]
    assert (winner["selected"], winner["state"]) == (True, "provisional")
    # ((1.645 * sqrt(.8 * .2) + 0.842 * sqrt(.83 * .17)) / .03) ** 2 is 1,054.3
    assert winner["more_labels"] == 1055 - 300
    assert "755 more" in winner["reason"]


def test_with_no_winner_the_nearest_miss_is_named():
    table = select(dear=(0.9, 0.74), cheap=(0.7, 0.9))
    assert chosen(table) == []
    assert table["nearest_miss"].tolist() == [True, False]


def test_passing_everything_is_not_a_near_miss():
    truth, settings = (np.arange(300) >= 45).astype(int), study({"c": {}}, ["lazy", "keen"])
    keen = np.where(np.arange(300) >= 235, 0, truth)
    judged = pd.concat([judgments_of("lazy", {"c": truth | 1}), judgments_of("keen", {"c": keen})])
    standing = floors(settings, drafts_of(300), gold_of({"c": truth}), judged)
    table = selection(settings, standing, costs(settings, PRICES))
    assert table["nearest_miss"].tolist() == [False, True]


@pytest.mark.parametrize(("fast", "winner"), [(0.9, "dear"), (0.86, "cheap")])
def test_interactive_use_takes_the_fastest_within_five_points(fast, winner):
    assert chosen(select((fast, fast), (0.95, 0.95), INTERACTIVE)) == [winner]


@pytest.mark.parametrize(("price", "winner"), [(2, "dear"), (nan, "cheap")])
def test_an_unknown_cost_ranks_last_and_then_by_agreement(price, winner):
    records = run_records(dear=(price, 1), cheap=(nan, 1))
    assert chosen(select((0.9, 0.9), (0.99, 0.99), records=records)) == [winner]


def test_a_retired_candidate_keeps_its_state_but_is_not_chosen():
    retired = BATCH.candidates["cheap"].model_copy(update={"retired": True})
    settings = BATCH.model_copy(update={"candidates": {**BATCH.candidates, "cheap": retired}})
    table = select((0.9, 0.9), (0.9, 0.9), settings)
    assert (chosen(table), table.loc["cheap", "state"]) == (["dear"], "cleared")


@pytest.mark.parametrize(
    ("dear", "cheap", "settings", "records", "opened"),
    [
        (0.95, 0.9, BATCH, PRICES, []),
        (0.95, 0.7, BATCH, PRICES, []),
        (0.7, 0.7, BATCH, PRICES, []),
        (0.83, 0.9, BATCH, PRICES, []),
        (0.95, 0.83, BATCH, PRICES, ["cheap"]),
        (0.83, 0.83, BATCH, PRICES, ["dear", "cheap"]),
        (0.83, 0.86, INTERACTIVE, PRICES, ["dear"]),
        (0.91, 0.9, BATCH, ONE_PRICE, ["dear", "cheap"]),
        (0.99, 0.9, BATCH, ONE_PRICE, []),
    ],
)
def test_the_tiebreak_opens_only_if_it_could_change_the_choice(
    dear, cheap, settings, records, opened
):
    judged = judgments(300, dear=(0.9, dear), cheap=(0.9, cheap))
    plan = tiebreak_plan(settings, DRAFTS, gold(375), judged, records)
    assert plan["candidate"].tolist() == opened


def test_there_is_no_plan_without_a_tiebreak_slice():
    judged = judgments(300, dear=(0.9, 0.9), cheap=(0.9, 0.83))
    assert tiebreak_plan(BATCH, drafts_of(300), gold(300), judged, PRICES).empty
