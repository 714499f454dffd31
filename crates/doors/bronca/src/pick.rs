use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use bronca_findings::{Drawing, ScoredPosts, ScoresOptions, Sheet, instructions};
use bronca_stage::{Seed, note, protect_inputs};

/// Draws posts to label from a file of scores: a random sample, for `report --checked`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca pick scores.parquet --rows 300 --out sample.xlsx")]
pub struct Args {
    /// A file that `bronca score` wrote; - is standard input
    scores: PathBuf,

    /// How many posts to draw
    #[arg(long, value_name = "N")]
    rows: NonZeroUsize,

    #[command(flatten)]
    seed: Seed,

    /// Takes the posts that the model is least sure of. They teach it most, but cannot correct a report
    #[arg(long)]
    doubtful: bool,

    /// A .xlsx, .csv, .tsv, .jsonl or .parquet file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    reading: ScoresOptions,
}

pub fn run(Args { scores, rows, seed, doubtful, out, reading }: Args) -> Result<()> {
    protect_inputs(&out, [&scores])?;
    let posts = ScoredPosts::read(&scores, &reading)?;
    posts.remarks().iter().for_each(note);
    let drawing = if doubtful { Drawing::Doubtful } else { Drawing::Random };
    let sheet = Sheet::pick(&posts, drawing, rows.get(), seed.value);
    if let Some(kept) = sheet.write(&out, posts.task())? {
        note(format!("{} may have held labels, and is now {}", out.display(), kept.display()));
    }
    let (out, next) = (out.display(), if doubtful { "train --from" } else { "report --checked" });
    note(format!("wrote {} of {} posts to {out}", sheet.rows(), posts.len()));
    note(format!("fill in {}, then give it to `bronca {next}`", instructions(posts.task())));
    Ok(())
}
