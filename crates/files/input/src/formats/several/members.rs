//! Which files of a folder or a zip are read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Member;
use crate::error::Problem;
use crate::formats::{self, Content};
use crate::options::ReadOptions;
use crate::supply::Supply;

const TABLES: [&str; 13] = [
    "arrow", "arrows", "csv", "feather", "ipc", "ods", "parquet", "psv", "tab", "tsv", "xls",
    "xlsm", "xlsx",
];
/// An export holds many of these that are about something else.
const TEXTS: [&str; 7] = ["", "js", "json", "jsonl", "log", "ndjson", "txt"];
/// Where Meta and Telegram put the documents that people sent.
const ATTACHMENTS: &str = "files";
/// Each open file holds a batch. The others are opened again when their turn comes.
const KEPT_OPEN: usize = 4;

#[derive(Default)]
pub struct Members {
    pub read: Vec<Member>,
    pub left_out: Vec<String>,
}

impl Members {
    /// A file that the user named has to hold posts.
    pub fn add_named(&mut self, supply: Supply, options: &ReadOptions) -> Result<(), Problem> {
        let name = supply.name();
        let added = formats::open(&supply, options).and_then(|content| match content {
            Content::Files(files) => self.add_files(files, options),
            Content::Rows(source) => {
                Member::new(supply, Path::new(""), source, options).map(|mut it| {
                    it.close_unless(self.read.len() < KEPT_OPEN);
                    self.read.push(it);
                })
            }
        });
        added.map_err(|problem| problem.in_file(&name))
    }

    /// Each file comes with its path inside the folder or the zip.
    pub fn add_files(
        &mut self,
        mut files: Vec<(PathBuf, Supply)>,
        options: &ReadOptions,
    ) -> Result<(), Problem> {
        files.retain(|(path, _)| !is_hidden(path));
        files.sort_by_cached_key(|(path, _)| with_numbers_padded(path));
        let (mut tried, mut zips, mut untried) = (Vec::new(), Vec::new(), Vec::new());
        for (path, supply) in files {
            let extension = supply.extension();
            if extension == "zip" && supply.path().is_some() {
                zips.push(supply);
            } else if may_hold_posts(&supply) && !is_about(&path) {
                let (name, keeps_open) = (supply.name(), self.read.len() + tried.len() < KEPT_OPEN);
                let member = open_member(supply, &path, keeps_open, options);
                tried.push(Tried { path, name, extension, member });
            } else {
                untried.push(supply.name());
            }
        }
        let before = self.read.len();
        self.choose_among(tried)?;
        self.left_out.append(&mut untried);
        zips.into_iter().try_for_each(|zip| self.add_named(zip, options))?;
        if self.read.len() == before { Err(Problem::NoFiles) } else { Ok(()) }
    }

    /// An export comes with settings, logs and attachments. Among other files, one that shows no
    /// posts may only have an unusual name for them, which is for the user to say.
    fn choose_among(&mut self, tried: Vec<Tried>) -> Result<(), Problem> {
        let folder = |path: &Path| path.parent().map(Path::to_owned);
        let exports = tried.iter().filter(|it| it.member.as_ref().is_ok_and(|it| it.is_export));
        let homes: HashSet<_> = exports.map(|it| folder(&it.path)).collect();
        for Tried { path, name, extension, member } in tried {
            let is_apart = path.components().count() > 1 && !homes.contains(&folder(&path));
            let is_attached = path.parent().is_some_and(|it| it.ends_with(ATTACHMENTS));
            let is_accessory = extension == "js"
                || (!homes.is_empty() && is_apart && (is_attached || TEXTS.contains(&&*extension)));
            match member {
                Ok(member) if member.is_export => self.read.push(member),
                _ if is_accessory => self.left_out.push(name),
                Ok(member) if extension.is_empty() && member.is_lines => self.left_out.push(name),
                Ok(member) => self.read.push(member),
                Err(Problem::NotText | Problem::Foreign(_)) if extension.is_empty() => {
                    self.left_out.push(name);
                }
                Err(
                    Problem::WhichColumn { .. }
                    | Problem::WhichSheet { .. }
                    | Problem::NestedColumn { .. },
                ) if !homes.is_empty() => {
                    self.left_out.push(name);
                }
                Err(problem) => return Err(problem.in_file(&name)),
            }
        }
        Ok(())
    }
}

/// Each with its path inside the folder.
pub fn files_in(folder: &Path) -> Result<Vec<(PathBuf, Supply)>, Problem> {
    let mut files = Vec::new();
    let is_shown = |entry: &DirEntry| !is_hidden(Path::new(entry.file_name()));
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_shown) {
        let path = entry.map_err(std::io::Error::from)?.into_path();
        if let (true, Ok(inside)) = (path.is_file(), path.strip_prefix(folder)) {
            files.push((inside.to_owned(), Supply::Path(path.clone())));
        }
    }
    Ok(files)
}

pub fn may_hold_posts(supply: &Supply) -> bool {
    let extension = supply.extension();
    TABLES.iter().chain(&TEXTS).any(|known| *known == extension)
}

struct Tried {
    path: PathBuf,
    name: String,
    extension: String,
    member: Result<Member, Problem>,
}

fn open_member(
    supply: Supply,
    path: &Path,
    keeps_open: bool,
    options: &ReadOptions,
) -> Result<Member, Problem> {
    let source = formats::open_rows(&supply, options)?;
    let mut member = Member::new(supply, path, source, options)?;
    member.close_unless(keeps_open);
    Ok(member)
}

/// What programs leave beside data, such as `_SUCCESS` and `__MACOSX`. WhatsApp's is `_chat.txt`.
fn is_hidden(path: &Path) -> bool {
    path.iter().map(|name| name.to_string_lossy()).any(|name| {
        name.starts_with(['.', '~'])
            || (name.starts_with('_') && !name.ends_with(".txt"))
            || name.ends_with("skipped.jsonl")
    })
}

fn is_about(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    ["readme", "license", "leeme", "léeme"].contains(&&*stem)
}

/// So that part-2 comes before part-10, and tweets.js before tweets-part1.js.
fn with_numbers_padded(path: &Path) -> (String, PathBuf) {
    let name = path.with_extension("").to_string_lossy().into_owned();
    let runs = name.as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    let pad = |run: &[u8]| match String::from_utf8_lossy(run) {
        digits if run[0].is_ascii_digit() => format!("{digits:0>20}"),
        other => other.into_owned(),
    };
    (runs.map(pad).collect(), path.to_owned())
}
