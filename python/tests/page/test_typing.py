"""One post, scored as it is typed."""

from support import INSULT
from visitor import MARKUP

STRENGTHS = "marks => marks.map((mark) => Number(mark.style.getPropertyValue('--strength')))"


def type_post(user, text):
    user.page.fill("#post", text)
    user.see("#result:not([aria-busy]) #marked", text[:20])


def test_a_post_is_scored_and_marked_and_the_language_is_remembered(user, model):
    type_post(user, MARKUP)
    assert user.texts("#marked") == [MARKUP]
    assert "idiota" in user.texts("#marked mark")
    assert user.texts("#probability") == [f"{model.score([MARKUP])['probability'][0]:.0%}"]
    assert user.texts("#verdict") == ["Agresivo"]

    user.page.click("#language")
    assert user.texts("#verdict") == ["Aggressive"]
    user.page.reload()
    user.see("html[lang=en] #post-title", "One post")


def test_marks_are_as_faint_as_the_post_is_calm(user, model):
    calm = "eres un buen amigo, gracias por venir hoy"
    assert model.explain([calm])[0], "some word of it raises the score"
    for text in [calm, INSULT]:
        type_post(user, text)
        strongest = max(user.page.locator("#marked mark").evaluate_all(STRENGTHS), default=0)
        assert strongest <= model.score([text])["probability"][0] + 1e-9
    assert strongest > 0.5


def test_a_slow_server_leaves_no_earlier_score_on_show(user):
    type_post(user, INSULT)
    user.hold("**/v1/score")
    user.page.fill("#post", "buenos días")
    user.see("#waiting", "Calificando")
    assert not user.page.is_visible("#probability")


def test_every_sentence_has_both_languages_and_the_same_blanks(user):
    odd = user.page.evaluate(
        """async () => {
            const tables = [await import("/wording.js"), await import("/wording-reading.js")];
            const blanks = (sentence) => String(sentence?.match(/{\\w+}/g)?.sort());
            const all = tables.flatMap((table) => Object.entries(Object.values(table)[0]));
            return all.filter(([, [es, en]]) => !es || !en || blanks(es) !== blanks(en));
        }"""
    )
    assert odd == []
