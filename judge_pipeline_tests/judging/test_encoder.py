import asyncio

import numpy as np
import pandas as pd
import pytest

from judge_pipeline.errors import BadInputError, IncompleteError
from judge_pipeline.judging.classifier import Classifier
from judge_pipeline.judging.judge import plain_questions
from judge_pipeline.study.candidates import Candidate
from judge_pipeline_tests.judging.test_prompt import prompt

tokenizers = pytest.importorskip("tokenizers", reason="needs the encoder extra")
pytest.importorskip("onnxruntime", reason="needs the encoder extra")

from judge_pipeline.judging import encoder  # noqa: E402

# The padding's vector is large, so that it shows if it is ever counted.
VECTORS = {"[PAD]": (90, 90), "oak": (3, 0), "mist": (0, 4), "sale": (-5, 0), "deal": (-5, 1)}
FLOAT, INT64 = 1, 7


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def message(*fields):
    """Protocol buffer bytes from (field number, value) pairs; spares a dependency on `onnx`."""
    return b"".join(
        varint(number * 8) + varint(value)
        if isinstance(value, int)
        else varint(number * 8 + 2) + varint(len(value)) + value
        for number, value in fields
    )


def lookup_model():
    """An ONNX model whose only step looks each token up in VECTORS."""

    def tensor(name, kind):
        return message((1, name), (2, message((1, message((1, kind))))))

    values = np.array(list(VECTORS.values()), "<f4")
    table = message((1, len(values)), (1, 2), (2, FLOAT), (8, b"table"), (9, values.tobytes()))
    gather = message((1, b"table"), (1, b"input_ids"), (2, b"tokens"), (4, b"Gather"))
    ends = (11, tensor(b"input_ids", INT64)), (12, tensor(b"tokens", FLOAT))
    graph = message((1, gather), (2, b"lookup"), (5, table), *ends)
    return message((1, 8), (7, graph), (8, message((2, 13))))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    (folder / "onnx").mkdir()
    (folder / "onnx/model.onnx").write_bytes(lookup_model())
    vocabulary = {word: number for number, word in enumerate(VECTORS)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, unk_token="[PAD]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def test_a_text_is_the_unit_mean_of_its_tokens_without_padding(folder):
    vectors = encoder.Encoder(str(folder)).transform(["oak mist", "oak"])
    np.testing.assert_allclose(vectors, [(0.6, 0.8), (1, 0)], atol=1e-6)


def test_texts_keep_their_order_across_batches(folder):
    counts = np.random.default_rng(0).integers(1, 20, (3 * encoder.BATCH + 1, 2))
    texts = ["oak " * oaks + "mist " * mists for oaks, mists in counts]
    angles = np.arctan2(4 * counts[:, 1], 3 * counts[:, 0])
    vectors = encoder.Encoder(str(folder)).transform(texts)
    np.testing.assert_allclose(vectors, np.c_[np.cos(angles), np.sin(angles)], atol=1e-6)


def test_only_the_start_of_a_long_text_is_read(folder):
    text = "oak " * encoder.MOST_TOKENS + "mist " * 100
    np.testing.assert_allclose(encoder.Encoder(str(folder)).transform([text]), [(1, 0)])


def test_the_head_carries_a_label_over_to_an_unseen_word_of_like_meaning(folder):
    texts = [word + " mist" * (n % 2) for n, word in enumerate(["sale", "sale", "oak", "oak"])]
    learnt = pd.DataFrame({"row_id": list("abcd"), "text": texts, "group": None, "share": 1.0})
    learnt = learnt.assign(criterion="clarity", label=["pass", "pass", "fail", "fail"])
    judge = Classifier("c", Candidate(classifier="encoder", encoder=str(folder)), prompt(), learnt)
    drafts = pd.DataFrame({"row_id": ["x", "y"], "text": ["deal", "oak oak"]})
    answers = asyncio.run(judge.answer(plain_questions(drafts.assign(format="ad", reference=None))))
    labels = answers[answers["criterion"] == "clarity"].set_index("row_id")["label"]
    assert labels.to_dict() == {"x": "pass", "y": "fail"}


def test_a_folder_without_a_model_says_what_it_lacks(tmp_path):
    with pytest.raises(BadInputError, match=r"must hold tokenizer\.json"):
        encoder.Encoder(str(tmp_path))


@pytest.fixture
def hub_is_down(monkeypatch):
    def download(*_):
        raise OSError("no network")

    monkeypatch.setattr(encoder, "hf_hub_download", download)


@pytest.mark.usefixtures("hub_is_down")
def test_a_downloaded_model_needs_no_network(folder, monkeypatch):
    monkeypatch.setattr(encoder, "try_to_load_from_cache", lambda _, name: str(folder / name))
    np.testing.assert_allclose(encoder.Encoder("some/model").transform(["mist"]), [(0, 1)])


@pytest.mark.usefixtures("hub_is_down")
def test_a_failed_download_names_the_model_and_the_cause(monkeypatch):
    monkeypatch.setattr(encoder, "try_to_load_from_cache", lambda *_: None)
    with pytest.raises(IncompleteError, match=r"some/model.*no network"):
        encoder.Encoder("some/model")
