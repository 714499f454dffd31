use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bronca_artifact::{FolderLock, Origin, Packing, PendingFile, Sealed};
use bronca_report::{Evaluation, Report};
use bronca_stage::{note, print, protect_inputs};

pub const RESULT_FILES: [&str; 3] = ["results.parquet", "predictions.parquet", "report.html"];

/// A folder for one evaluation's files, which no other run can enter meanwhile.
pub struct ResultsFolder {
    files: [PathBuf; 3],
    _lock: FolderLock,
}

impl ResultsFolder {
    pub fn claim(folder: &Path, inputs: &[&Path]) -> Result<Self> {
        let files = RESULT_FILES.map(|name| folder.join(name));
        files.iter().try_for_each(|file| protect_inputs(file, inputs))?;
        Ok(Self { files, _lock: FolderLock::acquire(folder)? })
    }

    /// Writes the files, and prints the table.
    pub fn write(self, evaluation: &Evaluation, origin: &Origin) -> Result<()> {
        let [results, predictions, page] = &self.files;
        let report = Report::new(evaluation)?;
        let seal =
            |path, kind, table| Sealed::table(path, kind, origin, &table, Packing::Compressed);
        let results = seal(results, "results", report.results()?)?;
        let predictions = seal(predictions, "predictions", report.predictions())?;
        let mut html = PendingFile::create(page)?;
        html.write_all(report.html()?.as_bytes())
            .with_context(|| format!("cannot write {}", page.display()))?;

        results.commit()?;
        predictions.commit()?;
        html.commit()?;
        note(format!("wrote {}", page.display()));
        print(report.terminal()?.trim_end())
    }
}
