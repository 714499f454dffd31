//! Measures a zipped workbook before the library unpacks it into memory.

use std::fs::File;
use std::io::{BufRead, BufReader};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::KIND;
use crate::error::{Problem, decode};
use crate::limits;
use crate::unpacking::UnpackLimit;

const LIMIT: u64 = limits::WORKBOOK_BYTES as u64;
/// What the library spends on a cell of an ods grid, empty or not: a value, a formula and a copy.
const CELL_BYTES: u64 = 96;

/// Says whether the archive is an ods.
pub fn check_archive(file: &File, limit: UnpackLimit) -> Result<bool, Problem> {
    let mut archive = decode(KIND, || ZipArchive::new(BufReader::new(file)))?;
    let is_ods = archive.index_for_name("content.xml").is_some();
    // The library refuses an entry that outgrows its declared size.
    let mut bytes = 0u64;
    for index in 0..archive.len() {
        let declared = decode(KIND, || archive.by_index_raw(index))?.size();
        bytes = bytes.saturating_add(declared);
        limit.check_workbook(bytes)?;
    }
    if is_ods {
        let content = BufReader::new(decode(KIND, || archive.by_name("content.xml"))?);
        limit.check_workbook(decode(KIND, || expanded_bytes(content))?)?;
    }
    Ok(is_ods)
}

/// An ods says "repeat this cell" and "repeat this row", so a few bytes can stand for gigabytes.
fn expanded_bytes(content: impl BufRead) -> Result<u64, quick_xml::Error> {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    let mut size = Expansion::default();
    while size.bytes() <= LIMIT {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => size.open(&tag),
            Event::Text(text) => size.fill(text.len() as u64),
            Event::Eof => break,
            _ => {}
        }
    }
    Ok(size.bytes())
}

#[derive(Default)]
struct Expansion {
    /// Text so far, and the grids of earlier sheets.
    settled: u64,
    /// The row and the column at which the current repeats end, and how many they are.
    row: (u64, u64),
    column: (u64, u64),
    /// The extent of this sheet's filled cells.
    height: u64,
    width: u64,
}

impl Expansion {
    fn bytes(&self) -> u64 {
        self.settled.saturating_add(self.height.saturating_mul(self.width * CELL_BYTES))
    }

    fn open(&mut self, tag: &BytesStart) {
        let count = |name: &str| {
            let attribute = tag.try_get_attribute(name).ok().flatten();
            attribute.and_then(|found| found.value.parse::<u64>().ok()).unwrap_or(1).min(1 << 20)
        };
        match tag.name().0 {
            "table:table" => *self = Self { settled: self.bytes(), ..Self::default() },
            "table:table-row" => {
                let repeats = count("table:number-rows-repeated");
                (self.row, self.column) = ((self.row.0 + repeats, repeats), (0, 0));
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let repeats = count("table:number-columns-repeated");
                self.column = (self.column.0 + repeats, repeats);
                if tag.contains("value") || tag.contains("formula") {
                    self.fill(tag.len() as u64);
                }
            }
            "text:s" => self.fill(count("text:c")),
            _ => {}
        }
    }

    fn fill(&mut self, bytes: u64) {
        self.settled =
            self.settled.saturating_add(bytes.saturating_mul(self.row.1 * self.column.1));
        (self.height, self.width) = (self.row.0, self.width.max(self.column.0));
    }
}
