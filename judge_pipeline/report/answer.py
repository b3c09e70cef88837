"""The first screen: which judge, at what cost, how sure, what to beware of and what to do next."""

from collections.abc import Iterator
from typing import NamedTuple

from judge_pipeline.decision.advice import VOIDED
from judge_pipeline.decision.wording import dollars, listed
from judge_pipeline.report.cells import counted, roughly, words
from judge_pipeline.report.results import Results, Row, grouped
from judge_pipeline.report.verdict import money
from judge_pipeline.report.workload import Workload


class Tile(NamedTuple):
    title: str
    figure: str
    detail: str


class Headline(NamedTuple):
    tone: str
    status: str
    text: str


def headline(results: Results) -> Headline:
    leader = results.leader
    if not leader:
        return Headline("plain", "Not tested yet", "There is no verdict yet")
    if not leader["selected"]:
        return Headline("bad", "No winner", "No judge is good enough yet")
    name = f"“{leader['candidate']}”"
    if leader["state"] != "cleared":
        return Headline("unsure", "Provisional winner", f"{name} leads, but is not proven yet")
    decides = results.of_leader("scorecard", use="automate")
    return Headline(
        "good", "Winner", f"Use {name} {'to score drafts' if decides else 'as a second opinion'}"
    )


def explanation(results: Results) -> str:
    leader = results.leader
    if not leader:
        return "No judge has been compared with the raters' labels."
    if leader["selected"]:
        return str(leader["reason"])
    _, _, miss = leader["reason"].partition(". ")
    return f"The nearest is “{leader['candidate']}”. {miss}"


def tiles(results: Results, load: Workload | None) -> Iterator[Tile]:
    if not results.leader:
        return
    cost = results.row("costs", candidate=results.leader["candidate"]).get("monthly_cost")
    volume = f"to score {results.study['monthly_rows']:,} drafts"
    title = "Cost a month" if results.leader["selected"] else "It would cost, a month"
    if cost is None:
        yield Tile(title, "Unknown", "It has no price, or its replies gave no token counts.")
    else:
        yield Tile(title, money(cost), volume)
        yield from _saving(results, cost)
    if load:
        _, low, high = map(roughly, load.bad_passed)
        missed = f"An estimated {low} to {high} bad drafts would get past it."
        yield Tile("Reviews saved a month", f"About {roughly(load.saved.estimate)}", missed)
    elif results.leader["selected"] and not results.of_leader("scorecard", use="automate"):
        yield Tile("Reviews saved a month", "None yet", "It may not decide any criterion alone.")
    yield _certainty(results)


def cautions(results: Results) -> Iterator[str]:
    """What could change a reader's mind, and so belongs beside the verdict."""
    in_use = results.in_use.get("candidate")
    for row in results.rows("selection", candidate=in_use, state="failed"):
        yield f"The judge in use, {row['candidate']}, falls short in this round."
    for name, rows in grouped(
        results.rows("regressions", verdict="regressed"), "candidate"
    ).items():
        yield f"Since the last round, {name} got worse on {listed(map(_drop, rows))}."
    if biases := results.of_leader("bias", criterion="all", verdict="detected"):
        tests = listed(words(row["test"]).lower() for row in biases)
        yield f"Bias was detected in {results.leader['candidate']}: {tests}."
    yield from (row["note"] for row in results.rows("notes", asset="thresholds"))
    if (looks := results.latest.get("holdout_looks", 0)) > 1:
        yield f"{looks} prompts have been tried on the test drafts. Each flatters the result more."
    for row in results.every("rounds"):
        if row["round"] > results.latest.get("round", ""):
            yield f"Round {row['round']} has been opened, but has no published results."


def next_steps(results: Results) -> Iterator[str]:
    leader = results.leader
    if not leader:
        yield from _first_steps(results)
        return
    if leader["state"] == "cleared":
        yield from _adoption(results, "Make it the judge in use")
    if not leader["selected"] and not results.in_use:
        yield "Keep editors reviewing every draft."
    card = results.of_leader("scorecard")
    wanting = [row for row in card if row["use"] != "automate"]
    for step, rows in grouped(wanting, "next_step").items():
        names = listed(row["criterion"] for row in rows)
        yield f"On {names}: {(step or '').removesuffix(VOIDED).strip()}"
    if leader["state"] != "cleared":
        yield from _adoption(results, "To start using it in spite of the doubt")
    if leader["selected"]:
        yield "Have an editor spot-check its scores each week: `judge-pipeline queue` picks them."
        yield "Test it again next quarter, and whenever the model, prompt or rubric changes."


def _first_steps(results: Results) -> Iterator[str]:
    needs = results.rows("label_needs")
    if any(row["labelled"] < row["wanted"] for row in needs):
        yield "Write the labelling sheets: `judge-pipeline sheets`."
        yield "Have two raters fill them in, each alone."
    yield "Test the judges: `judge-pipeline run`."


def _adoption(results: Results, lead: str) -> Iterator[str]:
    """How the winner becomes the judge in use, unless it is that already."""
    if not results.leader["selected"]:
        return
    name = results.leader["candidate"]
    winner = results.row("candidates", candidate=name) | results.study
    if winner["kind"] == "recorded":
        yield "Its labels were made elsewhere. To score new drafts, add its model as a candidate."
    elif any(winner[k] != results.in_use.get(k) for k in ("candidate", "model", "prompt_version")):
        yield f"{lead}: `judge-pipeline promote STUDY {name}`."


def _drop(row: Row) -> str:
    where = " on corrected drafts" if row["split"] == "challenge" else ""
    despite = ", though it rose on the newest drafts" if row["warning"] else ""
    change = f"down {-100 * row['change']:.1f} points"
    return f"{row['criterion']} ({change}{where}{despite})"


def _saving(results: Results, cost: float) -> Iterator[Tile]:
    """Against the next dearer judge that did as well: one that failed was never an option."""
    if not results.leader["selected"]:
        return
    peers = {row["candidate"] for row in results.rows("selection", state=results.leader["state"])}
    peers -= {row["candidate"] for row in results.rows("candidates", retired=True)}
    dearer = [
        (row["monthly_cost"], row["candidate"])
        for row in results.rows("costs")
        if row["candidate"] in peers and (row["monthly_cost"] or 0) > cost
    ]
    if dearer:
        price, name = min(dearer)
        detail = f"against {name}, which also qualifies and costs {dollars(price)}"
        yield Tile("Saving a month", money(price - cost), detail)
    else:
        yield Tile("Saving a month", "None", "No judge known to cost more also qualifies.")


def _certainty(results: Results) -> Tile:
    sizes = [row["n"] for row in results.of_leader("scorecard")] or [0]
    least = "at least " * (min(sizes) < max(sizes))
    checked = f"Checked on {least}{counted(min(sizes), 'draft')}."
    figure, detail = {
        "cleared": ("95% confident", "that it is above each floor."),
        "provisional": ("Not sure yet", "It reaches each floor, but that could be luck."),
        "not_shown": ("Not proven", "It may be good enough, but the labels do not show it."),
        "failed": ("95% confident", "that it misses a floor."),
    }[results.leader["state"]]
    return Tile("How sure", figure, f"{detail} {checked}")
