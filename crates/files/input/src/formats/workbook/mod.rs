//! xlsx, xls and ods. A workbook cannot be streamed, so its size has a limit.

mod sheet;
mod size;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufReader, Seek};

use calamine::{Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsx};

use super::header::{Body, Header, SAMPLE_ROWS, filled_width, is_empty};
use crate::error::{Place, Problem, decode};
use crate::limits;
use crate::notes::Note;
use crate::options::ReadOptions;
use crate::rows::{RawRows, RowSource};
use crate::unpacking::UnpackLimit;
use sheet::each_row;

const KIND: &str = "workbook";

type Book = Sheets<BufReader<File>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Zip,
    /// Microsoft's compound file, which holds an xls.
    Compound,
}

impl Container {
    pub fn of(magic: &[u8]) -> Option<Self> {
        match magic {
            [b'P', b'K', 3, 4, ..] => Some(Self::Zip),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Self::Compound),
            _ => None,
        }
    }
}

pub struct Workbook {
    sheet: String,
    body: Body,
    batches: VecDeque<RawRows>,
}

impl Workbook {
    pub fn open(file: File, container: Container, options: &ReadOptions) -> Result<Self, Problem> {
        let mut book = open_book(file, container, options.unpack_limit)?;
        let sheet = choose_sheet(&mut book, options)?;
        let mut header = Header::find(&first_rows(&mut book, &sheet)?, options);
        // Cells cannot slip in a sheet, so one beyond the header is a note and not a fault.
        header.widen(measure_width(&mut book, &sheet, options.unpack_limit)?);
        let (mut body, mut batches) = (Body::new(header), VecDeque::new());
        each_row(&mut book, &sheet, &mut |number, cells| {
            if body.is_data(is_empty(cells.iter().map(String::as_str))) {
                // A sheet does not store the empty cells at a row's end.
                let cell = |column: usize| cells.get(column).map_or("", String::as_str);
                let padded = (0..cells.len().max(body.rows.width())).map(cell);
                body.add(Place::Row(number), padded, || cells.join("\t").into_bytes());
            }
            if body.rows.is_full() {
                batches.push_back(body.rows.finish()?);
            }
            Ok(true)
        })?;
        Ok(Self { sheet, body, batches })
    }
}

impl RowSource for Workbook {
    fn describe(&self) -> String {
        format!("sheet {:?} of a workbook", self.sheet)
    }

    fn next_rows(&mut self) -> Result<RawRows, Problem> {
        self.batches.pop_front().map_or_else(|| self.body.rows.finish(), Ok)
    }

    fn notes(&self) -> Vec<Note> {
        self.body.notes()
    }
}

fn open_book(mut file: File, container: Container, limit: UnpackLimit) -> Result<Book, Problem> {
    limit.check_workbook(file.metadata()?.len())?;
    file.rewind()?;
    if container == Container::Compound {
        return decode(KIND, || Xls::new(BufReader::new(file)).map(Sheets::Xls));
    }
    let is_ods = size::check_archive(&file, limit)?;
    file.rewind()?;
    if is_ods {
        decode(KIND, || Ods::new(BufReader::new(file)).map(Sheets::Ods))
    } else {
        decode(KIND, || Xlsx::new(BufReader::new(file)).map(Sheets::Xlsx))
    }
}

fn choose_sheet(book: &mut Book, options: &ReadOptions) -> Result<String, Problem> {
    let all = book.sheet_names();
    if let Some(typed) = &options.sheet {
        let by_name = all.iter().find(|name| name.to_lowercase() == typed.to_lowercase());
        let by_number = || all.get(typed.parse::<usize>().ok()?.checked_sub(1)?);
        return by_name.or_else(by_number).cloned().ok_or_else(|| Problem::WhichSheet {
            reason: format!("no sheet is called {typed:?}"),
            sheets: all.clone(),
        });
    }
    let (mut filled, mut with_posts) = (Vec::new(), Vec::new());
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let rows = first_rows(book, &sheet.name)?;
        if Header::find(&rows, options).names_text {
            with_posts.push(sheet.name.clone());
        }
        if !rows.is_empty() {
            filled.push(sheet.name);
        }
    }
    let mut sheets = if with_posts.is_empty() { filled } else { with_posts };
    match sheets.len() {
        0 => all.first().cloned().ok_or_else(|| Problem::damaged(KIND, "it has no sheets")),
        1 => Ok(sheets.remove(0)),
        _ => Err(Problem::WhichSheet { reason: "several sheets could hold posts".into(), sheets }),
    }
}

/// Also refuses a sheet that would be too large with every shared string and gap written out.
fn measure_width(book: &mut Book, sheet: &str, limit: UnpackLimit) -> Result<usize, Problem> {
    let (mut width, mut rows, mut text) = (0, 0, 0);
    each_row(book, sheet, &mut |_, cells| {
        width = width.max(filled_width(cells));
        rows += usize::from(!cells.is_empty());
        text += cells.iter().map(String::len).sum::<usize>();
        let bytes = text + rows * width * size_of::<i32>();
        limit.check_workbook(bytes as u64).map(|()| true)
    })?;
    Ok(width)
}

/// The first rows that are not empty, all of one width.
fn first_rows(book: &mut Book, sheet: &str) -> Result<Vec<Vec<String>>, Problem> {
    let (mut rows, mut bytes) = (Vec::new(), 0);
    each_row(book, sheet, &mut |_, cells| {
        if !is_empty(cells.iter().map(String::as_str)) {
            bytes += cells.iter().map(String::len).sum::<usize>();
            rows.push(cells.to_vec());
        }
        Ok(rows.len() < SAMPLE_ROWS && bytes < limits::BATCH_BYTES)
    })?;
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    rows.iter_mut().for_each(|row| row.resize(width, String::new()));
    Ok(rows)
}
