//! The score stage: a model scores a file of posts.

mod model_flags;
mod tally;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arrow_array::cast::AsArray;
use bronca_input::{Labels, PostReader, Posts, ReadOptions};
use bronca_model::{Model, Span};
use bronca_output::ScoreWriter;
use bronca_stage::{Progress, note, print, protect_inputs};
use serde_json::{Value, json};

pub use model_flags::ModelFlags;
use tally::Tally;

/// Scores posts, one output row for each input row; given labels, also reports precision, recall and F1
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca score model posts.csv --out scores.csv")]
pub struct Args {
    #[command(flatten)]
    model: ModelFlags,

    /// Posts in any form that ingest reads; - is standard input
    #[arg(required_unless_present = "text")]
    input: Option<PathBuf>,

    /// A post to score instead of a file; may be repeated
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["input", "labels", "split"])]
    text: Vec<String>,

    #[command(flatten)]
    options: ReadOptions,

    /// Scores only the rows of a corpus that have this split, such as test
    #[arg(long, value_name = "NAME")]
    split: Option<String>,

    /// Adds the column explanation: the spans of each text that raise its score, strongest first
    #[arg(long)]
    explain: bool,

    /// A .parquet, .csv, .tsv, .jsonl or .xlsx file [default: CSV on standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let out = args.out.as_deref().filter(|&out| out != Path::new("-"));
    if let Some(out) = out {
        protect_inputs(
            out,
            args.input.iter().chain(&args.options.labels).chain([&args.model.model]),
        )?;
    }

    let model = args.model.load()?;
    let explained = |posts: Posts| if args.explain { explain(&model, posts) } else { Ok(posts) };

    let tally = match &args.input {
        Some(path) => {
            let mut reader = PostReader::open(path, &args.options, Labels::IfPresent)?;
            note(reader.describe());
            let writer = ScoreWriter::create(out, &explained(reader.empty_batch())?)?;
            let batches = (&mut reader).map(|posts| match &args.split {
                Some(split) => explained(rows_of_split(&posts?, split, path)?),
                None => explained(posts?),
            });
            // Scores on standard output would tear the line.
            let progress = out.map(|_| Progress::open_ended("scoring").ticking());
            let (mut tally, writer) = score(&model, batches, writer, progress)?;
            if !reader.has_labels() {
                tally.forget_labels();
            }
            bronca_stage_ingest::finish_reading(reader)?;
            writer.finish()?;
            tally
        }
        None => {
            let posts = explained(Posts::from_texts(args.text))?;
            let writer = ScoreWriter::create(out, &posts)?;
            let (tally, writer) = score(&model, [Ok(posts)].into_iter(), writer, None)?;
            writer.finish()?;
            tally
        }
    };

    note(tally.counts(model.threshold()));
    match (tally.metrics(), out) {
        (Some(metrics), Some(_)) => print(metrics)?,
        // Standard output holds the scores.
        (Some(metrics), None) => note(metrics),
        (None, _) => {}
    }
    Ok(())
}

fn rows_of_split(posts: &Posts, split: &str, path: &Path) -> Result<Posts> {
    ensure!(["train", "test", "excluded"].contains(&split), "--split is train, test or excluded");
    let column =
        posts.others.column_by_name("split").and_then(|column| column.as_string_opt::<i32>());
    let column = column
        .with_context(|| format!("{} has no column `split`: leave out --split", path.display()))?;
    Ok(posts.filter(&column.iter().map(|name| name == Some(split)).collect::<Vec<_>>()))
}

fn explain(model: &Model, posts: Posts) -> Result<Posts> {
    let texts: Vec<&str> = posts.texts.iter().flatten().collect();
    let cells = texts.iter().zip(model.explain(&texts)?).map(|(text, spans)| {
        let describe = |span: &Span| {
            let (place, weight) = (span.in_chars(text), (span.weight * 1e3).round() / 1e3);
            let words = &text[span.start..span.end];
            json!({"text": words, "start": place.start, "end": place.end, "weight": weight})
        };
        Value::from_iter(spans.iter().map(describe)).to_string()
    });
    let cells = cells.collect();
    Ok(posts.with_json_column("explanation", cells))
}

/// Scores each batch while the one before it is written and the one after it is read.
fn score(
    model: &Model,
    batches: impl Iterator<Item = Result<Posts>> + Send,
    mut writer: ScoreWriter,
    progress: Option<Progress>,
) -> Result<(Tally, ScoreWriter)> {
    let (mut batches, threshold) = (batches.fuse(), model.threshold());
    let (mut tally, mut done) = (Tally::default(), 0);
    let mut unscored = batches.next().transpose()?;
    let mut unwritten: Option<(Posts, Vec<f64>)> = None;
    while unscored.is_some() || unwritten.is_some() {
        progress.iter().for_each(|progress| progress.say(format!("{done} posts done")));
        done += unscored.as_ref().map_or(0, Posts::len);
        let write_and_read = || -> Result<_> {
            if let Some((posts, probabilities)) = unwritten {
                let aggressive: Vec<bool> = probabilities.iter().map(|&p| p >= threshold).collect();
                writer.write(&posts, &probabilities, &aggressive)?;
                tally.add(&posts.labels, &aggressive);
            }
            batches.next().transpose()
        };
        let score_batch = |posts: Posts| -> Result<_> {
            let probabilities =
                model.probabilities(&posts.texts.iter().flatten().collect::<Vec<_>>())?;
            Ok((posts, probabilities))
        };
        let (next, scored) = rayon::join(write_and_read, || unscored.map(score_batch).transpose());
        (unwritten, unscored) = (scored?, next?);
    }
    Ok((tally, writer))
}
