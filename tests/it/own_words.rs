//! `--words` reaches every way to a model, and the model keeps them.

use crate::scratch::{SVM, Scratch, encoder, rnn};

const WORDS: &str = "Palabra;Tipo;Significado\nzorongo;Insulto;\nLos Pendejos Alegres;inofensivo;\n\
    vtld;jerga;vete al diablo\n";
/// Each post, and then one that it should score as.
const PAIRS: [&str; 6] = [
    "eres una ZORONGA",
    "eres una idiota",
    "hoy tocan los pendejos alegres",
    "hoy tocan García",
    "ya vtld",
    "ya vete al diablo",
];

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("words.csv", WORDS);
    scratch
}

fn assert_knows_the_words(scratch: &Scratch, model: &str) {
    let scores = scratch.probabilities(model, &PAIRS);
    assert!(scores.chunks(2).all(|pair| pair[0] == pair[1]), "{model}: {scores:?}");
}

#[test]
fn a_listed_insult_counts_and_a_listed_name_does_not() {
    let scratch = scratch();
    scratch.run("bronca train --sample --words words.csv --out model && rm words.csv");
    let scores = scratch.probabilities("model", &PAIRS);
    assert!(scores[0] > 0.8 && scores[2] < 0.2, "{scores:?}");
}

#[test]
fn every_kind_of_member_takes_words_before_or_after_its_training() {
    for recipe in [SVM.to_owned(), rnn(), encoder()] {
        let scratch = scratch();
        let train = "bronca train posts.jsonl --force";
        scratch.run(&format!("{train} {recipe} --words words.csv --out before"));
        assert_knows_the_words(&scratch, "before");
        scratch.run(&format!("{train} --from before --out inherited"));
        assert_knows_the_words(&scratch, "inherited");
        scratch.run(&format!("{train} {recipe} --out plain"));
        scratch.run(&format!("{train} --from plain --words words.csv --out after"));
        assert_knows_the_words(&scratch, "after");
    }
}

#[test]
fn the_stages_carry_words_from_normalize_to_the_model() {
    let scratch = scratch();
    scratch.run(
        "ingest posts.jsonl --out corpus.parquet && \
         normalize corpus.parquet --recipe fast --words words.csv --out normalized.parquet && \
         featurize normalized.parquet --recipe fast --out features.parquet && \
         train-svm features.parquet --recipe fast --out model",
    );
    assert_knows_the_words(&scratch, "model");
}

#[test]
fn a_table_that_cannot_be_followed_is_refused_with_its_reason() {
    let scratch = Scratch::new();
    let cases = [
        ("zorongo,insult\nmazapán,insult\n", "no single column of words"),
        ("word\nzorongo\n", "no column of kinds"),
        ("word,kind\n", "lists no words"),
        ("word,kind\nzorongo,rude\n", "\"zorongo\" is of the unknown kind \"rude\""),
        ("word,kind\nzorongo,\n", "\"zorongo\" has no kind"),
        ("word,kind\nvtld,slang\n", "\"vtld\" has no meaning"),
        ("word,kind\nzorongo,insult\nZórongo,harmless\n", "twice"),
    ];
    for (table, reason) in cases {
        scratch.write("words.csv", table);
        scratch.refuses("bronca train posts.jsonl --words words.csv --out model", &[reason]);
    }
}
