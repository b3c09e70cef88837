"""The chosen judge, and the reason for each candidate's fate."""

from collections.abc import Mapping, Sequence
from math import inf, isnan
from typing import Any

import pandas as pd

from judge_pipeline.decision.contenders import Contender, choose, contenders, finalists, is_near
from judge_pipeline.decision.floors import QUALIFIED
from judge_pipeline.decision.wording import dollars, listed, percent
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import TOTAL
from judge_pipeline.tables.decision import SELECTION, STATES


def selection(settings: Settings, floors: pd.DataFrame, costs: pd.DataFrame) -> pd.DataFrame:
    """Apply the study's rule. With no winner, mark the candidate that came closest."""
    field = contenders(settings, floors, costs)
    winner = choose(field, settings.selection.mode)
    active = [c for c in field if not c.retired]
    nearest = None if winner else min(active, key=_distance, default=None)
    rows = []
    for contender in field:
        if contender is winner:
            fate = _why_chosen(winner, finalists(field), settings.selection.mode)
        elif contender is nearest:
            fate = "No candidate qualifies; this is the nearest miss."
        else:
            fate = _why_not(contender, winner, finalists(field), settings.selection.mode)
        rows.append(
            {
                "candidate": contender.name,
                "selected": contender is winner,
                "state": contender.state,
                "reason": f"{fate} {_floors_in_words(contender)}".strip(),
                "nearest_miss": contender is nearest,
                "more_labels": _more_labels(contender),
            }
        )
    return SELECTION.frame(rows)


def _distance(contender: Contender) -> tuple[bool, int, float]:
    # A judge that passes everything can sit above every floor and still be nowhere near useful.
    is_chance = any(row["criterion"] != TOTAL and row["kappa_low"] <= 0 for row in contender.floors)
    return is_chance, STATES.index(contender.state), contender.shortfall


def _why_chosen(winner: Contender, ranked: Sequence[Contender], mode: str) -> str:
    feat = "clears every floor" if winner.state == "cleared" else "reaches every floor"
    others = [c for c in ranked if c is not winner]
    if not others:
        claim = f"The only candidate that {feat}"
    elif mode == "interactive" and winner.latency_ms < inf:
        claim = (
            f"The fastest candidate ({winner.latency_ms:,.0f} ms) that {feat} "
            "and is within five points of the cheapest"
        )
    elif winner.monthly_cost < others[0].monthly_cost:
        kind = "cheapest candidate" if others[-1].monthly_cost < inf else "cheapest of known cost"
        claim = f"The {kind} that {feat}"
    else:
        claim = f"The most accurate candidate that {feat}, as cost does not separate them"
    sentences = [f"{claim}; {_price(winner)}."]
    dearer = [c for c in others if winner.monthly_cost < c.monthly_cost < inf]
    if dearer:
        saving = dollars(dearer[0].monthly_cost - winner.monthly_cost)
        sentences.append(
            f"It saves {saving} a month on {dearer[0].name}: consider spending that on spot checks."
        )
    return " ".join(sentences)


def _why_not(
    loser: Contender, winner: Contender | None, ranked: Sequence[Contender], mode: str
) -> str:
    if loser.retired:
        return "Retired, so it cannot be chosen."
    if winner is None or loser.state != winner.state:
        return ""
    if mode == "interactive" and not is_near(loser, ranked[0]):
        fault = f"is over five points from the cheapest, {ranked[0].name}"
    elif mode == "interactive" and loser.latency_ms > winner.latency_ms:
        fault = f"is not as fast as {winner.name}"
    elif loser.monthly_cost == winner.monthly_cost:
        fault = f"agrees no better than {winner.name}: {percent(loser.total)} in total"
        fault += f" against {percent(winner.total)}"
    elif loser.monthly_cost == inf:
        fault = "its cost is unknown, which ranks after every known cost"
    else:
        fault = f"costs {dollars(loser.monthly_cost)} a month"
        fault += f" against {dollars(winner.monthly_cost)} for {winner.name}"
    return f"{'Clears' if loser.state == 'cleared' else 'Reaches'} every floor, but {fault}."


def _price(contender: Contender) -> str:
    if contender.monthly_cost == inf:
        return "its cost is unknown"
    return f"it costs {dollars(contender.monthly_cost)} a month"


def _floors_in_words(contender: Contender) -> str:
    if contender.state == "cleared":
        return ""
    doubtful = listed(_floor_in_words(r) for r in contender.floors if r["state"] == contender.state)
    if contender.state == "failed":
        return f"Misses the floor on {doubtful}."
    if contender.state == "not_shown":
        return f"Not shown to be good enough on {doubtful}."
    more = _more_labels(contender)
    remedy = (
        f"About {more:,} more labelled drafts would settle it."
        if more
        else "A lead of a point or less is a tie, which more labels are unlikely to settle."
    )
    return f"Provisional: too close to call on {doubtful}. {remedy}"


def _floor_in_words(row: Mapping[str, Any]) -> str:
    name = "the weighted total" if row["criterion"] == TOTAL else row["criterion"]
    facts = [row["note"]] if pd.notna(row["note"]) else []
    if not isnan(row["estimate"]):
        facts.insert(0, f"{percent(row['estimate'])} against {percent(row['floor'])}")
    return f"{name} ({'; '.join(facts)})"


def _more_labels(contender: Contender) -> int | None:
    needs = [row["more_labels"] for row in contender.floors if row["state"] == "provisional"]
    if contender.state not in QUALIFIED or not needs or any(map(pd.isna, needs)):
        return None
    return int(max(needs))
