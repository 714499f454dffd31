use crate::{ANALYSER, lemmas, show};

fn forms(text: &str) -> String {
    show(text, |word| word.form.to_string())
}

#[test]
fn contractions_and_clitics_become_words() {
    let cases = [
        ("del", "de el", "de el"),
        ("Al", "a el", "a el"),
        ("decirte", "decir te", "decir tú"),
        ("lárgate", "larga te", "largar tú"),
        ("largate", "larga te", "largar tú"),
        ("dímelo", "di me lo", "decir yo él"),
        ("dándoselas", "dando se las", "dar él él"),
        ("chínguense", "chinguen se", "chingar él"),
        ("vámonos", "vamos nos", "ir yo"),
        ("vamonos", "vamos nos", "ir yo"),
        ("digámoselo", "digamos se lo", "decir él él"),
        ("vete", "ve te", "ir tú"),
        ("hazlo", "haz lo", "hacer él"),
        ("oírlo", "oír lo", "oír él"),
        ("tómate", "toma te", "tomar tú"),
    ];
    for (token, expected_forms, expected_lemmas) in cases {
        assert_eq!(forms(token), expected_forms);
        assert_eq!(lemmas(token), expected_lemmas);
    }
}

#[test]
fn words_that_only_end_like_a_clitic_stay_whole() {
    for word in ["tomate", "chile", "pelo", "parte", "clase", "hermanos", "escuela", "chocolate"] {
        assert_eq!(forms(word), word);
    }
}

#[test]
fn spans_count_the_bytes_as_typed() {
    let spans = |token| show(token, |word| format!("{:?}", word.span));
    assert_eq!(spans("del"), "0..2 2..3");
    assert_eq!(spans("dímelo"), "0..3 3..5 5..7");
    assert_eq!(spans("di\u{301}melo"), "0..4 4..6 6..8");
    assert_eq!(spans("VÁMONOS"), "0..5 5..8");
}

#[test]
fn given_words_are_never_split() {
    let words = ANALYSER.analyse_words(&["quiero", "decírtelo"]);
    let found: Vec<_> = words.iter().map(|word| (&*word.form, &*word.lemma)).collect();
    assert_eq!(found, [("quiero", "querer"), ("decírtelo", "decir")]);
}
