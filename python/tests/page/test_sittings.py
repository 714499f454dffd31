"""A review that lasts: downloads that come back, reloads, and a server that goes away."""

import shutil
import subprocess

import pandas as pd
from support import KEY, LABELS, TEXTS, serving
from visitor import MARKUP, read, table

POSTS = table(text=TEXTS[:30])
SHEET = pd.DataFrame(
    {
        "id": [f"15343720376109465{row:02}" for row in range(30)],
        "screen_name": [f"cuenta_{row}" for row in range(30)],
        "created_at": [f"2024-05-{row + 1:02} 10:30:00" for row in range(30)],
        "text": [MARKUP, *TEXTS[:29]],
        "source": "Twitter for Android",
        "etiqueta": [*map(str, LABELS[:10]), *[""] * 20],
        "folio": "007",
    }
)
LABELLED = ["id", "label", "source", "label_threat", "source_threat"]


def open_and_correct_sheet(user):
    user.open("sheet.csv", SHEET.to_csv(index=False))
    user.label(0, "No agresivo")
    user.label(29, "Amenaza")


def test_every_column_and_source_survives_both_kinds_of_download(ready_user):
    user = ready_user
    open_and_correct_sheet(user)
    shown = zip(user.texts("#rows .author"), user.texts("#rows .time"), strict=True)
    assert dict(shown) == dict(zip(SHEET["screen_name"], SHEET["created_at"].str[:16], strict=True))

    for button in ["#download", "#download-xlsx"]:
        first = read(saved := user.download(button))
        kept = first[["id", "screen_name", "created_at", "input_source", "etiqueta", "folio"]]
        assert kept.to_numpy().tolist() == SHEET.drop(columns="text").to_numpy().tolist()
        assert set(first["source"]) == {"person", "file", "model"}
        user.reopen(saved)
        user.see("#progress", "2 de 30")
        pd.testing.assert_frame_equal(read(user.download(button)), first)


def test_a_download_that_libreoffice_saved_opens_with_its_labels(ready_user, tmp_path):
    user, office = ready_user, shutil.which("soffice")
    assert office, "install LibreOffice Calc"
    open_and_correct_sheet(user)
    as_csv, as_xlsx = user.download(), user.download("#download-xlsx")
    expected = read(as_csv)[LABELLED]
    profile = f"-env:UserInstallation={(tmp_path.parent / 'office').as_uri()}"
    # Comma, quote, UTF-8, from the first row, with the first column as text.
    csv_options = "44,34,76,1,1/2"
    for download, conversion in [
        (as_xlsx, ["--convert-to", "xlsx"]),
        (as_csv, [f"--infilter=CSV:{csv_options}", "--convert-to", "csv"]),
    ]:
        (out := tmp_path / download.suffix[1:]).mkdir()
        command = [office, profile, "--headless", *conversion, "--outdir", out, download]
        subprocess.run(command, check=True, capture_output=True)
        assert (out / download.name).read_bytes() != download.read_bytes()
        user.reopen(out / download.name)
        assert MARKUP in user.texts("#rows .text")
        pd.testing.assert_frame_equal(read(user.download())[LABELLED], expected)


def test_corrections_are_kept_until_they_are_cleared(user):
    user.open("first.csv", POSTS)
    user.see("#keeping", "se guardan en este navegador")
    user.label(0, "No agresivo")
    held = user.hold(upload := "**/v1/files/score*")
    user.offer("second.csv", table(text=TEXTS[:5]))
    user.label(1, "No agresivo")
    user.release(upload, held)
    user.see("#review-title", "second.csv")
    user.see("#progress", "0 de 5")
    user.see("#kept li", "mensajes revisados: 2")

    user.page.click("#kept button:has-text('Continuar')")
    user.see("#progress", "2 de 30")
    user.label(2, "No agresivo")
    user.reload()
    user.see("#progress", "3 de 30")
    assert list(read(user.download())["source"]).count("person") == 3

    user.page.click("#forget")
    user.page.wait_for_selector("#review", state="hidden")
    user.open("first.csv", POSTS)
    user.see("#progress", "0 de 30")


def test_a_browser_that_keeps_nothing_says_so(visit, linear_url):
    refusal = "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }"
    user = visit(linear_url, script=refusal)
    user.open("posts.csv", POSTS)
    user.label(0, "No agresivo")
    user.see("#keeping", "no pudo guardar")
    assert "person" in list(read(user.download())["source"])


def test_a_download_outlasts_a_stopped_server_and_a_new_key(visit, linear_folder):
    with serving(linear_folder, BRONCA_KEY=KEY) as url:
        user = visit(url, locale="en-US")
        for key, outcome in [("wrong", "#key-error:has-text('not the key')"), (KEY, "#post:focus")]:
            user.page.fill("#key", key)
            user.press("Enter")
            user.see(outcome)
        user.open("posts.csv", POSTS)
        user.label(0, "Not aggressive")
    user.page.click("#download")
    user.see("#warning", "The server does not answer")
    assert user.is_in_view("#warning-text")
    user.page.click("#dismiss")

    with serving(linear_folder, port=url.rpartition(":")[2], BRONCA_KEY=f"new-{KEY}"):
        user.page.locator("#download").evaluate("button => [button.click(), button.click()]")
        user.see("#key-error", "no longer takes")
        assert user.is_in_view("#key")
        user.page.fill("#key", f"new-{KEY}")
        user.press("Enter")
        assert "person" in list(read(user.saved())["source"])
        user.see("#download:not([aria-busy])")
