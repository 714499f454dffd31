"""Checks a card against the CPU, runs compute-sanitizer if present, and times it against cuDNN.

Needs `make build` and PyTorch. Without --corpus it takes the built-in sample. With --rehearse it
needs no card: tiny networks go through every job, on the stand-in driver and on PyTorch's CPU.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

import _stand_in
from harness import BRONCA, HEADER, ROOT, Comparison, compare, lines, seconds, write_lines
from jobs._network_torch import BATCHES, NAMES, Corpus, Galileo, trainer

FORMS: dict[str, dict[str, str]] = {"default": {}, "per-step": {"BRONCA_CUDA_PER_STEP": "1"}}
SANITIZER_TOOLS = ["memcheck", "racecheck", "synccheck"]
# As in the timer's job `single`.
SINGLE_POSTS = 200
TOLERANCE = 0.1

Work = Callable[..., Tensor]
Batch = tuple[Tensor, ...]


@dataclass(frozen=True)
class Trial:
    """Where both sides run, and how much. The defaults are a card and the paper's networks."""

    peer: str = "cuDNN"
    peer_device: str = "cuda"
    variables: dict[str, str] = field(default_factory=dict)
    sanitizer: str | None = shutil.which("compute-sanitizer")
    sizes: dict[str, int] = field(default_factory=dict)
    batches: tuple[tuple[int, int], ...] = tuple(BATCHES)
    posts: int | None = None
    steps: int = 50
    rounds: int = 3

    @staticmethod
    def rehearsal(scratch: Path) -> "Trial":
        return Trial(
            peer="PyTorch's CPU",
            peer_device="cpu",
            variables=_stand_in.build(scratch / "stand-in"),
            sanitizer=None,
            sizes={"units": 8, "filters": 5, "dense_units": 6},
            batches=((4, 3),),
            posts=44,
            steps=2,
            rounds=1,
        )

    def precisions(self) -> dict[str, bool]:
        """Whether each of the peer's is bf16, which a T4 lacks."""
        lacks_bf16 = self.peer_device == "cuda" and torch.cuda.get_device_capability() < (8, 0)
        return {"f32": False} if lacks_bf16 else {"f32": False, "bf16": True}


def check_card(trial: Trial) -> None:
    wrappers: list[list[str]] = [[]]
    if trial.sanitizer:
        wrappers += [[trial.sanitizer, "--error-exitcode=1", "--tool", t] for t in SANITIZER_TOOLS]
    for wrapper in wrappers:
        # This checks each form of the recurrences that the card can take.
        command = [*wrapper, str(BRONCA), "devices"]
        variables = os.environ | trial.variables
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        verdict = "".join(line for line in done.stdout.splitlines() if line.startswith("cuda:"))
        if done.returncode != 0 or "agrees" not in verdict:
            raise SystemExit(f"{' '.join(command)}:\n{done.stdout}{done.stderr}")
        print(f"{wrapper[-1] if wrapper else 'plain'}: {verdict}", flush=True)


def record(work: Work, inputs: list[Tensor]) -> Callable[[], Tensor]:
    """A function that does the work again on what `inputs` then hold. On a card it is a graph."""
    if not inputs[0].is_cuda:
        return lambda: work(*inputs)
    side, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            work(*inputs)
    torch.cuda.current_stream().wait_stream(side)
    with torch.cuda.graph(graph):
        result = work(*inputs)

    def replay() -> Tensor:
        graph.replay()
        return result

    return replay


def graphed(work: Work) -> Work:
    """Replays one recording for each shape of input, and brings the result to the host."""
    recordings: dict[object, tuple[list[Tensor], Callable[[], Tensor]]] = {}

    def run(*inputs: Tensor) -> Tensor:
        shape = inputs[0].shape
        if shape not in recordings:
            slots = [tensor.clone() for tensor in inputs]
            recordings[shape] = slots, record(work, slots)
        slots, replay = recordings[shape]
        for slot, tensor in zip(slots, inputs, strict=True):
            slot.copy_(tensor)
        return replay().cpu()

    return run


def scorer(model: Galileo, bf16: bool) -> Work:
    precision = torch.bfloat16 if bf16 else torch.float32
    model.to(precision).eval().requires_grad_(False)
    return lambda steps: model(steps.to(precision)).float()


@dataclass(frozen=True)
class Race:
    """One of the networks, with the same weights on both sides."""

    trial: Trial
    timer: Path
    corpus: Corpus
    branch: str
    weights: Path

    def ours(self, *job: object, **variables: str) -> dict[str, Any]:
        command = [str(part) for part in (self.timer, self.corpus.path, self.branch, *job)]
        environment = os.environ | self.trial.variables | {"BENCH_DEVICE": "cuda"} | variables
        return dict(json.loads(subprocess.check_output(command, env=environment)))

    def theirs(self) -> Galileo:
        model = Galileo(self.branch, self.weights, **self.trial.sizes)
        model.to(self.trial.peer_device)
        return model

    def singles(self) -> list[Batch]:
        rows = range(min(SINGLE_POSTS, len(self.corpus.texts)))
        return [(self.corpus.padded([row]),) for row in rows]

    def check_scores(self) -> None:
        model, device = scorer(self.theirs(), bf16=False), self.trial.peer_device
        expected = torch.cat(
            [model(steps.to(device)).diff()[0].cpu() for (steps,) in self.singles()]
        )
        sides = {f"the card's {form} form": variables for form, variables in FORMS.items()}
        for side, variables in (sides | {"the CPU": {"BENCH_DEVICE": "cpu"}}).items():
            margins = torch.tensor(self.ours("single", **variables)["margins"])
            error = (margins - expected).norm() / expected.norm()
            verdict = f"{NAMES[self.branch]}: {side} differs from {self.trial.peer} by {error:.1e}"
            if not error < TOLERANCE:
                raise SystemExit(verdict)
            print(verdict, flush=True)

    def against(
        self,
        job: list[object],
        build: Callable[[Galileo, bool], Work],
        batches: list[Batch],
        calls: int = 1,
    ) -> Comparison:
        """The peer's inputs already lie on the card. Its time is divided among `calls`."""
        batches = [tuple(tensor.to(self.trial.peer_device) for tensor in it) for it in batches]
        precisions = self.trial.precisions().items()
        peers = {name: graphed(build(self.theirs(), bf16)) for name, bf16 in precisions}

        def theirs(name: str) -> float:
            return seconds(lambda: [peers[name](*batch) for batch in batches]) / calls

        # The first pass records the graphs.
        fastest = min(peers, key=lambda name: min(theirs(name), theirs(name)))
        return compare(
            f"{NAMES[self.branch]} {' '.join(map(str, job))}",
            f"{self.trial.peer}, {fastest}",
            2,
            lambda: self.ours(*job)["seconds"],
            lambda: theirs(fastest),
            self.trial.rounds,
        )

    def comparisons(self) -> Iterator[Comparison]:
        corpus, steps, singles = self.corpus, self.trial.steps, self.singles()
        for texts, tokens in self.trial.batches:
            batches: list[Batch] = [corpus.block(texts, tokens)] * steps
            yield self.against(["step", texts, tokens], trainer, batches, steps)
        yield self.against(["epoch"], trainer, [*corpus.epoch(self.ours("epoch")["held_out"])])
        yield self.against(["bulk"], scorer, [(corpus.padded(it),) for it in corpus.by_length()])
        yield self.against(["single"], scorer, singles, len(singles))


def built_timer() -> Path:
    command = ["cargo", "bench", "--no-run", "--workspace", "--bench", "network"]
    command += ["--message-format", "json-render-diagnostics"]
    built = map(json.loads, subprocess.check_output(command, cwd=ROOT).splitlines())
    programs = {it["target"]["name"]: it["executable"] for it in built if it.get("executable")}
    return Path(programs["network"])


def write_corpus(files: list[Path] | None, trial: Trial, scratch: Path) -> Corpus:
    """With the trial's sizes in it, for the timer."""
    if files:
        columns = [lines(path) for path in files]
    else:
        rows = [line.split("\t") for line in lines(ROOT / "sample" / "posts.tsv")[1:]]
        columns = [[row[1] for row in rows], [row[2] for row in rows]]
    posts, labels = scratch / "posts.txt", scratch / "labels.txt"
    for path, cells in zip((posts, labels), columns, strict=True):
        write_lines(path, cells[: trial.posts])
    corpus = Corpus.write(posts, labels, scratch / "corpus.json")
    fields = json.loads(corpus.path.read_text()) | {"settings": trial.sizes, "repeats": trial.steps}
    corpus.path.write_text(json.dumps(fields))
    return corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, nargs=2, metavar=("POSTS", "LABELS"))
    parser.add_argument("--timer", type=Path, help="timers/network.rs, if it is built already")
    parser.add_argument("--rehearse", action="store_true", help="with no card, at a tiny size")
    options = parser.parse_args()
    if not options.rehearse and not torch.cuda.is_available():
        parser.error("PyTorch sees no card: install its CUDA build, or pass --rehearse")
    timer = options.timer.resolve() if options.timer else built_timer()
    torch.backends.cudnn.benchmark = True
    # For a rehearsal: oneDNN has no LSTM in bf16 on most processors.
    torch.backends.mkldnn.enabled = False

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        trial = Trial.rehearsal(scratch) if options.rehearse else Trial()
        corpus = write_corpus(options.corpus, trial, scratch)
        check_card(trial)
        races = [Race(trial, timer, corpus, branch, scratch / branch) for branch in NAMES]
        for race in races:
            race.ours("weights", race.weights, BENCH_DEVICE="cpu")
            race.check_scores()

        print("\nThis is a rehearsal, and its times mean nothing.\n" if options.rehearse else "")
        print(HEADER)
        for race in races:
            for comparison in race.comparisons():
                print(comparison.row(), flush=True)


if __name__ == "__main__":
    main()
