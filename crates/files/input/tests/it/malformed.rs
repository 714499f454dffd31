//! A malformed row stops the run and is named, or is skipped and kept.

use bronca_input::LabelNeed;

use crate::support::*;

/// Each has one bad row, on line 3, between "uno" and "tres".
const FILES: [(&str, &str); 10] = [
    ("a.csv", "text,label\nuno,0\nhola, Ana,0\ntres,1\n"),
    ("a.csv", "text,label\nuno,0\nsin etiqueta\ntres,1\n"),
    ("a.csv", "text,label\nuno,0\n\"abre,0\ntres,1\n"),
    ("a.csv", "text,label\nuno,0\n\"abre,0\n\"tres\",1\n"),
    ("a.csv", "label,text\n0,uno\n0,\"abre\n1,tres\n"),
    ("a.csv", "text,label\r\nuno,0\r\n\"Sí\" dijo,0\r\ntres,1\r\n"),
    ("a.jsonl", "{\"text\":\"uno\"}\n\n{\"text\":\"cor\n{\"text\":\"tres\"}\n"),
    ("a.jsonl", "{\"text\":\"uno\"}\n\n{\"delete\":{}}\n{\"text\":\"tres\"}\n"),
    ("a.jsonl", "{\"text\":\"uno\"}\n\n{\"text\":\"a\",\"text\":\"b\"}\n{\"text\":\"tres\"}\n"),
    ("a.json", "[\n{\"text\":\"uno\"},\n{\"text\":[1]},\n{\"text\":\"tres\"}]"),
];

#[test]
fn it_is_named_with_the_remedy() {
    for (name, content) in FILES {
        assert_refused(name, content, &[], &["line 3", "--skip-bad-rows"]);
    }
}

#[test]
fn skipping_keeps_it_with_its_reason_and_moves_no_id() {
    for (name, content) in FILES {
        let folder = Folder::new();
        let path = folder.write(name, content);
        // The second run replaces the first one's file of skipped rows.
        for _ in 0..2 {
            let read = read_path(&path, &["--skip-bad-rows"], LabelNeed::Optional).unwrap();
            assert_eq!(read.texts(), ["uno", "tres"], "{content}");
            assert_eq!((read.ids(), read.skipped), (vec!["1".into(), "3".into()], 1));
            assert!(read.remarks.contains("skipped.jsonl"));
        }
        let kept = std::fs::read(folder.path(&format!("{name}.skipped.jsonl"))).unwrap();
        let kept: serde_json::Value = serde_json::from_slice(&kept).unwrap();
        assert_eq!(kept["skipped"], "line 3");
        assert_eq!(kept["content"], content.lines().nth(2).unwrap().trim_end_matches(','));
        assert!(kept["reason"].as_str().unwrap().len() > 10);
    }
}

#[test]
fn valid_quotes_around_what_look_like_rows_are_pointed_out() {
    let read = read("a.csv", "id,text\n1,\"abre\n2,hola\n3,cierra\"\n");
    assert_eq!(read.texts(), ["abre\n2,hola\n3,cierra"]);
    assert!(read.remarks.contains("line 2: a quoted cell spans"), "{}", read.remarks);
}

#[test]
fn a_post_with_a_comma_in_each_line_is_not() {
    assert_eq!(read("a.csv", "id,text\n1,\"hola\nvecina, ¿cómo está?\"\n").remarks, "");
    let scores = "id,text,probability,aggressive\n1,\"a,b,c\n2,d\",0.1,false\n";
    assert_eq!(read("a.csv", scores).remarks, "");
}

#[test]
fn spaces_around_a_quoted_cell_are_no_fault() {
    for row in ["\"1\";\"hola, vecina\" ", "\"1\" ; \"hola, vecina\"", "1; \"hola, vecina\" \r"] {
        let read = read("a.csv", format!("\"id\";\"text\" \n{row}\n"));
        assert_eq!(read.rows(), [("1".into(), "hola, vecina".into(), None)], "{row}");
    }
    assert_eq!(read("a.csv", "id,text\n1, \"Sí\" dijo\n").texts(), [" \"Sí\" dijo"]);
}

#[test]
fn lines_inside_quotes_count() {
    assert_refused("a.csv", "text,label\n\"uno\ndos\",0\ntres\n", &[], &["line 4"]);
}

#[test]
fn a_comma_in_every_post_is_not_a_column_of_row_names() {
    assert_refused("a.csv", "id,text\n1,hola, buenos días\n2,sí, claro\n", &[], &["line 2"]);
    assert_refused("a.csv", "text,label\nhola,Ana,0\nvete,Luis,1\n", &[], &["line 2"]);
}

#[test]
fn skipped_rows_replace_no_input_and_no_other_file() {
    let folder = Folder::new();
    let input = folder.write("a.csv", FILES[0].1);
    for target in [&input, &folder.write("notes.txt", "mis notas de ayer")] {
        let before = std::fs::read(target).unwrap();
        let flags = ["--skip-bad-rows", "--skipped-file", target.to_str().unwrap()];
        assert_says(read_path(&input, &flags, LabelNeed::Optional), &["--skipped-file"]);
        assert_eq!(std::fs::read(target).unwrap(), before);
    }
}

#[test]
fn a_cut_file_is_refused() {
    let packed = gzip(clean_csv());
    assert_refused("a.csv.gz", &packed[..packed.len() - 12], &[], &["whole"]);
    assert_refused("a.json", "[{\"text\":\"uno\"},\n", &["--skip-bad-rows"], &["line 2", "ends"]);
    assert_refused("a.parquet", "hola\n", &[], &["does not begin as a .parquet"]);
    assert_refused("a.xlsx", "", &[], &["does not begin as a .xlsx"]);
    for name in ["duckdb.parquet", "polars-views.arrow", "pandas-openpyxl.xlsx", "xlwt.xls"] {
        let whole = std::fs::read(fixture(name)).unwrap();
        assert_refused(name, &whole[..whole.len() / 2], &[], &["not a readable"]);
    }
}

#[test]
fn a_missing_file_is_named() {
    assert_says(
        read_path(&Folder::new().path("nada.csv"), &[], LabelNeed::Optional),
        &["nada.csv"],
    );
}
