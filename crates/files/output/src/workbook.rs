//! xlsx. Its cells have types, so a post is never a formula and an id never a number.

use std::io;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, SchemaRef};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, XlsxError};

use crate::cells::{ColumnText, in_utc};
use crate::destination::Destination;
use crate::error::Setback;
use crate::writer::TableSink;

/// `id` and `text`, which are text whatever they look like.
const TEXT_COLUMNS: u16 = 2;
const WIDTHS: [u16; 4] = [21, 80, 13, 13];
/// Excel shows and keeps this many.
const EXACT_DIGITS: usize = 15;

pub struct WorkbookSink {
    book: rust_xlsxwriter::Workbook,
    destination: Destination,
    last_row: u32,
}

impl WorkbookSink {
    pub fn open(
        destination: Destination,
        schema: &SchemaRef,
    ) -> Result<Box<dyn TableSink>, Setback> {
        let book = new_book(schema).map_err(|error| failure(error, 0))?;
        Ok(Box::new(Self { book, destination, last_row: 0 }))
    }
}

impl TableSink for WorkbookSink {
    fn write(&mut self, table: &RecordBatch) -> Result<(), Setback> {
        let columns = in_utc(table)?;
        let mut cells = ColumnText::of_each(&columns)?;
        let sheet = &mut self.book.worksheets_mut()[0];
        for index in 0..table.num_rows() {
            self.last_row += 1;
            let row = self.last_row;
            for (column, (cells, values)) in (0..).zip(cells.iter_mut().zip(&columns)) {
                let (text, kind) = (cells.get(index)?, values.data_type());
                let number = (column >= TEXT_COLUMNS).then(|| number(text, kind)).flatten();
                let written = match number {
                    Some(number) => sheet.write_number(row, column, number),
                    None if *kind == DataType::Boolean && !text.is_empty() => {
                        sheet.write_boolean(row, column, text == "true")
                    }
                    None => sheet.write_string(row, column, text),
                };
                written.map_err(|error| failure(error, row))?;
            }
        }
        Ok(())
    }

    fn close(mut self: Box<Self>) -> Result<Destination, Setback> {
        let saved = self.book.save_to_writer(&mut self.destination);
        saved.map_err(|error| failure(error, self.last_row))?;
        Ok(self.destination)
    }
}

fn new_book(schema: &SchemaRef) -> Result<rust_xlsxwriter::Workbook, XlsxError> {
    let mut book = rust_xlsxwriter::Workbook::new();
    // A fixed date, so that the same scores are the same bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    book.set_properties(&DocProperties::new().set_creation_datetime(&created));
    let sheet = book.add_worksheet_with_constant_memory()?;
    sheet.set_name("scores")?.set_freeze_panes(1, 0)?;
    for (column, width) in (0..).zip(WIDTHS) {
        sheet.set_column_width(column, width)?;
    }
    let bold = Format::new().set_bold();
    for (column, field) in (0..=u16::MAX).zip(schema.fields()) {
        sheet.write_string_with_format(0, column, field.name(), &bold)?;
    }
    Ok(book)
}

/// A CSV's `12` goes back as a number, but `007` and a 19-digit id would change and stay text.
fn number(text: &str, kind: &DataType) -> Option<f64> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let is_short = text.bytes().filter(u8::is_ascii_digit).count() <= EXACT_DIGITS;
    let is_unchanged = || kind.is_numeric() || number.to_string() == text;
    (kind.is_floating() || (is_short && is_unchanged())).then_some(number)
}

fn failure(error: XlsxError, row: u32) -> Setback {
    match error {
        XlsxError::IoError(error) => Setback::Io(error),
        XlsxError::MaxStringLengthExceeded => Setback::DoesNotFit(format!(
            "post {row} has a cell longer than the 32,767 characters that Excel allows"
        )),
        XlsxError::RowColumnLimitError => {
            Setback::DoesNotFit("Excel allows only 1,048,576 rows and 16,384 columns".to_owned())
        }
        other => Setback::Io(io::Error::other(other)),
    }
}
