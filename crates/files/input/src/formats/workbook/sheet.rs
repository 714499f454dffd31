//! A sheet's rows, with each cell as the text that it shows.

use std::fmt::Write;

use calamine::{Data, DataRef, ExcelDateTime, Reader, Sheets};

use super::{Book, KIND};
use crate::error::{Place, Problem, decode};
use crate::limits;

/// Takes a row's number from 1 and its cells, and says whether to go on.
pub type Visit<'v> = dyn FnMut(u64, &[String]) -> Result<bool, Problem> + 'v;

/// The last row that any spreadsheet has.
const LAST_ROW: u32 = 1 << 20;

/// Visits every row up to the last that holds something.
pub fn each_row(book: &mut Book, sheet: &str, visit: &mut Visit) -> Result<(), Problem> {
    let mut row = Row { index: 0, cells: Vec::new(), width: 0, bytes: 0, visit };
    if let Sheets::Xlsx(book) = book {
        // Cell by cell: one stray cell far from the rest would make the whole grid enormous.
        let mut cells = decode(KIND, || book.worksheet_cells_reader(sheet))?;
        while let Some(cell) = decode(KIND, || cells.next_cell())? {
            let position = cell.get_position();
            let goes_on = match cell.get_value() {
                DataRef::Empty => true,
                DataRef::SharedString(text) => row.set(position, |cell| cell.push_str(text))?,
                other => row.set(position, |cell| show(&other.clone().into(), cell))?,
            };
            if !goes_on {
                return Ok(());
            }
        }
    } else {
        let grid = decode(KIND, || book.worksheet_range(sheet))?;
        let (top, left) = grid.start().unwrap_or_default();
        for (down, across, value) in grid.used_cells() {
            if !row.set((top + down as u32, left + across as u32), |cell| show(value, cell))? {
                return Ok(());
            }
        }
    }
    if row.width > 0 {
        row.end()?;
    }
    Ok(())
}

/// The row being gathered. Its strings are reused.
struct Row<'a, 'v> {
    index: u32,
    cells: Vec<String>,
    width: usize,
    bytes: usize,
    visit: &'a mut Visit<'v>,
}

impl Row<'_, '_> {
    fn set(&mut self, at: (u32, u32), write: impl FnOnce(&mut String)) -> Result<bool, Problem> {
        let (row, column) = (at.0, at.1 as usize);
        let place = Place::Row(u64::from(row) + 1);
        if row < self.index || row >= LAST_ROW {
            return Err(Problem::damaged(KIND, format!("{place} is out of order")));
        }
        if column >= limits::COLUMNS {
            return Err(Problem::ManyColumns(place));
        }
        while self.index < row {
            if !self.end()? {
                return Ok(false);
            }
        }
        self.width = self.width.max(column + 1);
        if self.cells.len() < self.width {
            self.cells.resize(self.width, String::new());
        }
        write(&mut self.cells[column]);
        self.bytes += self.cells[column].len();
        if self.bytes > limits::ROW_BYTES { Err(Problem::LongRow(place)) } else { Ok(true) }
    }

    fn end(&mut self) -> Result<bool, Problem> {
        self.index += 1;
        let cells = &mut self.cells[..self.width];
        let goes_on = (self.visit)(self.index.into(), cells)?;
        cells.iter_mut().for_each(String::clear);
        (self.width, self.bytes) = (0, 0);
        Ok(goes_on)
    }
}

fn show(value: &Data, cell: &mut String) {
    // Past this a float has no room for every digit, and writing them all would invent some.
    const EXACT: f64 = (1u64 << 53) as f64;
    let written = match value {
        Data::Float(number) if number.abs() > EXACT => write!(cell, "{number:E}"),
        Data::DateTime(date) if date.is_datetime() => show_date(date, cell),
        other => write!(cell, "{other}"),
    };
    written.expect("writing to a string cannot fail");
}

fn show_date(date: &ExcelDateTime, cell: &mut String) -> std::fmt::Result {
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    if date.as_f64() < 1.0 {
        write!(cell, "{hour:02}:{minute:02}:{second:02}")
    } else if date.as_f64().fract() == 0.0 {
        write!(cell, "{year:04}-{month:02}-{day:02}")
    } else {
        write!(cell, "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
    }
}
