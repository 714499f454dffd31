"""The page, in headless Chromium."""

import csv
import os
import shutil

import bronca
import pandas as pd
import pytest
from support import CLASSES, INSULT, KEY, LABELS, MENTIONS, SAMPLE, TEXTS, run, serving

pytestmark = pytest.mark.browser

MARKUP = '=1+1 <img src=x onerror="window.ran=1"><script>window.ran=1</script> 🌹 pinche idiota'


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "install Chromium, or name it in the variable CHROMIUM"
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[only_loopback])


@pytest.fixture
def page(browser, request):
    """At a phone's width. Any error, blocked resource or outside request fails the test."""
    with serving(request.getfixturevalue(getattr(request, "param", "linear_folder"))) as url:
        page = browser.new_page(locale="es-MX", viewport={"width": 340, "height": 700})
        page.set_default_timeout(10_000)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "400" in line.text or faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        page.goto(url)
        page.wait_for_selector("#post:focus")
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") == 340
        assert page.evaluate("window.ran") is None
        assert faults == []
        page.close()


def drop(page, name, content):
    transfer = page.evaluate_handle(
        """([name, content]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([content], name));
            return transfer;
        }""",
        [name, content],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": transfer})


def test_a_typed_post_is_scored_and_marked_in_both_languages(page, model):
    page.keyboard.insert_text(MARKUP)
    page.wait_for_selector("#marked mark")
    assert page.text_content("#marked") == MARKUP
    assert "idiota" in page.locator("#marked mark").all_text_contents()
    assert page.text_content("#probability") == f"{model.score([MARKUP])['probability'][0]:.0%}"
    assert page.text_content("#verdict") == "Agresivo"

    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert page.text_content("#verdict") == "Aggressive"
    assert page.get_attribute("html", "lang") == "en"


def test_a_file_is_ranked_and_corrected_by_keyboard(page, model, tmp_path):
    posts = [MARKUP, "x" * 200, *TEXTS[:120]]
    probabilities = model.score(posts)["probability"]
    ranked = sorted(range(len(posts)), key=lambda row: -probabilities[row])
    drop(page, "posts.txt", "\n".join(posts))
    page.wait_for_selector("#rows mark")
    page.focus("#more")
    page.keyboard.press("Enter")
    assert page.locator("#rows .text").all_text_contents() == [posts[row] for row in ranked[:100]]

    page.focus("#threshold")
    for key in ["Home", *["PageUp"] * 3]:
        page.keyboard.press(key)
    flagged = probabilities >= 0.3
    assert page.text_content("#summary").startswith(f"{flagged.sum()} de 122")

    # Past the list's order and the download; then overrule one post, and confirm the next.
    for key in ["Tab", "Tab", "Tab", "ArrowRight", "Tab", "Space", "Shift+Tab", "Shift+Tab"]:
        page.keyboard.press(key)
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename == "posts.labelled.csv"
    download.value.save_as(saved := tmp_path / "posts.labelled.csv")

    with saved.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    expected = [(str(int(flag)), "model") for flag in flagged]
    expected[ranked[0]], expected[ranked[1]] = ("0", "person"), ("1", "person")
    assert [(row["label"], row["source"]) for row in rows] == expected
    assert rows[0]["text"] == f"'{MARKUP}"
    # Only the two labels of a person count, which are too few.
    with pytest.raises(AssertionError, match="left unlabelled: 120|only 1|has 1"):
        run("bronca", "train", saved, "--out", tmp_path / "model")


def test_a_chosen_files_labels_outrank_the_models(page):
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Tab")
        page.wait_for_selector("#file:focus")
        page.keyboard.press("Space")
    chooser.value.set_files(SAMPLE)
    page.wait_for_selector("#rows li")
    with page.expect_download() as download:
        page.click("#download")
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        assert [int(row["label"]) for row in csv.DictReader(file)] == LABELS


def corrected_download(page, columns, head, choice, path):
    """Shows a head, picks a choice for its highest post, and gives that row of the download."""
    page.keyboard.insert_text(f"@ana {INSULT}")
    drop(page, "posts.csv", pd.DataFrame({"text": TEXTS, **columns}).to_csv(index=False))
    page.wait_for_selector("#rows li")
    page.select_option("#head", head)
    page.wait_for_selector(f"#verdict:has-text('{head}')")
    text = page.text_content("#rows .text")
    page.click(f"#rows li:first-child label:has-text('{choice}')")
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(path)
    return pd.read_csv(path).iloc[TEXTS.index(text)]


@pytest.mark.parametrize("page", ["labels_folder"], indirect=True)
def test_one_of_several_labels_is_corrected_and_trained_on(page, tmp_path):
    saved, columns = tmp_path / "saved.csv", {"rude": LABELS, "mention": MENTIONS}
    row = corrected_download(page, columns, "mention", "No es", saved)
    assert [row["mention"], row["label_mention"], row["source_mention"]] == [True, 0, "person"]
    assert row["source_rude"] == "file"
    assert pd.read_csv(saved)["label_rude"].tolist() == LABELS
    run("bronca", "train", saved, "--label-column", "rude,mention", "--out", tmp_path / "model")
    assert bronca.load(tmp_path / "model").heads == ["rude", "mention"]


@pytest.mark.parametrize("page", ["classes_folder"], indirect=True)
def test_a_class_is_corrected_and_trained_on(page, tmp_path):
    saved = tmp_path / "saved.csv"
    row = corrected_download(page, {"label": CLASSES}, "indirect", "calm", saved)
    assert [row["class"], row["label"], row["source"]] == ["indirect", "calm", "person"]
    assert (pd.read_csv(saved)["label"] != CLASSES).sum() == 1
    run("bronca", "train", saved, "--classes", "--out", tmp_path / "model")
    assert bronca.load(tmp_path / "model").heads == ["calm", "direct", "indirect"]


def test_an_unclear_file_is_read_again_with_its_column(page):
    drop(page, "odd.csv", f"uno,<b>dos</b>\nhola,{INSULT}\n")
    page.wait_for_selector("#file-error:has-text('<b>dos</b>')")
    page.fill("[name=text_column]", "<b>dos</b>")
    page.keyboard.press("Enter")
    assert page.text_content("#rows .text") == INSULT


def test_a_server_with_a_key_asks_for_it(browser, linear_folder):
    with serving(linear_folder, BRONCA_KEY=KEY) as url:
        page = browser.new_page(locale="en-US")
        page.goto(url)
        for key, outcome in [("wrong", "text=That is not the key"), (KEY, "#post:focus")]:
            page.fill("#key", key)
            page.keyboard.press("Enter")
            page.wait_for_selector(outcome)
        page.keyboard.insert_text(INSULT)
        assert page.text_content("#marked:has(mark)") == INSULT
        page.close()
