//! Reading a corpus, and giving each of its rows a group and a split.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bronca_artifact::{Roles, Split};
use bronca_input::{LabelNeed, PostReader, Posts, ReadOptions};
use bronca_split::Grouper;

use crate::note;

const SAMPLE: &[u8] = include_bytes!("../../../../sample/posts.tsv");

/// Where the posts come from.
#[derive(clap::Args)]
pub struct Source {
    /// Posts as text lines, CSV, TSV, JSON, a spreadsheet, Parquet or Arrow; - is standard input
    #[arg(value_name = "INPUT", required_unless_present = "sample")]
    input: Option<PathBuf>,

    /// Uses the built-in, model-written sample, which only shows that the pipeline works
    #[arg(long, conflicts_with_all = ["input", "labels"])]
    pub sample: bool,

    #[command(flatten)]
    options: ReadOptions,
}

/// Which rows are kept for testing.
#[derive(clap::Args, Default)]
pub struct TestRows {
    /// Posts to test on, read with the same options; their duplicates are not trained on
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,

    /// The labels of --test, one a line
    #[arg(long, value_name = "FILE", requires = "test")]
    test_labels: Option<PathBuf>,

    /// Tests on this stratified share of the labelled rows, such as 0.2
    #[arg(long, value_name = "SHARE", conflicts_with = "test")]
    hold_out: Option<f64>,
}

impl TestRows {
    pub fn is_given(&self) -> bool {
        self.test.is_some() || self.hold_out.is_some()
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.test, &self.test_labels].into_iter().flatten().map(PathBuf::as_path)
    }
}

impl Source {
    pub fn name(&self) -> String {
        self.input.as_ref().map_or("the built-in sample".into(), |path| path.display().to_string())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.input, &self.options.labels].into_iter().flatten().map(PathBuf::as_path)
    }

    /// Hands every batch of the corpus, then of the test file, to `keep`.
    pub fn read(
        &self,
        labels: LabelNeed,
        tests: &TestRows,
        seed: u64,
        mut keep: impl FnMut(&Posts) -> Result<()> + Send,
    ) -> Result<Roles> {
        let mut grouper = Grouper::default();
        let mut roles = Roles::default();
        let mut read_all = |reader| {
            read_batches(reader, |posts| {
                grouper.extend(&posts.texts.iter().flatten().collect::<Vec<_>>());
                roles.labels.append(&posts.labels);
                keep(posts)
            })
        };

        let corpus_rows = read_all(match &self.input {
            Some(path) => PostReader::open(path, &self.options, labels)?,
            None => PostReader::from_bytes("sample.tsv", SAMPLE, &self.options, labels)?,
        })?;
        ensure!(corpus_rows > 0, "{} holds no posts: check that it is the right file", self.name());
        if let Some(path) = &tests.test {
            let skipped = self.options.skipped_file.as_deref().map(beside_for_test);
            let labels = tests.test_labels.clone();
            let options = ReadOptions { labels, skipped_file: skipped, ..self.options.clone() };
            read_all(PostReader::open(path, &options, LabelNeed::Required)?)?;
        }

        roles.groups = grouper.finish();
        roles.set_test_rows(corpus_rows..roles.labels.len());
        if let Some(share) = tests.hold_out {
            let all = roles.labelled(Split::Train);
            let fold = bronca_split::hold_out(&all.labels, &all.groups, share, seed)
                .with_context(|| format!("cannot hold out test rows from {}", self.name()))?;
            roles.set_test_rows(fold.test.iter().map(|&index| all.rows[index]));
        }
        match roles.rows(Split::Excluded).count() {
            0 => {}
            count => note(format!("{count} rows duplicate a test row and are not trained on")),
        }
        Ok(roles)
    }
}

/// `skipped.csv` gives `skipped.test.csv`, so that neither file's skipped rows are lost.
fn beside_for_test(path: &Path) -> PathBuf {
    path.with_extension("test").with_added_extension(path.extension().unwrap_or_default())
}

/// Says how a file is being read, hands over each batch while it reads the next, and returns the
/// number of rows.
pub fn read_batches(
    mut reader: PostReader,
    mut take: impl FnMut(&Posts) -> Result<()> + Send,
) -> Result<usize> {
    note(reader.describe());
    let mut rows = 0;
    let mut next = reader.next();
    while let Some(posts) = next.transpose()? {
        rows += posts.len();
        let taken;
        (next, taken) = rayon::join(|| reader.next(), || take(&posts));
        taken?;
    }
    finish_reading(reader)?;
    Ok(rows)
}

/// Saves any skipped rows, and passes on what the reader noticed on the way.
pub fn finish_reading(reader: PostReader) -> Result<()> {
    let remarks = reader.remarks();
    reader.finish()?;
    remarks.into_iter().for_each(note);
    Ok(())
}
