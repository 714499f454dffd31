//! Content stamps. Timestamps cannot tell an edit from a checkout, nor see a changed setting.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bronca_artifact::{checksum, checksum_file};

/// The checksum of a file, or of the files below a folder.
pub fn of_path(path: &Path) -> Result<String> {
    if !path.is_dir() {
        return Ok(checksum_file(path)?);
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut entries = entries.collect::<Result<Vec<_>>>()?;
    entries.sort();
    of_paths(&entries)
}

pub fn of_paths(paths: &[PathBuf]) -> Result<String> {
    let checksums = paths.iter().map(|path| of_path(path)).collect::<Result<String>>()?;
    Ok(checksum(checksums.as_bytes()))
}

/// The checksum of every source, word list and kernel that Cargo compiled into a binary.
pub fn of_code(binary: &Path) -> Result<String> {
    let list = binary.with_extension("d");
    let rule = fs::read_to_string(&list)
        .with_context(|| format!("cannot read {}: run `make build`", list.display()))?;
    let (_, sources) = rule.trim_end().split_once(": ").unwrap_or_default();
    // Cargo parts paths with spaces, and escapes those within a path.
    let sources = sources.replace("\\ ", "\0");
    let sources = sources.split(' ').map(|source| PathBuf::from(source.replace('\0', " ")));
    // Every binary holds every built-in recipe, yet a stage depends on one section of one.
    let is_recipe = |source: &PathBuf| source.parent().is_some_and(|dir| dir.ends_with("recipes"));
    of_paths(&sources.filter(|source| !is_recipe(source)).collect::<Vec<_>>())
}
