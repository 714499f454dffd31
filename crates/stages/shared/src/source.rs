//! The flags that name a corpus's files, and how each of those is to be read.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bronca_artifact::{Artifact, ArtifactError, CORPUS, Roles};
use bronca_input::{LabelNeed, OpenTable, PostReader, Posts, ReadOptions, read_together};
use bronca_task::Task;

use crate::marks::SplitFlags;
use crate::note;

const SAMPLE: &[u8] = include_bytes!("../../../../sample/posts.tsv");

/// Where the posts come from.
#[derive(clap::Args)]
pub struct Source {
    /// Posts as text lines, CSV, TSV, JSON, a spreadsheet, Parquet, Arrow or a platform's export,
    /// or a folder or zip of them; - is standard input. Each file is read by its own columns
    #[arg(value_name = "CORPUS", required_unless_present = "sample")]
    input: Vec<PathBuf>,

    /// Uses the built-in, model-written sample, which only shows that the pipeline works
    #[arg(long, conflicts_with_all = ["input", "labels"])]
    pub sample: bool,

    /// Each value of the label column is a class, and every post belongs to one
    #[arg(long, conflicts_with_all = ["positive", "soft_labels", "ready_labels"])]
    classes: bool,

    /// Rows that share this column's value, such as an author, stay on one side of every fold
    #[arg(long, value_name = "COLUMN")]
    pub(crate) group_column: Option<String>,

    #[command(flatten)]
    pub(crate) splits: SplitFlags,

    #[command(flatten)]
    options: ReadOptions,
}

/// Which rows are kept for testing.
#[derive(clap::Args, Default)]
pub struct TestRows {
    /// Posts to test on, read by their own columns; their duplicates are not trained on
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,

    /// The labels of --test, one a line
    #[arg(long, value_name = "FILE", requires = "test", conflicts_with = "test_label_column")]
    test_labels: Option<PathBuf>,

    /// The column of --test that holds the posts [default: as for the corpus]
    #[arg(long, value_name = "COLUMN", requires = "test")]
    test_text_column: Option<String>,

    /// The columns of --test that hold the labels, in their order [default: as for the corpus]
    #[arg(long, value_name = "A,B,C", requires = "test")]
    test_label_column: Option<String>,

    /// The labels of --test that mean aggressive [default: as for the corpus]
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        allow_hyphen_values = true,
        requires = "test"
    )]
    test_positive: Vec<String>,

    /// Tests on this stratified share of the labelled rows, such as 0.2
    #[arg(long, value_name = "SHARE", conflicts_with = "test")]
    pub(crate) hold_out: Option<f64>,

    /// As --hold-out, unless the corpus marks test rows of its own
    #[arg(long, value_name = "SHARE", conflicts_with = "test")]
    pub(crate) or_hold_out: Option<f64>,
}

impl TestRows {
    pub fn is_given(&self) -> bool {
        self.test.is_some() || self.is_drawn()
    }

    /// Whether the seed decides which rows are tested.
    pub fn is_drawn(&self) -> bool {
        self.hold_out.or(self.or_hold_out).is_some()
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.test, &self.test_labels].into_iter().flatten().map(PathBuf::as_path)
    }

    /// How the test file is read, where the corpus is read with `options`.
    fn options(&self, mut options: ReadOptions) -> ReadOptions {
        options.labels.clone_from(&self.test_labels);
        options.text_column = self.test_text_column.clone().or(options.text_column);
        options.label_column = self.test_label_column.clone().or(options.label_column);
        if !self.test_positive.is_empty() {
            options.positive.clone_from(&self.test_positive);
        }
        options
    }
}

/// One of the files of a corpus.
pub(crate) struct CorpusFile {
    /// Sets this file's row numbers and skipped rows apart from those of the first.
    pub tag: Option<String>,
    pub is_test: bool,
    /// The file as a corpus that `ingest` wrote, if it is one.
    pub artifact: Option<Artifact>,
}

impl Source {
    pub fn name(&self) -> String {
        let names = Vec::from_iter(self.input.iter().map(|path| path.display().to_string()));
        if names.is_empty() { "the built-in sample".into() } else { names.join(", ") }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.input.iter().chain(&self.options.labels).map(PathBuf::as_path)
    }

    /// Reads the labels as those of a model with this task.
    pub fn set_task(&mut self, task: &Task) -> Result<()> {
        let fits = |flag: bool, holds: bool| !flag || holds;
        ensure!(
            fits(self.classes, task.is_classes())
                && fits(self.options.ready_labels, *task == Task::ready()),
            "an adapted model keeps its labels or classes ({}): leave out --classes and --ready-labels",
            task.heads().join(", ")
        );
        self.options.task = Some(task.clone());
        Ok(())
    }

    /// A reader for each file, the test file last, and whether their labels are classes.
    pub(crate) fn open(
        &self,
        need: LabelNeed,
        tests: &TestRows,
    ) -> Result<(Vec<CorpusFile>, Vec<PostReader>, bool)> {
        ensure!(
            self.input.len() < 2 || self.options.labels.is_none(),
            "--labels goes with one file of posts: ingest that file first, and name its corpus here"
        );
        let from_pipe = self.paths().chain(tests.paths()).filter(|path| *path == Path::new("-"));
        ensure!(from_pipe.count() < 2, "standard input can be read only once: name a file");

        let mut paths = Vec::from_iter(self.input.iter().map(|path| Some(path.as_path())));
        paths.extend(self.sample.then_some(None));
        let own_files = paths.len();
        paths.extend(tests.test.as_deref().map(Some));
        let file = |(at, path): (usize, &Option<&Path>)| {
            let is_test = at == own_files;
            let tag = if is_test { "test".to_owned() } else { format!("file{}", at + 1) };
            let artifact = path.map(own_corpus).transpose()?.flatten();
            Ok(CorpusFile { tag: (at > 0).then_some(tag), is_test, artifact })
        };
        let files = paths.iter().enumerate().map(file).collect::<Result<Vec<_>>>()?;

        let mut shared = ReadOptions { is_one_of_several: files.len() > 1, ..self.options.clone() };
        shared
            .also_named
            .extend(self.group_column.iter().chain(&self.splits.split_column).cloned());
        let stored = self.stored_task(&files[..own_files])?;
        let classes = shared.task.is_none() && (self.classes || stored.is_classes());
        shared.ready_labels |= stored == Task::ready();
        if !stored.is_classes() && !shared.ready_labels && stored.width() > 1 {
            shared.label_column = Some(stored.heads().join(","));
        }
        ensure!(!classes || tests.test_positive.is_empty(), "classes take no --test-positive");

        let mut tables = Vec::new();
        for (file, path) in files.iter().zip(paths) {
            let mut options =
                if file.is_test { tests.options(shared.clone()) } else { shared.clone() };
            options.soft_labels |= file.artifact.is_some();
            if let (Some(skipped), Some(tag)) = (&mut options.skipped_file, &file.tag) {
                *skipped = tagged(skipped, tag);
            }
            let table = match path {
                Some(path) => OpenTable::open(path, &options)?,
                None => OpenTable::from_bytes("sample.tsv", SAMPLE, &options)?,
            };
            tables.push((table, need));
        }
        Ok((files, read_together(tables, classes)?, classes))
    }

    /// The task of the corpora that `ingest` wrote, unless a flag says what the labels are.
    fn stored_task(&self, files: &[CorpusFile]) -> Result<Task> {
        let ReadOptions { labels, label_column, positive, .. } = &self.options;
        if self.classes || labels.is_some() || label_column.is_some() || !positive.is_empty() {
            return Ok(Task::default());
        }
        let mut tasks = files.iter().flat_map(|file| &file.artifact).map(|it| &it.origin().task);
        let first = tasks.next().cloned().unwrap_or_default();
        ensure!(
            tasks.all(|task| *task == first || (task.is_classes() && first.is_classes())),
            "{} do not have the same labels: name those to use with --label-column",
            self.name()
        );
        Ok(first)
    }
}

fn own_corpus(path: &Path) -> Result<Option<Artifact>, ArtifactError> {
    match path.is_file().then(|| Artifact::open(path)) {
        // Reading it checks it, which the reader of any table cannot.
        Some(Ok(artifact)) if artifact.kind() == CORPUS => {
            Roles::read(&artifact).map(|_| Some(artifact))
        }
        Some(Err(error @ (ArtifactError::Damaged { .. } | ArtifactError::Newer { .. }))) => {
            Err(error)
        }
        _ => Ok(None),
    }
}

/// `skipped.csv` gives `skipped.test.csv`, so that no file's skipped rows are lost.
fn tagged(path: &Path, tag: &str) -> PathBuf {
    path.with_extension(tag).with_added_extension(path.extension().unwrap_or_default())
}

/// Says how a file is being read, hands over each batch while it reads the next, and returns the
/// number of rows.
pub fn read_batches(
    mut reader: PostReader,
    take: impl FnMut(&Posts) -> Result<()> + Send,
) -> Result<usize> {
    let rows = each_batch(&mut reader, take)?;
    finish_reading(reader).map(|()| rows)
}

pub(crate) fn each_batch(
    reader: &mut PostReader,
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
    Ok(rows)
}

/// Saves any skipped rows, and passes on what the reader noticed on the way.
pub fn finish_reading(reader: PostReader) -> Result<()> {
    let remarks = reader.remarks();
    reader.finish()?;
    remarks.into_iter().for_each(note);
    Ok(())
}
