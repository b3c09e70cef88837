from hypothesis import given, settings
from hypothesis import strategies as st

from judge_pipeline.report.plots import Interval, Line, intervals, lines, ticks
from judge_pipeline_tests.report.studies import Drawing

AXIS = {0: "0", 1: "1"}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-(10**6), 10**6).map(lambda n: n / 1000), min_size=1))
def test_an_axis_encloses_its_values_in_a_few_steps(values):
    found = ticks(values, str)
    assert min(found) - 1e-9 <= min(values) <= max(values) <= max(found) + 1e-9
    assert 2 <= len(found) <= 7


def test_long_names_are_cut_to_where_they_differ():
    names = [f"some-provider-large-model-{size}-instruct-latest" for size in ("7b", "70b", "405b")]
    rows = [Interval(name, 0.5, 0.4, 0.6, "good", "") for name in names]
    labels = Drawing(intervals("", rows, AXIS, {})).ticks("y").values()
    assert all(size in label for size, label in zip(("7b", "70b", "405b"), labels, strict=True))
    assert max(map(len, labels)) < 20


def test_names_of_dots_in_one_place_do_not_overlap():
    dots = [Line(name, [(0, 0)], "good") for name in "abc"]
    names = Drawing(lines("", dots, AXIS, AXIS, {})).marks("words", "text")
    a, b, c = sorted(float(name.get("y")) for name in names)
    assert min(b - a, c - b) >= 12
