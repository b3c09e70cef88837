import pandas as pd

from judge_pipeline.production.review_queue import is_thin


def thin(*rationales):
    texts = [f"Draft {n}" for n in range(len(rationales))]
    return list(is_thin(pd.DataFrame({"rationale": rationales, "text": texts, "criterion": "c"})))


def test_a_rationale_is_thin_under_eight_words_or_the_like():
    full = "It names the price and the date of the sale."
    assert thin("Looks fine.", None, full) == [True, True, False]
    assert thin("問題なし。", "価格と販売期間が具体的に示されているためです。") == [True, False]


def test_the_same_words_for_many_drafts_are_boilerplate():
    assert all(thin(*["The draft meets this criterion in every relevant respect."] * 5))
