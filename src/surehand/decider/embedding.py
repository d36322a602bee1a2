"""The small sentence model: fetching it once, and turning a few words into a vector."""

from __future__ import annotations

import logging
import os
import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from surehand.errors import SurehandError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Progress = Callable[[str, int, int], None]
"""Is told the file, the bytes so far and the size."""

Changes = Callable[[str], Iterable[tuple[str, Any]]]
"""Is given the model's file, and gives arrays to use in place of those with the same names."""

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_PATIENCE = 10
_LONGEST_TEXT = 120
_REMEMBERED = 4096


def cached(file: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(REPOSITORY, file, revision=REVISION)
    return path if isinstance(path, str) else None


def is_fetched() -> bool:
    return all(map(cached, FILES))


def fetch(progress: Progress | None = None) -> None:
    """Download what the Hugging Face cache lacks. With nothing missing, the network is not touched."""
    if is_fetched():
        return
    import huggingface_hub as hub
    from huggingface_hub import constants

    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        logger = logging.getLogger("huggingface_hub")
        stack.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.CRITICAL)
        # Xet is a second downloader, with logs and progress bars of its own.
        switches: dict[str, int] = {"HF_HUB_DISABLE_TELEMETRY": True, "HF_HUB_DISABLE_XET": True}
        # A time-out that is set to mean "never" overflows Windows's sockets.
        switches["HF_HUB_ETAG_TIMEOUT"] = min(constants.HF_HUB_ETAG_TIMEOUT, 3600)
        for switch, value in switches.items():
            stack.callback(setattr, constants, switch, getattr(constants, switch))
            setattr(constants, switch, value)
        try:
            for file in [file for file in FILES if not cached(file)]:
                # The download retries for half a minute before it admits that there is no network; this does not.
                hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, file, revision=REVISION), timeout=_PATIENCE)
                hub.hf_hub_download(REPOSITORY, file, revision=REVISION, tqdm_class=_bar(file, progress))
        except SurehandError:
            raise
        except Exception as error:  # The hub lets its HTTP library's errors through, beside its own and the disk's.
            raise SurehandError(
                f"The decider's model {REPOSITORY} could not be fetched from {constants.ENDPOINT}: {_cause(error)}. "
                "Run again with a connection, set HF_ENDPOINT to a mirror, or name the control exactly."
            ) from error


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def _bar(file: str, progress: Progress | None) -> Any:
    """As much of tqdm as a download uses."""

    class Bar:
        def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
            self.n, self.total = initial, total or 0

        def __enter__(self) -> Self:
            self.update(0)
            return self

        def __exit__(self, *_: object) -> None:
            pass

        def update(self, count: int) -> None:
            self.n += count
            if progress:
                progress(file, self.n, self.total)

    return Bar


class Embedder:
    def __init__(self, progress: Progress | None = None, changes: Changes | None = None) -> None:
        """Raises SurehandError if the model cannot be fetched or loaded."""
        fetch(progress)
        model, vocabulary = (cached(file) or file for file in FILES)
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Read on import, before the call below can be made.
        try:
            import onnxruntime
            from tokenizers import Tokenizer

            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads, options.log_severity_level = 1, 4
            # The session only borrows these arrays.
            self._changed = {
                n: onnxruntime.OrtValue.ortvalue_from_numpy(a) for n, a in (changes(model) if changes else ())
            }
            for name, value in self._changed.items():
                options.add_initializer(name, value)
            self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(vocabulary)
            tokenizer.padding = None
            self._tokenizer = tokenizer.compile()
        except Exception as error:  # Both libraries raise classes that derive straight from Exception.
            raise SurehandError(
                f"The decider's model could not be loaded: {_cause(error)}. Remove it with "
                f"`hf cache rm model/{REPOSITORY}` so that it is fetched again, or name the control exactly."
            ) from error
        self._vector = lru_cache(_REMEMBERED)(self._embed)

    def is_word(self, word: str) -> bool:
        """Whether it is among the model's 30,000 words and names."""
        return self._tokenizer.token_to_id(word) is not None

    def similarity(self, one: str, other: str) -> float:
        return float(self._vector(one[:_LONGEST_TEXT]) @ self._vector(other[:_LONGEST_TEXT]))

    def tokens(self, text: str) -> list[int]:
        """With the marks for the start and the end."""
        ids: list[int] = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        return ids

    def read(self, tokens: list[int]) -> NDArray[np.float32]:
        """A vector for each token."""
        # One text at a time: the model quantises a batch as a whole, so a vector would depend on its neighbours.
        import numpy as np

        ids = np.array([tokens], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        return vectors

    def _embed(self, text: str) -> NDArray[np.float32]:
        vector: NDArray[np.float32] = self.read(self.tokens(text)).sum(axis=0)
        vector /= (vector @ vector) ** 0.5
        return vector
