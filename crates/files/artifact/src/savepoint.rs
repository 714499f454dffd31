//! Work in progress, kept so that an interrupted run can go on.

use std::path::{Path, PathBuf};

use bronca_table::Stored;

use crate::{Artifact, ArtifactError, Origin, Sealed};

/// The file `OUT.KIND.parquet`, valid only for a run with the same origin.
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

    pub fn path<T: Stored>(&self) -> PathBuf {
        self.out.with_added_extension(T::KIND).with_added_extension("parquet")
    }

    /// `None` if there is none, or it is damaged or another run's: the work then starts over.
    pub fn load<T: Stored>(&self) -> Option<T> {
        let artifact = Artifact::open_as(&self.path::<T>(), T::KIND).ok()?;
        (*artifact.origin() == self.origin).then(|| artifact.load().ok())?
    }

    pub fn save<T: Stored>(&self, state: &T) -> Result<(), ArtifactError> {
        Sealed::state(&self.path::<T>(), &self.origin, state)?.commit().map(drop)
    }

    /// For when the work is finished. A file that stays behind does no harm.
    pub fn discard<T: Stored>(&self) {
        if Artifact::open_as(&self.path::<T>(), T::KIND).is_ok() {
            let _ = std::fs::remove_file(self.path::<T>());
        }
    }
}
