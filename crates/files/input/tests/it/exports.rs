//! Each file in tests/exports holds the same two posts, in the shape of one export.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use bronca_input::LabelNeed;

use crate::support::*;

const POSTS: [&str; 2] = ["Cállate, menso 🖕", "tú & yo <3"];
const IDS: [&str; 2] = ["1890145678901234561", "1890145678901234562"];
const TIMES: [&str; 2] = ["2025-02-13T21:06:00", "2025-02-13T21:07:00"];

const WITHOUT_IDS: [&str; 6] = [
    "messenger",
    "facebook-comments",
    "facebook-posts",
    "instagram-comments",
    "instagram-posts",
    "tiktok-data",
];
/// The account's own posts, which do not name it.
const WITHOUT_AUTHORS: [&str; 6] = [
    "x-archive",
    "x-notes",
    "facebook-posts",
    "instagram-comments",
    "instagram-posts",
    "tiktok-data",
];
const WITH_LOCAL_TIMES: [&str; 2] = ["telegram", "tiktok-data"];
const LABELLED: [&str; 2] = ["label-studio", "doccano"];

pub fn export(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/exports").join(name)
}

#[test]
fn each_gives_its_posts_ids_authors_and_times() {
    let mut met = BTreeSet::new();
    for path in fs::read_dir(export("")).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let read = read_path(&path, &[], LabelNeed::Optional).unwrap();
        assert_eq!(read.texts(), POSTS, "{name}");
        assert_eq!(
            read.ids(),
            if WITHOUT_IDS.contains(&name) { ["1", "2"] } else { IDS },
            "{name}"
        );
        if LABELLED.contains(&name) {
            assert_eq!(read.labels(), [Some(true), Some(false)], "{name}");
        } else {
            let zone = if WITH_LOCAL_TIMES.contains(&name) { "" } else { "Z" };
            assert_eq!(read.other("time"), TIMES.map(|time| format!("{time}{zone}")), "{name}");
            assert_eq!(read.other("author") == ["beto", "ana"], !WITHOUT_AUTHORS.contains(&name));
        }
        let (_, described) = read.description.split_once(" from ").unwrap();
        met.insert(described.split(';').next().unwrap().to_owned());
    }
    let table = include_str!("../../src/formats/json/exports.toml").lines();
    let names = table.filter_map(|line| line.strip_prefix("name = "));
    assert_eq!(met, names.map(|name| name.trim_matches('"').to_owned()).collect());
}

#[test]
fn notices_and_entries_without_text_are_counted() {
    for (name, count) in [("telegram.json", 2), ("messenger.json", 1), ("reddit-dump.jsonl", 1)] {
        let remarks = read_path(&export(name), &[], LabelNeed::Optional).unwrap().remarks;
        assert!(remarks.ends_with(&format!("left out: {count}")), "{remarks}");
    }
}

#[test]
fn any_name_for_an_exports_text_gives_it_plain() {
    for field in [
        "text",
        "textDisplay",
        "snippet.textOriginal",
        "items[].snippet.topLevelComment.snippet.textDisplay",
    ] {
        let read =
            read_path(&export("youtube.json"), &["--text-column", field], LabelNeed::Ignored);
        assert_eq!(read.unwrap().texts(), POSTS, "{field}");
    }
    let other = ["--text-column", "account.note"];
    let read = read_path(&export("mastodon-api.json"), &other, LabelNeed::Ignored).unwrap();
    assert_eq!(read.texts(), ["bio", "bio"]);
}

#[test]
fn a_title_goes_before_its_text() {
    let submission = r#"{"subreddit":"mexico","title":"Aviso","selftext":"Vete"}
                        {"subreddit":"mexico","title":"Foto","selftext":""}"#;
    assert_eq!(read("RS.jsonl", submission).texts(), ["Aviso\n\nVete", "Foto"]);
}

#[test]
fn tables_of_youtube_and_snscrape_are_plain_too() {
    let display = "id,textDisplay\n1,dijo &quot;no&quot;<br>y <a href=x>se</a> fue <3\n";
    assert_eq!(read("a.csv", display).texts(), ["dijo \"no\"\ny se fue <3"]);
    let twins = "id,content,rawContent,renderedContent\n1,a &amp; b,a &amp; b,a y b\n";
    assert_eq!(read("a.csv", twins).texts(), ["a & b"]);
    assert_eq!(read("a.csv", "content,renderedContent\na &amp; b,a y b\n").texts(), ["a & b"]);
    let takeout = r#"Comment ID,Comment Text
1,"{""text"":""vete""},{""text"":""\n""},{""text"":""ya""}"
2,"{""takeoutSegments"":[{""text"":""no""}]}"
3,"{""otra"":1}""#;
    assert_eq!(read("a.csv", takeout).texts(), ["vete\nya", "no", r#"{"otra":1}"#]);
}

#[test]
fn metas_bytes_are_mended_in_any_script_and_when_saved_again() {
    for text in ["Cállate", "привет", "Łukasz", "ｍｅｎｓｏ"] {
        let escaped: String = text.bytes().map(|byte| format!("\\u{byte:04x}")).collect();
        for spelt in [escaped, text.bytes().map(char::from).collect()] {
            let chat = r#"{"messages":[{"sender_name":"TEXT","content":"TEXT"}]}"#;
            let read = read("message_1.json", chat.replace("TEXT", &spelt));
            assert_eq!([read.texts(), read.other("author")], [[text]; 2]);
        }
    }
}

#[test]
fn an_export_too_large_to_hold_is_read_in_pieces() {
    let filler = "a".repeat(1000);
    let message = format!(r#"{{"type":"message","from_id":"user7","text":"{filler}"}}"#);
    let messages = vec![message; 18_000].join(",");
    let content = format!(r#"{{"chats":{{"list":[{{"name":"a","messages":[{messages}]}}]}}}}"#);
    let read = read("result.json", content);
    assert_eq!(read.other("author"), vec!["user7"; 18_000]);
    assert!(read.batches.len() > 1);
}
