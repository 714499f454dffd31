use bronca_input::{LabelNeed, PostReader, ReadOptions};
use serde_json::json;

use crate::support::{Answer, INSULT, Server, scores};

fn upload(server: &Server, query: &str, content: impl AsRef<[u8]>) -> Answer {
    server.ask(&format!("POST /v1/files/score?{query}"), "", content)
}

#[test]
fn a_table_comes_back_scored_with_its_ids_and_labels() {
    let table = format!("id;texto;etiqueta\n1534372037610946561;{INSULT};sí\n007;hola;\n");
    let file = upload(&Server::start(""), "name=a%C3%B1o%202020.csv", table).json();
    assert_eq!(file["id"], json!(["1534372037610946561", "007"]));
    assert_eq!(file["label"], json!([true, null]));
    assert_eq!(file["probability"], json!(scores(&[INSULT, "hola"]).probabilities.as_slice()));
    assert!(file["notes"][0].as_str().unwrap().starts_with("año 2020.csv: "));
}

#[test]
fn a_workbook_reads_like_its_csv_and_leaves_no_copy() {
    let scratch = tempfile::tempdir().unwrap();
    let server = Server::after(&format!("export TMPDIR='{}'", scratch.path().display()), "");
    let workbook = include_bytes!("../../../../files/input/tests/fixtures/pandas-openpyxl.xlsx");
    let csv = include_bytes!("../../../../files/input/tests/fixtures/clean.csv");
    let from_workbook = upload(&server, "name=../posts.xlsx", workbook).json();
    assert_eq!(from_workbook["text"], upload(&server, "name=posts.csv", csv).json()["text"]);
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_unclear_or_large_file_is_refused_with_its_remedy() {
    let (server, table) = (Server::start(""), "uno,dos\nhola,adiós\n");
    upload(&server, "name=mine.csv", table).refusal(400, "mine.csv: no column has a usual name");
    let chosen = upload(&server, "name=mine.csv&text_column=dos", table).json();
    assert_eq!(chosen["text"], json!(["adiós"]));
    upload(&server, "name=long.txt", "a\n".repeat(100_001)).refusal(413, "bronca score");
}

#[test]
fn an_export_holds_no_formula_and_reads_back_for_training() {
    let texts = ["=1+1", "@ana, \"hola\"\nadiós"];
    let post = |text: &str, label: bool| json!({"id": "7", "text": text, "probability": 0.25, "label": label, "source": "person"});
    let review = json!({"threshold": 0.5, "posts": [post(texts[0], true), post(texts[1], false)]});
    let table = Server::start("").post("/v1/files/export", &review).body;
    assert!(table.contains("7,'=1+1,0.25,false,1,person"), "{table}");

    let (bytes, options) = (table.leak().as_bytes(), ReadOptions::default());
    let mut reader = PostReader::from_bytes("a.csv", bytes, &options, LabelNeed::Required).unwrap();
    let posts = reader.next().unwrap().unwrap();
    assert_eq!(posts.texts.iter().flatten().collect::<Vec<_>>(), texts);
    assert_eq!(posts.labels.of_head(0).1, [true, false]);
}

#[test]
fn a_small_upload_that_unpacks_past_the_limit_is_refused() {
    let zeros = "(printf 'PAR1'; head -c 40000000 /dev/zero) | gzip -1";
    let packed = std::process::Command::new("sh").args(["-c", zeros]).output().unwrap().stdout;
    upload(&Server::start(""), "name=a.parquet.gz", packed).refusal(413, "limit of 32 MiB");
}
