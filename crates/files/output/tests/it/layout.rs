//! What each format holds.

use std::io::Cursor;
use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::{ArrayRef, Float64Array, ListArray, RecordBatch, TimestampSecondArray};
use bronca_input::{PostReader, Posts, ReadOptions};
use bronca_task::Task;
use calamine::{Data, Reader, Xlsx};

use crate::support::*;

const TABLE: &str = "autor,Texto,tweet_id,saldo,cp\n@ana,=1+1,1234567890123456789,-2.5,01000\n";

#[test]
fn csv_has_a_mark_our_columns_first_and_no_formula() {
    let expected = "\u{feff}id,text,probability,aggressive,autor,saldo,cp\n\
                    1234567890123456789,'=1+1,0.75,true,'@ana,-2.5,01000\n";
    assert_eq!(written_text("a.csv", &posts("in.csv", TABLE)), expected);
    assert_eq!(written_text("a.TSV", &posts("in.csv", TABLE)), expected.replace(',', "\t"));
}

#[test]
fn xlsx_stores_posts_and_ids_as_text_and_numbers_as_numbers() {
    let mut book = Xlsx::new(Cursor::new(written("a.xlsx", &posts("in.csv", TABLE)))).unwrap();
    let text = |text: &str| Data::String(text.to_owned());
    let expected = [
        text("1234567890123456789"),
        text("=1+1"),
        Data::Float(0.75),
        Data::Bool(true),
        text("@ana"),
        Data::Float(-2.5),
        text("01000"),
    ];
    assert_eq!(book.worksheet_range("scores").unwrap().rows().nth(1).unwrap(), expected);
    assert!(book.worksheet_formula("scores").unwrap().is_empty());
}

#[test]
fn json_values_come_back_as_they_were() {
    let input = "[{\"text\":\"=a\",\"likes\":3,\"visto\":null,\"user\":{\n  \"id\":12345678901234567891\n}}]";
    let expected = concat!(
        r#"{"id":"1","text":"=a","probability":0.75,"aggressive":true,"#,
        r#""likes":3,"visto":null,"user":{"id":12345678901234567891}}"#,
        "\n"
    );
    assert_eq!(written_text("a.jsonl", &posts("in.json", input)), expected);
}

#[test]
fn typed_columns_fit_every_format() {
    let when = TimestampSecondArray::from(vec![86_400]).with_timezone("America/Mexico_City");
    let list = ListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(1), None])]);
    let columns: [(&str, ArrayRef); 3] = [
        ("cuando", Arc::new(when)),
        ("lista", Arc::new(list)),
        ("peso", Arc::new(Float64Array::from(vec![f64::NAN]))),
    ];
    let others = RecordBatch::try_from_iter(columns).unwrap();
    let posts = Posts { others, ..Posts::from_texts(vec!["hola".into()]) };
    let json = written_text("a.jsonl", &posts);
    assert!(
        json.ends_with("\"1970-01-02T00:00:00Z\",\"lista\":[1,null],\"peso\":null}\n"),
        "{json}"
    );
    assert!(written_text("a.csv", &posts).contains(",1970-01-02T00:00:00Z,"));
    for extension in EXTENSIONS {
        let name = format!("a.{extension}");
        assert_eq!(written(&name, &posts), written(&name, &posts), "the bytes of {name} vary");
    }
}

#[test]
fn clashing_columns_are_kept_under_other_names() {
    let input = posts("in.csv", "tuit,probability,input_probability,Aggressive\nhola,a,b,c\n");
    let expected = "\u{feff}id,text,probability,aggressive,\
                    input_input_probability,input_probability,input_Aggressive\n\
                    1,hola,0.75,true,a,b,c\n";
    assert_eq!(written_text("a.csv", &input), expected);
}

#[test]
fn each_task_has_its_columns_and_true_labels_are_found_again() {
    let input = posts("in.csv", "text,HS,TR,class\n=a,0,1,b\n");
    let cases = [
        (
            Task::labels(["HS", "TR"]).unwrap(),
            "id,text,probability_HS,HS,probability_TR,TR,input_HS,input_TR,class\n\
             1,'=a,0.75,true,0.0,false,0,1,b\n",
        ),
        (
            Task::classes(["a", "b"]).unwrap(),
            "id,text,class,probability_a,probability_b,HS,TR,input_class\n1,'=a,a,0.75,0.0,0,1,b\n",
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (task, expected) in cases {
        for extension in EXTENSIONS {
            let path = folder.path().join("scores").with_extension(extension);
            write_for(&task, &path, &input).unwrap();
            let mut reader = PostReader::open_for(&path, &ReadOptions::default(), &task).unwrap();
            let again = reader.next().unwrap().unwrap();
            assert_eq!(again.texts.value(0), "=a");
            assert_eq!(again.labels.row(0), [Some(0.0), Some(1.0)], "{extension}");
        }
        let csv = std::fs::read_to_string(folder.path().join("scores.csv")).unwrap();
        assert_eq!(csv.trim_start_matches('\u{feff}'), expected);
    }
}

#[test]
fn a_formula_is_guarded_wherever_another_separator_would_start_a_cell() {
    let text_cell = |name: &str, post: &str| {
        let table = written(name, &Posts::from_texts(vec![post.to_owned()]));
        let separator = if name.ends_with("tsv") { b'\t' } else { b',' };
        let mut reader = csv::ReaderBuilder::new().delimiter(separator).from_reader(&table[..]);
        reader.records().next().unwrap().unwrap()[1].to_owned()
    };
    let cases = [
        ["hola;=1+1;x", "hola;'=1+1;x", "hola;'=1+1;x"],
        ["hola\t+A1", "hola\t'+A1", "hola\t+A1"],
        ["hola,@SUM(1)", "hola,@SUM(1)", "hola,'@SUM(1)"],
        ["hola\r\n-1+1", "hola\r\n'-1+1", "hola\r\n'-1+1"],
        ["a;\"=1", "a;'\"=1", "a;'\"=1"],
    ];
    for [post, with_commas, with_tabs] in cases {
        assert_eq!([text_cell("a.csv", post), text_cell("a.tsv", post)], [with_commas, with_tabs]);
    }
    for post in ["hola, @ana; -dijo él", "1+1=2", "va ;-)", "de 3;-5;7", "\"@ana\" dijo", "a;'b"] {
        assert_eq!([text_cell("a.csv", post), text_cell("a.tsv", post)], [post; 2]);
    }
    let named = written_text("a.csv", &posts("in.tsv", "text\ta;=B1\nhola\t1\n"));
    assert!(named.contains("aggressive,a;'=B1\n"), "{named}");
}
