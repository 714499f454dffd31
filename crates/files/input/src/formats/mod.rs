//! One module a format, and the choice between them.

mod columnar;
mod delimited;
mod header;
mod json;
mod lines;
mod workbook;

use crate::error::Problem;
use crate::limits;
use crate::options::{Format, ReadOptions};
use crate::rows::RowSource;
use crate::supply::Supply;
use crate::text::Text;

use columnar::Columnar;
use delimited::{Delimited, Dialect};
use json::Json;
use lines::Lines;
use workbook::Workbook;

/// Extensions that promise a binary format, and must not fall back to one post a line.
const BINARY_EXTENSIONS: [&str; 8] =
    ["arrow", "feather", "ipc", "ods", "parquet", "xls", "xlsm", "xlsx"];

pub fn open(supply: &Supply, options: &ReadOptions) -> Result<Box<dyn RowSource>, Problem> {
    if let Some(folder) = supply.path().filter(|path| path.is_dir()) {
        return Ok(Box::new(Columnar::folder(folder)?));
    }
    let opened = supply.open(options.unpack_limit)?;
    if let Some(kind) = columnar::ColumnarKind::of(&opened.magic) {
        return Ok(Box::new(Columnar::file(
            supply.seekable(opened, u64::MAX)?,
            kind,
            options.unpack_limit,
        )?));
    }
    if let Some(container) = workbook::Container::of(&opened.magic) {
        let file = supply.seekable(opened, limits::WORKBOOK_BYTES as u64 + 1)?;
        return Ok(Box::new(Workbook::open(file, container, options)?));
    }
    let text = Text::open(opened.stream, options.encoding.as_deref())?;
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
        Format::Csv | Format::Tsv => {
            let dialect = Dialect::detect(&text, options)?;
            Box::new(Delimited::new(text, dialect))
        }
    })
}

fn detect(extension: &str, text: &Text, options: &ReadOptions) -> Result<Format, Problem> {
    let is_table = || Ok::<_, Problem>(Dialect::detect(text, options)?.is_evident);
    Ok(match extension {
        "json" | "jsonl" | "ndjson" | "js" => Format::Json,
        _ if json::is_evident(text.rest()) => Format::Json,
        "csv" | "tsv" | "tab" | "psv" => Format::Csv,
        _ if lines::is_fasttext(text.rest()) => Format::Fasttext,
        // Posts hold commas and tabs, so only a header makes a table of any other file.
        _ if options.no_header || is_table()? => Format::Csv,
        _ if BINARY_EXTENSIONS.contains(&extension) => {
            let reason = format!("it does not begin as a .{extension} file does");
            return Err(Problem::damaged("table", reason));
        }
        _ => Format::Lines,
    })
}
