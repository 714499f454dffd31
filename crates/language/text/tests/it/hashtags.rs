use crate::{fast, normalizer, tokens};

#[test]
fn a_hashtag_reads_as_its_words_apart() {
    let phrases = [
        "Eres Un Pendejo",
        "Chinga Tu Madre",
        "Cállate Ya Imbécil",
        "Peña Ratero",
        "Lo Que Me Gusta",
    ];
    for phrase in phrases {
        let joined = phrase.replace(' ', "");
        for tag in [joined.to_lowercase(), joined.to_uppercase(), joined, phrase.replace(' ', "_")]
        {
            assert_eq!(fast().normalize(&format!("#{tag}")), fast().normalize(phrase), "{tag}");
        }
    }
    assert_eq!(tokens(fast(), "ya#FueraINE2024#1"), ["ya", "fuera", "ine", "2024", "#1"]);
    assert_eq!(tokens(fast(), "#EresUnP3nd3j0"), ["eres", "un", "pendejo"]);
}

#[test]
fn a_harmless_hashtag_sprouts_no_insult() {
    let tags = "#computadora #computadoragamer #DiputadosMorena #diputadosmorena #Vergara #monaco \
        #disputalegal #contratacionesxyz #Simpson #ofertasbaratas";
    for tag in tags.split(' ') {
        assert_eq!(fast().normalize(tag).roles().offensive(), [0; 0], "{tag}");
    }
}

#[test]
fn each_word_of_a_hashtag_has_its_own_span() {
    let text = "ay #eresunidiota";
    let spans = fast().spans(text).into_iter().map(|span| &text[span]);
    assert_eq!(Vec::from_iter(spans), ["ay", "eres", "un", "idiota"]);
}

#[test]
fn addresses_and_endless_hashtags_are_not_taken_apart() {
    let keeping = normalizer("split_hashtags = true\nurls = 'keep'");
    assert_eq!(tokens(&keeping, "http://a.mx/#EresTonto"), ["http://a.mx/#EresTonto"]);
    assert_eq!(tokens(&keeping, &format!("#{}", "casa".repeat(10_000))).len(), 1);
}
