"""What a user does with the bronca command, on each system and from one system to another."""

import csv
import io
import json
import os
import pty
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from targets import ROOT, System

LINEAR_MODEL = ROOT / "tests/models/format-2/svm"
ENCODER = ROOT / "crates/members/encoder/tests/fixtures/xlm-roberta"
ACCENTED = "¡qué año, señor pingüino!"
POSTS = 60
PATIENCE_SECONDS = 120

TINY_NETWORK = ["train-rnn.units=6", "train-rnn.dense_units=7", "train-rnn.epochs=2"]
TINY_NETWORK += ["embed.dimensions=8", "embed.epochs=2"]
TINY_ENCODER = [f"train-encoder.model={ENCODER}", "train-encoder.primer_epochs=0"]
TINY_ENCODER += [
    "train-encoder.counterexamples=0",
    "train-encoder.folds=2",
    "train-encoder.epochs=1",
]

# Each recipe's settings, and how far probabilities may differ. Processors multiply a network's
# weights in 8, 16 or 32 bits. `ready` is built in, and so is only scored.
RECIPES: dict[str, tuple[list[str] | None, float]] = {
    "fast": (["train-svm.primer=0", "train-svm.counterexamples=0"], 1e-5),
    "galileo-2020-gru": (TINY_NETWORK, 0.02),
    # It learns next to nothing, so all of its probabilities lie within about 0.01.
    "encoder": (TINY_ENCODER, 0.002),
    "ready": (None, 0.02),
}


class Desk:
    """A new folder with labelled posts in posts.tsv, where one system's bronca is run."""

    def __init__(self, system: System, scratch: Path) -> None:
        self.system = system
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        lines = (ROOT / "sample/posts.tsv").read_bytes().splitlines(keepends=True)
        (self.folder / "posts.tsv").write_bytes(b"".join(lines[: POSTS + 1]))

    @contextmanager
    def started(
        self, *arguments: str | Path, stdin: int = subprocess.PIPE, stdout: int = subprocess.PIPE
    ) -> Iterator[subprocess.Popen[bytes]]:
        with subprocess.Popen(
            self.system.command(*arguments),
            cwd=self.folder,
            env=self.system.environment,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(self, *arguments: str | Path) -> str:
        with self.started(*arguments) as process:
            output, said = process.communicate()
        assert process.returncode == 0, said.decode()
        return output.decode()

    def refuses(self, *arguments: str | Path, saying: str) -> None:
        with self.started(*arguments) as process:
            _, said = process.communicate()
        assert process.returncode == 1 and saying in said.decode(), said.decode()

    def probabilities(self, *arguments: str | Path) -> list[float]:
        rows = csv.DictReader(io.StringIO(self.run("score", *arguments)))
        return [float(row["probability"]) for row in rows]

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    @contextmanager
    def writing(self, name: str) -> Iterator[subprocess.Popen[bytes]]:
        """A run that has claimed the output `name`, and waits for its input."""
        with self.started("ingest", "-", "--out", name) as process:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while f".{name}.partial" not in self.names():
                assert process.poll() is None and time.monotonic() < deadline, "no partial file"
                time.sleep(0.05)
            yield process


def scores_alike(everywhere: list[System], recipe: str, scratch: Path) -> None:
    """A model made on any of the systems gives the same scores on all of them."""
    settings, tolerance = RECIPES[recipe]
    desks = [Desk(system, scratch) for system in everywhere]
    models: list[str | Path] = [recipe]
    if settings is not None:
        options = ["--recipe", recipe, *(f"--set={setting}" for setting in settings)]
        for desk in desks:
            desk.run("train", "posts.tsv", *options, "--force", "--out", "model")
        models = [desk.folder / "model" for desk in desks]
    for model in models:
        expected, *others = (desk.probabilities(model, "posts.tsv") for desk in desks)
        assert len(expected) == POSTS
        assert max(expected) - min(expected) > 2 * tolerance, "any scores would pass"
        gap = max(abs(a - b) for found in others for a, b in zip(expected, found, strict=True))
        print(f"largest difference: {gap:.1e}")
        assert gap <= tolerance


def a_model_replaces_a_model_and_damage_is_refused(desk: Desk) -> None:
    scores = []
    for cost in (0.01, 10):
        options = ["--recipe", "ngram-svm", "--set", f"train-svm.c={cost}", "--force"]
        desk.run("train", "posts.tsv", *options, "--out", "model")
        scores.append(desk.probabilities("model", "posts.tsv"))
    assert scores[0] != scores[1]
    assert desk.names() == ["model", "posts.tsv"]

    weights = desk.folder / "model/member-1.svm.parquet"
    damaged = bytearray(weights.read_bytes())
    damaged[100] ^= 1
    weights.write_bytes(damaged)
    desk.refuses("score", "model", "posts.tsv", saying="damaged")


def a_kill_leaves_the_earlier_output_whole(desk: Desk) -> None:
    ingest = ("ingest", "posts.tsv", "--out", "corpus.parquet")
    desk.run(*ingest)
    earlier = (desk.folder / "corpus.parquet").read_bytes()
    with desk.writing("corpus.parquet"):
        desk.refuses(*ingest, saying="another run is writing")
    assert (desk.folder / "corpus.parquet").read_bytes() == earlier
    desk.run(*ingest)
    assert desk.names() == ["corpus.parquet", "posts.tsv"]


def ctrl_c_leaves_nothing(desk: Desk) -> None:
    with desk.writing("corpus.parquet") as process:
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == 130
    assert desk.names() == ["posts.tsv"]


def an_input_is_never_written_to(desk: Desk) -> None:
    os.link(desk.folder / "posts.tsv", desk.folder / "link.tsv")
    score = ("score", LINEAR_MODEL, "posts.tsv")
    desk.refuses(*score, "--out", "link.tsv", saying="would destroy")
    command = desk.system.appending("posts.tsv", *score)
    done = subprocess.run(
        command, cwd=desk.folder, env=desk.system.environment, input=b"", capture_output=True
    )
    assert done.returncode == 1 and b"would destroy" in done.stderr, done.stderr.decode()


def the_server_gives_the_commands_score(desk: Desk) -> None:
    [expected] = desk.probabilities(LINEAR_MODEL, "--text", ACCENTED)
    with desk.started("serve", LINEAR_MODEL, "--port", "0") as server:
        assert server.stdout
        connection = HTTPConnection(server.stdout.readline().decode().strip().split("//")[-1])
        connection.request("POST", "/v1/score", json.dumps({"text": ACCENTED}))
        assert abs(json.load(connection.getresponse())["probability"] - expected) < 1e-6
        connection.close()
        server.send_signal(signal.SIGINT)
        assert server.wait(PATIENCE_SECONDS) == 0


def accents_print_right_in_a_console(desk: Desk) -> None:
    """On a terminal, Wine gives a program a Windows console, whose code page is not UTF-8."""
    screen, terminal = pty.openpty()
    shown = b""
    with desk.started("score", LINEAR_MODEL, "--text", ACCENTED, stdin=terminal, stdout=terminal):
        os.close(terminal)
        # Reading fails once the program has closed the terminal.
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    without_moves = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\s", "", shown.decode())
    assert ACCENTED.replace(" ", "") in without_moves, shown


ON_EACH = (
    a_model_replaces_a_model_and_damage_is_refused,
    a_kill_leaves_the_earlier_output_whole,
    ctrl_c_leaves_nothing,
    an_input_is_never_written_to,
    the_server_gives_the_commands_score,
    accents_print_right_in_a_console,
)
