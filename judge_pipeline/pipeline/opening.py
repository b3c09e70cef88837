"""Opens a round: draws or carries over its held-out drafts, and freezes them."""

import pandas as pd

from judge_pipeline.errors import BadInputError
from judge_pipeline.pipeline.round import Round
from judge_pipeline.sampling.draw import strata_of
from judge_pipeline.sampling.held_out import draw_fresh, draw_holdout, join_slices
from judge_pipeline.sampling.lessons import lessons
from judge_pipeline.storage.files import now
from judge_pipeline.storage.frozen import Draw
from judge_pipeline.storage.scores import scored_since
from judge_pipeline.tables.evidence import DRAFTS, LESSONS, SPLITS


def frozen_draw(round_: Round) -> Draw:
    """The round's draw, made and frozen the first time that it is asked for."""
    if round_.draw is None:
        is_open = round_.name in round_.frozen.rounds()
        round_.draw = round_.frozen.draw(round_.name) if is_open else _freeze(round_, anew=False)
    return round_.draw


def refreeze(round_: Round) -> None:
    round_.draw = _freeze(round_, anew=True)


def ever_held_out(round_: Round) -> pd.DataFrame:
    return DRAFTS.stack(draw.drafts for draw in [*round_.earlier_draws, frozen_draw(round_)])


def _freeze(round_: Round, anew: bool) -> Draw:
    round_.data.check()
    if round_.data.archive.empty:
        raise BadInputError(f"{round_.settings.data.archive[0].path}: holds no drafts yet.")
    draw = _draw(round_, anew)
    round_.frozen.freeze(round_.name, draw)
    sizes = ", ".join(f"{n:,} {split}" for split, n in draw.drafts["split"].value_counts().items())
    event, verb = ("refrozen", "Drew the splits anew") if anew else ("opened", "Froze the splits")
    round_.frozen.log(round_.name, event, f"{verb}: {sizes}.")
    return draw


def _draw(round_: Round, anew: bool) -> Draw:
    settings, data, earlier = round_.settings, round_.data, round_.earlier_draws
    labelled = data.labels["row_id"].unique()
    earlier_lessons = LESSONS.stack(draw.lessons for draw in earlier)
    taught = pd.concat([data.examples[["row_id", "text"]], earlier_lessons[["row_id", "text"]]])
    if earlier and not anew:
        carried = earlier[-1].drafts
        core, notes = carried[carried["split"].isin(["holdout", "tiebreak"])], earlier[-1].notes
    else:
        core, notes = draw_holdout(settings.holdout, data.archive, labelled, taught)
        if round_.frozen.holdout_looks(round_.name):
            notes.append(f"The splits were drawn anew on {now()[:10]}, after results were seen.")

    held_out = DRAFTS.stack([core, *(draw.drafts for draw in earlier)])
    learnt = lessons(
        data.corrections,
        data.archive,
        held_out,
        earlier_lessons,
        data.examples,
        settings.prompt.max_examples,
    )
    hard = learnt[(learnt["role"] == "challenge") & ~learnt["row_id"].isin(core["row_id"])]
    hard = hard.drop_duplicates("row_id")
    hard = hard.assign(stratum=strata_of(hard, settings.holdout.strata), weight=1.0, value=1.0)
    slices = [core, join_slices(challenge=hard)]
    if earlier:
        barred = pd.concat([held_out, taught, learnt[["row_id", "text"]]])
        pool = _fresh_pool(round_)
        slices.append(draw_fresh(settings.holdout, pool, labelled, barred, round_.name))
    return Draw(now(), DRAFTS.stack(slices), learnt, notes)


def _fresh_pool(round_: Round) -> pd.DataFrame:
    """The archive and the scored drafts, with those new since the last round marked."""
    archive = round_.data.archive
    last = round_.last_published
    seen = round_.frozen.published_frame(last, SPLITS) if last else archive
    pool = archive.assign(is_new=~archive["row_id"].isin(seen["row_id"]))
    scored = scored_since(round_.study, round_.earlier_draws[-1].opened_at)
    scored = scored[~scored["row_id"].isin(archive["row_id"])].assign(is_new=True, value=1.0)
    return pd.concat([pool, scored], ignore_index=True) if len(scored) else pool
