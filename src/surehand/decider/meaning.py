"""Whether some words ask for a label: the sentence model with what training/teach.py taught it."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from surehand.decider.embedding import Embedder, Progress

Array = NDArray[np.float32]
MOST_TOKENS = 18
"""Of a label. The words that ask for it are read whole, since their end may change everything."""
WIDTH = 384
_LARGEST_WEIGHT = 64
"""As in the model itself. With more, the sums overflow on older processors."""
_REMEMBERED = 1024


@dataclass(frozen=True)
class Text:
    tokens: Array
    """A unit vector for each."""
    whole: Array


def _unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return scaled


def _paired(own: Array, other: Array, cosines: Array, side: int) -> Array:
    shares = np.exp(10 * cosines)
    one, like = 8 * own, (8 * shares / shares.sum(axis=1, keepdims=True)) @ other
    best = cosines.max(axis=1, keepdims=True)
    return np.concatenate([one * like, one - like, 3 * best, np.full_like(best, 2 * side)], axis=1)


class Meaning:
    def __init__(self, progress: Progress | None = None) -> None:
        """Raises SurehandError if the model cannot be fetched or loaded."""
        with files(__package__).joinpath("meaning.npz").open("rb") as file:
            self._taught: dict[str, Any] = dict(np.load(file))
        # For such small products, waking more threads costs more than they save, and far more on a busy machine.
        self._one_thread = partial(ThreadpoolController().limit, limits=1, user_api="blas")
        with self._one_thread():
            self._embedder = Embedder(progress, self._changes)
        self._layers = {
            name: array.astype(np.float32) for name, array in self._taught.items() if ".0." in name or ".2." in name
        }
        self.is_word = lru_cache(8 * _REMEMBERED)(self._embedder.is_word)
        self.read = lru_cache(_REMEMBERED)(self._read)
        self._tokens = lru_cache(8 * _REMEMBERED)(self._label_tokens)
        self._glance = lru_cache(8 * _REMEMBERED)(self._glanced)

    def _changes(self, model: str) -> Iterator[tuple[str, Any]]:
        """Each matrix plus the product of two thin ones. The model's revision is fixed, and so are the offsets."""
        taught = self._taught
        self._words = np.memmap(model, np.uint8, "r", int(taught["words_at"]), (int(taught["words"]), WIDTH))
        for index, (name, at, scales_at) in enumerate(
            zip(taught["names"], taught["at"], taught["scales_at"], strict=True)
        ):
            down, up = (taught.pop(f"{half}.{index}").astype(np.float32) for half in ("down", "up"))
            matrix = down @ up
            weights = np.fromfile(model, np.int8, matrix.size, offset=at).reshape(matrix.shape)
            matrix += weights * np.fromfile(model, "<f4", matrix.shape[1], offset=scales_at)
            scales = np.abs(matrix).max(axis=0) / _LARGEST_WEIGHT
            yield f"{name}_quantized", np.rint(matrix / scales).astype(np.int8)
            yield f"{name}_scale", scales

    def _network(self, name: str, inputs: Array) -> Array:
        layers = self._layers
        hidden = np.maximum(inputs @ layers[f"{name}.0.weight"].T + layers[f"{name}.0.bias"], 0)
        outputs: Array = hidden @ layers[f"{name}.2.weight"].T + layers[f"{name}.2.bias"]
        return outputs

    def _label_tokens(self, label: str) -> list[int]:
        *tokens, end = self._embedder.tokens(label)
        return [*tokens[: MOST_TOKENS + 1], end]

    def _read(self, text: str, label: bool = False) -> Text:
        vectors = self._embedder.read(self._tokens(text) if label else self._embedder.tokens(text))
        return Text(_unit(vectors), _unit(vectors.sum(axis=0)))

    def _glanced(self, label: str) -> Array:
        """From each word's own vector, which is thirty times as fast as reading the label."""
        zero, scale = self._taught["words_scale"]
        words = (np.asarray(self._words)[self._tokens(label)] - zero) * (10 * scale)
        return _unit((words + self._network("glance", words)).sum(axis=0))

    def nearness(self, words: Text, labels: Sequence[str]) -> Array:
        """Rough, to find the few labels that are worth reading."""
        with self._one_thread():
            near: Array = np.array([self._glance(label) for label in labels]) @ words.whole
        return near

    def odds(self, words: Text, labels: Sequence[Text]) -> Array:
        """The log odds that each means the same. Each token is compared with the other side's most alike."""
        sizes = np.array([len(label.tokens) for label in labels])
        starts, count = sizes.cumsum() - sizes, len(words.tokens)
        tokens = np.vstack([label.tokens for label in labels])
        with self._one_thread():
            alike = tokens @ words.tokens.T
            asked = [
                _paired(words.tokens, label.tokens, alike[at : at + len(label.tokens)].T, 0)
                for label, at in zip(labels, starts, strict=True)
            ]
            compared = np.maximum(
                self._network("compare", np.vstack([*asked, _paired(tokens, words.tokens, alike, 1)])), 0
            )
            own, theirs = compared[: -len(tokens)].reshape(len(labels), count, -1), compared[-len(tokens) :]
            cosines = np.array([label.whole for label in labels]) @ words.whole
            found = (
                *(own.mean(axis=1), own.max(axis=1)),
                *(np.add.reduceat(theirs, starts) / sizes[:, None], np.maximum.reduceat(theirs, starts)),
            )
            slope, offset = self._taught["line"]
            judged = self._network("judge", np.hstack([*found, cosines[:, None]], dtype=np.float32))[:, 0]
        odds: Array = judged + slope * cosines + offset
        return odds


_loaded: list[Meaning] = []
_loading = threading.Lock()


def shared(progress: Progress | None) -> Meaning:
    """One for the process: each takes 80 MB, and a test suite or a batch connects many times."""
    with _loading:
        _loaded[:] = _loaded or [Meaning(progress)]
    return _loaded[0]
