import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_pipeline.errors import BadInputError
from judge_pipeline.sampling.held_out import draw_holdout, splits
from judge_pipeline.study.settings import Holdout

NONE = pd.DataFrame({"row_id": [], "text": []})


def archive(**sizes):
    formats = [name for name, size in sizes.items() for _ in range(size)]
    ids = [f"r{n}" for n in range(len(formats))]
    texts = [f"Draft {n}" for n in range(len(formats))]
    return pd.DataFrame(
        {"row_id": ids, "text": texts, "format": formats, "value": 1.0, "group": None}
    )


def draw(drafts, labelled=(), barred=NONE, **options):
    return draw_holdout(Holdout(**options), drafts, set(labelled), barred)[0]


def holdout(drawn):
    return drawn[drawn["split"] == "holdout"]


def test_each_stratum_gives_its_share():
    drawn = holdout(draw(archive(email=700, web=200, ad=100)))
    assert drawn["stratum"].value_counts().to_dict() == {"email": 140, "web": 40, "ad": 20}
    assert set(drawn["weight"]) == {5}


def test_the_cap_keeps_a_useful_minimum_of_a_small_stratum_and_weights_undo_it():
    drawn = holdout(draw(archive(email=9950, ad=50)))
    assert drawn["stratum"].value_counts().to_dict() == {"email": 290, "ad": 10}
    assert drawn.groupby("stratum")["weight"].sum().round().to_dict() == {"ad": 50, "email": 9950}


def test_share_one_takes_every_row():
    assert len(holdout(draw(archive(a=40, b=3), share=1, cap=None))) == 43


def test_a_small_archive_keeps_a_working_pool():
    assert draw(archive(a=50))["split"].value_counts().to_dict() == {"holdout": 10, "tiebreak": 13}


def test_labelled_rows_are_drawn_only_if_they_can_fill_the_holdout():
    drafts = archive(a=500)
    ids = list(drafts["row_id"])
    assert set(holdout(draw(drafts, ids[:120]))["row_id"]) <= set(ids[:120])
    assert draw(drafts, ids[:60]).equals(draw(drafts))


def test_examples_and_their_copies_are_not_drawn():
    barred = pd.DataFrame({"row_id": ["x"], "text": ["DRAFT  7!"]})
    assert "r7" not in set(draw(archive(a=20), barred=barred, share=1)["row_id"])


def test_one_huge_group_is_refused_with_its_cause():
    with pytest.raises(BadInputError, match="each group"):
        draw(archive(a=50).assign(group="all"))


def test_every_draft_is_about_as_likely_to_be_drawn():
    drafts = archive(a=40).assign(group=["big"] * 4 + [None] * 36)
    drawn = pd.concat(holdout(draw(drafts, share=0.5, seed=seed)) for seed in range(120))
    assert (drawn["row_id"].value_counts() / 120).between(0.3, 0.7).all()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.integers(0, 60), st.sampled_from("ab"), st.none() | st.sampled_from("pqrst")),
        min_size=5,
        max_size=60,
    ),
    st.randoms(),
)
def test_units_never_straddle_and_file_order_does_not_matter(rows, random):
    linked = pd.DataFrame(
        {
            "row_id": f"x{n}",
            "text": random.choice(["Sale {}", "SALE, {}!", "sale{}"]).format(number),
            "format": format_,
            "value": 1.0,
            "group": group,
            "unit": number,
        }
        for n, (number, format_, group) in enumerate(rows)
    )
    drafts = pd.concat([linked, archive(a=20)], ignore_index=True)
    drawn = draw(drafts, share=0.4)
    assert drawn.equals(draw(drafts.sample(frac=1, random_state=1), share=0.4))
    placed = drafts.merge(splits(Holdout(), drafts, drawn)[0], on="row_id")
    assert len(placed) == len(drafts)
    for link in ("unit", "group"):
        assert (placed.groupby(link)["split"].nunique() == 1).all()
