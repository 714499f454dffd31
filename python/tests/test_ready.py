"""The models inside the package. Nothing is downloaded."""

import csv
import io
import json
import pickle
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import bronca
import numpy as np
import pytest
from support import INSULT, ROOT, TEXTS, ask, run, serving

OTHERS = ["hate", "threat", "sexual", "vulgar"]
COLUMNS = ["probability", "aggressive"]
COLUMNS += [column for label in OTHERS for column in (f"probability_{label}", label)]


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_ready_is_the_default_and_its_labels_agree():
    scores = bronca.load().score(TEXTS)
    assert list(scores) == COLUMNS
    assert scores["aggressive"].any()
    assert not any((scores[label] & ~scores["aggressive"]).any() for label in OTHERS[:3])


def test_every_door_gives_one_score(tmp_path):
    bronca.load().save(tmp_path / "saved")
    models = [bronca.load(it) for it in ("ready", ROOT / "models" / "ready", tmp_path / "saved")]
    printed = io.StringIO(run("bronca", "score", "--text", INSULT))
    expected = {name: json.loads(row[name]) for row in csv.DictReader(printed) for name in COLUMNS}
    with serving("ready") as url:
        (served,) = ask(url, "/v1/score", {"texts": [INSULT]})["results"]
        request = {"comment": {"text": INSULT}, "requestedAttributes": {"TOXICITY": {}}}
        toxicity = ask(url, "/v1alpha1/comments:analyze", request)["attributeScores"]["TOXICITY"]
    assert toxicity["summaryScore"]["value"] == expected["probability"]
    for column in COLUMNS:
        assert served[column] == expected[column]
        assert all(model.score([INSULT])[column][0] == expected[column] for model in models)


def test_a_pickle_holds_only_the_name_and_no_folder_takes_its_place(
    linear_folder, tmp_path, monkeypatch
):
    model = bronca.load(threshold=0.3)
    pickled = pickle.dumps(model)
    assert len(pickled) < 1000
    shutil.copytree(linear_folder, tmp_path / "ready")
    monkeypatch.chdir(tmp_path)
    assert bronca.load("ready").heads == ["aggressive"]
    assert bronca.load().heads == model.heads
    again = pickle.loads(pickled)
    assert again.thresholds == model.thresholds
    np.testing.assert_equal(again.score(TEXTS[:50]), model.score(TEXTS[:50]))


def test_a_pickle_of_another_version_warns():
    state = {**bronca.load().__getstate__(), "checksum": "0"}
    with pytest.warns(UserWarning, match="another version"):
        bronca.Model.__new__(bronca.Model).__setstate__(state)


def test_a_mistyped_name_is_refused():
    with pytest.raises(FileNotFoundError, match="ready-large"):
        bronca.load("ready_large")


def test_ready_large_says_what_it_lacks_when_offline(empty_cache):
    with pytest.raises(ValueError, match=r"xlm-roberta.*HF_HUB_OFFLINE"):
        bronca.load("ready-large")


def test_ready_large_announces_its_download_and_refuses_other_files(
    empty_cache, monkeypatch, capsys
):
    with ThreadingHTTPServer(("127.0.0.1", 0), OtherHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE")
        monkeypatch.delenv("HF_TOKEN", raising=False)
        with pytest.raises(ValueError, match="is not the file of"):
            bronca.load("ready-large")
        hub.shutdown()
    assert "downloading FacebookAI/xlm-roberta" in capsys.readouterr().err


class OtherHub(BaseHTTPRequestHandler):
    """Has two bytes for every file."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("x-repo-commit", "1" * 40)
        self.send_header("content-length", "2")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"{}")
