use std::path::{Path, PathBuf};

use bronca_artifact::{FolderLock, Origin, Packing, Sealed, write_file};
use bronca_task::Observer;

use crate::{Evaluation, Report, ReportError};

pub const RESULT_FILES: [&str; 3] = ["results.parquet", "predictions.parquet", "report.html"];

/// A folder for one evaluation's files, which no other run can enter meanwhile.
pub struct ResultsFolder {
    files: [PathBuf; 3],
    _lock: FolderLock,
}

impl ResultsFolder {
    pub fn claim(folder: &Path) -> Result<Self, ReportError> {
        let files = RESULT_FILES.map(|name| folder.join(name));
        Ok(Self { files, _lock: FolderLock::acquire(folder)? })
    }

    /// Writes the files, and returns the results as plain text.
    pub fn write(
        self,
        evaluation: &Evaluation,
        origin: &Origin,
        observer: &dyn Observer,
    ) -> Result<String, ReportError> {
        let [results, predictions, page] = &self.files;
        let report = Report::new(evaluation)?;
        let seal =
            |path, kind, table| Sealed::table(path, kind, origin, &table, Packing::Compressed);
        let results = seal(results, "results", report.results())?;
        let predictions = seal(predictions, "predictions", report.predictions())?;

        // The tables replace earlier ones only once nothing else can fail for want of room.
        write_file(page, report.html()?.as_bytes())?;
        results.commit()?;
        predictions.commit()?;
        observer.note(&format!("wrote {}", page.display()));
        Ok(report.terminal())
    }
}
