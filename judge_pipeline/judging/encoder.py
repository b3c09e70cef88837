"""Sentence embeddings from an ONNX model, on a model hub or in a folder."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from judge_pipeline.errors import BadInputError, IncompleteError

try:
    import onnxruntime
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tokenizers import Tokenizer
except ImportError:
    raise BadInputError(
        'classifier: encoder needs the `encoder` extra: pip install ".[encoder]"'
    ) from None

MODEL_FILE, TOKENIZER_FILE = "onnx/model.onnx", "tokenizer.json"
BATCH, MOST_TOKENS = 64, 256


class Encoder:
    def __init__(self, source: str) -> None:
        self._tokenizer = Tokenizer.from_file(_locate(source, TOKENIZER_FILE))
        self._tokenizer.enable_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            _locate(source, MODEL_FILE), providers=["CPUExecutionProvider"]
        )

    def transform(self, texts: list[str]) -> NDArray[np.float32]:
        """Unit-length means of the token vectors."""
        order = np.argsort([len(text) for text in texts], kind="stable")  # less padding
        batches = np.array_split(order, range(BATCH, len(order), BATCH))
        vectors = np.concatenate([self._embed([texts[i] for i in batch]) for batch in batches])
        return vectors[np.argsort(order)]

    fit_transform = transform

    def _embed(self, texts: list[str]) -> NDArray[np.float32]:
        encoded = self._tokenizer.encode_batch(texts)
        offered = {
            "input_ids": np.array([text.ids for text in encoded]),
            "attention_mask": np.array([text.attention_mask for text in encoded]),
            "token_type_ids": np.array([text.type_ids for text in encoded]),
        }
        inputs = {wanted.name: offered[wanted.name] for wanted in self._session.get_inputs()}
        tokens = self._session.run(None, inputs)[0]
        sums = np.einsum("btd,bt->bd", tokens, offered["attention_mask"].astype(np.float32))
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))


def _locate(source: str, name: str) -> str:
    """A downloaded model is never fetched again, so it cannot change under a judge."""
    if Path(source).is_absolute():
        if not (Path(source) / name).is_file():
            raise BadInputError(f"{source}: an encoder's folder must hold {name}")
        return str(Path(source) / name)
    try:
        cached = try_to_load_from_cache(source, name)
        return cached if isinstance(cached, str) else str(hf_hub_download(source, name))
    except Exception as error:  # The hub's client raises many kinds, from several libraries.
        raise IncompleteError(
            f"the encoder {source} is not a folder, and {name} could not be downloaded: {error}"
        ) from None
