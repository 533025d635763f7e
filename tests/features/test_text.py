import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from debias_clr import InputError
from debias_clr.features import text as text_module
from debias_clr.features.featurize import TextEncoder
from debias_clr.store import Store

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def tokens_of():
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL)
    return torch.no_grad()(lambda text: model(**tokenizer(text, return_tensors="pt"))[0][0].numpy())


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_each_row_is_the_mean_over_its_own_tokens(tokens_of, precision):
    texts = ["sepsis", "mild edema with a small effusion on the left", "sepsis", "no report"]
    expected = [tokens_of(text).mean(axis=0) for text in texts]
    np.testing.assert_allclose(
        TextEncoder(MODEL, precision=precision).embed(texts), expected, atol=1e-5
    )


def test_bfloat16_keeps_the_direction(tokens_of):
    text = "mild edema with a small effusion on the left"
    (found,), expected = (
        TextEncoder(MODEL, precision="bfloat16").embed([text]),
        tokens_of(text).mean(axis=0),
    )
    assert 0.999 < found @ expected / np.linalg.norm(found) / np.linalg.norm(expected) < 1 - 1e-7


def test_a_killed_embedding_resumes_with_the_shards_that_it_lacks(tmp_path, monkeypatch):
    texts, encoder = ["pain " * (20 + size) for size in range(80)], TextEncoder(MODEL)
    whole = encoder.embed(texts)
    monkeypatch.setattr(text_module, "BATCHES_PER_SHARD", 2)

    def stored():
        return {file: file.stat().st_mtime_ns for file in tmp_path.glob("*.pkl")}

    with pytest.raises(SystemExit):  # It ends after two shards.
        encoder.embed(texts, Store(tmp_path, cores=1, share=slice(2)))
    done = stored()
    assert len(done) == 3  # The tokens, and those two.
    np.testing.assert_array_equal(encoder.embed(texts, Store(tmp_path, cores=1)), whole)
    assert done.items() < stored().items()


def test_a_long_text_is_read_to_its_end(tokens_of):
    window, rest = "pain " * 510, "fever " * 90
    expected = np.vstack([tokens_of(window), tokens_of(rest)]).mean(axis=0)
    np.testing.assert_allclose(TextEncoder(MODEL).embed([window + rest])[0], expected, atol=1e-5)


def test_a_model_that_cannot_be_loaded_says_what_to_do(tmp_path):
    with pytest.raises(InputError, match="text_model: FOLDER"):
        TextEncoder(str(tmp_path)).embed(["sepsis"])
