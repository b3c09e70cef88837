import pandas as pd
import pytest

from judge_pipeline.judging.rules import group_sizes, rule_labels, width
from judge_pipeline.study.rubric import Rule


@pytest.mark.parametrize(
    "text, columns",
    [("Café", 4), ("Cafe\u0301", 4), ("本日限り50%オフ", 15), ("ﾊﾝｶｸ", 4), ("a\u200bb", 2)],
)
def test_double_width_characters_count_two(text, columns):
    assert width(text) == columns


def labels(rule, *rows):
    drafts = pd.DataFrame(rows, columns=["text", "format", "group"]).assign(row_id="x")
    found = rule_labels({"fit": Rule(decision="Fit.", **rule)}, drafts, group_sizes(drafts))
    return list(found["label"])


def test_limits_go_by_format_and_fall_back_on_the_default():
    rule = {"max_width": {"Ad": 4, "default": 6}, "min_width": {"seo": 3}}
    rows = [("本日", "ad"), ("本日!", "ad"), ("本日!", None), ("1234567", "web"), ("ab", "seo")]
    assert labels(rule, *((*row, None) for row in rows)) == ["pass", "fail", "pass", "fail", "fail"]


def test_a_group_over_its_limit_fails_whole():
    rows = [("a", "ad", "big")] * 3 + [("a", "ad", "small")] * 2 + [("a", "ad", None)] * 3
    assert labels({"max_per_group": {"ad": 2}}, *rows) == ["fail"] * 3 + ["pass"] * 5
