"""The ranked list: its marks, filters and corrections."""

import bronca
from support import CLASSES, INSULT, LABELS, MENTIONS, TEXTS, run, serving
from visitor import MARKUP, read, table

CALM = "Hoy fuimos al mercado y compramos fruta para toda la semana.\n"


def test_posts_are_ranked_and_arrow_keys_only_scroll(user, model):
    posts = [MARKUP, "x" * 200, *TEXTS[:120]]
    probabilities = model.score(posts)["probability"]
    ranked = sorted(range(len(posts)), key=lambda row: -probabilities[row])
    user.open("posts.csv", table(text=posts))
    user.label(0, "No agresivo")
    for click in [lambda: None, lambda: user.page.click("#more")]:
        click()
        top = user.page.evaluate("scrollY")
        user.press("ArrowDown", "ArrowRight")
        user.page.wait_for_function("top => scrollY > top", arg=top)
    assert user.texts("#rows .text") == [posts[row] for row in ranked[:100]]

    user.label(1, "No agresivo")
    user.label(2, "Agresivo")
    user.label(1, "Agresivo")
    user.press("Control+z")
    user.page.click("#undo")
    user.page.press("#threshold", "Home")
    user.press(*["PageUp"] * 3)
    flagged = probabilities >= 0.3
    user.see("#summary", f"{flagged.sum()} de 122")

    rows = read(user.download())
    expected = [(str(int(flag)), "model") for flag in flagged]
    expected[ranked[0]] = expected[ranked[1]] = ("0", "person")
    assert list(zip(rows["label"], rows["source"], strict=True)) == expected
    assert rows["text"][0] == f"'{MARKUP}"


def test_no_figure_falls_on_both_sides_of_the_threshold(user):
    figures = user.page.evaluate(
        """async () => {
            const { percent } = await import("/language.js");
            const around = (line) => [line - 1e-4, line, line + 1e-4].map((p) => percent(p, line));
            return [0.39, 0.3937, 0.386, 0.003].map(around);
        }"""
    )
    assert figures == [["38%", "39%", "39%"]] * 3 + [["0%", "1%", "1%"]]


def test_marks_are_in_view_in_long_posts_and_under_a_lowered_threshold(user, model):
    long, huge = (f"{CALM * lines}🌹 {INSULT}\n{CALM * 9}" for lines in [30, 150])
    user.open("long.csv", table(text=[long, huge]))
    for place in [1, 2]:
        post = f"#rows li:nth-child({place})"
        user.see(f"{post} mark", "idiota")
        user.page.locator(post).evaluate("post => post.firstChild.scrollIntoView()")
        assert user.is_in_view(f"{post} mark")
    while user.page.locator(".fold").count():
        user.page.locator(".fold").first.click()
    assert sorted(user.texts("#rows .text")) == sorted([long, huge])

    scores = model.score(TEXTS)
    calm = [row for row in range(len(TEXTS)) if not scores["aggressive"][row]]
    user.open("calm.csv", table(text=[TEXTS[max(calm, key=scores["probability"].__getitem__)]]))
    assert user.texts("#rows mark") == []
    user.page.press("#threshold", "Home")
    user.see("#rows mark")


def test_five_labels_filter_and_are_corrected_with_what_they_imply(ready_user):
    user, texts = ready_user, [*TEXTS[:150], "una canción de cuna"]
    scores = bronca.load().score(texts)
    user.open("posts.csv", table(text=texts, autor=[*["ana"] * 150, "Ñandú"]))
    user.page.click("#labels button:has-text('Vulgar')")
    user.see("#listed", f": {scores['vulgar'].sum()}")
    assert user.texts("#rows .text")[0] == texts[scores["probability_vulgar"].argmax()]

    user.page.click("#labels button:has-text('Todos')")
    user.page.fill("#search", "@nandu CANCION")
    user.page.wait_for_function("() => document.querySelectorAll('#rows li').length === 1")
    user.label(0, "Amenaza")
    fields = ["label", "label_threat", "source", "source_threat", "source_hate"]
    row = read(user.download()).iloc[-1]
    assert list(row[fields]) == ["1", "1", "person", "person", "model"]
    user.see("#labels button", f"Amenaza {scores['threat'].sum() + 1}")

    user.label(0, "No agresivo")
    assert list(read(user.download()).iloc[-1][fields]) == ["0", "0", "person", "person", "person"]
    user.label(0, "quitar mi corrección")
    user.see("#progress", "0 de 151")


def test_one_of_a_users_labels_is_corrected_and_trained_on(visit, labels_folder, tmp_path):
    with serving(labels_folder) as url:
        user = visit(url)
        user.open("posts.csv", table(text=TEXTS, rude=LABELS, mention=MENTIONS))
        user.page.select_option("#head", "mention")
        place = TEXTS.index(user.texts("#rows .text")[0])
        user.label(0, "No es «mention»")
        saved = user.download()
    row = read(saved).iloc[place]
    fields = ["label_mention", "source_mention", "source_rude", "input_mention"]
    assert list(row[fields]) == ["0", "person", "file", "1"]
    run("bronca", "train", saved, "--label-column", "rude,mention", "--out", tmp_path / "model")
    assert bronca.load(tmp_path / "model").heads == ["rude", "mention"]


def test_a_class_is_corrected_and_survives_reopening(visit, classes_folder):
    with serving(classes_folder) as url:
        user = visit(url)
        user.open("posts.csv", table(text=TEXTS, label=CLASSES))
        user.page.select_option("#head", "indirect")
        place = TEXTS.index(user.texts("#rows .text")[0])
        user.label(0, "calm")
        user.reopen(user.download())
        rows = read(user.download())
    assert list(rows.iloc[place][["class", "label", "source"]]) == ["indirect", "calm", "person"]
    assert (rows["label"] != CLASSES).sum() == 1
