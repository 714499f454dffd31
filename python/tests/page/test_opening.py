"""Files that need help to be read."""

from support import INSULT, TEXTS
from visitor import table


def test_problems_are_in_spanish_with_a_button_for_the_remedy(user):
    user.offer("odd.csv", f"uno,<b>dos</b>\n1,{INSULT}\n2,hola,de más\n3,adiós\n")
    user.see("#file-problem", "Elige la columna")
    user.page.click("#remedies button:has-text('<b>dos</b>')")
    user.see("#file-problem", "La línea 3 está dañada")
    assert user.is_in_view("#file-problem")
    assert "--" not in user.page.inner_text("#many")
    user.page.click("#remedies button")
    user.see("#notes", "Filas dañadas que se omitieron")
    assert user.texts("#rows .text") == [INSULT, "adiós"]
    assert user.download().read_text(encoding="utf-8-sig").count("\n") == 3

    user.offer("empty.csv", "text\n")
    user.see("#file-problem", "No tiene ningún mensaje")
    assert user.texts("#review-title") == ["odd.csv"]


def test_options_filters_and_the_threshold_start_afresh_for_a_dropped_file(user, model):
    user.open("first.csv", table(text=TEXTS[:5], other=TEXTS[5:10]))
    user.page.click("#reading-options summary")
    user.page.select_option("[name=text_column]", "other")
    user.page.click("#options button")
    user.see("#notes", "Texto: other")
    assert sorted(user.texts("#rows .text")) == sorted(TEXTS[5:10])
    user.page.select_option("#state", "reviewed")
    user.page.fill("#search", "nothing")
    user.page.click("#labels button:has-text('Agresivo')")
    user.page.press("#threshold", "End")

    user.page.evaluate(
        """(content) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([content], "second.csv"));
            dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
        }""",
        table(text=TEXTS[:20]),
    )
    user.see("#review-title", "second.csv")
    assert len(user.texts("#rows li")) == 20
    assert user.texts("#threshold-value") == [f"{model.thresholds['aggressive']:.0%}"]
