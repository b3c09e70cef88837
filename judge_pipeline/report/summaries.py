"""One sentence for each folded section, so that a reader can tell whether to open it."""

from collections import Counter

from judge_pipeline.decision.wording import listed, percent
from judge_pipeline.report.cells import counted, finding, words
from judge_pipeline.report.results import Results, Row


def mistakes(results: Results) -> str:
    rows = [row for row in results.of_leader("scorecard") if row["false_pass"] is not None]
    if not rows:
        return "Not measured."
    worst = max(rows, key=lambda row: row["false_pass"])
    return (
        f"At worst, {worst['candidate']} passes {percent(worst['false_pass'])} of the drafts "
        f"that should fail ({worst['criterion']})."
    )


def raters(results: Results) -> str:
    return _tally(results.of_leader("human_benchmark"), "Against a rater, by criterion")


def slices(results: Results) -> str:
    rows = results.of_leader("source_stability")
    return _tally(rows, "Agreement across human and model writers, by criterion")


def bias(results: Results) -> str:
    rows = results.of_leader("bias", criterion="all")
    if found := [words(row["test"]).lower() for row in rows if row["verdict"] == "detected"]:
        return f"Detected: {listed(found)}."
    return _tally(rows, "None detected. By test")


def outcomes(results: Results) -> str:
    name = results.leader.get("candidate")
    rows = [row for row in results.rows("outcome_validation", scorer=name) if row["low"]]
    if not rows:
        return "Not measured."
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
    return _tally(results.of_leader("hypotheses"), "Expectations")


def trend(results: Results) -> str:
    rounds = len({row["round"] for row in results.every("trend")})
    if rounds < 2:
        return "Needs a second round."
    worse = dict.fromkeys(r["candidate"] for r in results.rows("regressions", verdict="regressed"))
    change = f"Got worse: {listed(worse)}" if worse else "No judge is shown to have got worse"
    return f"{counted(rounds, 'round')}. {change}."


def _tally(rows: list[Row], lead: str) -> str:
    counts = Counter(finding(row["verdict"])[1].lower() for row in rows)
    if all(row["verdict"] == "not_tested" for row in rows):
        return "Not measured."
    return f"{lead}: {', '.join(f'{n} {verdict}' for verdict, n in counts.most_common())}."
