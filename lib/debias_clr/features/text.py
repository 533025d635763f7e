"""Texts as the mean of a transformer's last layer over their tokens."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from debias_clr.errors import InputError

TOKENS_PER_BATCH = 1024
BATCHES_PER_SHARD = 16


class Shards:
    """Texts as shards of work. Nothing is cut: a long text is read in consecutive windows.

    Each distinct text is embedded once, in a batch with windows of about its length. `digest` is
    not read: it makes a local model's files part of the key of a stored call.
    """

    def __init__(
        self, texts: Sequence[str], model: str, revision: str | None = None, digest: object = None
    ) -> None:
        tokenizer = _pretrained("AutoTokenizer", model, revision)
        positions = _pretrained("AutoConfig", model, revision).max_position_embeddings
        distinct = {text: row for row, text in enumerate(sorted(set(texts)))}
        encoded = tokenizer(
            list(distinct),
            truncation=True,
            max_length=min(tokenizer.model_max_length, positions),
            return_overflowing_tokens=True,
            split_special_tokens=True,
        )
        windows, owners = encoded["input_ids"], np.array(encoded["overflow_to_sample_mapping"])
        lengths = np.array([len(window) for window in windows])
        batches = list(_batches(lengths))
        self._model = model, revision, digest
        self._tokens = [_padded([windows[row] for row in rows]) for rows in batches]
        self._owners, self._lengths = owners[np.concatenate(batches)], np.bincount(owners, lengths)
        self._rows = np.array([distinct[text] for text in texts])

    def calls(self, precision: str) -> list[partial]:
        return [
            partial(_sums, self._tokens[start : start + BATCHES_PER_SHARD], precision, *self._model)
            for start in range(0, len(self._tokens), BATCHES_PER_SHARD)
        ]

    def joined(self, results: Sequence[np.ndarray]) -> np.ndarray:
        """One float32 row per text, from the results of `calls`."""
        sums = np.zeros((len(self._lengths), results[0].shape[1]))
        np.add.at(sums, self._owners, np.concatenate(results))
        return (sums / self._lengths[:, None]).astype(np.float32)[self._rows]


def save_model(model: str, revision: str | None, folder: Path) -> None:
    """A copy that needs no network, with its weights as safetensors."""
    for kind in ("AutoTokenizer", "AutoModel"):
        _pretrained(kind, model, revision).save_pretrained(folder)


def _batches(lengths: np.ndarray) -> Iterator[np.ndarray]:
    longest_first = np.argsort(-lengths, kind="stable")
    while len(longest_first):
        size = max(1, TOKENS_PER_BATCH // lengths[longest_first[0]])
        batch, longest_first = np.split(longest_first, [size])
        yield batch


def _padded(windows: list[list[int]]) -> np.ndarray:
    return np.array([window + [-1] * (len(windows[0]) - len(window)) for window in windows], "i4")


def _sums(
    batches: list[np.ndarray], precision: str, model: str, revision: str | None, digest: object
) -> np.ndarray:
    """Each window's sum over its tokens."""
    import torch  # Slow to import, and not needed when the embeddings are already stored.

    from debias_clr.matmul import products_in

    encoder, sums = _encoder(model, revision, precision, digest), []
    with torch.inference_mode(), products_in(precision):
        for batch in batches:
            tokens = torch.tensor(batch, dtype=torch.long, device=encoder.device)
            real = tokens >= 0
            tokens[~real] = encoder.config.pad_token_id or 0
            hidden = encoder(input_ids=tokens, attention_mask=real.long()).last_hidden_state
            sums.append((hidden * real[..., None]).sum(1))
    return torch.cat(sums).cpu().numpy()


@lru_cache(1)
def _encoder(model: str, revision: str | None, precision: str, digest: object) -> Any:
    import torch

    from debias_clr.matmul import device, linear

    dtype = torch.float64 if precision == "float64" else torch.float32
    encoder = _pretrained("AutoModel", model, revision, dtype=dtype).to(device())
    for layer in encoder.modules():
        if isinstance(layer, torch.nn.Linear):
            weight = layer.weight.detach().to(getattr(torch, precision))
            layer.forward = partial(linear, weight=weight, bias=layer.bias)  # type: ignore[method-assign]
    return encoder.eval()


def _pretrained(kind: str, model: str, revision: str | None, **options: object) -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return getattr(transformers, kind).from_pretrained(
            model,
            revision=revision,
            trust_remote_code=False,
            local_files_only=Path(model).is_dir(),
            **options,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"text_model: `{model}` could not be loaded ({type(error).__name__}). Check its name "
            "and text_model_revision. With no access to the hub, run `hf download NAME --local-dir "
            "FOLDER` on another machine, copy the folder here and write `text_model: FOLDER`"
        ) from None
