"""Training steps and a real epoch of both networks, against PyTorch on the CPU."""

import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import torch

from harness import Comparison, Figure, Inputs, compare, rust_timer, seconds
from jobs import _network_torch as peer
from jobs._network_torch import BATCHES, DIMENSIONS, FILTERS, HIDDEN, NAMES, UNITS, Corpus, Galileo

WITHOUT_AVX512 = {
    "BRONCA_CPU": "avx2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


def operations(branch: str, texts: int, tokens: int) -> int:
    """In the products that a step needs: none for a first state or for the frozen vectors."""
    gates, filters = (7, 0) if branch == "gru" else (4, FILTERS)
    from_inputs = tokens * DIMENSIONS * (2 * gates * UNITS + 2 * filters)
    from_states = (tokens - 1) * UNITS * 2 * gates * UNITS
    dense = (8 * UNITS if branch == "gru" else 4 * UNITS + 2 * FILTERS) * HIDDEN
    return 2 * texts * (2 * from_inputs + 3 * from_states + 3 * dense)


@dataclass(frozen=True)
class Match:
    corpus: Corpus
    branch: str
    weights: Path
    rounds: int

    def ours(self, *job: object) -> dict[str, Any]:
        return rust_timer("network", self.corpus.path, self.branch, *job)

    def model(self) -> Galileo:
        return Galileo(self.branch, self.weights)

    def fastest(self, batch: tuple[torch.Tensor, torch.Tensor]) -> tuple[str, peer.Step]:
        """The peer's best way to take this step, and an untrained model set up that way."""

        def trainer(way: str) -> peer.Step:
            model = self.model()
            if "compiled" in way:
                model.compile(dynamic=True)
            return peer.trainer(model, "bf16" in way)

        times = {way: peer.step_seconds(trainer(way), batch) for way in ("f32", "bf16")}
        compiled = f"{min(times, key=times.__getitem__)}, compiled"
        times[compiled] = peer.step_seconds(trainer(compiled), batch)
        way = min(times, key=times.__getitem__)
        return f"PyTorch {way}", trainer(way)

    def step(self, texts: int, tokens: int) -> Comparison:
        batch, steady = self.corpus.block(texts, tokens), self.model()
        steady.rate = 0.0
        with torch.no_grad():
            loss = torch.nn.functional.cross_entropy(steady(batch[0]), batch[1]).item()
        name, step = self.fastest(batch)

        def ours() -> float:
            result = self.ours("step", texts, tokens)
            assert abs(result["loss"] - loss) < 0.01 * loss, (result["loss"], loss)
            return float(result["seconds"])

        job = f"{NAMES[self.branch]} step, {texts} by {tokens}"
        return compare(job, name, 2, ours, lambda: peer.step_seconds(step, batch), self.rounds)

    def step_without_avx512(self, texts: int, tokens: int) -> Comparison:
        def ours() -> float:
            return float(self.ours("step", texts, tokens)["seconds"])

        def theirs() -> float:
            arguments = peer.__file__, self.corpus.path, self.branch, self.weights, texts, tokens
            return float(subprocess.check_output([sys.executable, *map(str, arguments)]))

        job = f"{NAMES[self.branch]} step, {texts} by {tokens}, without AVX-512"
        with mock.patch.dict(os.environ, WITHOUT_AVX512):
            return compare(job, "PyTorch f32", 2, ours, theirs, self.rounds)

    def epoch(self) -> Comparison:
        """bronca shuffles and packs in the time taken. It runs once, since it takes long."""
        ours = self.ours("epoch")
        batches = self.corpus.epoch(ours["held_out"])
        (name, step), losses = self.fastest(self.corpus.block(32, 8)), list[float]()
        theirs = seconds(lambda: losses.extend(step(*batch).item() for batch in batches))
        loss = sum(losses) / len(losses)
        assert abs(ours["loss"] - loss) < 0.15 * loss, (ours["loss"], loss)
        return Comparison(f"{NAMES[self.branch]} epoch", name, 3, [ours["seconds"]], [theirs])

    def second_core(self) -> Figure:
        def on(threads: int) -> float:
            with mock.patch.dict(os.environ, {"RAYON_NUM_THREADS": str(threads)}):
                return float(self.ours("step", 32, 24)["seconds"])

        job = f"{NAMES[self.branch]} step, 32 by 24: two cores against one"
        return Figure(job, f"{on(1) / on(2):.2f} times", "1.7 times")


def run(inputs: Inputs) -> Iterator[Comparison | Figure]:
    corpus = Corpus.write(inputs.corpus, inputs.labels, inputs.scratch / "corpus.json")
    for branch in NAMES:
        match = Match(corpus, branch, inputs.scratch / "weights.f32", inputs.rounds)
        match.ours("weights", match.weights)
        peak = match.ours("peak")["flops"]
        for texts, tokens in BATCHES:
            comparison = match.step(texts, tokens)
            yield comparison
            share = operations(branch, texts, tokens) / min(comparison.ours) / peak
            measured = f"{share:.0%} of {peak / 1e9:.0f} GFLOP/s"
            yield Figure(f"{comparison.job}: share of the measured peak", measured, "")
        yield match.step_without_avx512(32, 8)
        yield match.second_core()
        yield match.epoch()
