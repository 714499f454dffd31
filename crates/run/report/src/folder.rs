use std::fs;
use std::path::{Path, PathBuf};

use bronca_artifact::{FolderLock, Origin, Packing, Sealed, write_file};
use bronca_table::Table;
use bronca_task::Observer;

use crate::{Evaluation, Report, ReportError};

const PAGE: &str = "report.html";
const LATEX: &str = "results.tex";
const FIGURES: &str = "figures";
/// Those that every evaluation writes.
pub const RESULT_FILES: [&str; 4] = ["results.parquet", "predictions.parquet", PAGE, LATEX];

type MakeTable = fn(&Report) -> Table;

const TABLES: [(&str, MakeTable); 5] = [
    ("results", |report| report.results()),
    ("predictions", |report| report.predictions()),
    ("doubted-labels", |report| report.doubted_labels()),
    ("results-by", |report| report.results_by()),
    ("learning-curve", |report| report.learning_curve()),
];

/// A folder for one evaluation's files, which no other run can enter meanwhile.
pub struct ResultsFolder {
    folder: PathBuf,
    _lock: FolderLock,
}

impl ResultsFolder {
    /// Those that an evaluation may replace, apart from its figures.
    pub fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
        let tables = TABLES.iter().map(|(name, _)| table_path(folder, name));
        tables.chain([PAGE, LATEX].map(|name| folder.join(name)))
    }

    pub fn claim(folder: &Path) -> Result<Self, ReportError> {
        Ok(Self { folder: folder.to_owned(), _lock: FolderLock::acquire(folder)? })
    }

    /// Writes the files, and returns the results as plain text.
    pub fn write(
        self,
        evaluation: &Evaluation,
        origin: &Origin,
        observer: &dyn Observer,
    ) -> Result<String, ReportError> {
        let (report, folder) = (Report::new(evaluation)?, &self.folder);
        let mut sealed = Vec::new();
        for (kind, make) in TABLES {
            let (path, table) = (table_path(folder, kind), make(&report));
            // An earlier run's table must not pass for this one's.
            if table.rows() > 0 || path.exists() {
                sealed.push(Sealed::table(&path, kind, origin, &table, Packing::Compressed)?);
            }
        }

        let figures = folder.join(FIGURES);
        fs::create_dir_all(&figures)
            .map_err(|error| ReportError::Folder(figures.clone(), error))?;
        for (name, svg) in report.figures()? {
            write_file(&figures.join(format!("{name}.svg")), svg.to_string().as_bytes())?;
        }
        write_file(&folder.join(LATEX), report.latex().as_bytes())?;
        write_file(&folder.join(PAGE), report.html()?.as_bytes())?;
        // The tables replace earlier ones only once nothing else can fail for want of room.
        sealed.into_iter().try_for_each(|table| table.commit().map(drop))?;
        observer.note(&format!("wrote {}", folder.join(PAGE).display()));
        Ok(report.terminal())
    }
}

fn table_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.parquet"))
}
