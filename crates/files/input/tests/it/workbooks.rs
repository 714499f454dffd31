//! Sheets, and what their cells show.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::support::*;

fn workbook(sheets: &[(&str, &[&[&str]])]) -> Vec<u8> {
    let mut book = Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (row, cells) in (0..).zip(*rows) {
            sheet.write_row(row, 0, cells.iter().copied()).unwrap();
        }
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn the_sheet_with_posts_is_found_under_its_title() {
    let posts: &[&[&str]] =
        &[&["Reporte"], &[], &["", "texto", "clase"], &["", "hola"], &[], &["", "vete", "1"]];
    let read = read("a.xlsx", workbook(&[("Léeme", &[&["Notas"]]), ("Datos", posts)]));
    assert_eq!(read.rows(), [("1".into(), "hola".into(), None), row("2", "vete", true)]);
    assert!(read.description.contains("Datos"));
}

#[test]
fn several_sheets_of_posts_need_a_choice() {
    let book = workbook(&[("Enero", &[&["text"], &["hola"]]), ("Mayo", &[&["text"], &["vete"]])]);
    assert_refused("a.xlsx", &book, &[], &["--sheet", "Enero, Mayo"]);
    assert_refused("a.xlsx", &book, &["--sheet", "Abril"], &["Abril", "Enero, Mayo"]);
    for sheet in ["mayo", "2"] {
        assert_eq!(read_with("a.xlsx", &book, &["--sheet", sheet]).texts(), ["vete"]);
    }
}

#[test]
fn numbers_dates_and_booleans_read_as_shown() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["id", "text", "label", "fecha"]).unwrap();
    let date = Format::new().set_num_format("dd/mm/yyyy hh:mm");
    for (row, id, when) in
        [(1, 123_456_789_012_345.0, "2024-02-01"), (2, 1.5e18, "2024-02-01 09:30")]
    {
        sheet.write(row, 0, id).unwrap().write(row, 1, 911).unwrap().write(row, 2, true).unwrap();
        let when = ExcelDateTime::parse_from_str(when).unwrap();
        sheet.write_with_format(row, 3, &when, &date).unwrap();
    }
    let read = read("a.xlsx", book.save_to_buffer().unwrap());
    assert_eq!(read.rows(), [row("123456789012345", "911", true), row("1.5E18", "911", true)]);
    assert_eq!(read.other("fecha"), ["2024-02-01", "2024-02-01 09:30:00"]);
    assert!(read.remarks.contains("lost digits"));
}

#[test]
fn a_note_beside_a_late_row_is_kept() {
    let mut rows: Vec<&[&str]> = vec![&["text", "label"]];
    rows.extend([&["hola", "0"][..]; 300]);
    rows.push(&["vete", "1", "", "revisar"]);
    assert_eq!(read("a.xlsx", workbook(&[("Datos", &rows)])).other("column_4")[300], "revisar");
}
