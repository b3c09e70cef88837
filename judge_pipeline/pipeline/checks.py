"""What must hold of a table. Each check returns the problems that it finds."""

import pandas as pd

from judge_pipeline.pipeline.preparation import working_drafts
from judge_pipeline.pipeline.round import Round
from judge_pipeline.sampling.units import copy_keys, related
from judge_pipeline.study.settings import Settings

# A shorter draft, such as "Sale now on", turns up in a voice guide by chance.
SHORTEST_QUOTATION = 20


def splits_are_disjoint(round_: Round, splits: pd.DataFrame, drafts: pd.DataFrame) -> list[str]:
    """No draft is in two splits, and no held-out one has a copy or variant in the working pool."""
    working = working_drafts(round_, splits)
    twice = splits["row_id"][splits["row_id"].duplicated()]
    return [f"{row_id} is in two splits" for row_id in twice] + _leaks(working, drafts)


def examples_do_not_leak(round_: Round, examples: pd.DataFrame, drafts: pd.DataFrame) -> list[str]:
    """No held-out draft is an example, or is quoted in the instructions or the voice guide."""
    prompt = round_.prompt(examples)
    [guidance] = copy_keys(pd.Series([prompt.instructions + prompt.voice_guide])).to_pylist()
    quoted = [
        f"the prompt's instructions or voice guide quote the held-out draft {row_id}: take it "
        "out of them, or list it under holdout.withdrawn"
        for row_id, key in zip(drafts["row_id"], copy_keys(drafts["text"]).to_pylist(), strict=True)
        if len(key) >= SHORTEST_QUOTATION and key in guidance
    ]
    return _leaks(examples, drafts) + quoted


def training_does_not_leak(training_labels: pd.DataFrame, drafts: pd.DataFrame) -> list[str]:
    """No classifier learns from a held-out draft."""
    return _leaks(training_labels.drop_duplicates("row_id"), drafts)


def gold_labels_are_on_scale(settings: Settings, gold_labels: pd.DataFrame) -> list[str]:
    """Each gold label is one of its criterion's."""
    return _off_scale(settings, gold_labels)


def judgments_are_on_scale(settings: Settings, judgments: pd.DataFrame) -> list[str]:
    """Each judge's label is one of its criterion's."""
    return _off_scale(settings, judgments[~judgments["criterion"].isin(list(settings.rules))])


def nothing_regressed(regressions: pd.DataFrame) -> list[str]:
    """No candidate agrees less with the same gold labels than it did in the last round."""
    return [
        f"{row['candidate']} regressed on {row['criterion']}: {row['before']:.1%} to "
        f"{row['after']:.1%} on the {row['split']} drafts"
        + (", though it rose on the fresh ones" if row["warning"] else "")
        for row in regressions[regressions["verdict"] == "regressed"].to_dict("records")
    ]


def _leaks(used: pd.DataFrame, drafts: pd.DataFrame) -> list[str]:
    leaked = used["row_id"][related(used, drafts)].unique()
    return [f"{row_id} is a held-out draft, or a copy or variant of one" for row_id in leaked]


def _off_scale(settings: Settings, labels: pd.DataFrame) -> list[str]:
    found = labels[["criterion", "label"]].drop_duplicates().dropna()
    return [
        f"{label!r} is not on the scale of {name}"
        for name, label in found.to_numpy()
        if label not in settings.criteria[name].scale
    ]
