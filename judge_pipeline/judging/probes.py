"""The questions that test a judge for bias."""

import pandas as pd

from judge_pipeline.judging.judge import plain_questions
from judge_pipeline.sampling.units import shuffle_key, shuffled
from judge_pipeline.storage.files import digest
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.judging import QUESTIONS

# About 60 columns each, with no claim, detail or hook in them.
PADDINGS = (
    "and that, when all is said and done, is more or less how it is",
    "which is, as it happens, something that we thought to mention",
    "as you may or may not be aware at this particular point in time",
    "for what that is worth, and taking one thing along with another",
)
JAPANESE_PADDING = "、ということを、この場をお借りして、念のため申し添えておきます"
KANA = "[\u3040-\u30ff]"


def probe_questions(
    settings: Settings, holdout: pd.DataFrame, length_pairs: pd.DataFrame
) -> pd.DataFrame:
    """The plain runs repeat the holdout's questions, so their replies are already paid for."""
    drafts = shuffled(holdout, "probes").head(settings.bias.rows)
    if drafts.empty:
        return QUESTIONS.frame()
    once = plain_questions(drafts)
    parts = [
        plain_questions(drafts, runs=max(settings.prompt.runs, 2)),
        once.assign(condition="padded", text=_padded(once)),
        once.assign(condition="told_model"),
        once.assign(condition="told_human"),
        *_rubric_variants(settings, once),
        *_comparisons(once),
        *_checked_pairs(length_pairs),
    ]
    return QUESTIONS.stack(parts)


def _padded(drafts: pd.DataFrame) -> pd.Series:
    choices = shuffle_key(drafts["row_id"], "padding") % len(PADDINGS)
    padding = pd.Series([f" - {PADDINGS[choice]}" for choice in choices], index=drafts.index)
    return drafts["text"] + padding.mask(drafts["text"].str.contains(KANA), JAPANESE_PADDING)


def _rubric_variants(settings: Settings, once: pd.DataFrame) -> list[pd.DataFrame]:
    applies = pd.DataFrame(
        {name: once["format"].map(c.applies_to) for name, c in settings.criteria.items()}
    )
    several = applies.sum(axis=1) > 1
    alone = [
        once[several & applies[name]].assign(condition="alone", only=name)
        for name in settings.criteria
    ]
    return [once[several].assign(condition="reordered"), *alone]


def _comparisons(once: pd.DataFrame) -> list[pd.DataFrame]:
    """Disjoint pairs of one format, each in both orders, twice."""
    followers = once.groupby(once["format"].fillna(""))
    pairs = once.assign(
        other_text=followers["text"].shift(-1), other_reference=followers["reference"].shift(-1)
    )
    is_pair = pairs["other_text"].notna() & (pairs["other_text"] != pairs["text"])
    pairs = pairs[is_pair & (followers.cumcount() % 2 == 0)]
    orders = ("forward", "reversed")
    return [pairs.assign(condition=order, run_index=run) for order in orders for run in (1, 2)]


def _checked_pairs(pairs: pd.DataFrame) -> list[pd.DataFrame]:
    pairs = pairs.drop_duplicates(["text", "padded"])
    ids = [f"pair-{digest(pair)}" for pair in zip(pairs["text"], pairs["padded"], strict=True)]
    plain = plain_questions(pairs.assign(row_id=ids, reference=None))
    return [plain, plain.assign(condition="padded", text=pairs["padded"].to_numpy())]
