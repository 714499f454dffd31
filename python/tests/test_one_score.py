"""Every door gives a text the same score, to the last bit."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import bronca
from support import INSULT, TEXTS, ask, run, serving

POSTS = [INSULT, "para ti🖕", "dos\nlíneas", "=1+1", *TEXTS[:60]]
ALONE = POSTS[:4]


def test_a_text_has_one_score_through_every_door_alone_or_in_a_batch(folder, tmp_path):
    posts, out = tmp_path / "posts.json", tmp_path / "scores.jsonl"
    posts.write_text(json.dumps([{"text": post} for post in POSTS]))

    def written(*command):
        run(*command, "--out", out)
        return [json.loads(line)["probability"] for line in out.read_text().splitlines()]

    expected = written("score", folder, posts)
    assert len(set(expected)) > 50
    assert written("bronca", "score", folder, posts) == expected

    model = bronca.load(folder)
    assert model.score(POSTS)["probability"].tolist() == expected
    for post, probability in zip(ALONE, expected, strict=False):
        assert written("score", folder, "--text", post) == [probability]
        assert written("bronca", "score", folder, "--text", post) == [probability]
        assert model.score([post])["probability"].tolist() == [probability]

    with serving(folder) as url, ThreadPoolExecutor(8) as clients:

        def alone(post):
            return ask(url, "/v1/score", {"text": post})["probability"]

        def toxicity(post):
            request = {"comment": {"text": post}, "requestedAttributes": {"TOXICITY": {}}}
            answer = ask(url, "/v1alpha1/comments:analyze", request)
            return answer["attributeScores"]["TOXICITY"]["summaryScore"]["value"]

        results = ask(url, "/v1/score", {"texts": POSTS})["results"]
        assert [result["probability"] for result in results] == expected
        assert list(clients.map(alone, POSTS)) == expected
        assert list(clients.map(toxicity, POSTS)) == expected


def test_every_kind_of_task_has_the_same_columns_through_every_door(task_folder, tmp_path):
    posts, out = tmp_path / "posts.json", tmp_path / "scores.jsonl"
    posts.write_text(json.dumps([{"text": post} for post in POSTS]))
    run("bronca", "score", task_folder, posts, "--out", out)
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    names = [*rows[0]][2:]
    expected = [(name, [row[name] for row in rows]) for name in names]

    model = bronca.load(task_folder)
    assert [(name, cells.tolist()) for name, cells in model.score(POSTS).items()] == expected
    with serving(task_folder) as url:
        results = ask(url, "/v1/score", {"texts": POSTS})["results"]
        assert [(name, [row[name] for row in results]) for name in results[0]] == expected
        file = ask(url, "/v1/files/score?name=posts.json", POSTS)
        assert [(name, file[name]) for name in names] == expected

        explained = ask(url, "/v1/score", {"text": INSULT, "explain": True})
        for head in ask(url, "/v1/model")["heads"]:
            spans = [bronca.Span(**span) for span in explained[head["spans_field"]]]
            assert model.explain([INSULT], head["name"]) == [spans]
            assert model.thresholds.get(head["name"]) == head["threshold"]


def test_python_and_http_give_one_explanation(folder):
    with serving(folder) as url:
        results = ask(url, "/v1/score", {"texts": ALONE, "explain": True})["results"]
    spans = [[bronca.Span(**span) for span in result["spans"]] for result in results]
    assert any(spans)
    assert spans == bronca.load(folder).explain(ALONE)


def test_the_packages_command_is_the_binary(tmp_path):
    def command(*arguments):
        line = [sys.executable, "-m", "bronca", *arguments]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)

    assert command("train", "--sample", "--out", "model").returncode == 0
    expected = run("bronca", "score", tmp_path / "model", "--text", INSULT)
    assert command("score", "model", "--text", INSULT).stdout == expected
    assert command("--version").stdout == f"bronca {bronca.__version__}\n"
    assert command("score", "absent", "--text", "hola").returncode == 1
    assert command("--no-such-flag").returncode == 2
