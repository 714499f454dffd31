//! One module a format, and the choice between them.

mod columnar;
mod delimited;
mod header;
mod json;
mod lines;
mod passes;
mod several;
mod whatsapp;
mod workbook;

use std::path::{Path, PathBuf};

use crate::error::Problem;
use crate::limits;
use crate::options::{Format, ReadOptions};
use crate::rows::RowSource;
use crate::supply::{Archive, Supply};
use crate::text::Text;

use columnar::{Columnar, ColumnarKind};
use delimited::{Delimited, Dialect};
use json::Json;
use lines::Lines;
use several::Several;
use whatsapp::Chat;
use workbook::{Container, Workbook};

/// Extensions that promise a binary format, and must not fall back to one post a line.
#[rustfmt::skip]
const BINARY_EXTENSIONS: [&str; 15] = [
    "7z", "arrow", "br", "bz2", "feather", "ipc", "lz4", "ods", "parquet", "rar", "xls", "xlsm",
    "xlsx", "xz", "zip",
];
/// How the files begin that people mistake for posts. Others give themselves away by their bytes.
const FOREIGN: [(&[u8], &str); 8] = [
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "an RTF document"),
    (b"BZh91AY&", "packed with bzip2"),
    (b"\xfd7zXZ", "packed with xz"),
    (b"7z\xbc\xaf", "packed with 7-Zip"),
    (b"Rar!\x1a", "packed with RAR"),
    (b"\x04\x22\x4d\x18", "packed with LZ4"),
    (b"PK\x05\x06", "an empty zip"),
];

enum Content {
    Rows(Box<dyn RowSource>),
    /// Those of a folder or a zip, each with its path inside that.
    Files(Vec<(PathBuf, Supply)>),
}

/// One table of all that the supplies hold.
pub fn open_all(
    supplies: Vec<Supply>,
    options: &ReadOptions,
) -> Result<Box<dyn RowSource>, Problem> {
    let several = match &supplies[..] {
        [supply] => match open(supply, options)? {
            Content::Rows(source) => return Ok(source),
            Content::Files(files) => {
                let is_zip = !supply.path().is_some_and(Path::is_dir);
                Several::open(options, is_zip, |members, options| members.add_files(files, options))
            }
        },
        _ => Several::open(options, false, |members, options| {
            supplies.into_iter().try_for_each(|supply| members.add_named(supply, options))
        }),
    };
    Ok(Box::new(several?))
}

/// A zip in a zip is not opened, so that none can hold itself.
fn open_rows(supply: &Supply, options: &ReadOptions) -> Result<Box<dyn RowSource>, Problem> {
    match open(supply, options)? {
        Content::Rows(source) => Ok(source),
        Content::Files(_) => Err(Problem::Foreign("a zip under another name")),
    }
}

fn open(supply: &Supply, options: &ReadOptions) -> Result<Content, Problem> {
    if let Some(folder) = supply.path().filter(|path| path.is_dir()) {
        return several::files_in(folder).map(Content::Files);
    }
    let (opened, limit) = (supply.open(options)?, options.unpack_limit);
    if let Some((_, kind)) = FOREIGN.iter().find(|(magic, _)| opened.magic.starts_with(magic)) {
        return Err(Problem::Foreign(kind));
    }
    let source: Box<dyn RowSource> = if let Some(kind) = ColumnarKind::of(&opened.magic) {
        Box::new(Columnar::open(supply.seekable(opened, u64::MAX)?, kind, limit)?)
    } else if let Some(container) = Container::of(&opened.magic) {
        let is_zip = container == Container::Zip;
        let most = if is_zip { u64::MAX } else { limits::WORKBOOK_BYTES as u64 + 1 };
        let file = supply.seekable(opened, most)?;
        let archive = is_zip.then(|| Archive::open(&file)).transpose()?;
        if let Some(archive) = archive.filter(|archive| !archive.is_workbook()) {
            return archive
                .files(&supply.name(), limit, several::may_hold_posts)
                .map(Content::Files);
        }
        Box::new(Workbook::open(file, container, options)?)
    } else {
        let text = Text::open(opened.stream, options.encoding.as_deref(), opened.is_live)?;
        open_text(supply, text, options)?
    };
    Ok(Content::Rows(source))
}

fn open_text(
    supply: &Supply,
    mut text: Text,
    options: &ReadOptions,
) -> Result<Box<dyn RowSource>, Problem> {
    while text.is_live() && has_only_a_header(&text, options)? && text.extend()? {}
    let format = match options.format {
        Some(format) => format,
        None => detect(&supply.extension(), &text, options)?,
    };
    // An empty file has no header to find columns in, and no posts.
    if format != Format::Lines && text.rest().trim_ascii().is_empty() {
        return Ok(Box::new(Lines::plain(Text::empty())));
    }
    Ok(match format {
        Format::Lines => Box::new(Lines::plain(text)),
        Format::Fasttext => Box::new(Lines::fasttext(text)),
        Format::Json => Box::new(Json::open(supply, text, options)?),
        Format::Whatsapp => Box::new(Chat::open(supply, text, options)?),
        Format::Csv | Format::Tsv => {
            let dialect = Dialect::detect(&text, options)?;
            Box::new(Delimited::new(text, dialect))
        }
    })
}

/// A stream's layout shows only with its first post, and no post waits while we wait for that.
fn has_only_a_header(text: &Text, options: &ReadOptions) -> Result<bool, Problem> {
    let head = text.head();
    let lines = head.rest().trim_ascii();
    Ok(match options.format {
        Some(Format::Lines) => false,
        _ if lines.is_empty() => true,
        _ if lines.contains(&b'\n') || lines.starts_with(b"{") => false,
        Some(Format::Csv | Format::Tsv) => !options.no_header,
        Some(_) => false,
        None => Dialect::detect(text, options)?.header.names_text,
    })
}

fn detect(extension: &str, text: &Text, options: &ReadOptions) -> Result<Format, Problem> {
    let is_table = || Ok::<_, Problem>(Dialect::detect(text, options)?.is_evident);
    Ok(match extension {
        _ if is_markup(text.rest()) => return Err(Problem::Foreign("HTML or XML")),
        "json" | "jsonl" | "ndjson" | "js" => Format::Json,
        _ if json::is_evident(text.rest()) => Format::Json,
        "csv" | "tsv" | "tab" | "psv" => Format::Csv,
        _ if lines::is_fasttext(text.rest()) => Format::Fasttext,
        _ if options.no_header => Format::Csv,
        // Posts hold commas and tabs, so only a header makes a table of any other file.
        _ if is_table()? => Format::Csv,
        _ if whatsapp::is_evident(text.head())? => Format::Whatsapp,
        _ if BINARY_EXTENSIONS.contains(&extension) => {
            let reason = format!("it does not begin as a .{extension} file does");
            return Err(Problem::damaged("table", reason));
        }
        _ => Format::Lines,
    })
}

/// Telegram and Meta export HTML unless they are asked for JSON.
fn is_markup(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let begins = |start: &&str| {
        head.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
    };
    ["<!doctype html", "<html>", "<html ", "<?xml "].iter().any(begins)
}
