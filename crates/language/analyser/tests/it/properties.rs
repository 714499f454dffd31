use bronca_analyser::{Analyser, Summaries, Word};
use bronca_table::Stored;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{ANALYSER, data};

fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        property(value);
        Ok(())
    });
    outcome.unwrap();
}

/// Any characters at all, or pieces that reach the clitic, suffix, case and number code.
fn tokens() -> impl Strategy<Value = Vec<String>> {
    let token = prop_oneof![
        ".{0,30}",
        "(d[ií]|DÁ|da\u{301}|vámo|decir|Comiéndo|de|a)(se|te)?(me|NOS)?(l|lo|las|looo)?",
        "(re|super)?[a-eñÑáÉünos\u{301}\u{303}\u{308}]{0,27}(ito|ciones|ando)?",
        "[0-9.,%]{1,8}",
    ];
    prop::collection::vec(token, 0..8)
}

fn borrowed(tokens: &[String]) -> Vec<&str> {
    tokens.iter().map(String::as_str).collect()
}

fn assert_words_tile_tokens(analyser: &Analyser, tokens: &[&str]) {
    let mut rebuilt = vec![String::new(); tokens.len()];
    let words = analyser.analyse(tokens);
    for word in &words {
        assert_eq!(word.span.start, rebuilt[word.token].len());
        // Slicing panics off a character boundary.
        rebuilt[word.token] += &tokens[word.token][word.span.clone()];
    }
    assert_eq!(rebuilt, tokens);
    let mut order: Vec<_> = words.iter().map(|word| word.token).collect();
    order.dedup();
    assert!(order.into_iter().eq(0..tokens.len()));
}

#[test]
fn words_tile_any_tokens() {
    check(3000, tokens(), |tokens| assert_words_tile_tokens(&ANALYSER, &borrowed(&tokens)));
}

#[test]
fn given_words_are_kept_and_get_a_lemma() {
    check(1000, tokens(), |tokens| {
        let words = ANALYSER.analyse_words(&borrowed(&tokens));
        assert!(words.iter().map(|word| &*word.form).eq(borrowed(&tokens)));
        assert!(words.iter().all(|word| word.lemma.is_empty() == word.form.is_empty()));
    });
}

#[test]
fn summaries_are_those_of_the_words_that_analysis_gives() {
    let summary = |words: &[Word]| (words.len(), words[0].upos as u8, words[0].lemma.len());
    let known = Summaries::default();
    check(1000, tokens(), |tokens| {
        let tokens = borrowed(&tokens);
        let words = ANALYSER.analyse(&tokens);
        let expected = words.chunk_by(|a, b| a.token == b.token).map(summary);
        assert!(ANALYSER.summarise(&tokens, &known, |_, words| summary(words)).eq(expected));
    });
}

#[test]
fn a_stored_analyser_gives_the_same_words() {
    let restored = Analyser::from_table(&ANALYSER.to_table()).unwrap();
    assert_eq!(restored.to_table(), ANALYSER.to_table());
    check(500, tokens(), |tokens| {
        let tokens = borrowed(&tokens);
        assert_eq!(restored.analyse(&tokens), ANALYSER.analyse(&tokens));
    });
}

#[test]
fn a_damaged_table_is_refused_or_works() {
    let rows = data::rows();
    let is_grammar = |file: &str| !["adjectives.tsv", "nouns.tsv", "verbs.tsv"].contains(&file);
    let grammar: Vec<_> = (0..rows.len()).filter(|&row| is_grammar(&rows[row].0)).collect();
    let damage = (any::<Index>(), any::<Index>(), "(0|-128|127|[a-z>+/ ]{0,3})", tokens());
    check(40, damage, |(row, column, cell, tokens)| {
        let mut rows = rows.clone();
        let line = &mut rows[*row.get(&grammar)].1;
        let mut cells: Vec<_> = line.split('\t').collect();
        *column.get_mut(&mut cells) = &cell;
        *line = cells.join("\t");
        match Analyser::from_table(&data::table(rows)) {
            Ok(analyser) => assert_words_tile_tokens(&analyser, &borrowed(&tokens)),
            Err(error) => assert!(error.to_string().contains(".tsv"), "{error}"),
        }
    });
}

#[test]
fn a_full_cache_changes_nothing() {
    let crowded = Analyser::built_in();
    // More distinct tokens than the cache holds, of every length, each of them its own lemma.
    let fillers: Vec<_> = (0..300_000).map(|n| format!("{}{n}", "#".repeat(1 + n % 24))).collect();
    let words = crowded.analyse(&borrowed(&fillers));
    assert!(words.iter().map(|word| &*word.lemma).eq(borrowed(&fillers)));
    let fresh = Analyser::built_in();
    check(500, tokens(), |tokens| {
        let tokens = borrowed(&tokens);
        assert_eq!(crowded.analyse(&tokens), fresh.analyse(&tokens));
    });
}

/// Work that grew with the square of the length would take hours here.
#[test]
fn a_megabyte_word_or_post_is_handled() {
    for piece in ["a", "selo", "ito", "á", "1.000", "!"] {
        let word = piece.repeat((1 << 20) / piece.len());
        assert_words_tile_tokens(&ANALYSER, &[&word]);
    }
    let post = ["la", "cuenta"].repeat(100_000);
    assert_words_tile_tokens(&ANALYSER, &post);
}
