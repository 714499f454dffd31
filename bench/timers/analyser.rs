//! Runs the analyser on a file with one sentence a line and tabs between its words.
//!
//! `time FILE` prints timings; `analyse FILE` prints each word's lemma, UPOS and whether it is known.

mod allocator;

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use bronca_analyser::Analyser;
use bronca_table::Stored;
use serde_json::{Value, json};

const WARM_PASSES: u32 = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|flag| flag != "--bench").collect();
    let [mode, path] = &arguments[..] else {
        return Err("give `time` or `analyse`, and a file".into());
    };
    let text = std::fs::read_to_string(path)?;
    let sentences: Vec<Vec<_>> = text.lines().map(|line| line.split('\t').collect()).collect();
    let report = match mode.as_str() {
        "time" => time(&sentences)?,
        "analyse" => analyse(&sentences),
        _ => return Err(format!("`{mode}` is neither `time` nor `analyse`").into()),
    };
    println!("{report}");
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn time(sentences: &[Vec<&str>]) -> Result<Value, Box<dyn Error>> {
    let (analyser, built_in) = timed(Analyser::built_in);
    let table = analyser.to_table();
    let (loaded, from_table) = timed(|| Analyser::from_table(&table));
    loaded?;
    let pass = || {
        for words in sentences {
            black_box(analyser.analyse_words(words));
        }
    };
    let ((), cold) = timed(pass);
    let ((), warm) = timed(|| (0..WARM_PASSES).for_each(|_| pass()));
    let warm = warm / f64::from(WARM_PASSES);
    Ok(json!({ "built_in": built_in, "from_table": from_table, "cold": cold, "warm": warm }))
}

fn analyse(sentences: &[Vec<&str>]) -> Value {
    let analyser = Analyser::built_in();
    let words: Vec<_> = sentences.iter().flat_map(|words| analyser.analyse_words(words)).collect();
    json!({
        "lemmas": words.iter().map(|word| &word.lemma).collect::<Vec<_>>(),
        "upos": words.iter().map(|word| word.upos.as_str()).collect::<Vec<_>>(),
        "known": words.iter().map(|word| analyser.knows(&word.form)).collect::<Vec<_>>(),
    })
}
