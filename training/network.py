"""The sentence model in PyTorch, with the parts that are taught. surehand/decider/meaning.py runs the same in NumPy."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn
from torch.nn import functional

WIDTH, LAYERS, HEADS, RANK = 384, 6, 12, 32
DROPOUT = 0.1
UNTAUGHT = 6
"""The matrices of the first layer stay as they are."""


class Texts(NamedTuple):
    tokens: Tensor
    real: Tensor
    """False where a short text is padded."""
    whole: Tensor

    def take(self, rows: Tensor) -> "Texts":
        return Texts(*(part.index_select(0, rows) for part in self))


def _two_layers(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def _pooled(tokens: Tensor, real: Tensor) -> Tensor:
    return functional.normalize((tokens.float() * real[..., None]).sum(1), dim=-1)


def _packed(padded: Tensor, real: Tensor) -> Tensor:
    """Without the padding, which is most of a batch."""
    return padded.flatten(0, 1).index_select(0, real.flatten().nonzero()[:, 0])


def _padded(packed: Tensor, real: Tensor) -> Tensor:
    rows = packed.new_zeros(real.numel(), packed.shape[-1])
    return rows.index_copy(0, real.flatten().nonzero()[:, 0], packed).view(*real.shape, -1)


class Network(nn.Module):
    def __init__(self, model: Path) -> None:
        super().__init__()
        graph, self._bytes = onnx.load(model).graph, model.read_bytes()
        self._arrays = {each.name: to_array(each) for each in graph.initializer}
        self._fixed = {name: torch.tensor(array) for name, array in self._arrays.items()}
        self._names = [
            node.input[1].removesuffix("_quantized") for node in graph.node if node.op_type == "MatMulInteger"
        ]
        self._matrices = [self._real(name).T.bfloat16().contiguous() for name in self._names]
        taught = [matrix.shape for matrix in self._matrices[UNTAUGHT:]]
        self._words, self._types, self._places = (
            self._real(f"embeddings.{table}_embeddings.weight") for table in ("word", "token_type", "position")
        )
        self.down = nn.ParameterList(torch.randn(inputs, RANK) / inputs**0.5 for _, inputs in taught)
        self.up = nn.ParameterList(torch.zeros(RANK, outputs) for outputs, _ in taught)
        self.glance = _two_layers(WIDTH, 256, WIDTH)
        self.compare = _two_layers(2 * WIDTH + 2, 128, 64)
        self.judge = _two_layers(4 * 64 + 1, 64, 1)
        self.line = nn.Parameter(torch.tensor([12.0, -6.0]))

    def _real(self, name: str) -> Tensor:
        quantized, zero, scale = (
            self._fixed[f"{name}_{part}"].float() for part in ("quantized", "zero_point", "scale")
        )
        return (quantized - zero) * scale

    def _normed(self, tokens: Tensor, name: str) -> Tensor:
        weight, bias = (self._fixed[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(tokens, (WIDTH,), weight, bias, 1e-12)

    def read(self, ids: Tensor) -> Texts:
        real, unused = ids > 0, enumerate(self._matrices, -UNTAUGHT)

        def dense(tokens: Tensor, name: str) -> Tensor:
            index, matrix = next(unused)
            plain = functional.linear(tokens, matrix, self._fixed[f"{name}.bias"])
            return plain if index < 0 else torch.addmm(plain, tokens @ self.down[index], self.up[index])

        tokens = self._words[ids] + self._places[: ids.shape[1]] + self._types[0]
        tokens = self._normed(_packed(tokens, real), "embeddings").bfloat16()
        for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
            query, key, value = (
                _padded(dense(tokens, f"{layer}.attention.self.{part}"), real)
                .unflatten(-1, (HEADS, -1))
                .transpose(1, 2)
                for part in ("query", "key", "value")
            )
            with torch.autocast(ids.device.type, enabled=False):  # On a CPU, such small products are slow in bfloat16.
                heard = functional.scaled_dot_product_attention(
                    query.float(), key.float(), value.float(), real[:, None, None]
                )
            heard = dense(_packed(heard.transpose(1, 2).flatten(2), real), f"{layer}.attention.output.dense")
            tokens = self._normed(tokens + functional.dropout(heard, DROPOUT), f"{layer}.attention.output")
            wide = functional.gelu(dense(tokens, f"{layer}.intermediate.dense"))
            narrow = functional.dropout(dense(wide, f"{layer}.output.dense"), DROPOUT)
            tokens = self._normed(tokens + narrow, f"{layer}.output")
        units = _padded((8 * functional.normalize(tokens.float(), dim=-1)).bfloat16(), real)
        return Texts(units, real, _pooled(_padded(tokens, real), real))

    def glanced(self, ids: Tensor) -> Tensor:
        words = 10 * self._words[ids]
        return _pooled(words + self.glance(words), ids > 0)

    def odds(self, words: Texts, labels: Texts) -> Tensor:
        alike = (words.tokens @ labels.tokens.transpose(1, 2)).float() / 64
        found = []
        for side, (own, other, cosines) in enumerate(((words, labels, alike), (labels, words, alike.transpose(1, 2)))):
            cosines = cosines.masked_fill(~other.real[:, None], -9)
            like = (10 * cosines).softmax(-1) @ other.tokens
            one, like, best = (
                _packed(each, own.real) for each in (own.tokens, like, cosines.amax(-1, True).bfloat16())
            )
            compared = self.compare(torch.cat([one * like, one - like, 3 * best, torch.full_like(best, 2 * side)], -1))
            compared = _padded(compared.relu(), own.real)
            found += [compared.sum(1) / own.real.sum(1, True), compared.amax(1)]
        cosine = (words.whole * labels.whole).sum(-1, True)
        return (self.judge(torch.cat([*found, cosine], -1)).float() + cosine * self.line[0] + self.line[1])[:, 0]

    def arrays(self) -> dict[str, Any]:
        """What was taught, and where in the model's file the arrays lie that it changes."""

        def at(name: str) -> int:
            return self._bytes.index(self._arrays[name].tobytes())

        names, words = self._names[UNTAUGHT:], "embeddings.word_embeddings.weight"
        return {name: each.detach().cpu().half().numpy() for name, each in self.named_parameters()} | {
            "names": names,
            "at": [at(f"{name}_quantized") for name in names],
            "scales_at": [at(f"{name}_scale") for name in names],
            "words": len(self._words),
            "words_at": at(f"{words}_quantized"),
            "words_scale": np.array([self._arrays[f"{words}_{part}"] for part in ("zero_point", "scale")], np.float32),
        }
