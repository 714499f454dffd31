//! The score stage: a model scores a file of posts.

mod arguments;
mod pace;
mod tally;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bronca_input::{PostColumn, PostReader, Posts, ReadOptions, SPLIT_COLUMNS, SplitMark};
use bronca_model::{Model, ModelFlags};
use bronca_output::ScoreWriter;
use bronca_stage::{Console, finish_reading, note, print, protect_inputs};
use bronca_task::{Labels, Scores};

use arguments::ModelAndInput;
use pace::PacedScorer;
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

    /// A .parquet, .csv, .tsv, .jsonl or .xlsx file [default: CSV on standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let out = args.out.as_deref().filter(|&out| out != Path::new("-"));
    let (place, input) = args.arguments.tell_apart(!args.text.is_empty())?;
    let inputs = input.into_iter().chain(&args.options.labels).chain(place.folder());
    // Scores that a shell appends to their own input would be read and scored without end.
    protect_inputs(out.unwrap_or(Path::new("-")), inputs)?;

    let console = if out.is_some() { Console::default() } else { Console::in_lines() };
    let model = args.flags.load(&place, &console)?;
    let scorer = PacedScorer::new(&model, &console, args.explain);
    let (tally, writer, reader) = match input {
        Some(path) => {
            let mut reader = PostReader::open_for(path, &args.options, model.task())?;
            note(reader.describe());
            let split = args.split.map(|mark| split_column(&reader).map(|column| (column, mark)));
            let (split, like) = (split.transpose()?, reader.empty_batch());
            let batches = (&mut reader).map(|posts| match split {
                Some((column, mark)) => marked_rows(&posts?, column, mark),
                None => Ok(posts?),
            });
            let (tally, writer) = score(scorer, like, batches, out)?;
            (tally, writer, Some(reader))
        }
        None => {
            let batches = [Ok(typed_posts(&model, args.text))].into_iter();
            let (tally, writer) = score(scorer, typed_posts(&model, Vec::new()), batches, out)?;
            (tally, writer, None)
        }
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

fn split_column(reader: &PostReader) -> Result<PostColumn> {
    let column = reader.column(SPLIT_COLUMNS, "--split")?;
    column.with_context(|| format!("{} has no column `split`: leave out --split", reader.name()))
}

fn marked_rows(posts: &Posts, column: PostColumn, mark: SplitMark) -> Result<Posts> {
    let cells = posts.cells(column)?;
    let is_marked = |cell| SplitMark::of(cell) == Some(mark);
    Ok(posts.filter(&Vec::from_iter(cells.iter().flatten().map(is_marked))))
}

/// Scores each batch while the one before it is written and the one after it is read. `like` is a
/// batch without posts.
fn score(
    mut scorer: PacedScorer,
    like: Posts,
    batches: impl Iterator<Item = Result<Posts>> + Send,
    out: Option<&Path>,
) -> Result<(Tally, ScoreWriter)> {
    let (like, Scores { task, .. }) = scorer.score(like)?;
    let (mut tally, mut writer) = (Tally::new(&task), ScoreWriter::create(out, &like, &task)?);
    let mut batches = batches.fuse();
    let mut unscored = batches.next().transpose()?;
    let mut unwritten: Option<(Posts, Scores)> = None;
    while unscored.is_some() || unwritten.is_some() {
        let write_and_read = || -> Result<_> {
            if let Some((posts, scores)) = unwritten {
                writer.write(&posts, &scores)?;
                tally.add(&posts.labels, &scores);
            }
            batches.next().transpose()
        };
        let score_batch = || unscored.map(|posts| scorer.score(posts)).transpose();
        let (next, scored) = rayon::join(write_and_read, score_batch);
        (unwritten, unscored) = (scored?, next?);
    }
    Ok((tally, writer))
}
