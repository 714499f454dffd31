use bronca_text::{Normalizer, Settings, strip_accents};

use crate::{RECIPES, normalizer, of_recipe, tokens};

#[test]
fn each_setting_does_its_one_thing() {
    let cases = [
        ("users = 'keep'", "@Ana ven", "@Ana ven"),
        ("users = 'mask'", "@Ana ven", "@USUARIO ven"),
        ("users = 'delete'", "@Ana ven", "ven"),
        ("urls = 'keep'", "ve http://a.mx/B", "ve http://a.mx/B"),
        ("urls = 'delete'", "ve http://a.mx/B", "ve"),
        ("numbers = 'group'", "3.5 x2 _num", "_num x_num _num"),
        ("numbers = 'delete'", "3.5 x2 _num", "x"),
        ("emoji = 'group'", "ja😂 :) xD", "ja _emo _emo _emo"),
        ("hashtags = 'group'", "#Lunes ya", "_htag ya"),
        ("hashtags = 'delete'", "#Lunes ya", "ya"),
        ("expand_slang = true", "XQ no, porfa", "porque no , por favor"),
        ("lowercase = true", "ÑOÑO Él YA", "ñoño él ya"),
        ("strip_accents = true", "Año pingüino él 😂", "Ano pinguino el 😂"),
        ("strip_accents = true\nkeep_enye = true", "AÑO pingüino ñ", "AÑO pinguino ñ"),
        ("ascii_only = true", "¿año ﬁn 😂?", "ano fin ?"),
        ("max_repeats = 1", "perrooo!!! 😂😂", "pero ! 😂"),
        ("max_repeats = 2", "perrooo pero", "perroo pero"),
        ("drop_punctuation = true", "¡no,ya! #fin @ana", "no ya fin _usr"),
        ("min_token_length = 3", "él no vio más", "vio más"),
        ("lemmatize = true", "miren la casa del perro", "mirar el casa de el perro"),
        ("drop_stop_words = true", "Él está en la casa", "casa"),
        (
            "drop_stop_words = true\nstrip_accents = true",
            "también está, tambien esta casa",
            ", casa",
        ),
        ("tokenizer = 'microtc'", "¡no,ya! ja😂 50%", "no ya ja😂 50%"),
        ("tokenizer = 'microtc'\ndrop_punctuation = true", "¡no,ya! 50%", "noya 50%"),
    ];
    for (settings, text, expected) in cases {
        assert_eq!(tokens(&normalizer(settings), text).join(" "), expected, "{settings}");
    }
}

#[test]
fn galileo_cleans_then_lemmatises() {
    let text = "@ana ¡Lárgate del país, 2 veces, con tus estúpidos perros! 😂 https://example.org";
    let expected = ["usuario", "largar", "pais", "vez", "estupido", "perro"];
    assert_eq!(tokens(&of_recipe(RECIPES[2]), text), expected);
}

#[test]
fn punctuation_is_read_before_it_is_dropped() {
    let document =
        normalizer("drop_punctuation = true\nmax_repeats = 1").normalize("¿¿ya?? @ana, :)");
    assert_eq!(document.punctuation(), "¿¿??,:)");
}

#[test]
fn one_word_loses_its_accents_as_in_a_post() {
    assert_eq!(strip_accents("Añejó"), "Anejo");
}

#[test]
fn a_length_that_drops_every_word_is_refused() {
    let error = Normalizer::new(Settings { min_token_length: 99, ..Settings::default() }).err();
    assert!(error.unwrap().to_string().contains("min_token_length = 99"));
}
