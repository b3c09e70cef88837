import pandas as pd

from judge_pipeline.sampling.lessons import lessons
from judge_pipeline.tables.evidence import DRAFTS, EXAMPLES, LESSONS

NO_ARCHIVE = pd.DataFrame({"row_id": [], "group": []}, dtype=object)


def corrections(labels, week="2027-01-04", start=0):
    return pd.DataFrame(
        {
            "row_id": f"c{n}",
            "text": f"Draft {n}",
            "criterion": "clarity",
            "label": label,
            "week": week,
        }
        for n, label in enumerate(labels, start)
    )


def assign(corrected, held_out=None, earlier=None):
    held_out = DRAFTS.frame() if held_out is None else held_out
    earlier = LESSONS.frame() if earlier is None else earlier
    return lessons(corrected, NO_ARCHIVE, held_out, earlier, EXAMPLES.frame(), 6)


def having(learnt, role):
    return set(learnt["row_id"][learnt["role"] == role])


def test_examples_are_bounded_and_balanced_and_the_rest_are_challenges():
    learnt = assign(corrections(["fail"] * 27 + ["pass"] * 3))
    examples = learnt[learnt["role"] == "example"]
    assert examples["label"].value_counts().to_dict() == {"fail": 3, "pass": 3}
    assert len(having(learnt, "challenge")) == 24


def test_a_copy_of_a_held_out_draft_teaches_nothing():
    held_out = pd.DataFrame({"row_id": ["h"], "text": ["draft 0."]})
    assert list(assign(corrections(["pass", "fail"]), held_out)["row_id"]) == ["c1"]


def test_a_draft_never_changes_sides():
    old = corrections(["pass", "fail"] * 6)
    first = assign(old)
    both = pd.concat([old, corrections(["pass", "fail"] * 6, "2027-05-03", start=50)])
    second = assign(both, held_out=first[first["role"] == "challenge"], earlier=first)
    assert having(second, "challenge") >= having(first, "challenge")
    assert not having(second, "challenge") & having(first, "example")
    assert not having(second, "example") & set(old["row_id"])
