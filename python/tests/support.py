"""The binaries, the sample, and a server on a free port of loopback."""

import json
import os
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARIES = Path(os.environ.get("BRONCA_BINARIES", ROOT / "target" / "release"))
SAMPLE = ROOT / "sample" / "posts.tsv"
KEY = "a-key-for-the-tests"
INSULT = "eres un pinche idiota"

_ROWS = [line.split("\t") for line in SAMPLE.read_text(encoding="utf-8").splitlines()[1:]]
TEXTS = [row[1] for row in _ROWS]
LABELS = [int(row[2]) for row in _ROWS]
MENTIONS = [int("@" in text) for text in TEXTS]
CLASSES = [
    ("direct" if mention else "indirect") if label else "calm"
    for label, mention in zip(LABELS, MENTIONS, strict=True)
]

TINY_NETWORK = {
    "train-rnn.units": 6,
    "train-rnn.dense_units": 7,
    "train-rnn.epochs": 2,
    "embed.dimensions": 8,
    "embed.epochs": 2,
}


def run(binary, *arguments):
    command = [BINARIES / binary, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def serving(model, port="0", **environment):
    """Gives the server's URL. On leaving, it must stop cleanly."""
    command = [BINARIES / "bronca", "serve", model, "--port", port]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()
    assert server.returncode == 0


def ask(url, path, body=None):
    connection = HTTPConnection(url.removeprefix("http://"))
    connection.request("POST" if body else "GET", path, body and json.dumps(body))
    answer = json.load(connection.getresponse())
    connection.close()
    return answer
