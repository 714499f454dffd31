//! A model on disk: `model.parquet` lists the members and the checksum of every other file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use bronca_table::{Stored, Table, TableError};
use serde::{Deserialize, Serialize};

use crate::contents::Contents;
use crate::pending::PendingFolder;
use crate::{Artifact, ArtifactError, Origin, PendingFile, Sealed, checksum, write_file};

pub const RECIPE_FILE: &str = "recipe.toml";
pub const CARD_FILE: &str = "model-card.md";

/// Whose a file is: the whole model's, or that of the member at an index.
#[derive(Clone, Copy)]
pub enum Owner {
    Model,
    Member(usize),
}

impl Owner {
    /// Names are made here and never read from a file, so no model can point outside its folder.
    fn file_name(self, kind: &str) -> String {
        match self {
            Self::Model => format!("{kind}.parquet"),
            Self::Member(index) => format!("member-{}.{kind}.parquet", index + 1),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    /// The kind of each.
    members: Vec<String>,
    /// By member, then by head. The model's margins are the weighted sum of its members'.
    weights: Vec<Vec<f32>>,
    #[serde(skip)]
    checksums: BTreeMap<String, String>,
}

impl Stored for Manifest {
    const KIND: &'static str = "model";

    fn to_table(&self) -> Table {
        Table::new()
            .with_header(self)
            .with_column("file", self.checksums.keys().cloned())
            .with_column("checksum", self.checksums.values().cloned())
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let files = table.column("file")?.into_iter();
        let manifest =
            Self { checksums: files.zip(table.column("checksum")?).collect(), ..table.header()? };
        if manifest.members.is_empty() || manifest.members.len() != manifest.weights.len() {
            return Err(TableError::Invalid("it lists no member, or one without a weight".into()));
        }
        Ok(manifest)
    }
}

/// The names and bytes of a model's files, inside the program.
pub type CompiledFiles = &'static [(&'static str, &'static [u8])];

/// A model folder, open for reading.
pub struct ModelFolder {
    manifest: Manifest,
    artifact: Artifact,
    files: FolderFiles,
}

impl ModelFolder {
    pub fn open(folder: &Path) -> Result<Self, ArtifactError> {
        if !Self::is_at(folder) {
            return Err(ArtifactError::NotAModel { path: folder.to_owned() });
        }
        Self::of(FolderFiles { folder: folder.to_owned(), compiled: None })
    }

    /// `name` stands for the folder in messages.
    pub fn compiled_in(name: &Path, files: CompiledFiles) -> Result<Self, ArtifactError> {
        Self::of(FolderFiles { folder: name.to_owned(), compiled: Some(files) })
    }

    fn of(files: FolderFiles) -> Result<Self, ArtifactError> {
        let artifact = files.artifact(&Owner::Model.file_name(Manifest::KIND), Manifest::KIND)?;
        Ok(Self { manifest: artifact.load()?, artifact, files })
    }

    /// Whether `folder` claims to be a model, whole or not.
    pub fn is_at(folder: &Path) -> bool {
        folder.join(Owner::Model.file_name(Manifest::KIND)).exists()
    }

    pub fn members(&self) -> &[String] {
        &self.manifest.members
    }

    pub fn weights(&self) -> &[Vec<f32>] {
        &self.manifest.weights
    }

    pub fn manifest(&self) -> &Artifact {
        &self.artifact
    }

    pub fn origin(&self) -> &Origin {
        self.artifact.origin()
    }

    pub fn artifact(&self, owner: Owner, kind: &str) -> Result<Artifact, ArtifactError> {
        let name = owner.file_name(kind);
        let part = self.files.artifact(&name, kind)?;
        if self.manifest.checksums.get(&name).is_none_or(|listed| listed != part.checksum()) {
            return Err(part.damaged("it belongs to another model"));
        }
        Ok(part)
    }

    pub fn load<T: Stored>(&self, owner: Owner) -> Result<T, ArtifactError> {
        self.artifact(owner, T::KIND)?.load()
    }

    pub fn has(&self, owner: Owner, kind: &str) -> bool {
        self.lists(&owner.file_name(kind))
    }

    pub fn card(&self) -> Result<String, ArtifactError> {
        let contents = self.files.contents(CARD_FILE)?;
        let path = self.files.folder.join(CARD_FILE);
        let bytes = contents.read(0..contents.len()).map_err(ArtifactError::read(&path))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Whether `name` is one of this model's files.
    fn lists(&self, name: &str) -> bool {
        self.manifest.checksums.contains_key(name) || name == Owner::Model.file_name(Manifest::KIND)
    }
}

struct FolderFiles {
    folder: PathBuf,
    compiled: Option<CompiledFiles>,
}

impl FolderFiles {
    fn artifact(&self, name: &str, kind: &str) -> Result<Artifact, ArtifactError> {
        Artifact::of(&self.folder.join(name), self.contents(name)?)?.require_kind(kind)
    }

    fn contents(&self, name: &str) -> Result<Contents, ArtifactError> {
        let path = &self.folder.join(name);
        let unreadable = ArtifactError::read(path);
        if let Some(files) = self.compiled {
            let found = files.iter().find(|file| file.0 == name);
            let (_, bytes) = found.ok_or_else(|| unreadable(io::ErrorKind::NotFound.into()))?;
            return Ok(Contents::InMemory(bytes::Bytes::from_static(bytes)));
        }
        if !path.symlink_metadata().map_err(&unreadable)?.is_file() {
            return Err(ArtifactError::damaged(path, "a link or folder stands in its place"));
        }
        File::open(path).map(Contents::OnDisk).map_err(unreadable)
    }
}

/// Builds a model folder, which replaces an earlier one only when it is complete.
pub struct ModelWriter {
    target: PathBuf,
    folder: PendingFolder,
    manifest: Manifest,
}

impl ModelWriter {
    /// Call this before training, so that a bad target is refused before the work is done.
    pub fn create(target: &Path) -> Result<Self, ArtifactError> {
        require_replaceable(target)?;
        let folder = PendingFolder::create(target)?;
        Ok(Self { target: target.to_owned(), folder, manifest: Manifest::default() })
    }

    /// `weights` has one for each head.
    pub fn add_member(&mut self, kind: &str, weights: Vec<f32>) -> Owner {
        self.manifest.members.push(kind.to_owned());
        self.manifest.weights.push(weights);
        Owner::Member(self.manifest.members.len() - 1)
    }

    pub fn add<T: Stored>(&mut self, owner: Owner, state: &T) -> Result<(), ArtifactError> {
        self.add_with(owner, T::KIND, |path, origin| Sealed::state(path, origin, state))
    }

    /// Adds a file that `seal` writes, at the path and with the origin that it is given.
    pub fn add_with(
        &mut self,
        owner: Owner,
        kind: &str,
        seal: impl FnOnce(&Path, &Origin) -> Result<Sealed, ArtifactError>,
    ) -> Result<(), ArtifactError> {
        let name = owner.file_name(kind);
        let sealed = seal(&self.folder.path().join(&name), &Origin::new(Manifest::KIND))?;
        self.manifest.checksums.insert(name, sealed.commit()?);
        Ok(())
    }

    /// Adds a copy of an artifact.
    pub fn add_copy(&mut self, owner: Owner, artifact: &Artifact) -> Result<(), ArtifactError> {
        let name = owner.file_name(artifact.kind());
        let path = self.folder.path().join(&name);
        let mut copy = PendingFile::create(&path)?;
        artifact.contents.copy_to(&mut copy).map_err(ArtifactError::write(&self.target))?;
        copy.commit()?;
        self.manifest.checksums.insert(name, artifact.checksum().to_owned());
        Ok(())
    }

    /// Adds a text file for people, which scoring never reads.
    pub fn add_text(&mut self, name: &'static str, text: &str) -> Result<(), ArtifactError> {
        write_file(&self.folder.path().join(name), text.as_bytes())?;
        self.manifest.checksums.insert(name.to_owned(), checksum(text.as_bytes()));
        Ok(())
    }

    pub fn commit(self, origin: &Origin) -> Result<(), ArtifactError> {
        let path = self.folder.path().join(Owner::Model.file_name(Manifest::KIND));
        Sealed::state(&path, origin, &self.manifest)?.commit()?;
        // Training is long, and files may have been put there since it began.
        require_replaceable(&self.target)?;
        self.folder.commit()
    }
}

/// A target may be absent, an empty folder, or a model with nothing of the user's inside.
fn require_replaceable(target: &Path) -> Result<(), ArtifactError> {
    if !target.exists() {
        return Ok(());
    }
    let model = ModelFolder::open(target).ok();
    let is_ours = |entry: io::Result<fs::DirEntry>| match (&model, entry) {
        (Some(model), Ok(entry)) => model.lists(&entry.file_name().to_string_lossy()),
        _ => false,
    };
    if fs::read_dir(target).is_ok_and(|mut entries| entries.all(is_ours)) {
        return Ok(());
    }
    let expected = "a folder that holds a model and nothing else";
    Err(ArtifactError::InTheWay { path: target.to_owned(), expected })
}
