//! Standard output, or a file that appears only once it is whole.

use std::io::{self, Stdout, Write};

use bronca_artifact::{ArtifactError, PendingFile};

pub enum Destination {
    StandardOutput(Stdout),
    File(PendingFile),
}

impl Destination {
    pub fn commit(self) -> Result<(), ArtifactError> {
        match self {
            Self::StandardOutput(_) => Ok(()),
            Self::File(file) => file.commit(),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::StandardOutput(out) => out.write(bytes),
            Self::File(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::StandardOutput(out) => out.flush(),
            Self::File(file) => file.flush(),
        }
    }
}
