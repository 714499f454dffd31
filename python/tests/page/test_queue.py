"""Labelling by keyboard, and what the labels then serve: a checked report and an adapted model."""

import zipfile

import bronca
import pandas as pd
from support import INSULT, LABELS, TEXTS, ask, run
from visitor import read, table


def test_the_queue_goes_by_keyboard_and_resumes_where_it_stopped(ready_user):
    user = ready_user
    user.open("posts.csv", table(text=[f"buenos días, vecina {number}" for number in range(6)]))
    user.page.select_option("#order", "file")
    user.page.press("#start-queue", "Enter")
    user.press("s", "n", "3", "5", "Enter", "ArrowDown", "s", "z", "ArrowRight", "n")
    user.see("#place", "Mensaje 6 de 6 · por revisar: 2")
    user.press("Escape", "Enter")
    user.see("#current", "vecina 3")
    user.press("Escape")

    rows = read(user.download())
    assert list(rows["source"]) == ["person"] * 3 + ["model", "person", "model"]
    assert list(rows["label"][[0, 1, 2, 4]]) == ["1", "0", "1", "0"]
    assert list(rows.iloc[2].filter(like="label_")) == ["0", "1", "0", "1"]
    assert set(rows.iloc[2].filter(like="source")) == {"person"}


def test_a_picked_sample_is_labelled_blind_and_checks_a_report(ready_user, tmp_path):
    user, scores, sample = ready_user, tmp_path / "scores.parquet", tmp_path / "sample.csv"
    (tmp_path / "all.csv").write_text(table(text=TEXTS), encoding="utf-8")
    run("bronca", "score", tmp_path / "all.csv", "--out", scores)
    run("bronca", "pick", scores, "--rows", "40", "--out", sample)
    filled = read(sample)
    truth = [LABELS[int(number) - 1] for number in filled["id"]]

    user.reopen(sample)
    assert not user.page.is_visible("#rows .score >> nth=0")
    assert user.texts("#rows [aria-pressed=true], #rows mark") == []
    for sitting in [truth[:20], truth[20:35]]:
        user.page.click("#start-queue")
        user.press(*["s" if label else "n" for label in sitting], "Escape")
        user.reopen(saved := user.download("#download-xlsx"))
    assert list(read(saved)["label"]) == [*map(str, truth[:35]), *[""] * 5]

    # The same labels, as if they were typed into the sheet.
    for column in filled.filter(like="label"):
        filled.loc[:34, column] = list(map(str, truth[:35])) if column == "label" else "0"
    filled.to_csv(sample, index=False)
    shares = []
    for checked in [saved, sample]:
        out = tmp_path / f"report-{checked.stem}"
        run("bronca", "report", scores, "--checked", checked, "--out", out)
        shares.append(pd.read_parquet(out / "share.parquet"))
    pd.testing.assert_frame_equal(*shares)
    assert shares[0]["low"].notna().all()


def test_the_report_is_of_the_open_file_and_its_public_version_names_no_author(ready_user):
    user, authors = ready_user, [f"cuenta_{label}x" for label in LABELS]
    user.open("debate.csv", table(text=TEXTS, quien=authors))
    user.page.click("#reading-options summary")
    user.page.select_option("[name=author_column]", "quien")
    user.page.click("#options button")
    user.see("#rows .author", "cuenta_1x")
    full, public = (user.download(button).read_text() for button in ["#report", "#public-report"])
    assert 'lang="es"' in full
    assert "debate" in full
    assert ("cuenta_1x" in full, "cuenta_1x" in public) == (True, False)


def test_learning_ranks_again_as_train_from_does_and_for_this_user_alone(
    ready_user, ready_url, tmp_path
):
    # A word of the community's own, which the served model cannot know for an insult.
    slang = [f"{text} zorbete" for text, label in zip(TEXTS, LABELS, strict=True) if not label][:21]
    texts = [*TEXTS[-80:], *slang]
    user, question = ready_user, {"texts": [INSULT, slang[-1]]}
    served = ask(ready_url, "/v1/score", question)
    user.open("few.csv", table(text=texts))
    user.page.click("#learn")
    user.see("#warning", "al menos 20 mensajes")

    user.open("posts.csv", table(text=texts, label=[*LABELS[-80:], *"1" * 19, "", ""]))
    user.page.fill("#search", slang[-2])
    user.page.wait_for_function("() => document.querySelectorAll('#rows li').length === 1")
    user.label(0, "Agresivo")
    user.page.fill("#search", "")
    before = read(labelled := user.download())
    user.page.click("#learn")
    user.see("#lesson", "Agresivo: F1")
    after = read(user.download())["probability"].astype(float)
    assert after.iloc[-1] > float(before["probability"].iloc[-1])
    assert user.texts("#rows .text")[0] == texts[after.argmax()]
    assert ask(ready_url, "/v1/score", question) == served

    zipfile.ZipFile(user.download("#download-model")).extractall(tmp_path)
    run("bronca", "train", labelled, "--from", "ready", "--out", tmp_path / "by-command")
    for folder in ["model", "by-command"]:
        assert bronca.load(tmp_path / folder).score(texts)["probability"].tolist() == list(after)
    user.page.click("#unlearn")
    pd.testing.assert_frame_equal(read(user.download()), before)
