//! Folders, zips and packed files.

use std::fs;
use std::io::Write;

use bronca_input::{LabelNeed, PostReader, Problem, ReadOptions, UnpackLimit};

use crate::exports::export;
use crate::support::*;

const MIXED: [(&str, &str); 6] = [
    ("a2.csv", "Tuit,etiqueta,usuario,likes\nuno,1,ana,3\n"),
    ("a10.jsonl", r#"{"id":"x","text":"dos","label":0,"likes":[1]}"#),
    ("chat/_chat.txt", "[13/2/25, 21:06:00] Beto: tres\n"),
    ("chat/1.jpg", "foto"),
    ("README.txt", "no es un tuit"),
    (".DS_Store", "\0\0\0"),
];

fn folder_of(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, content) in files {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.write(name, content);
    }
    folder
}

#[test]
fn files_of_any_format_make_one_table() {
    let folder = folder_of(&MIXED);
    let in_folder = read_path(&folder.path(""), &[], LabelNeed::Required).unwrap();
    for read in [in_folder, read("a.zip", zipped(&MIXED))] {
        let third = ("3".into(), "tres".into(), None);
        assert_eq!(read.rows(), [row("1", "uno", true), row("x", "dos", false), third]);
        assert_eq!(read.other("author"), ["ana", "", "Beto"]);
        assert_eq!(read.other("likes"), ["3", "[1]", ""]);
        let files = read.other("file").into_iter().zip(["a2.csv", "a10.jsonl", "_chat.txt"]);
        assert!(files.into_iter().all(|(file, name)| file.ends_with(name)));
        assert!(read.remarks.contains("show no posts: 2"), "{}", read.remarks);
    }
}

#[test]
fn more_files_than_stay_open_are_read_in_order() {
    let names = Vec::from_iter((1..=12).map(|part| format!("{part}.txt")));
    let files = Vec::from_iter(names.iter().map(|name| (&**name, &**name)));
    assert_eq!(read("a.zip", zipped(&files)).texts(), names);
}

#[test]
fn an_archive_gives_its_posts_and_not_its_settings() {
    let tweets = fs::read_to_string(export("x-archive.js")).unwrap();
    let archive = zipped(&[
        ("Your archive.html", "<html>"),
        ("assets/js/main.js", "function (){"),
        ("data/like.js", r#"window.YTD.like.part0 = [{"like":{"text":"ajeno"}}]"#),
        ("data/tweets.js", &tweets),
        ("data/files/gastos.csv", "text,monto\nrenta,1,2\n"),
        ("ads/no-data.txt", "No hay datos"),
    ]);
    assert_eq!(read("twitter.zip", &archive).texts().len(), 2);
    assert_eq!(read_piped(archive).texts().len(), 2);
}

#[test]
fn the_file_at_fault_is_named() {
    let good = ("a.csv", "text,label\nuno,0\n");
    for (bad, cause) in
        [("text,label\ndos\n", "b.csv: line 2"), ("dicho,n\ndos,1\n", "--text-column")]
    {
        assert_refused("a.zip", zipped(&[good, ("b.csv", bad)]), &[], &["a.zip/b.csv", cause]);
    }
    assert_refused("a.zip", zipped(&[good]), &["--text-column", "dicho"], &["\"dicho\""]);
    assert_refused("a.zip", zipped(&[("1.jpg", "foto")]), &[], &["no file of posts"]);
}

#[test]
fn the_limit_counts_all_that_a_zip_unpacks() {
    let posts = "hola\n".repeat(1000);
    let packed = gzip(posts.repeat(2));
    let options = ReadOptions { unpack_limit: UnpackLimit(Some(8000)), ..Default::default() };
    let two = zipped(&[("a.txt", &posts), ("b.txt", &posts)]);
    for archive in [two, zipped(&[("a.txt.gz", packed)])] {
        let opened = PostReader::from_bytes("a.zip", archive.leak(), &options, LabelNeed::Ignored);
        assert!(matches!(opened.err().unwrap().problem, Problem::Overgrown(_)));
    }
}

#[test]
fn zstandard_with_the_longest_window() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(31).unwrap();
    encoder.write_all(&fs::read(export("reddit-dump.jsonl")).unwrap()).unwrap();
    let dump = encoder.finish().unwrap();
    assert_eq!(read("RC_2025-02.zst", &dump).other("author"), ["beto", "ana"]);
    assert_refused("RC_2025-02.zst", &dump[..dump.len() - 5], &[], &["whole"]);
}

#[test]
fn nothing_binary_is_read_as_text() {
    let noise =
        Vec::from_iter((1..4000u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 24) as u8 | 1));
    assert_refused("a.txt", noise, &[], &["no text has"]);
    assert_refused("a.txt", gzip(gzip(clean_csv())), &[], &["no text has"]);
    assert_refused("a.txt", "%PDF-1.7\n", &[], &["a PDF"]);
    assert_refused("a.txt", "<!DOCTYPE html>\n<p>hola", &[], &["HTML"]);
}
