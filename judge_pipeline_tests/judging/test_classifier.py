import asyncio

import pandas as pd

from judge_pipeline.judging.classifier import Classifier
from judge_pipeline.judging.judge import plain_questions
from judge_pipeline.study.candidates import Candidate
from judge_pipeline_tests.judging.test_prompt import prompt
from judge_pipeline_tests.synthetic import world


def training(label_of):
    texts = [" ".join(world.words(n, 6)) + (" 割引" if n % 2 else "") for n in range(200)]
    rows = {"row_id": [f"r{n}" for n in range(200)], "text": texts, "group": None, "share": 1.0}
    return pd.DataFrame(rows).assign(criterion="clarity", label=list(map(label_of, texts)))


def answers(learnt, drafts):
    judge = Classifier("c", Candidate(classifier="ngrams"), prompt(), learnt)
    questions = plain_questions(drafts.assign(format="email", reference=None))
    return asyncio.run(judge.answer(questions)).set_index("row_id")["label"]


def test_it_learns_a_planted_cue_in_an_unspaced_script():
    learnt = training(lambda text: "pass" if "割引" in text else "fail")
    drafts = pd.DataFrame({"row_id": ["a", "b"], "text": ["oak mist 割引", "oak mist"]})
    assert answers(learnt, drafts).to_dict() == {"a": "pass", "b": "fail"}


def test_cross_fitting_keeps_it_from_reciting_its_training_labels():
    learnt = training(lambda text: "pass" if world.chance(text) < 0.5 else "fail")
    truth = learnt.set_index("row_id")["label"]
    by_chance = 0.5 + 3 * (0.25 / len(truth)) ** 0.5  # three standard errors above a coin
    disguised = learnt.assign(text=learnt["text"] + " ")  # the same n-grams, in a new text
    assert answers(learnt, disguised).eq(truth).mean() > by_chance
    assert answers(learnt, learnt).eq(truth).mean() < by_chance


def test_labels_that_are_all_alike_give_that_label():
    learnt = training(lambda _: "pass")
    assert set(answers(learnt, learnt[:3])) == {"pass"}
