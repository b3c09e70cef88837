"""Each figure on the page against the warehouse's tables, with none of the views or queries."""

import re
from collections import defaultdict

import pytest

from judge_pipeline_tests.report.studies import charts, first_screen, tables

NOW = "round = '2027-Q2'"
LEADS = f"{NOW} AND candidate = 'third'"
CELL = "candidate, criterion"
PERCENTS = "100 * estimate, 100 * low, 100 * high"
DIFFERENCE = "100 * difference, 100 * low, 100 * high"


def measure(metric, part="all", scale=100):
    return f"""(SELECT {scale} * a.estimate FROM agreement a WHERE a.{NOW} AND a.slice = '{part}'
        AND (a.candidate, a.criterion, a.metric) = (f.candidate, f.criterion, '{metric}'))"""


JUDGED = f"FROM floors f WHERE {NOW} AND criterion != 'all'"
EXPECTED = {
    "uses": f"SELECT criterion, 100 * estimate, 100 * floor {JUDGED} AND {LEADS}",
    "scorecard": f"""SELECT {CELL}, 100 * estimate, 100 * bound, 100 * upper_bound, 100 * floor, n
        {JUDGED}""",
    "comparisons": f"SELECT other, {DIFFERENCE} FROM comparisons WHERE {LEADS}",
    "offers": f"""SELECT candidate, monthly_cost, 100 * estimate
        FROM costs JOIN floors USING (round, candidate) WHERE {NOW} AND criterion = 'all'""",
    "costs": f"""SELECT candidate, cost_per_1000, monthly_gap, median_latency_ms, concurrency
        FROM costs WHERE {NOW}""",
    "rates": f"""SELECT {CELL}, {measure("false_pass", "weighted")},
        {measure("false_fail", "weighted")}, {measure("self_agreement")}, kappa {JUDGED}""",
    "measures": f"""SELECT {CELL}, {measure("exact")}, {measure("baseline")},
        {measure("within_one")}, {measure("mean_offset", scale=1)}, {measure("invalid")}
        {JUDGED}""",
    "benchmark": f"""SELECT criterion, 100 * judge_rater, 100 * rater_rater, {DIFFERENCE}
        FROM human_benchmark WHERE {LEADS}""",
    "benchmarks": f"SELECT {CELL}, {DIFFERENCE} FROM human_benchmark WHERE {NOW}",
    "raters": f"SELECT criterion, alpha, low, high, items, raters FROM rater_agreement WHERE {NOW}",
    "alt_test": f"SELECT candidate, 100 * winning_rate, 100 * advantage FROM alt_test WHERE {NOW}",
    "sources": f"SELECT {CELL}, 100 * gap, 100 * low, 100 * high FROM source_stability WHERE {NOW}",
    "slices": f"""SELECT {CELL}, {PERCENTS}, n FROM agreement
        WHERE {NOW} AND metric = 'exact' AND slice NOT IN ('all', 'weighted')""",
    "bias": f"SELECT candidate, {PERCENTS} FROM bias WHERE {NOW} AND criterion = 'all'",
    "biased": f"SELECT candidate, {PERCENTS} FROM bias WHERE {NOW} AND verdict = 'detected'",
    "bias_details": f"SELECT {PERCENTS} FROM bias_details WHERE {LEADS} AND criterion = 'all'",
    "outcomes": f"""SELECT scorer, criterion, odds_ratio, low, high, 100 * lift, 100 * lift_low,
        100 * lift_high, campaigns, impressions, 100 * noise_share
        FROM outcome_validation WHERE {NOW}""",
    "regressions": f"""SELECT {CELL}, 100 * before, 100 * after, 100 * change, 100 * low,
        100 * high FROM regressions WHERE {NOW}""",
    "spend": "SELECT month, sum(calls), sum(cost) FROM spend GROUP BY month, purpose = 'scoring'",
    "weeks": """SELECT week, count(*), count_if(route = 'on'), count_if(route = 'back'),
        count_if(route = 'editor') FROM scores WHERE criterion = 'clarity' GROUP BY week""",
    "audits": f"SELECT week, criterion, 100 * judge_rate, {PERCENTS}, audited FROM pass_rates",
    "prompt": f"SELECT {CELL}, {PERCENTS} FROM prompt_results",
    "changed": "SELECT 'curiosity.floor', 0.8::DOUBLE, 0.75::DOUBLE",
    "thresholds": f"""SELECT name, try_cast(registered AS DOUBLE), try_cast(value AS DOUBLE)
        FROM thresholds WHERE {NOW}""",
    "labels": f"SELECT criterion, labelled, disputed FROM label_needs WHERE {NOW}",
}
NUMBER = r"[-+]?\d[\d,]*(?:\.\d+)?"


def figures(line):
    cells = (cell for cell in line if re.fullmatch(rf"(\$?{NUMBER}%?( to | |$))+", cell))
    return [number.replace(",", "") for cell in cells for number in re.findall(NUMBER, cell)]


def shows(line, row):
    """Whether a line has the row's names, and its numbers to the last digit that is written."""
    numbers = [value for value in row if isinstance(value, int | float)]
    written = figures(line)
    return (
        all(value in line for value in row if isinstance(value, str))
        and len(written) == len(numbers)
        and all(
            abs(float(figure) - number) <= 0.5001 / 10 ** len(figure.partition(".")[2])
            for figure, number in zip(written, numbers, strict=True)
        )
    )


@pytest.mark.parametrize("name", EXPECTED)
def test_a_table_has_the_warehouses_figures_and_no_others(eventful, report, name):
    lines, rows = tables(report).get(name, []), eventful.sql(EXPECTED[name])
    assert rows
    assert len(lines) == len(rows)
    assert [row for row in rows if not any(shows(line, row) for line in lines)] == []
    assert [line for line in lines if not any(shows(line, row) for row in rows)] == []


def test_every_table_of_figures_is_checked(report):
    numeric = {name for name, lines in tables(report).items() if any(map(figures, lines))}
    assert numeric == {*EXPECTED, "confusion", "workload"}


def test_confusion_tables_have_the_counts_and_each_sides_shares(eventful, report):
    expected = []
    for candidate in ("third", "large", "medium"):
        for criterion in ("clarity", "specificity", "curiosity"):
            query = f"""SELECT rows FROM confusion WHERE {NOW} AND candidate = ? AND criterion = ?
                ORDER BY gold_label, label"""
            a, b, c, d = (count for (count,) in eventful.sql(query, candidate, criterion))
            each = 100 / (a + b + c + d)
            expected += [(a, b, (a + b) * each), (c, d, (c + d) * each)]
            expected += [((a + c) * each, (b + d) * each)]
    pairs = zip(tables(report)["confusion"], expected, strict=True)
    assert [pair for pair in pairs if not shows(*pair)] == []


def test_cost_and_saving_are_the_winners_against_the_next_that_qualifies(eventful, report):
    cost = dict(eventful.sql(f"SELECT candidate, monthly_cost FROM costs WHERE {NOW}"))
    screen = first_screen(report)
    assert f"Cost a month ${cost['third']:.2f} to score 50,000 drafts" in screen
    assert f"Saving a month ${cost['large'] - cost['third']:.2f} against large" in screen
    assert "Checked on 100 drafts" in screen


def test_reviews_saved_and_bad_drafts_follow_from_routing_the_holdout_by_hand(eventful, report):
    uses = dict(eventful.sql(f'SELECT criterion, "use" FROM criterion_decisions WHERE {LEADS}'))
    alone = [name for name, use in uses.items() if use == "automate"]
    runs = defaultdict(dict)
    for row_id, run, weight, criterion, label, gold in eventful.sql(
        f"""SELECT row_id, run_index, weight, criterion, j.label, g.label FROM judgments j
        JOIN gold_labels g USING (round, row_id, criterion) JOIN splits USING (round, row_id)
        WHERE {LEADS} AND split = 'holdout'"""
    ):
        runs[row_id, run, weight][criterion] = label == "pass", gold == "pass"
    saved = bad = returned = 0
    for (*_, weight), labels in runs.items():
        passed, good = map(all, zip(*(labels[name] for name in alone), strict=True))
        drafts = 50_000 * weight / sum(key[2] for key in runs)
        saved += drafts * (not passed or len(alone) == len(uses))
        bad += drafts * (passed and not good)
        returned += drafts * (good and not passed)
    lines = [[*map(float, figures(line))] for line in tables(report)["workload"]]
    assert min(saved, bad, returned) > 0
    assert [line[0] for line in lines] == [float(f"{n:.2g}") for n in (saved, bad, returned)]
    assert all(low <= estimate <= high for estimate, low, high in lines)
    assert f"About {lines[0][0]:,.0f} An estimated {lines[1][1]:,.0f} to" in first_screen(report)


def drawn(chart):
    """Each row's bar and dot, from left to right."""
    rows = defaultdict(list)
    for x, y in chart.points("range") + chart.points("point"):
        rows[chart.label("y", y)].append(chart.value("x", x))
    return {label: pytest.approx(sorted(values), abs=1e-3) for label, values in rows.items()}


def test_agreement_is_drawn_where_the_axis_says(eventful, report):
    found = charts(report, "agreement")
    assert list(found) == ["clarity", "specificity", "curiosity"]
    for name, chart in found.items():
        rows = eventful.sql(
            f"""SELECT candidate, [100 * bound, 100 * estimate, 100 * upper_bound], 100 * floor
            {JUDGED} AND criterion = ?""",
            name,
        )
        query = f"SELECT 100 * rater_rater FROM human_benchmark WHERE {LEADS} AND criterion = ?"
        rules = [chart.value("x", chart.points(kind)[0][0]) for kind in ("floor", "raters")]
        assert drawn(chart) == {row[0]: row[1] for row in rows}
        assert rules == pytest.approx([rows[0][2], eventful.sql(query, name)[0][0]], abs=1e-3)


@pytest.mark.parametrize(
    ("section", "title", "label", "query"),
    [
        (
            *("slices", "clarity", "By a model"),
            f"""SELECT 100 * low, 100 * estimate, 100 * high FROM agreement WHERE {LEADS}
            AND criterion = 'clarity' AND slice = 'source=model' AND metric = 'exact'""",
        ),
        (
            *("bias", "Bias of “third”, in points", "Padding"),
            f"""SELECT 100 * low, 100 * estimate, 100 * high FROM bias
            WHERE {LEADS} AND criterion = 'all' AND test = 'length'""",
        ),
        (
            *("outcomes", "As scored by the raters", "specificity"),
            f"""SELECT low, odds_ratio, high FROM outcome_validation
            WHERE {NOW} AND scorer = 'humans' AND criterion = 'specificity'""",
        ),
    ],
    ids=["slices", "bias", "outcomes"],
)
def test_other_intervals_are_too(eventful, report, section, title, label, query):
    assert drawn(charts(report, section)[title])[label] == list(*eventful.sql(query))


def test_cost_and_the_trend_are_too(eventful, report):
    [cost], trend = charts(report, "cost").values(), charts(report, "trend")["clarity"]
    dots = sorted((cost.value("x", x), cost.value("y", y)) for x, y in cost.points("point"))
    offers = sorted(row[1:] for row in eventful.sql(EXPECTED["offers"]))
    assert dots == [pytest.approx(offer, abs=1e-3) for offer in offers]
    dots = sorted((trend.label("x", x), trend.value("y", y)) for x, y in trend.points("point"))
    history = eventful.sql("""SELECT round, 100 * estimate FROM agreement
        WHERE (criterion, slice, metric) = ('clarity', 'weighted', 'exact') ORDER BY ALL""")
    assert dots == [(name, pytest.approx(share, abs=1e-3)) for name, share in history]


def test_each_disagreement_is_listed_with_the_judges_reason(eventful, report):
    misses = eventful.sql(
        f"""SELECT DISTINCT candidate, criterion, row_id, j.label FROM judgments j
        JOIN gold_labels g USING (round, row_id, criterion) WHERE {NOW} AND j.label != g.label"""
    )
    item = r'<li data-candidate="(\w+)" data-criterion="(\w+)".*?\1: (\w+), in.*?<small>(.*?)<'
    listed = [(a, b, row_id, label) for a, b, label, row_id in re.findall(item, report, re.S)]
    assert sorted(listed) == sorted(misses)
    assert f"{len(misses)} cases" in report
    assert report.count("<blockquote") == len(misses)
