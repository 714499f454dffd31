//! Each form of CSV gives what its clean twin gives.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use crate::support::*;

#[test]
fn any_separator_quoting_and_line_ending_under_any_name() {
    for separator in *b",;\t|" {
        for ending in [Terminator::CRLF, Terminator::Any(b'\n'), Terminator::Any(b'\r')] {
            for style in [QuoteStyle::Necessary, QuoteStyle::Always] {
                let mut builder = WriterBuilder::new();
                builder.delimiter(separator).terminator(ending).quote_style(style);
                let content = table(&clean_rows(), &builder);
                for name in ["posts.csv", "posts.TSV", "posts.txt", "posts"] {
                    assert_eq!(read(name, &content).rows(), clean_rows(), "{name}: {content:?}");
                }
                assert_eq!(read("posts.csv", content.trim_end()).rows(), clean_rows());
            }
        }
    }
}

#[test]
fn gzip_and_pipes() {
    assert_eq!(read("posts.csv.gz", gzip(clean_csv())).rows(), clean_rows());
    assert_eq!(read_piped(gzip(clean_csv())).rows(), clean_rows());
    let two_members = [gzip("text\nuno\n"), gzip("dos\n")].concat();
    assert_eq!(read("posts.csv.gz", two_members).texts(), ["uno", "dos"]);
}

#[test]
fn titles_and_empty_rows_are_passed_over_and_counted() {
    let titles = [
        "Reporte de moderación\n\n",
        "Tweets,,\n,,\n",
        "sep=,\n",
        "Exportado:,2024-01-05,\"por Ana, de soporte\"\n",
    ];
    for title in titles {
        let read = read("posts.csv", format!("\n{title}{}\n,,\n \n", clean_csv()));
        assert_eq!(read.rows(), clean_rows(), "{title}");
        assert!(read.remarks.contains("above the header passed over: 1"), "{}", read.remarks);
        assert!(read.remarks.contains("empty passed over: 3"), "{}", read.remarks);
    }
}

#[test]
fn row_names_from_r() {
    let unnamed = "\"\",\"text\",\"label\"\n\"1\",\"hola, Ana\",0\n\"2\",\"vete\",1\n";
    let short = "\"text\"\t\"label\"\n\"1\"\t\"hola, Ana\"\t0\n\"2\"\t\"vete\"\t1\n";
    let clean = read("posts.csv", "text,label\n\"hola, Ana\",0\nvete,1\n").rows();
    for content in [unnamed, short, &short.replace('\t', ",")] {
        let read = read("posts.csv", content);
        assert_eq!(read.rows(), clean);
        assert_eq!(read.other("column_1"), ["1", "2"]);
    }
    assert_eq!(read("posts.csv", "text\n1,hola\n2,vete\n").texts(), ["hola", "vete"]);
}

#[test]
fn backslashes_before_quotes_from_r_and_spark() {
    let content = clean_csv().replace("\"\"", "\\\"");
    assert_eq!(read("posts.csv", content).rows(), clean_rows());
    assert_eq!(read("posts.csv", "id,text\n1,\"a, b\\\"\n").texts(), ["a, b\\"]);
}

#[test]
fn separators_at_the_ends_of_rows() {
    for content in ["text;label;;\nhola;0;;\nvete;1;;\n", "text,label\nhola,0,\nvete,1,\n"] {
        let read = read("posts.csv", content);
        assert_eq!(read.rows(), [row("1", "hola", false), row("2", "vete", true)]);
        assert_eq!(read.batches[0].others.num_columns(), 1);
    }
    assert_eq!(read("posts.csv", "text;;\nhola;;\n").texts(), ["hola"]);
}

#[test]
fn a_tsv_keeps_its_unbalanced_quotes() {
    let posts = ["\"abre y no cierra", "cierra sin abrir\"", "\"Sí\" dijo", "\"todo\"", "\""];
    let rows: String = posts.iter().map(|post| format!("{post}\t1\n")).collect();
    assert_eq!(read("posts.tsv", format!("text\tlabel\n{rows}")).texts(), posts);
}

#[test]
fn two_stray_quotes_in_a_tsv_merge_no_rows_however_late() {
    for plain in [0, 500] {
        let rows = "hola\t0\n".repeat(plain);
        let read = read("posts.tsv", format!("text\tlabel\n{rows}\"uno\t0\ndos\t1\ntres\"\t0\n"));
        assert_eq!(read.texts()[plain..], ["\"uno", "dos", "tres\""]);
        assert!(read.remarks.contains("read as they stand: 1"), "{}", read.remarks);
    }
}

#[test]
fn a_lone_column_keeps_its_commas_and_its_empty_posts() {
    let read = read("posts.csv", "texto\nhola, Ana\n\n\"dos\nlíneas\"\ntexto, dijo\n");
    assert_eq!(read.texts(), ["hola, Ana", "", "dos\nlíneas", "texto, dijo"]);
}

#[test]
fn a_lone_column_may_have_titles_and_may_not_be_posts() {
    for title in ["Reporte\n\n", "sep=,\n", "Fecha,2024-01-05\nAutor,Ana\n"] {
        let read = read("posts.csv", format!("{title}texto\n\"hola, Ana\"\nvete\n"));
        assert_eq!(read.texts(), ["hola, Ana", "vete"], "{title}");
    }
    assert_refused("posts.csv", "clase\n0\n1\n", &[], &["--text-column"]);
}

#[test]
fn a_table_without_a_header_loses_no_row() {
    let content = "hola,0\ntexto,1\nvete,1\n";
    assert_refused("posts.csv", content, &[], &["--no-header", "--text-column"]);
    let flags = ["--no-header", "--text-column", "column_1", "--label-column", "column_2"];
    let expected = [row("1", "hola", false), row("2", "texto", true), row("3", "vete", true)];
    assert_eq!(read_with("posts.csv", content, &flags).rows(), expected);
    assert_eq!(read("posts.csv", "hola\nvete\n").texts(), ["hola", "vete"]);
}

#[test]
fn an_apostrophe_in_another_programs_csv_is_the_authors() {
    assert_eq!(read("posts.csv", "id,text\n1,'@ana' dijo\n").texts(), ["'@ana' dijo"]);
}

#[test]
fn a_file_without_rows_has_no_posts() {
    for (name, content) in [("a.csv", ""), ("a.csv", "id,text\n"), ("a.json", "[]"), ("a.txt", "")]
    {
        assert_eq!(read(name, content).rows(), []);
    }
}
