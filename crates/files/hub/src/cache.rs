//! One model's place in Hugging Face's cache: `models--OWNER--NAME/snapshots/COMMIT/FILE`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::FILES;

pub struct Shelf(PathBuf);

/// Names and commits become parts of paths, so nothing else may pass for one.
pub fn is_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    name.split('/').count() <= 2 && name.split('/').all(is_part)
}

pub fn is_hash(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

impl Shelf {
    pub fn new(cache: &Path, name: &str) -> Self {
        Self(cache.join(format!("models--{}", name.replace('/', "--"))))
    }

    pub fn snapshot(&self, commit: &str) -> PathBuf {
        self.0.join("snapshots").join(commit)
    }

    /// A snapshot with every file: the main branch's if that is one.
    pub fn complete(&self) -> Option<PathBuf> {
        let main = fs::read_to_string(self.0.join("refs/main")).ok();
        let main = main.filter(|commit| is_hash(commit, 40)).map(|commit| self.snapshot(&commit));
        let entries = fs::read_dir(self.0.join("snapshots")).ok()?;
        let mut others: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        others.sort();
        let is_complete = |folder: &PathBuf| FILES.iter().all(|file| folder.join(file).is_file());
        main.into_iter().chain(others).find(is_complete)
    }
}
