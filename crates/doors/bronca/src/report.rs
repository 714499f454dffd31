use std::path::PathBuf;

use anyhow::Result;
use bronca_findings::{Checked, REPORT_FILES, Report, ReportOptions, ScoredPosts, ScoresOptions};
use bronca_stage::{note, print, protect_inputs};

/// Writes a page on a file of scores: its threats, shares, peaks, targets, authors and words
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca report scores.parquet --out report\n  \
    bronca report scores.parquet --checked sample.xlsx --language en --public --out report")]
pub struct Args {
    /// A file that `bronca score` wrote; - is standard input
    scores: PathBuf,

    /// A random sample from `bronca pick`, with its labels filled in, to correct the shares by
    #[arg(long, value_name = "FILE")]
    checked: Option<PathBuf>,

    #[command(flatten)]
    report: ReportOptions,

    /// The folder for report.html and its Parquet tables
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    reading: ScoresOptions,
}

pub fn run(args: Args) -> Result<()> {
    let files = REPORT_FILES.map(|name| args.out.join(name));
    for file in &files {
        protect_inputs(file, args.checked.iter().chain([&args.scores]))?;
    }
    let posts = ScoredPosts::read(&args.scores, &args.reading)?;
    posts.remarks().iter().for_each(note);
    let checked = args.checked.map(|sheet| Checked::read(&sheet, &posts)).transpose()?;
    let report = Report::new(&posts, checked.as_ref(), &args.report)?;
    report.write(&args.out)?;
    report.remarks().into_iter().for_each(note);
    note(format!("wrote {}", files[0].display()));
    print(report.summary())
}
