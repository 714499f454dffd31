//! The score stage: a model scores files or a stream of posts.

mod arguments;
mod pace;
mod reading;
mod tally;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bronca_input::{PostReader, Posts, ReadOptions, SplitMark};
use bronca_model::{Model, ModelFlags};
use bronca_output::ScoreWriter;
use bronca_stage::{Console, finish_reading, note, print, protect_inputs};
use bronca_task::{Labels, Scores};

use arguments::ModelAndInput;
use pace::PacedScorer;
use reading::{Reading, ReadingAhead};
use tally::Tally;

/// Scores posts, one output row for each input row; given labels, also reports precision, recall and F1
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca score posts.xlsx --out scores.xlsx\n  \
    bronca score model posts.csv --out scores.csv")]
pub struct Args {
    #[command(flatten)]
    arguments: ModelAndInput,

    #[command(flatten)]
    flags: ModelFlags,

    /// A post to score instead of a file; may be repeated
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["labels", "split"])]
    text: Vec<String>,

    #[command(flatten)]
    options: ReadOptions,

    /// Scores only the rows of a corpus that have this split
    #[arg(long, value_name = "NAME", value_enum, ignore_case = true)]
    split: Option<SplitMark>,

    /// Adds the column explanation, or one for each label: the spans of each text that raise its score, strongest first
    #[arg(long)]
    explain: bool,

    /// A .parquet, .csv, .tsv, .jsonl or .xlsx file, or a .txt of one verdict a line [default: CSV on standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(mut args: Args) -> Result<()> {
    let out = args.out.as_deref().filter(|&out| out != Path::new("-"));
    let (place, inputs) = args.arguments.tell_apart(!args.text.is_empty())?;
    ensure!(
        !(out.is_some_and(ScoreWriter::writes_verdicts)
            && (args.explain || args.options.skip_bad_rows)),
        "a .txt has one verdict for each row, and nothing else: leave out --explain and \
         --skip-bad-rows, or write a .csv"
    );
    let read = inputs.iter().chain(&args.options.labels).chain(place.folder());
    // Scores that a shell appends to their own input would be read and scored without end.
    protect_inputs(out.unwrap_or(Path::new("-")), read)?;
    // A file appears only once it is whole, so nobody waits for its first scores.
    args.options.is_live =
        out.is_none() && matches!(&inputs[..], [one] if !one.is_file() && !one.is_dir());

    let console = if out.is_some() { Console::default() } else { Console::in_lines() };
    let model = args.flags.load_for_tables(&place, &console)?;
    if args.options.is_live {
        // A model builds some of its tables at its first post, which would then be late. One that
        // takes only prepared tables refuses this.
        model.score(&["¿Qué tal, vecina?"]).ok();
    }
    let scorer = PacedScorer::new(&model, &console, args.explain);
    let (tally, writer, reader) = if inputs.is_empty() {
        let mut posts = Some(typed_posts(&model, args.text));
        let like = typed_posts(&model, Vec::new());
        let (tally, writer) = score(scorer, like, |_| Ok(posts.take()), out)?;
        (tally, writer, None)
    } else {
        let mut reading = Reading::open(&inputs, &args.options, model.task(), args.split)?;
        let like = reading.empty_batch()?;
        let ((tally, writer), reading) = if args.options.is_live {
            let mut ahead = ReadingAhead::start(reading);
            (score(scorer, like, |may_wait| ahead.next_batch(may_wait), out)?, ahead.finish())
        } else {
            (score(scorer, like, |_| reading.next_batch(), out)?, reading)
        };
        (tally, writer, Some(reading.reader))
    };
    drop(console);

    let has_labels = reader.as_ref().is_some_and(PostReader::has_labels);
    reader.map(finish_reading).transpose()?;
    writer.finish()?;
    note(tally.counts(&model.thresholds()));
    match (tally.metrics().filter(|_| has_labels), out) {
        (Some(metrics), Some(_)) => print(metrics)?,
        // Standard output holds the scores.
        (Some(metrics), None) => note(metrics),
        (None, _) => {}
    }
    Ok(())
}

fn typed_posts(model: &Model, texts: Vec<String>) -> Posts {
    Posts { labels: Labels::unlabelled(model.task(), texts.len()), ..Posts::from_texts(texts) }
}

/// Scores each batch while the one before it is written and the one after it is read. `like` is a
/// batch without posts. `next_batch` is told whether it may wait, which it may with nothing in hand.
fn score(
    mut scorer: PacedScorer,
    like: Posts,
    mut next_batch: impl FnMut(bool) -> Result<Option<Posts>> + Send,
    out: Option<&Path>,
) -> Result<(Tally, ScoreWriter)> {
    let (like, Scores { task, .. }) = scorer.score(like)?;
    let (mut tally, mut writer) = (Tally::new(&task), ScoreWriter::create(out, &like, &task)?);
    let mut unscored = next_batch(true)?;
    let mut unwritten: Option<(Posts, Scores)> = None;
    while unscored.is_some() || unwritten.is_some() {
        let is_last_in_hand = unscored.is_none();
        let write_and_read = || -> Result<_> {
            if let Some((posts, scores)) = unwritten {
                writer.write(&posts, &scores)?;
                tally.add(&posts.labels, &scores);
            }
            next_batch(is_last_in_hand)
        };
        let score_batch = || unscored.map(|posts| scorer.score(posts)).transpose();
        let (next, scored) = rayon::join(write_and_read, score_batch);
        (unwritten, unscored) = (scored?, next?);
    }
    Ok((tally, writer))
}
