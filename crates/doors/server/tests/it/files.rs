use std::io::Write;

use bronca_input::{LabelNeed, PostReader, ReadOptions};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::{Answer, INSULT, SEVERAL_LABELS, Server, command, scores};

fn upload(server: &Server, query: &str, content: impl AsRef<[u8]>) -> Answer {
    server.ask(&format!("POST /v1/files/score?{query}"), "", content)
}

fn send(server: &Server, action: &str, review: &Value, table: &str) -> Answer {
    server.ask(&format!("POST /v1/files/{action}?name=a.csv"), "", format!("{review}\n{table}"))
}

/// Of two posts: a person flagged the first, and the model passed the second.
fn review_of_two() -> Value {
    json!({
        "probabilities": [[0.25, 0.125]], "verdicts": [[false, false]],
        "labels": [[true, false]], "sources": [["person", "model"]],
    })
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
    let folders = ["TMPDIR", "TMP"].map(|variable| (variable, scratch.path()));
    let server = Server::spawn(command("").envs(folders));
    let workbook = include_bytes!("../../../../files/input/tests/fixtures/pandas-openpyxl.xlsx");
    let csv = include_bytes!("../../../../files/input/tests/fixtures/clean.csv");
    let from_workbook = upload(&server, "name=../posts.xlsx", workbook).json();
    assert_eq!(from_workbook["text"], upload(&server, "name=posts.csv", csv).json()["text"]);
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}

#[test]
fn times_are_written_one_way_beside_their_authors() {
    let table = "screen_name,created_at,text\nana,Wed Oct 10 20:19:24 -0500 2018,a\nleo,ayer,b\n";
    let about = &upload(&Server::start(""), "name=a.csv", table).json()["about"];
    assert_eq!(about["author"], json!(["ana", "leo"]));
    assert_eq!(about["time"], json!(["2018-10-11 01:19 UTC", "ayer"]));
    assert_eq!(about["remarks"], json!([{"kind": "unreadTimes", "count": 1, "example": "ayer"}]));
}

#[test]
fn a_file_in_a_language_that_the_model_does_not_know_is_remarked_on() {
    let posts = "Nous sommes allés au marché ce matin pour acheter des légumes et du fromage.\n\
        Je ne comprends pas pourquoi les trains sont toujours en retard dans cette ville.\n\
        Elle voudrait que tout le monde puisse venir à la fête de son anniversaire.\n";
    let about = &upload(&Server::start(""), "name=a.txt", posts).json()["about"];
    assert_eq!(about["remarks"], json!([{"kind": "language", "code": "fr"}]));
}

#[test]
fn a_report_takes_its_authors_from_a_column_that_a_download_renames() {
    let (server, table) = (Server::start(""), "text,source\nhola,diario_uno\nadiós,diario_dos\n");
    let body = format!("{}\n{table}", review_of_two());
    let page = server.ask("POST /v1/files/report?name=a.csv&author_column=source", "", body).body;
    assert!(page.contains("diario_uno"), "{page}");
    let page = send(&server, "report", &review_of_two(), table).body;
    assert!(page.contains("id=\"shares\"") && !page.contains("id=\"authors\""), "{page}");
}

#[test]
fn a_zips_members_are_named_after_the_upload() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for member in ["a.csv", "b.csv"] {
        zip.start_file(member, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"id,text\n1,hola amiga\n").unwrap();
    }
    let body = [format!("{}\n", review_of_two()).into_bytes(), zip.finish().unwrap().into_inner()];
    let table =
        Server::start("").ask("POST /v1/files/export?name=mine.zip", "", body.concat()).body;
    assert!(table.contains(",model,mine.zip/b.csv"), "{table}");
}

#[test]
fn an_unclear_or_large_file_is_refused_with_its_remedy() {
    let (server, table) = (Server::start(""), "uno,dos\nhola,adiós\n");
    let error = upload(&server, "name=mine.csv", table).refusal(400, "mine.csv: no column has");
    assert_eq!(error["details"][0]["option"], "text_column");
    assert_eq!(error["details"][0]["choices"][1], json!({"name": "dos", "sample": "adiós"}));
    let chosen = upload(&server, "name=mine.csv&text_column=dos", table).json();
    assert_eq!(chosen["text"], json!(["adiós"]));
    upload(&server, "name=long.txt", "a\n".repeat(100_001)).refusal(413, "bronca score");
}

#[test]
fn a_small_upload_that_unpacks_past_the_limit_is_refused() {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&[b"PAR1".as_slice(), &vec![0; 70_000_000]].concat()).unwrap();
    upload(&Server::start(""), "name=a.parquet.gz", packed.finish().unwrap())
        .refusal(413, "limit of 64 MiB");
}

#[test]
fn an_export_keeps_every_column_holds_no_formula_and_does_not_grow() {
    let server = Server::start("");
    let table = "id,text,source,probability\n7,=1+1,web,alta\n8,\"@ana\nadiós\",app,baja\n";
    let download = send(&server, "export", &review_of_two(), table).body;
    let expected = "\u{feff}id,text,probability,aggressive,label,source,input_source,input_probability\n\
        7,'=1+1,0.25,false,1,person,web,alta\n";
    assert!(download.replace('\r', "").starts_with(expected), "{download}");

    let reopened = upload(&server, "name=a.csv", &download).json();
    assert_eq!(reopened["text"], json!(["=1+1", "@ana\nadiós"]));
    assert_eq!(reopened["label"], json!([true, null]));
    assert_eq!(reopened["about"]["by_person"]["label"][0], true);
    assert_eq!(send(&server, "export", &review_of_two(), &download).body, download);
}

#[test]
fn a_download_trains_only_on_the_labels_that_the_model_did_not_give() {
    let review = json!({
        "probabilities": [[0.75], [0.25]], "verdicts": [[true], [false]],
        "labels": [[true], [true]], "sources": [["model"], ["person"]],
    });
    let table = send(&Server::of(&SEVERAL_LABELS), "export", &review, "id,text\n7,hola\n").body;
    assert!(table.contains("7,hola,0.75,true,0.25,false,1,1,model,person"), "{table}");

    let options =
        ReadOptions { label_column: Some("mention,aggressive".into()), ..Default::default() };
    let reader =
        PostReader::from_bytes("a.csv", table.leak().as_bytes(), &options, LabelNeed::Required);
    assert_eq!(reader.unwrap().next().unwrap().unwrap().labels.row(0), [None, Some(1.0)]);
}

#[test]
fn a_review_of_other_posts_or_with_too_few_labels_is_refused() {
    let server = Server::start("");
    for action in ["export", "report", "learn"] {
        send(&server, action, &review_of_two(), "text\nhola\n")
            .refusal(400, "does not fit 1 posts");
        send(&server, action, &json!({}), "").refusal(400, "a line of JSON");
    }
    send(&server, "learn", &review_of_two(), "text\nhola\nadiós\n").refusal(400, "1 of 1 labelled");
}

#[test]
fn every_file_of_the_page_is_served() {
    let server = Server::start("");
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert_eq!(server.get(&format!("/{}", name.replace("index.html", ""))).code, 200, "{name}");
    }
}
