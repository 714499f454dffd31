//! Times word vectors in process and prints one JSON object.
//!
//!     load FILE WORDS OUT
//!     train TEXT SETTINGS_AS_JSON WORDS OUT
//!
//! Afterwards it writes the vector of each line of WORDS to OUT, as little-endian f32.

mod allocator;

use std::error::Error;
use std::fs::{self, File};
use std::io::BufReader;
use std::time::Instant;

use bronca_task::Unobserved;
use bronca_vectors::WordVectors;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|a| a != "--bench").collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let start = Instant::now();
    let (vectors, words, out) = match arguments[..] {
        ["load", file, words, out] => (load(file)?, words, out),
        ["train", text, settings, words, out] => (train(text, settings)?, words, out),
        _ => return Err("usage: load FILE WORDS OUT | train TEXT SETTINGS WORDS OUT".into()),
    };
    let seconds = start.elapsed().as_secs_f64();

    let words = fs::read_to_string(words)?;
    let values = words.lines().flat_map(|word| vectors.vector(word));
    fs::write(out, values.flat_map(f32::to_le_bytes).collect::<Vec<u8>>())?;
    println!("{}", serde_json::json!({ "seconds": seconds, "rows": vectors.rows().len() }));
    Ok(())
}

fn load(file: &str) -> Outcome<WordVectors> {
    Ok(bronca_vectors::read(BufReader::new(File::open(file)?))?)
}

fn train(text: &str, settings: &str) -> Outcome<WordVectors> {
    let text = fs::read_to_string(text)?;
    let sentences: Vec<_> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let (settings, groups) =
        (serde_json::from_str(settings)?, Vec::from_iter(0..sentences.len() as u32));
    Ok(bronca_vectors::train(&settings, &sentences, &groups, 0, &Unobserved)?)
}
