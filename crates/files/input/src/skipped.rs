//! The file in which `--skip-bad-rows` keeps what it skipped.
//!
//! Only its owner may read it: a pipe or a closed folder shows no permissions to copy.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use bronca_artifact::PendingFile;
use bronca_platform::FileId;

use crate::error::{Place, Problem};
use crate::notes::Note;
use crate::options::ReadOptions;
use crate::rows::BadRow;
use crate::supply::Supply;

/// How each of our lines starts.
const OPENING: &[u8] = b"{\"skipped\":";

#[derive(serde::Serialize)]
struct SkippedEntry<'a> {
    skipped: String,
    file: &'a str,
    reason: String,
    content: &'a str,
}

pub struct SkippedRows {
    path: PathBuf,
    pub count: usize,
    first: Option<Place>,
    /// Made at the first bad row, so that a clean input leaves no file.
    file: Option<BufWriter<PendingFile>>,
}

impl SkippedRows {
    pub fn new(supplies: &[Supply], options: &ReadOptions) -> Result<Self, Problem> {
        let beside_input = || match supplies {
            [Supply::Path(input)] if input.is_file() => input.with_added_extension("skipped.jsonl"),
            _ => PathBuf::from("skipped.jsonl"),
        };
        let path = options.skipped_file.clone().unwrap_or_else(beside_input);
        let skipped = Self { path, count: 0, first: None, file: None };
        let inputs = supplies.iter().map(|supply| supply.path().unwrap_or(Path::new("-")));
        let mut inputs = inputs.chain(options.labels.as_deref());
        let target = FileId::of_output(&skipped.path);
        if target.is_some() && inputs.any(|input| FileId::of_input(input) == target) {
            return Err(skipped.problem("that is an input"));
        }
        if skipped.path.exists() && !is_ours(&skipped.path) {
            return Err(skipped.problem("that would replace something other than skipped rows"));
        }
        Ok(skipped)
    }

    pub fn add(&mut self, row: &BadRow, input: &str) -> Result<(), Problem> {
        let mut file = match self.file.take() {
            Some(file) => file,
            None => BufWriter::new(
                PendingFile::create_private(&self.path).map_err(|e| self.problem(e))?,
            ),
        };
        let entry = SkippedEntry {
            skipped: row.position.place.to_string(),
            file: input,
            reason: row.fault.to_string(),
            content: &row.content,
        };
        serde_json::to_writer(&mut file, &entry).map_err(|error| self.problem(error))?;
        writeln!(file).map_err(|error| self.problem(error))?;
        self.file = Some(file);
        self.count += 1;
        self.first.get_or_insert(row.position.place);
        Ok(())
    }

    pub fn note(&self) -> Option<Note> {
        Some(Note::Skipped { count: self.count, first: self.first?, path: self.path.clone() })
    }

    pub fn commit(&mut self) -> Result<(), Problem> {
        let Some(file) = self.file.take() else { return Ok(()) };
        let file = file.into_inner().map_err(|error| self.problem(error.error()))?;
        file.commit().map_err(|error| self.problem(error))
    }

    fn problem(&self, reason: impl Display) -> Problem {
        Problem::SkippedFile { path: self.path.clone(), reason: reason.to_string() }
    }
}

fn is_ours(path: &Path) -> bool {
    let mut opening = [0; OPENING.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut opening)).is_ok()
        && opening == OPENING
}
