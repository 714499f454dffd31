use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bronca_analyser::{Analyser, conllu};
use bronca_input::{LabelNeed, PostReader, ReadOptions};
use rayon::prelude::*;

/// How many CoNLL-U sentences are analysed side by side.
const SENTENCES_A_BATCH: usize = 2048;
const POSTS_A_TASK: usize = 128;
/// Of a tweet's CoNLL-U.
const USUAL_BYTES: usize = 768;

/// Writes CoNLL-U with lemmas and parts of speech to standard output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca lemmatize posts.txt > posts.conllu")]
pub struct Args {
    /// Posts in any form that ingest reads, or CoNLL-U, whose words are kept; - is standard input
    file: PathBuf,

    #[command(flatten)]
    options: ReadOptions,
}

pub fn run(Args { file, options }: Args) -> Result<()> {
    // Freeing its many small parts would only delay the exit.
    let analyser = ManuallyDrop::new(Analyser::built_in());
    let unreadable = || format!("cannot read {}", file.display());
    // Standard input keeps what is peeked at; any other pipe would lose it.
    let source: Option<Box<dyn BufRead>> = match &file {
        dash if dash == Path::new("-") => Some(Box::new(io::stdin().lock())),
        file if file.is_file() => {
            Some(Box::new(BufReader::new(File::open(file).with_context(unreadable)?)))
        }
        _ => None,
    };
    if let Some(mut source) = source
        && is_conllu(&file, source.fill_buf().with_context(unreadable)?)
    {
        return relemmatize(&analyser, source, &file);
    }

    let reader = PostReader::open(&file, &options, LabelNeed::Ignored)?;
    bronca_stage::read_batches(reader, |posts| {
        let shares = (0..posts.len()).into_par_iter().fold_chunks(
            POSTS_A_TASK,
            || String::with_capacity(POSTS_A_TASK * USUAL_BYTES),
            |mut out, row| {
                let text = posts.texts.value(row);
                let tokens = bronca_text::tokenize(text);
                conllu::write(
                    &mut out,
                    posts.ids.value(row),
                    text,
                    &tokens,
                    &analyser.analyse(&tokens),
                );
                out
            },
        );
        let shares: Vec<String> = shares.collect();
        Ok(shares.iter().try_for_each(|share| io::stdout().write_all(share.as_bytes()))?)
    })
    .map(drop)
}

fn is_conllu(file: &Path, head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let mut lines = head.trim_start_matches('\u{feff}').lines();
    let first_word = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    file.extension().is_some_and(|extension| extension == "conllu")
        || first_word.is_some_and(|line| line.starts_with('1') && line.split('\t').count() == 10)
}

fn relemmatize(analyser: &Analyser, source: impl BufRead, file: &Path) -> Result<()> {
    let at_line = |number: usize| format!("{}, line {number}", file.display());
    let write = |sentences: &[(usize, String)]| -> Result<()> {
        let filled = sentences.par_iter().map(|(first_line, sentence)| {
            conllu::relemmatize(analyser, sentence).map_err(|error| {
                let place = at_line(first_line + error.line - 1);
                anyhow::Error::new(error).context(place)
            })
        });
        for sentence in filled.collect::<Vec<_>>() {
            io::stdout().write_all(sentence?.as_bytes())?;
        }
        Ok(())
    };

    let mut sentences: Vec<(usize, String)> = Vec::new();
    let mut within_sentence = false;
    for (number, line) in (1..).zip(source.lines()) {
        let line = line.with_context(|| format!("{}: save the file as UTF-8", at_line(number)))?;
        if line.trim().is_empty() {
            within_sentence = false;
            continue;
        }
        if !std::mem::replace(&mut within_sentence, true) {
            if sentences.len() == SENTENCES_A_BATCH {
                write(&std::mem::take(&mut sentences))?;
            }
            sentences.push((number, String::new()));
        }
        if let Some((_, sentence)) = sentences.last_mut() {
            sentence.extend([line.trim_start_matches('\u{feff}'), "\n"]);
        }
    }
    write(&sentences)
}
