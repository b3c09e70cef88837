"""The steps before any call: splits, labels, examples and the questions to ask."""

import pandas as pd

from judge_pipeline.errors import BadInputError
from judge_pipeline.judging import probes
from judge_pipeline.judging.judge import plain_questions
from judge_pipeline.pipeline import wording
from judge_pipeline.pipeline.opening import ever_held_out, frozen_draw
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.step import Noted
from judge_pipeline.sampling import held_out
from judge_pipeline.sampling.units import related, shuffled
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.evidence import ADJUDICATIONS, EXAMPLES, TRAINING_LABELS
from judge_pipeline.tables.judging import QUESTIONS

MOST_TRAINING_DRAFTS = 20_000


def drafts(round_: Round) -> Noted:
    draw = frozen_draw(round_)
    withdrawn = draw.drafts["row_id"].isin(round_.settings.holdout.withdrawn)
    notes = list(draw.notes)
    if withdrawn.any():
        notes.append(f"Withdrawn by the study: {', '.join(draw.drafts['row_id'][withdrawn])}.")
        round_.frozen.log_once(round_.name, "withdrawn", notes[-1])
    return Noted(draw.drafts[~withdrawn], notes)


def splits(round_: Round) -> Noted:
    archive, frozen = round_.data.archive, frozen_draw(round_).drafts
    return Noted(*held_out.splits(round_.settings.holdout, archive, frozen))


def lessons(round_: Round) -> pd.DataFrame:
    return frozen_draw(round_).lessons


def ratings(round_: Round) -> Noted:
    labels = round_.data.labels
    del round_.data.labels  # the largest frame of all, of which the step's own takes the place
    return wording.counting(round_, "labels", labels)


def adjudications(round_: Round, lessons: pd.DataFrame) -> Noted:
    """An editor's correction settles a challenge row, unless an adjudicator says otherwise."""
    corrected = _still_valid(round_.settings, lessons[lessons["role"] == "challenge"])
    rulings, notes = wording.counting(round_, "adjudications", round_.data.adjudications)
    both = ADJUDICATIONS.stack([corrected.rename(columns={"editor": "adjudicator"}), rulings])
    return Noted(both.drop_duplicates(["row_id", "criterion"], keep="last"), notes)


def examples(round_: Round, lessons: pd.DataFrame) -> Noted:
    learnt = _still_valid(round_.settings, lessons[lessons["role"] == "example"])
    given = round_.data.examples if round_.settings.prompt.examples else EXAMPLES.frame()
    offered = EXAMPLES.stack([given, learnt.rename(columns={"reason": "rationale"})])
    if offered.empty:
        return Noted(offered, [])
    leaks = _touches_held_out(round_, offered)
    ids = offered["row_id"][leaks].unique()
    note = f"Held out, and so not shown as examples: {', '.join(ids)}."
    return Noted(offered[~leaks], [note] if leaks.any() else [])


def training_labels(round_: Round, splits: pd.DataFrame, gold_labels: pd.DataFrame) -> pd.DataFrame:
    if not any(candidate.classifier for candidate in round_.settings.candidates.values()):
        return TRAINING_LABELS.frame()
    working = working_drafts(round_, splits)
    labelled = working[working["row_id"].isin(gold_labels["row_id"])]
    chosen = shuffled(labelled, "training").head(MOST_TRAINING_DRAFTS)
    return chosen[["row_id", "text", "group"]].merge(gold_labels, on="row_id")


def working_drafts(round_: Round, splits: pd.DataFrame) -> pd.DataFrame:
    archive = round_.data.archive
    return archive[archive["row_id"].isin(splits["row_id"][splits["split"] == "working"])]


def outcomes(round_: Round) -> pd.DataFrame:
    return round_.data.outcomes


def holdout_questions(round_: Round, drafts: pd.DataFrame, gold_labels: pd.DataFrame) -> Noted:
    """None while a criterion has no label on the holdout: the calls could show nothing."""
    unlabelled = _unlabelled(round_.settings, drafts[drafts["split"] == "holdout"], gold_labels)
    reworded = [name for name in unlabelled if wording.outdated(round_, "labels", name)]
    if reworded:
        raise BadInputError(*map(_reworded, reworded))
    if unlabelled:
        note = (
            f"No judge is asked while the holdout has no labels on {', '.join(unlabelled)}. Run "
            "`judge-pipeline sheets`, have the raters fill them in, and run again."
        )
        return Noted(QUESTIONS.frame(), [note])
    asked = shuffled(drafts[drafts["split"] != "tiebreak"], "holdout")
    questions = plain_questions(asked, round_.settings.prompt.runs)
    return Noted(questions, _missing_labels(round_.settings, asked, gold_labels))


def tiebreak_questions(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame
) -> pd.DataFrame:
    reserve = drafts[drafts["split"] == "tiebreak"]
    is_labelled = reserve["row_id"].isin(gold_labels["row_id"]).any()
    return plain_questions(reserve, settings.prompt.runs) if is_labelled else QUESTIONS.frame()


def probe_questions(
    round_: Round, drafts: pd.DataFrame, holdout_questions: pd.DataFrame
) -> pd.DataFrame:
    asked = drafts[(drafts["split"] == "holdout") & (len(holdout_questions) > 0)]
    return probes.probe_questions(round_.settings, asked, round_.data.length_pairs)


def outcome_questions(outcomes: pd.DataFrame, holdout_questions: pd.DataFrame) -> pd.DataFrame:
    variants = outcomes.drop_duplicates("row_id")
    return plain_questions(variants) if len(holdout_questions) else QUESTIONS.frame()


def _touches_held_out(round_: Round, offered: pd.DataFrame) -> pd.Series:
    """Goes by the archive too, which knows the groups that an examples file does not."""
    archive, ever = round_.data.archive, ever_held_out(round_)
    barred = pd.concat([ever, archive[related(archive, ever)]])
    return pd.Series(related(offered, barred), index=offered.index)


def _still_valid(settings: Settings, lessons: pd.DataFrame) -> pd.DataFrame:
    """The rubric may have changed since the corrections were frozen."""
    valid = [(name, label) for name, c in settings.criteria.items() for label in c.scale]
    return lessons[pd.MultiIndex.from_frame(lessons[["criterion", "label"]]).isin(valid)]


def _label_counts(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame
) -> dict[str, tuple[int, int]]:
    """For each criterion: the drafts that are labelled, and those that it applies to."""
    gold = gold_labels[gold_labels["row_id"].isin(drafts["row_id"])]
    return {
        name: (
            gold["row_id"][gold["criterion"] == name].nunique(),
            sum(map(criterion.applies_to, drafts["format"])),
        )
        for name, criterion in settings.criteria.items()
    }


def _unlabelled(settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame) -> list[str]:
    counts = _label_counts(settings, drafts, gold_labels)
    if unused := [name for name, (_, wanted) in counts.items() if not wanted]:
        raise BadInputError(
            f"study.yaml: rubric.{unused[0]}.formats: no holdout draft has such a format. "
            f"The holdout has: {', '.join(sorted(set(drafts['format'].dropna()))) or 'none'}."
        )
    return [name for name, (labelled, _) in counts.items() if not labelled]


def _missing_labels(settings: Settings, asked: pd.DataFrame, gold: pd.DataFrame) -> list[str]:
    notes = []
    for split, rows in asked[asked["split"] != "challenge"].groupby("split"):
        gaps = [
            f"{wanted - labelled:,} of {wanted:,} on {name}"
            for name, (labelled, wanted) in _label_counts(settings, rows, gold).items()
            if labelled < wanted
        ]
        if gaps:
            notes.append(
                f"Labels are missing for {split} drafts: {', '.join(gaps)}. "
                "`judge-pipeline sheets` writes them out."
            )
    return notes


def _reworded(name: str) -> str:
    return (
        f"study.yaml: rubric.{name}: the wording has changed since its labels were given. If it "
        f"means the same, run with `--same-meaning {name}`. If not, `judge-pipeline sheets` writes "
        f"new sheets; if you have relabelled the old files, run with `--relabelled {name}`."
    )
