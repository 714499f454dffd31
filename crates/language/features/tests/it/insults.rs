use bronca_features::{Lexicon, Settings};
use bronca_task::Labels;
use bronca_text::lists;

use crate::{borrowed, normalizer, settings};

fn lexicon(mine_min_posts: u32, texts: &[&str], labels: &[bool]) -> Lexicon {
    let settings = Settings { mine_min_posts, ..settings(&["insults:1"]) };
    let posts = normalizer().normalize_all(texts);
    let (labels, groups) = (&Labels::from_bools(labels), &bronca_split::groups(texts));
    Lexicon::fit(&settings, &settings.selections().unwrap(), &borrowed(&posts), labels, groups)
}

#[test]
fn insults_match_whole_words_in_any_inflection() {
    let lexicon = lexicon(0, &[], &[]);
    let inflected = [
        ("Pendejitas", "pendejo"),
        ("estupidos", "estúpido"),
        ("puerquita", "puerco"),
        ("imbéciles", "imbécil"),
        ("cabronas", "cabrón"),
        ("chinguen", "chingar"),
        ("chíngate", "chingar"),
        ("jodiendo", "joder"),
    ];
    for (word, lemma) in inflected {
        assert_eq!(lexicon.insult(word), Some(lemma), "{word}");
    }
    for harmless in ["computadora", "diputada", "disputa", "rato", "pero"] {
        assert_eq!(lexicon.insult(harmless), None, "{harmless}");
    }
}

#[test]
fn no_stop_word_passes_for_an_insult() {
    let lexicon = lexicon(0, &[], &[]);
    for word in lists::stop_words() {
        assert_eq!(lexicon.insult(word), None, "{word}");
    }
}

#[test]
fn mining_takes_frequent_words_of_aggressive_posts() {
    let texts = ["el zopenkín mesa", "el Zopenkin mesa silla silla", "el zopenkin", "mesa"];
    let mined = lexicon(2, &texts, &[true, true, true, false]);
    assert_eq!(mined.insult("zopenkín"), Some("zopenkin"));
    for (word, reason) in [("mesa", "too calm"), ("silla", "too rare"), ("el", "a stop word")] {
        assert_eq!(mined.insult(word), None, "{reason}");
    }
    assert_eq!(lexicon(2, &texts, &[false, false, false, true]).insult("zopenkín"), None);

    let retweeted = ["zopenkín", "RT @ana: zopenkín", "RT @eva: zopenkín", "mesa"];
    assert_eq!(lexicon(2, &retweeted, &[true, true, true, false]).insult("zopenkín"), None);
}

#[test]
fn the_list_is_sorted_and_of_single_words() {
    let file = include_str!("../../../text/data/insults.tsv");
    let lemmas: Vec<&str> = lists::pairs(file).map(|(lemma, _)| lemma).collect();
    assert!(lemmas.len() >= 500 && lemmas.is_sorted_by(|a, b| a < b));
    assert!(lemmas.iter().all(|lemma| lemma.chars().all(char::is_lowercase)));
}
