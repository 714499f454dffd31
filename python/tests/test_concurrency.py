import multiprocessing
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import TEXTS

# A second thread sends the signal, which it can only do while the call has let go of the GIL.
INTERRUPTED = """
import signal, sys, threading, bronca, pyarrow as pa
from support import LABELS, TEXTS, TINY_NETWORK
signal.signal(signal.SIGINT, signal.default_int_handler)
model = bronca.load(sys.argv[1])
endless = pa.DictionaryArray.from_arrays(pa.repeat(0, 3_000_000), [" ".join(TEXTS[:50])])
network = bronca.Classifier("galileo-2020-gru", settings=TINY_NETWORK)
network.settings["train-rnn.epochs"] = 10_000
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
{call}
"""


@pytest.mark.parametrize("call", ["model.score(endless)", "network.fit(TEXTS, LABELS)"])
def test_a_long_call_lets_other_threads_run_and_obeys_ctrl_c(linear_folder, call):
    command = [sys.executable, "-c", INTERRUPTED.format(call=call), linear_folder]
    done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, timeout=30)
    assert done.returncode == -signal.SIGINT, done.stderr
    assert done.stderr.endswith(b"KeyboardInterrupt\n")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_score_after_its_parent_has(model):
    expected = model.score(TEXTS)["probability"].tolist()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        scores = pool.apply_async(model.score, [TEXTS]).get(timeout=30)
    assert scores["probability"].tolist() == expected


def test_an_interrupted_fit_stops_using_the_processor(linear_folder):
    call = """
import time
try:
    network.fit(TEXTS, LABELS)
except KeyboardInterrupt:
    while True:
        before = time.process_time()
        time.sleep(1)
        if time.process_time() - before < 0.01:
            break
"""
    command = [sys.executable, "-c", INTERRUPTED.format(call=call), linear_folder]
    subprocess.run(command, cwd=Path(__file__).parent, check=True, timeout=30)
