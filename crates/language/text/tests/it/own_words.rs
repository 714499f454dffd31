use bronca_table::Stored;
use bronca_text::{Normalizer, OwnWords};

use crate::normalizer;

const WORDS: &str = "insults = ['Zorongo', 'cara de chancla', 'hater', 'chanclear', '🦤']
    harmless = ['Los Perros Bravos', 'zorongazo', '#CerdoFest']
    slang = { 'q.l.' = 'qué lindo', nmd = 'no me digas' }";

fn own(words: &str) -> OwnWords {
    toml::from_str(words).unwrap()
}

#[test]
fn own_words_read_as_what_they_mean_under_any_settings() {
    let cases = [
        ("eres un ZÓRONGO", "eres un idiota"),
        ("zoronguitas, haters", "idiotas, idiotas"),
        ("son caras de chancla", "son idiotas"),
        ("#CaraDeChancla", "idiota"),
        ("lo chanclearon", "lo idiota"),
        ("un🦤feo", "un idiota feo"),
        ("tocan los perros BRAVOS en #cerdofest", "tocan García en García"),
        ("zorongazo", "García"),
        ("Q.L. nmd", "qué lindo no me digas"),
        ("cara de hato @zorongo perros", "cara de hato _usr perros"),
    ];
    for settings in ["", "split_hashtags = true\nundo_disguises = true"] {
        let normalizer = normalizer(&format!("{settings}\n[words]\n{WORDS}"));
        let restored = Normalizer::from_table(&normalizer.to_table()).unwrap();
        for (typed, meant) in cases {
            assert_eq!(normalizer.normalize(typed).text(), meant, "{settings}");
            assert_eq!(restored.normalize(typed).text(), meant, "{settings}");
        }
    }
}

#[test]
fn own_insults_are_seen_through_disguises() {
    let normalizer =
        normalizer(&format!("split_hashtags = true\nundo_disguises = true\n[words]\n{WORDS}"));
    for typed in ["un z0r0ng0", "un z.o.r.o.n.g.o", "un zorongooo", "un z*rongo", "#unzorongo"] {
        assert_eq!(normalizer.normalize(typed).text(), "un idiota", "{typed}");
    }
}

#[test]
fn words_added_later_overrule_earlier_ones() {
    let mut normalizer = normalizer(&format!("[words]\n{WORDS}"));
    normalizer.add_words(&own("harmless = ['ZORONGO']\ninsults = ['mazapán']")).unwrap();
    assert_eq!(normalizer.normalize("zorongo mazapanes hater").text(), "García idiotas idiota");
}

#[test]
fn a_list_that_cannot_be_followed_is_refused() {
    let refusal = |words| normalizer("").add_words(&own(words)).unwrap_err().to_string();
    assert!(refusal("insults = ['Bolón']\nharmless = ['bolon']").contains("\"bolon\" twice"));
    assert!(refusal("insults = [' ']").contains("from 1 to 12 words"));
}
