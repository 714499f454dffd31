use comfy_table::{CellAlignment, Table, presets};

use crate::sheets::{self, Sheet};
use crate::{Report, fairness, wording};

pub fn render(report: &Report) -> String {
    let results = sheets::results(report, None);
    let scope = format!("{}\n{}", wording::source(report), results.title);
    let mut paragraphs = vec![scope, drawn(&results), wording::notes(report).join("\n")];
    let parts = report.parts().map(|head| sheets::results(report, Some(head)));
    for sheet in parts.chain(sheets::experiments(report)) {
        paragraphs.push(format!("{}\n{}", sheet.title, drawn(&sheet)));
    }
    for (title, lines, caveat) in [
        ("fairness", fairness::lines(report), wording::FAIRNESS_CAVEAT),
        ("behaviours passed", fairness::behaviour_lines(report), wording::BEHAVIOURS_CAVEAT),
    ] {
        let sheet = sheets::rates(report, title, lines);
        paragraphs.extend(sheet.into_iter().flat_map(|sheet| [drawn(&sheet), caveat.into()]));
    }
    paragraphs.join("\n\n")
}

fn drawn(Sheet { headings, named, rows, .. }: &Sheet) -> String {
    // A cell may come from a user's file, and must not command the terminal.
    let plain = |cell: &String| cell.replace(char::is_control, " ");
    let mut table = Table::new();
    table.load_preset(presets::ASCII_MARKDOWN).set_header(headings.iter().map(plain));
    table.add_rows(rows.iter().map(|row| row.iter().map(plain)));
    for column in table.column_iter_mut().skip(*named) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.to_string()
}
