//! Bytes become the text that was typed.

use encoding_rs::WINDOWS_1252;

use crate::support::*;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_byte_order_mark_names_the_encoding() {
    let marked = format!("\u{feff}{}", clean_csv());
    let forms = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into()];
    for content in forms {
        assert_eq!(read("posts.csv", content).rows(), clean_rows());
    }
}

#[test]
fn utf16_without_a_mark_needs_the_flag() {
    let content = utf16(&clean_csv(), u16::to_le_bytes);
    assert_refused("posts.csv", &content, &[], &["--encoding utf-16le"]);
    assert_eq!(read_with("posts.csv", content, &["--encoding", "utf-16le"]).rows(), clean_rows());
}

#[test]
fn windows_1252_on_little_evidence() {
    for post in
        ["año", "sí", "¿qué?", "¡NIÑO!", "güey", "“hola”…", "ñ", "cuesta 5 €", "AQUÍ", "¿y?"]
    {
        let content = format!("id,text\n1,{post}\n");
        assert_eq!(read("posts.csv", WINDOWS_1252.encode(&content).0).texts(), [post]);
    }
}

#[test]
fn the_first_accent_may_come_late_and_at_a_chunks_end() {
    for before in [(256 << 10) - 1, 256 << 10, 900_000] {
        let content = format!("{}\nñoño\n", "a".repeat(before - 1));
        assert_eq!(read("posts.txt", &content).texts()[1], "ñoño");
        let read = read("posts.txt", WINDOWS_1252.encode(&content).0);
        assert_eq!(read.texts()[1], "ñoño");
        assert!(read.description.contains("windows-1252"));
    }
}

#[test]
fn one_cut_emoji_is_a_bad_row_and_garbles_no_other() {
    let content = ["año\n".as_bytes(), &"🖕".as_bytes()[..2], "\nniño\n".as_bytes()].concat();
    assert_refused("posts.txt", &content, &[], &["line 2", "UTF-8", "--encoding"]);
    assert_eq!(read_with("posts.txt", content, &["--skip-bad-rows"]).texts(), ["año", "niño"]);
}

#[test]
fn the_flag_overrules_detection() {
    assert_eq!(read_with("posts.txt", b"a\x96o\n", &["--encoding", "macintosh"]).texts(), ["año"]);
    assert_refused("posts.txt", "hola", &["--encoding", "klingon"], &["klingon", "windows-1252"]);
}
