"""The Galileo networks in PyTorch, and the corpus that both sides read.

Every batch has texts of one length, which spares PyTorch packing and masks and lets it use its
fused LSTM. Run as a program, it prints the seconds of an f32 step under the caller's environment.
"""

import itertools
import json
import random
import re
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

DIMENSIONS, UNITS, FILTERS, HIDDEN, MAX_TOKENS = 100, 600, 332, 144, 32
BATCHES = [(32, 8), (32, 24), (256, 16)]
NAMES = {"gru": "BiLSTM+BiGRU", "cnn": "BiLSTM+CNN"}

Step = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Corpus:
    path: Path
    vectors: Tensor
    texts: list[list[int]]
    labels: Tensor

    @staticmethod
    def write(posts: Path, labels: Path, path: Path) -> "Corpus":
        """Keeps words of four letters or more, much as the recipes do, with random vectors."""
        words: dict[str, int] = {}
        texts = []
        for post in posts.read_text(encoding="utf-8").removesuffix("\n").split("\n"):
            tokens = re.findall(r"\b[^\W\d_]{4,}", re.sub(r"[@<]\S+", "", post.lower())) or ["-"]
            texts.append([words.setdefault(token, len(words)) for token in tokens[:MAX_TOKENS]])
        generator = torch.Generator().manual_seed(0)
        vectors = torch.randn(len(words) * DIMENSIONS, generator=generator) * 0.3
        classes = [label == "1" for label in labels.read_text().split()]
        fields = {"vectors": vectors.tolist(), "texts": texts, "labels": classes}
        path.write_text(json.dumps({"dimensions": DIMENSIONS, **fields}))
        return Corpus.read(path)

    @staticmethod
    def read(path: Path) -> "Corpus":
        fields = json.loads(path.read_text())
        vectors = torch.tensor(fields["vectors"]).view(-1, DIMENSIONS)
        return Corpus(path, vectors, fields["texts"], torch.tensor(fields["labels"]).long())

    def block(self, texts: int, tokens: int) -> tuple[Tensor, Tensor]:
        """The first tokens cut into texts of one length, as [tokens, texts, dimensions]."""
        words = torch.tensor([word for text in self.texts for word in text][: texts * tokens])
        return self.vectors[words.view(texts, tokens).T], self.labels[:texts]

    def epoch(self, held_out: list[int]) -> list[tuple[Tensor, Tensor]]:
        """The other rows in shuffled batches of like length, whose little padding is not masked."""
        rows = set(range(len(self.texts))) - set(held_out)
        ordered = sorted(rows, key=lambda row: len(self.texts[row]))
        groups = [ordered[start : start + 32] for start in range(0, len(ordered) - 1, 32)]
        random.Random(0).shuffle(groups)
        return [(self.padded(group), self.labels[group]) for group in groups]

    def by_length(self) -> list[list[int]]:
        """Batches of up to 256 texts of exactly one length."""

        def length(row: int) -> int:
            return len(self.texts[row])

        ordered = sorted(range(len(self.texts)), key=length)
        alike = [list(rows) for _, rows in itertools.groupby(ordered, length)]
        return [rows[start : start + 256] for rows in alike for start in range(0, len(rows), 256)]

    def padded(self, rows: list[int]) -> Tensor:
        return nn.utils.rnn.pad_sequence([self.vectors[self.texts[row]] for row in rows])


class Galileo(nn.Module):
    def __init__(
        self,
        branch: str,
        weights: Path,
        units: int = UNITS,
        filters: int = FILTERS,
        dense_units: int = HIDDEN,
    ) -> None:
        """`weights` is the file of the Rust timer's `weights` job."""
        super().__init__()
        self.lstm = nn.LSTM(DIMENSIONS, units, bidirectional=True)
        self.second: nn.GRU | nn.Conv1d
        if branch == "gru":
            self.second, pooled = nn.GRU(DIMENSIONS, units, bidirectional=True), 8 * units
        else:
            self.second, pooled = nn.Conv1d(DIMENSIONS, filters, 2), 4 * units + 2 * filters
        self.hidden = nn.Linear(pooled, dense_units)
        self.norm = nn.BatchNorm1d(dense_units, eps=1e-3, momentum=0.01)
        self.output = nn.Linear(dense_units, 2)
        self.rate = 0.2

        tensors = [tensor for tensor in self.state_dict().values() if tensor.is_floating_point()]
        values = torch.frombuffer(bytearray(weights.read_bytes()), dtype=torch.float32)
        for tensor, part in zip(tensors, values.split([t.numel() for t in tensors]), strict=True):
            # bronca keeps a convolution's weights tap by tap.
            target = tensor.mT if tensor.dim() == 3 else tensor
            target.copy_(part.view(target.shape))

    def forward(self, steps: Tensor) -> Tensor:
        if self.training:
            steps = steps * nn.functional.dropout(torch.ones_like(steps[0]), self.rate)
        if isinstance(self.second, nn.GRU):
            second = self.second(steps)[0]
        else:
            channels = nn.functional.pad(steps.permute(1, 2, 0), (0, 1))
            second = self.second(channels).relu().permute(2, 0, 1)
        branches = self.lstm(steps)[0], second
        pooled = torch.cat([part for x in branches for part in (x.mean(0), x.amax(0))], dim=1)
        hidden = self.norm(self.hidden(pooled).relu())
        return torch.as_tensor(self.output(nn.functional.dropout(hidden, self.rate, self.training)))


def trainer(model: nn.Module, bf16: bool) -> Step:
    """A function that takes one step of fused Adam and returns the loss."""
    on_card = next(model.parameters()).is_cuda
    adam = torch.optim.Adam(model.parameters(), 3e-5, eps=1e-8, fused=True, capturable=on_card)

    def step(steps: Tensor, labels: Tensor) -> Tensor:
        adam.zero_grad()
        with torch.autocast(steps.device.type, torch.bfloat16, bf16, cache_enabled=not on_card):
            loss = nn.functional.cross_entropy(model(steps), labels)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        adam.step()
        return loss.detach()

    return step


def step_seconds(step: Step, batch: tuple[Tensor, Tensor]) -> float:
    """The median of a few warm steps."""
    step(*batch)
    times = []
    for _ in range(3 if batch[0].numel() > 200_000 else 5):
        start = time.perf_counter()
        step(*batch)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


if __name__ == "__main__":
    corpus_path, second_branch, weights_path, text_count, token_count = sys.argv[1:]
    block = Corpus.read(Path(corpus_path)).block(int(text_count), int(token_count))
    print(step_seconds(trainer(Galileo(second_branch, Path(weights_path)), bf16=False), block))
