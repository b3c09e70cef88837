"""One sentence for each folded section, so that a reader can tell whether to open it."""

from collections.abc import Callable, Mapping

from judge_pipeline.decision.wording import listed, percent
from judge_pipeline.report.cells import counted, words
from judge_pipeline.report.results import Results, Row, grouped

NOT_MEASURED = "Not measured."


def mistakes(results: Results) -> str:
    rows = [row for row in results.of_leader("scorecard") if row["false_pass"] is not None]
    if not rows:
        return NOT_MEASURED
    worst = max(rows, key=lambda row: row["false_pass"])
    return (
        f"At worst, {worst['candidate']} passes {percent(worst['false_pass'])} of the drafts "
        f"that should fail ({worst['criterion']})."
    )


def raters(results: Results) -> str:
    phrases = {
        "worse": "Worse than a rater on {}.",
        "better": "Better than a rater on {}.",
        "level": "Level with a rater on {}.",
        "unresolved": "Cannot tell on {}.",
    }
    return _told(results.of_leader("human_benchmark"), phrases, lambda row: row["criterion"])


def slices(results: Results) -> str:
    phrases = {
        "unstable": "Does markedly worse on one kind of writer for {}.",
        "stable": "Does as well on people's drafts as on models' for {}.",
        "unresolved": "Cannot tell whether the writer matters for {}.",
    }
    rows = results.of_leader("source_stability")
    otherwise = "Agreement by kind of draft." if results.leader else NOT_MEASURED
    return _told(rows, phrases, lambda row: row["criterion"], otherwise)


def bias(results: Results) -> str:
    phrases = {
        "detected": "Detected: {}.",
        "negligible": "Negligible: {}.",
        "too_few_data": "Not ruled out: {}.",
    }
    rows = results.of_leader("bias", criterion="all")
    return _told(rows, phrases, lambda row: words(row["test"]).lower())


def outcomes(results: Results) -> str:
    name = results.leader.get("candidate")
    rows = [row for row in results.rows("outcome_validation", scorer=name) if row["low"]]
    if not rows:
        return NOT_MEASURED
    links = [
        f"{amount} clicks on {listed(names)}"
        for amount, names in (
            ("more", [row["criterion"] for row in rows if row["low"] > 1]),
            ("fewer", [row["criterion"] for row in rows if row["high"] < 1]),
        )
        if names
    ]
    return f"Higher scores go with {listed(links)}." if links else "No link with clicks is shown."


def hypotheses(results: Results) -> str:
    phrases = {"supported": "Borne out: {}.", "contradicted": "Ruled out: {}."}
    rows = results.of_leader("hypotheses")
    otherwise = "Nothing is settled either way." if rows else NOT_MEASURED
    return _told(rows, phrases, lambda row: words(row["hypothesis"]).lower(), otherwise)


def trend(results: Results) -> str:
    rounds = len({row["round"] for row in results.every("trend")})
    if rounds < 2:
        return "Needs a second round."
    worse = dict.fromkeys(r["candidate"] for r in results.rows("regressions", verdict="regressed"))
    change = f"Got worse: {listed(worse)}" if worse else "No judge is shown to have got worse"
    return f"{counted(rounds, 'round')}. {change}."


def _told(
    rows: list[Row],
    phrases: Mapping[str, str],
    name: Callable[[Row], str],
    otherwise: str = NOT_MEASURED,
) -> str:
    """The phrase of each verdict that occurs, naming the rows that have it."""
    found = grouped(rows, "verdict")
    told = [said.format(listed(map(name, found[v]))) for v, said in phrases.items() if v in found]
    return " ".join(told) or otherwise
