//! The columns that results are split by.

use anyhow::{Result, ensure};
use bronca_input::{PostColumn, Posts};
use bronca_stage::Corpus;

/// Stands for the file that a row came from, unless the corpus has such a column.
const FILE: &str = "file";

pub struct Columns {
    names: Vec<String>,
    /// For each name, a cell for each row so far. It is empty where a file lacks the column.
    cells: Vec<Vec<String>>,
    /// The names of all the columns that the files have.
    known: Vec<String>,
}

impl Columns {
    pub fn new(mut names: Vec<String>) -> Self {
        names.dedup();
        Self { cells: vec![Vec::new(); names.len()], names, known: Vec::new() }
    }

    pub fn add(&mut self, posts: &Posts) -> Result<()> {
        let own = Vec::from_iter(posts.others.schema_ref().fields().iter().map(|it| it.name()));
        for (name, cells) in self.names.iter().zip(&mut self.cells) {
            let rows = cells.len() + posts.len();
            if let Some(index) = own.iter().position(|own| is_named(own, name)) {
                let column = posts.cells(PostColumn::Other(index))?;
                cells.extend(column.iter().flatten().map(str::to_owned));
            }
            cells.resize(rows, String::new());
        }
        let new =
            Vec::from_iter(own.into_iter().filter(|name| !self.known.contains(name)).cloned());
        self.known.extend(new);
        Ok(())
    }

    /// The names, and each one's cells. With `files_apart`, several files are split in any case.
    pub fn finish(
        mut self,
        corpus: &Corpus,
        files_apart: bool,
    ) -> Result<(Vec<String>, Vec<Vec<String>>)> {
        let files =
            corpus.files.iter().flat_map(|(name, rows)| rows.clone().map(move |_| name.clone()));
        for (name, cells) in self.names.iter().zip(&mut self.cells) {
            if !self.known.iter().any(|known| is_named(known, name)) {
                let known = self.known.iter().map(String::as_str).chain([FILE]);
                let known = Vec::from_iter(known).join(", ");
                ensure!(is_named(FILE, name), "--by {name} names no column: choose from {known}");
                *cells = files.clone().collect();
            }
        }
        if files_apart && corpus.files.len() > 1 && !self.names.iter().any(|it| is_named(FILE, it))
        {
            self.names.insert(0, FILE.to_owned());
            self.cells.insert(0, files.collect());
        }
        Ok((self.names, self.cells))
    }
}

fn is_named(column: &str, typed: &str) -> bool {
    column.trim().to_lowercase() == typed.trim().to_lowercase()
}
