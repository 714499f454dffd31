//! One run of one stage binary, skipped if nothing that it depends on has changed.

use std::env::consts::EXE_EXTENSION;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use bronca_artifact::{checksum, write_file};
use bronca_stage::{Seed, note};

use crate::stamp;

/// A job's output, with the stamp of all that went into it.
#[derive(Clone)]
pub struct Made {
    pub path: PathBuf,
    stamp: String,
}

pub struct Job {
    stage: &'static str,
    /// The recipe that it runs for, if it is not common to all.
    system: Option<String>,
    arguments: Vec<OsString>,
    /// What decides the output, besides the code and the user's files.
    causes: Vec<String>,
    files: Vec<PathBuf>,
    /// The files that it writes, where those are not just its `--out`.
    outputs: Outputs,
}

enum Outputs {
    Out,
    Within(&'static [&'static str]),
    AlsoBeside(&'static str),
}

impl Job {
    pub fn new(stage: &'static str) -> Self {
        let (arguments, causes, files) = Default::default();
        Self { stage, system: None, arguments, causes, files, outputs: Outputs::Out }
    }

    /// The stage follows the recipe in `file`, of which `settings` concern it.
    pub fn recipe(self, file: &Path, settings: String) -> Self {
        self.path(Some("--recipe"), file).cause(settings)
    }

    pub fn of_system(self, name: &str) -> Self {
        Self { system: Some(name.to_owned()), ..self }
    }

    pub fn argument(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.arguments.push(argument.as_ref().to_owned());
        self.cause(argument.as_ref().display().to_string())
    }

    pub fn seed(self, seed: Seed) -> Self {
        self.argument("--seed").argument(seed.value.to_string())
    }

    /// One of the user's files. Its content counts, and its name, which can decide its format.
    pub fn file(self, flag: Option<&str>, path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().display();
        self.reads(path).path(flag, path).cause(format!("{flag:?} {name}"))
    }

    /// A file or folder of the user's whose content counts.
    pub fn reads(mut self, path: &Path) -> Self {
        self.files.push(path.to_owned());
        self
    }

    pub fn files<'a>(self, flag: &str, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        paths.into_iter().fold(self, |job, path| job.file(Some(flag), path))
    }

    /// An earlier job's output is an argument of this one.
    pub fn after(self, flag: Option<&str>, earlier: &Made) -> Self {
        self.path(flag, &earlier.path).depends_on(earlier)
    }

    pub fn depends_on(self, earlier: &Made) -> Self {
        self.cause(earlier.stamp.clone())
    }

    /// Its `--out` is a folder that others write to as well.
    pub fn writes_only(self, names: &'static [&'static str]) -> Self {
        Self { outputs: Outputs::Within(names), ..self }
    }

    pub fn also_writes(self, extension: &'static str) -> Self {
        Self { outputs: Outputs::AlsoBeside(extension), ..self }
    }

    /// An argument whose spelling does not count, so that the output folder can be moved.
    pub fn path(mut self, flag: Option<&str>, path: &Path) -> Self {
        self.arguments.extend(flag.map(OsString::from).into_iter().chain([path.into()]));
        self
    }

    pub fn cause(mut self, cause: String) -> Self {
        self.causes.push(cause);
        self
    }

    fn name(&self) -> String {
        self.system
            .as_ref()
            .map_or(self.stage.to_owned(), |system| format!("{} {system}", self.stage))
    }

    fn outputs(&self, out: &Path) -> Vec<PathBuf> {
        match self.outputs {
            Outputs::Out => vec![out.to_owned()],
            Outputs::Within(names) => names.iter().map(|name| out.join(name)).collect(),
            Outputs::AlsoBeside(extension) => vec![out.to_owned(), out.with_extension(extension)],
        }
    }
}

pub struct Runner {
    binaries: PathBuf,
    lock_file: PathBuf,
    stamps: PathBuf,
    idle: bool,
}

impl Runner {
    pub fn new(binaries: &Path, lock_file: &Path, stamps: &Path) -> Self {
        let [binaries, lock_file, stamps] = [binaries, lock_file, stamps].map(Path::to_owned);
        Self { binaries, lock_file, stamps, idle: true }
    }

    pub fn is_idle(&self) -> bool {
        self.idle
    }

    pub fn run(&mut self, job: Job, out: &Path) -> Result<Made> {
        for file in &job.files {
            // A pipe would be used up by its checksum.
            ensure!(
                file.is_file() || file.is_dir(),
                "{} is not a file: check its path",
                file.display()
            );
        }
        let binary = self.binaries.join(job.stage).with_extension(EXE_EXTENSION);
        let (code, libraries) = (stamp::of_code(&binary)?, stamp::of_path(&self.lock_file)?);
        let causes = (code, libraries, stamp::of_paths(&job.files)?, &job.causes);
        let stamp = checksum(format!("{causes:?}").as_bytes());

        // The record covers the outputs too, so that one deleted or edited is made again.
        let record = || stamp::of_paths(&job.outputs(out)).map(|made| format!("{stamp} {made}\n"));
        let record_file = self.stamps.join(job.name().replace(' ', "."));
        let recorded = fs::read_to_string(&record_file).ok();
        if recorded.is_none() || recorded != record().ok() {
            self.idle = false;
            note(format!("== {}", job.name()));
            let threads = rayon::current_num_threads().to_string();
            let status = Command::new(&binary)
                .args(&job.arguments)
                .args(["--threads", &threads, "--out"])
                .arg(out)
                .status()
                .with_context(|| format!("cannot run {}", binary.display()))?;
            match status.code() {
                Some(0) => write_file(&record_file, record()?.as_bytes())?,
                // The stage has said what is wrong.
                Some(code) => std::process::exit(code),
                None => bail!("{} was stopped by {status}", job.stage),
            }
        }
        Ok(Made { path: out.to_owned(), stamp })
    }
}
