//! Work in progress, kept so that an interrupted run can go on.

use std::path::{Path, PathBuf};

use bronca_table::Table;

use crate::{Artifact, ArtifactError, Origin, Packing, Sealed};

/// The file `OUT.KIND.parquet`, valid only for a run with the same origin.
#[derive(Clone)]
pub struct Savepoint {
    out: PathBuf,
    origin: Origin,
}

impl Savepoint {
    pub fn beside(out: &Path, origin: &Origin) -> Self {
        // Another build may compute something else from the same settings.
        let program = std::env::current_exe().and_then(std::fs::metadata);
        let program = program.and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let build = format!("{} {program:?}", env!("CARGO_PKG_VERSION"));
        let origin = origin.clone().with_input("program", &build);
        // Rebuilt from its components, to drop a trailing slash.
        Self { out: out.components().collect(), origin }
    }

    /// The savepoint of one part of the same work.
    pub fn of_part(&self, part: &str) -> Self {
        Self { out: self.out.with_added_extension(part), origin: self.origin.clone() }
    }

    pub fn path(&self, kind: &str) -> PathBuf {
        self.out.with_added_extension(kind).with_added_extension("parquet")
    }

    /// `None` if there is none, or it is damaged or another run's: the work then starts over.
    pub fn load(&self, kind: &str) -> Option<Table> {
        let artifact = Artifact::open_as(&self.path(kind), kind).ok()?;
        (*artifact.origin() == self.origin).then(|| artifact.decode(|it| Ok(it.clone())).ok())?
    }

    pub fn save(&self, kind: &str, state: &Table) -> Result<(), ArtifactError> {
        let packing = Packing::CompressedText;
        Sealed::table(&self.path(kind), kind, &self.origin, state, packing)?.commit().map(drop)
    }

    /// For when the work is finished. A file that stays behind does no harm.
    pub fn discard(&self, kind: &str) {
        if Artifact::open_as(&self.path(kind), kind).is_ok() {
            let _ = std::fs::remove_file(self.path(kind));
        }
    }
}
