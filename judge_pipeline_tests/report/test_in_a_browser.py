import shutil

import pytest
from playwright.sync_api import sync_playwright

from judge_pipeline.report.page import render
from judge_pipeline.tables.catalogue import PUBLISHED
from judge_pipeline_tests.report.studies import altered

CHROMIUM = shutil.which("chromium")
UNFOLD = "document.querySelectorAll('details').forEach(fold => fold.open = true)"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no `chromium` on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as b:
        yield b


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page from a file. Afterwards: it said nothing, and asked for nothing but itself."""
    file, events = tmp_path / "report.html", []
    page = browser.new_page(offline=True)
    page.on("request", lambda request: events.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: events.append(str(what)))

    def open_(markup, width=1280):
        file.write_text(markup, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield open_
    page.close()
    assert events == [file.as_uri()]


@pytest.mark.parametrize("width", [1280, 390])
def test_every_chart_is_drawn_and_nothing_runs_off_the_screen(visit, report, width):
    page = visit(report, width)
    page.evaluate(UNFOLD)
    dots = page.locator("svg .point circle").evaluate_all(
        "dots => dots.map(dot => [dot.getBoundingClientRect().width, getComputedStyle(dot).fill])"
    )
    assert page.locator("svg").count() == page.locator("svg:has(.point circle)").count() == 13
    assert all(size > 6 and fill != "rgb(0, 0, 0)" for size, fill in dots)
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_answer_fits_the_first_screen(visit, report):
    page = visit(report)
    for part in (".notice", "h1", ".tiles", "#cautions", "#uses table", "#next ol"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 800


def test_the_filter_narrows_the_disagreements(visit, report, eventful):
    page = visit(report)
    page.click("#disagreements > summary")
    shown = page.locator(".misses li:visible")
    assert {item.get_attribute("data-candidate") for item in shown.all()} == {"third"}
    chosen = {"candidate": "medium", "criterion": "clarity", "kind": "false_fail"}
    for name, value in chosen.items():
        page.select_option(f"select[name={name}]", value)
    rows = eventful.sql(
        """SELECT DISTINCT row_id, text FROM judgments j
        JOIN gold_labels g USING (round, row_id, criterion) JOIN drafts USING (round, row_id)
        WHERE (round, candidate, criterion, j.label, g.label)
            = ('2027-Q2', 'medium', 'clarity', 'fail', 'pass')"""
    )
    assert page.inner_text("#shown") == f"Showing 10 of {len(rows)}."
    page.click("text=Show more")
    assert sorted(shown.locator("small").all_inner_texts()) == sorted(row[0] for row in rows)
    page.fill("input[type=search]", rows[0][1].upper())
    assert shown.locator(".draft").all_inner_texts() == [rows[0][1]]


def test_markup_and_template_syntax_in_users_text_stay_text(visit, eventful, tmp_path):
    name, headline = '<script>"{{x}}', "</p></script><script>alert(1)</script> {{ 7 * 7 }} <img>"
    renames = [
        (f"UPDATE {table.name} SET {column} = ? WHERE {column} = 'third'", [name])
        for table in PUBLISHED.values()
        for column in {"candidate", "scorer", "other"} & set(table.schema.names)
    ]
    texts = ["drafts.text", "judgments.rationale", "studies.notice", "studies.name"]
    texts += ["studies.rationale", "prompt_results.prompt", "criteria.question", "selection.reason"]
    edits = [("UPDATE {} SET {} = ?".format(*text.split(".")), [headline]) for text in texts]
    page = visit(render(altered(eventful, tmp_path, *renames, *edits)))
    page.evaluate(UNFOLD)
    assert page.inner_text("h1") == f"Use “{name}” to score drafts"
    assert name in page.locator("#agreement svg text").all_text_contents()
    for part in (".notice", ".lede", ".draft:visible", "blockquote:visible", "pre"):
        assert page.locator(part).first.inner_text() == headline
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_printing_unfolds_every_section_and_folds_them_again(visit, report):
    page = visit(report)
    count = "document.querySelectorAll('.section[open]').length"
    page.evaluate(f"addEventListener('beforeprint', () => window.printed = {count})")
    page.pdf()
    assert page.evaluate("window.printed") == page.locator(".section").count()
    assert page.evaluate(count) == 0
