//! The tables as a whole LaTeX document, which needs only the packages that come with LaTeX itself.

use crate::sheets::{self, Sheet};
use crate::{Report, wording};

/// A table cannot run over a page, so a longer one is cut into several.
const ROWS_A_TABLE: usize = 40;

const OPENING: &str = r"\documentclass{article}
\usepackage[utf8]{inputenc}
\usepackage{graphicx}
% Shrinks a table that is wider than the text. Copy this line with the tables.
\newcommand{\fitwidth}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\begin{document}
";

pub fn render(report: &Report) -> String {
    let heads = [None].into_iter().chain(report.parts().map(Some));
    let all = heads.map(|head| sheets::results(report, head)).chain(sheets::experiments(report));
    let tables = String::from_iter(all.map(|sheet| tables(&sheet)));
    let notes = escape(&wording::notes(report).join(" "));
    format!("{OPENING}\n\\noindent {notes}\n{tables}\n\\end{{document}}\n")
}

fn tables(Sheet { title, headings, named, rows }: &Sheet) -> String {
    // The empty group keeps `\\` from reading a `[` or a `*` that starts the next row.
    let line = |cells: &Vec<String>| {
        format!("{{}}{} \\\\\n", Vec::from_iter(cells.iter().map(|cell| escape(cell))).join(" & "))
    };
    let alignment = "l".repeat(*named) + &"r".repeat(headings.len() - named);
    let (title, headings) = (escape(title), line(headings));
    let table = |rows: &[Vec<String>]| {
        let rows = String::from_iter(rows.iter().map(line));
        format!(
            "\n\\begin{{table}}[htbp]\n\\centering\n\\caption{{{title}}}\n\\medskip\n\
             \\fitwidth{{\\begin{{tabular}}{{{alignment}}}\n\\hline\n{headings}\\hline\n{rows}\\hline\n\
             \\end{{tabular}}}}\n\\end{{table}}\n"
        )
    };
    rows.chunks(ROWS_A_TABLE).map(table).collect()
}

/// A character that LaTeX's own fonts lack would stop it, and becomes a question mark.
fn escape(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '<' | '>' | '|' => format!("${character}$"),
        '\\' => r"\textbackslash{}".to_owned(),
        '~' | '^' => format!("\\{character}{{}}"),
        '±' => r"$\pm$".to_owned(),
        '–' => "--".to_owned(),
        '"' => "''".to_owned(),
        _ if character.is_whitespace() => " ".to_owned(),
        'Ð' | 'Þ' | 'ð' | 'þ' => "?".to_owned(),
        ' '..='~' | '¡' | '¿' | 'À'..='ÿ' => character.to_string(),
        _ => "?".to_owned(),
    });
    escaped.collect()
}
