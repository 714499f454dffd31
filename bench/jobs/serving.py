"""`bronca serve` against FastAPI with scikit-learn, one post a request. Needs wrk.

bronca serves `ready`, with its five labels. The peer is spared four of them.
"""

import itertools
import json
import os
import socket
import statistics
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import Comparison, Figure, Inputs, bronca, compare, lines
from jobs.linear_files import train_scikit_learn
from load import CONNECTIONS, at_rate, request, serving

HERE = Path(__file__).parent
SECONDS = 4
TARGET = 40
ATTRIBUTES = ["TOXICITY", "SEVERE_TOXICITY", "INSULT", "THREAT", "IDENTITY_ATTACK", "PROFANITY"]
ATTRIBUTES += ["SEXUALLY_EXPLICIT"]


@contextmanager
def serving_fastapi(pipeline: Path) -> Iterator[int]:
    """The port of uvicorn, with a worker for each core, once all of them are ready."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    workers = len(os.sched_getaffinity(0))
    command = [sys.executable, "-m", "uvicorn", "_fastapi_peer:app", "--app-dir", str(HERE)]
    command += ["--port", str(port), "--workers", str(workers), "--no-access-log"]
    environment = {**os.environ, "PIPELINE": str(pipeline), "OMP_NUM_THREADS": "1"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr is not None
        try:
            ready = (line for line in server.stderr if "startup complete" in line)
            list(itertools.islice(ready, workers))
            yield port
        finally:
            server.terminate()


def flood(
    port: int, bodies: Path, connections: int = CONNECTIONS, path: str = "/v1/score"
) -> dict[str, float]:
    """Each connection sends its next request as soon as it has an answer."""
    command = ["wrk", "-t1", f"-c{connections}", f"-d{SECONDS}", "-s", str(HERE / "_posts.lua")]
    command += [f"http://127.0.0.1:{port}{path}", "--", str(bodies)]
    report: dict[str, float] = json.loads(subprocess.check_output(command).splitlines()[-1])
    if report["errors"]:
        raise RuntimeError(f"{report['errors']} requests failed")
    return report


def write_bodies(file: Path, bodies: Iterable[object]) -> Path:
    file.write_text("".join(f"{json.dumps(body)}\n" for body in bodies))
    return file


def other_formats(port: int, texts: list[str], scratch: Path) -> Iterator[Figure]:
    # Without `languages`, the few comments that seem foreign would be refused.
    wish = {"requestedAttributes": {name: {} for name in ATTRIBUTES}, "languages": ["es"]}
    comments = ({"comment": {"text": text}, **wish} for text in texts)
    for name, path, bodies in [
        ("Perspective's format, seven attributes", "/v1alpha1/comments:analyze", comments),
        ("OpenAI's format", "/v1/moderations", ({"input": text} for text in texts)),
    ]:
        rate = flood(port, write_bodies(scratch / "other-bodies", bodies), path=path)["rate"]
        yield Figure(f"requests to `ready` in {name}", f"{rate:,.0f}/s", "none")


def run(inputs: Inputs) -> Iterator[Comparison | Figure]:
    model, pipeline = inputs.scratch / "model", inputs.scratch / "sk.pickle"
    train_scikit_learn(inputs, pipeline)
    texts = lines(inputs.unlabelled)[:20_000]
    questions = [{"text": text} for text in texts]
    bodies = write_bodies(inputs.scratch / "bodies", questions)

    with serving(Path("ready")) as (ours, _):
        with serving_fastapi(pipeline) as theirs:
            comparison = compare(
                "serving 1,000 requests with `ready`, five labels",
                "FastAPI, scikit-learn, one label",
                TARGET,
                lambda: 1000 / flood(ours, bodies)["rate"],
                lambda: 1000 / flood(theirs, bodies)["rate"],
                inputs.rounds,
            )
        yield comparison

        rate = 2500 / statistics.median(comparison.theirs)
        outcome = at_rate(ours, itertools.cycle(map(request, questions)), rate, SECONDS)
        measured = f"{outcome.milliseconds(99):.2f} ms at {rate:,.0f}/s, {outcome.errors} errors"
        yield Figure("p99 at half of five times the peer's rate", measured, "under 5 ms")
        measured = "{p99_ms:.2f} ms at {rate:,.0f}/s".format(**flood(ours, bodies))
        yield Figure("p99 at its own highest rate", measured, "none")
        yield from other_formats(ours, texts, inputs.scratch)

    training = ("train", inputs.corpus, "--labels", inputs.labels, "--out", model)
    bronca(*training, "--recipe", "galileo-2020-gru", "--set", "train-rnn.epochs=1")
    with serving(model) as (ours, _):
        alone, together = (flood(ours, bodies, clients)["rate"] for clients in (1, CONNECTIONS))
    measured = f"{alone:,.0f}/s for one client, {together:,.0f}/s for {CONNECTIONS}"
    yield Figure("requests to `galileo-2020-gru`, batched by the server", measured, "none")
